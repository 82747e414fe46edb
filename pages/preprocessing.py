"""Entry script of the lesson 'Preparing data'."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.preprocessing.views import clean, leak, scale, split

lesson_page.render_lesson(
    "preprocessing",
    split=split.render_view,
    clean=clean.render_view,
    scale=scale.render_view,
    leak=leak.render_view,
)
