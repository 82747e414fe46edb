"""The entry script of the regularization lesson."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.regularization.views import curve, geometry, paths, stopping

lesson_page.render_lesson(
    "regularization",
    curve=curve.render_view,
    paths=paths.render_view,
    geometry=geometry.render_view,
    stopping=stopping.render_view,
)
