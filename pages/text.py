"""The entry script of the lesson 'Text'."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.text.views import counts, next_word, spam_filter

lesson_page.render_lesson(
    "text", counts=counts.render_view, filter=spam_filter.render_view, next=next_word.render_view
)
