"""The entry script of the gradient descent lesson."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.descent.views import learning_rates, local_minima, single_run

lesson_page.render_lesson(
    "descent", bowl=single_run.render_view, rates=learning_rates.render_view, bumpy=local_minima.render_view
)
