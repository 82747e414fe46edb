"""Operates the Practice page. Its widgets' keys end in the exercise and the step."""

import re

from core.practice.answers import grade_answer
from core.practice.exercise import ChoiceStep
from core.practice.progress import Attempt
from tests.helpers.app import get_page_text, run_app


def find_button(app, name):
    [button] = [
        button for button in app.button if re.fullmatch(rf"{re.escape(name)}-\w+(-\d+)+", button.key or "")
    ]
    return button


def click_button(app, name):
    return run_app(find_button(app, name).click())


def submit_answer(app, text):
    [answer_input] = [widget for widget in app.text_input if widget.key.startswith("answer-")]
    answer_input.set_value(text)
    return click_button(app, "submit")


def get_step_number(app):
    return int(re.search(r"(?:Step|Schritt) (\d)", get_page_text(app))[1])


def get_correct_text(step):
    return step.answer if isinstance(step, ChoiceStep) else f"{step.value:.6f}"


def enter_answers(exercise, texts, attempt=None):
    """Return `attempt`, or a new attempt, after each of `texts` was entered in English."""
    attempt = attempt or Attempt()
    for text in texts:
        attempt = attempt.with_grade(grade_answer(exercise, attempt, text, "en"), text)
    return attempt
