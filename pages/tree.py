"""The entry script of the lesson 'Decision trees'."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.tree.views import categorical_splits, growth, interpretation, manual_splits

lesson_page.render_lesson(
    "tree",
    grow=growth.render_view,
    build=manual_splits.render_view,
    categories=categorical_splits.render_view,
    read=interpretation.render_view,
)
