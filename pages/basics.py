"""Entry script of the lesson 'What is machine learning?'."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.basics.views import guide, kinds, rules, tasks

lesson_page.render_lesson(
    "basics",
    rules=rules.render_view,
    tasks=tasks.render_view,
    kinds=kinds.render_view,
    guide=guide.render_view,
)
