"""Grades what a pupil has entered in the current step, given the earlier steps of the attempt."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from core.exceptions import DataError
from core.practice.answer_parser import ParsedAnswer, parse_answer
from core.practice.exercise import ChoiceStep, Exercise, Step
from core.practice.follow_through import is_choice_follow_through, is_number_follow_through
from core.practice.grading import Grade, Verdict, collect_carried_values, grade_choice, grade_number
from core.practice.progress import Action, Attempt, LogEntry


class GradedEntry(NamedTuple):
    entry: LogEntry
    grade: Grade | None  # None for a hint or a solution


def _iter_entered_answers(step: Step, attempt: Attempt, step_index: int) -> Iterator[ParsedAnswer | str]:
    for entry in attempt.log:
        if entry.step_index == step_index and entry.action == Action.ANSWER:
            try:
                yield entry.text if isinstance(step, ChoiceStep) else parse_answer(entry.text, entry.lang)
            except DataError:
                continue


def grade_answer(exercise: Exercise, attempt: Attempt, text: str, lang: str) -> Grade:
    """Return the grade of `text` in the current step of `attempt` at `exercise`.

    `text` is an option's id, or a number as it is typed in the language `lang`.
    """
    step_index = len(attempt.outcomes)
    step = exercise.steps[step_index]
    entered_answers = [
        list(_iter_entered_answers(exercise.steps[index], attempt, index)) for index in range(step_index)
    ]
    if isinstance(step, ChoiceStep):
        grade = grade_choice(step, text)
        follows = grade.verdict == Verdict.INCORRECT and is_choice_follow_through(
            exercise.steps, entered_answers, text
        )
    else:
        try:
            answer = parse_answer(text, lang)
        except DataError as error:
            return Grade(Verdict(error.key))
        grade = grade_number(step, answer, collect_carried_values(exercise.steps, attempt.accepted_numbers))
        follows = grade.verdict == Verdict.INCORRECT and is_number_follow_through(
            exercise.steps, entered_answers, answer
        )
    return Grade(Verdict.FOLLOW_THROUGH) if follows else grade


def replay_log(exercise: Exercise, log: Iterable[LogEntry]) -> tuple[Attempt, list[GradedEntry]]:
    """Return the attempt that `log` gives in `exercise`, and each entry that it used with a new grade.

    A step that `log` leaves without a correct answer earns no points, and does not affect the later steps.
    """
    attempt, graded_entries = Attempt(), []
    for entry in log:
        if not len(attempt.outcomes) <= entry.step_index < len(exercise.steps):
            continue
        while len(attempt.outcomes) < entry.step_index:
            attempt = attempt.with_solution()
        grade = None
        if entry.action == Action.ANSWER:
            grade = grade_answer(exercise, attempt, entry.text, entry.lang)
            attempt = attempt.with_grade(grade, entry.text, entry.lang)
        else:
            attempt = attempt.with_hint() if entry.action == Action.HINT else attempt.with_solution()
        graded_entries.append(GradedEntry(entry, grade))
    return attempt, graded_entries
