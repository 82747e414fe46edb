"""Logistic regression."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.logistic.views import boundary, case, classes, curve

lesson_page.render_lesson(
    "logistic",
    curve=curve.render_view,
    map=boundary.render_view,
    case=case.render_view,
    classes=classes.render_view,
)
