"""The entry script of the bias and variance lesson."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.bias_variance.views import dartboard, many_fits, single_sample

lesson_page.render_lesson(
    "bias_variance", fits=many_fits.render_view, sample=single_sample.render_view, darts=dartboard.render_view
)
