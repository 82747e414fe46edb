"""The metrics calculator."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.metrics.views import counts, predictions, threshold

lesson_page.render_lesson(
    "metrics", counts=counts.render_view, threshold=threshold.render_view, predictions=predictions.render_view
)
