"""The entry script of the lesson 'k-nearest neighbors'."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.knn.views import all_features, two_features

lesson_page.render_lesson("knn", map=two_features.render_view, all=all_features.render_view)
