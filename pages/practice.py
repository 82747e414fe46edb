"""The entry script of the exercises with graded answers."""

from pages.runtime.process import lock_lesson_imports
from pages.ui import lesson_page

with lock_lesson_imports():
    from pages.lessons.practice.views import cards, exercises, homework, quiz, redirect

redirect.redirect_worksheets_link()
lesson_page.render_lesson(
    "practice",
    exercises=exercises.render_view,
    homework=homework.render_view,
    quiz=quiz.render_view,
    cards=cards.render_view,
)
