"""Ensembles: many trees in one model."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.ensembles.views import adaboost, forest, gradient

lesson_page.render_lesson(
    "ensembles", forest=forest.render_view, adaboost=adaboost.render_view, gradient=gradient.render_view
)
