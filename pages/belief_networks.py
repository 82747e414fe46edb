"""Belief networks."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.belief_networks.views import hidden, known, missing, structure

lesson_page.render_lesson(
    "belief_networks",
    known=known.render_view,
    hidden=hidden.render_view,
    missing=missing.render_view,
    structure=structure.render_view,
)
