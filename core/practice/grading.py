"""Grades an answer, and identifies the mistake behind an incorrect one."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum, auto

from core.practice.answer_parser import ParsedAnswer
from core.practice.exercise import ChoiceStep, NumberStep, Step
from core.practice.rounding import (
    CarriedValues,
    compute_accepted_results,
    get_displayed_value,
    get_min_decimals,
    is_input_of,
    is_too_coarse,
    is_truncated,
    is_within_tolerance,
)


class Verdict(StrEnum):
    """The result of grading. Each value after the first two is a text key, and costs no attempt."""

    CORRECT = auto()
    INCORRECT = auto()
    FOLLOW_THROUGH = auto()  # the answer follows correctly from a wrong answer to an earlier step
    # The answer is nearly correct.
    TOO_COARSE = auto()
    TRUNCATED = auto()
    MISSING_PERCENT = auto()
    NEEDLESS_PERCENT = auto()
    # The keys of the errors that `parse_answer` raises.
    EMPTY = auto()
    NOT_A_NUMBER = auto()
    DIVISION_BY_ZERO = auto()
    OUT_OF_RANGE = auto()


@dataclass(frozen=True)
class Grade:
    verdict: Verdict
    distractor: str = ""  # the id of the distractor that an incorrect answer matches
    accepted_number: float | None = None  # the interpretation of the answer that was correct


def collect_carried_values(steps: Sequence[Step], accepted_numbers: Sequence[float | None]) -> CarriedValues:
    """Return the values that a pupil may carry from the finished `steps` into the next one.

    A result may be exact, rounded, or as it was typed. `accepted_numbers` has one entry per finished step.
    """
    carried_values: dict[str, list[float]] = {}
    next_step = steps[len(accepted_numbers)]
    for step, accepted_number in zip(steps, accepted_numbers, strict=False):
        if (
            isinstance(step, NumberStep)
            and isinstance(next_step, NumberStep)
            and is_input_of(step, next_step)
        ):
            min_decimals = get_min_decimals(step.value)
            rounded = (round(step.value, decimals) for decimals in (min_decimals, min_decimals + 1))
            values = {step.value, get_displayed_value(step), *rounded}
            if accepted_number:
                values.add(accepted_number)
            carried_values[step.answer.symbol] = sorted(values)
    return carried_values


def _iter_grades(step: NumberStep, answer: ParsedAnswer, carried_values: CarriedValues) -> Iterator[Grade]:
    """Yield every grade that applies to `answer`, in order of precedence."""
    accepted_results, numbers = compute_accepted_results(step, carried_values), answer.numbers

    def is_correct(number: float) -> bool:
        return any(is_within_tolerance(number, result) for result in accepted_results)

    def match_distractors(candidates: Sequence[float]) -> Iterator[Grade]:
        for distractor, value in step.distractors.items():
            if any(is_within_tolerance(candidate, value) for candidate in candidates):
                yield Grade(Verdict.INCORRECT, distractor)

    yield from (Grade(Verdict.CORRECT, accepted_number=number) for number in numbers if is_correct(number))
    yield from match_distractors(numbers)
    if answer.is_percent:
        yield from (Grade(Verdict.NEEDLESS_PERCENT) for number in numbers if is_correct(100 * number))
    elif abs(step.value) <= 1:
        fractions = [number / 100 for number in numbers]
        verdict = Verdict.CORRECT if step.is_percent else Verdict.MISSING_PERCENT
        yield from (
            Grade(verdict, accepted_number=fraction) for fraction in fractions if is_correct(fraction)
        )
        yield from match_distractors(fractions)
        if step.is_percent and any(is_too_coarse(fraction, step.value) for fraction in fractions):
            yield Grade(Verdict.TOO_COARSE)
    yield from (Grade(Verdict.TOO_COARSE) for number in numbers if is_too_coarse(number, step.value))
    yield from (Grade(Verdict.TRUNCATED) for number in numbers if is_truncated(number, step.value))
    yield Grade(Verdict.INCORRECT)


def grade_number(step: NumberStep, answer: ParsedAnswer, carried_values: CarriedValues) -> Grade:
    """Return the grade of `answer` to `step`. A result that follows from `carried_values` is correct."""
    return next(_iter_grades(step, answer, carried_values))


def grade_choice(step: ChoiceStep, option: str) -> Grade:
    """Return the grade of choosing `option` in `step`."""
    if option == step.answer:
        return Grade(Verdict.CORRECT)
    matching_ids = (distractor for distractor, value in step.distractors.items() if value == option)
    return Grade(Verdict.INCORRECT, next(matching_ids, ""))
