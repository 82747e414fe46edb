"""Cross-validation and learning curves."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.validation.views import folds, learning, lottery, tuning

lesson_page.render_lesson(
    "validation",
    lottery=lottery.render_view,
    folds=folds.render_view,
    learning=learning.render_view,
    tuning=tuning.render_view,
)
