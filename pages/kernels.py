"""Kernels and support vector machines."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.kernels.views import lift, svm

lesson_page.render_lesson("kernels", lift=lift.render_view, svm=svm.render_view)
