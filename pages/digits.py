"""The entry script of the lesson 'Handwriting'."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.digits.views import drawing, errors, own_classes

lesson_page.render_lesson(
    "digits", draw=drawing.render_view, errors=errors.render_view, own=own_classes.render_view
)
