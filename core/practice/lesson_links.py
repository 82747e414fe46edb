"""The link from an exercise to the view that teaches it."""

import re

from core.practice.exercise import Exercise


def get_general_lesson_url(exercise: Exercise) -> str:
    """Return the `lesson_url` of `exercise` without the parameters whose value has a digit.

    With the exercise's own numbers, the view would show the answers.
    """
    return re.sub(r"&\w+=[^&]*\d[^&]*", "", exercise.lesson_url)
