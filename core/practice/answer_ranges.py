"""The grading of an exercise as ranges of numbers, for a quiz system that can only compare with a tolerance.

Such a system grades each step by itself. A step therefore accepts the results of every accepted rounding of
the earlier steps, whichever one the pupil typed.
"""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from core.practice.exercise import NumberStep, Step
from core.practice.grading import Grade, Verdict
from core.practice.rounding import (
    EPSILON,
    compute_accepted_results,
    get_displayed_value,
    get_min_decimals,
    is_input_of,
    is_too_coarse,
    is_truncated,
    is_within_tolerance,
)

BOUND_DECIMALS = 8
Interval = tuple[float, float]


@dataclass(frozen=True)
class AnswerRange:
    """The numbers in [`low`, `high`] get `grade`, unless an earlier range contains them."""

    low: float
    high: float
    grade: Grade


def _list_neighbors(value: float, decimals: int) -> list[float]:
    """Return `value` rounded down and rounded up to `decimals`."""
    return [
        round_to_integer(value * 10**decimals) / 10**decimals for round_to_integer in (math.floor, math.ceil)
    ]


def _iter_roundings(value: float) -> Iterator[float]:
    """Yield `value` rounded to the minimum number of decimals and to one more. A tie gives both neighbors."""
    for decimals in (get_min_decimals(value), get_min_decimals(value) + 1):
        max_error = 0.5 * 10**-decimals + EPSILON
        yield from (number for number in _list_neighbors(value, decimals) if abs(number - value) <= max_error)


def _list_accepted_intervals(values: Iterable[float]) -> list[Interval]:
    """Return the disjoint intervals of the numbers that are within the tolerance of any of `values`."""
    intervals: list[Interval] = []
    for value in set(values):
        margin = 10 ** -(get_min_decimals(value) + 1)
        if all(is_within_tolerance(bound, value) for bound in (value - margin, value + margin)):
            intervals.append((value - margin, value + margin))
        intervals += [(number, number) for number in _iter_roundings(value)]
    merged: list[Interval] = []
    for low, high in sorted(intervals):
        if merged and low <= merged[-1][1] + EPSILON:
            merged[-1] = merged[-1][0], max(high, merged[-1][1])
        else:
            merged.append((low, high))
    return merged


def _iter_graded_intervals(step: NumberStep, results: Sequence[float]) -> Iterator[tuple[Interval, Grade]]:
    """Yield intervals and their grades for `step`, whose accepted `results` are given, by precedence."""
    correct, displayed = Grade(Verdict.CORRECT), get_displayed_value(step)
    graded = [
        (interval, correct) for interval in [(displayed, displayed), *_list_accepted_intervals(results)]
    ]
    for distractor, value in step.distractors.items():
        grade = Grade(Verdict.INCORRECT, distractor)
        graded += [(interval, grade) for interval in _list_accepted_intervals([value])]
    yield from graded
    if abs(step.value) <= 1:
        # The quiz system ignores a % sign, so 87.5 must count where the solution says 87.5%.
        is_percent = step.is_percent or step.answer.format_spec.endswith("%")
        percent_grade = correct if is_percent else Grade(Verdict.MISSING_PERCENT)
        for (low, high), grade in graded:
            yield (100 * low, 100 * high), percent_grade if grade == correct else grade
    decimal_counts = range(get_min_decimals(step.value) + 1)
    neighbors = [number for decimals in decimal_counts for number in _list_neighbors(step.value, decimals)]
    for verdict, matches in ((Verdict.TOO_COARSE, is_too_coarse), (Verdict.TRUNCATED, is_truncated)):
        yield from (((number, number), Grade(verdict)) for number in neighbors if matches(number, step.value))


def _list_step_ranges(step: NumberStep, results: Sequence[float]) -> list[AnswerRange]:
    """Return the ranges of `step` with its accepted `results`, without those that can never match."""
    ranges: list[AnswerRange] = []
    for interval, grade in _iter_graded_intervals(step, results):
        low, high = (round(bound, BOUND_DECIMALS) for bound in interval)
        if not any(earlier.low <= low and high <= earlier.high for earlier in ranges):
            ranges.append(AnswerRange(low, high, grade))
    return ranges


def list_answer_ranges(steps: Sequence[Step]) -> list[list[AnswerRange]]:
    """Return the ranges of each of `steps`, and none for a `ChoiceStep`.

    The first range is the answer as the solution shows it. A number in no range is incorrect.
    """
    typed_results: list[tuple[NumberStep, list[float]]] = []  # what a pupil may carry from each earlier step
    ranges_by_step: list[list[AnswerRange]] = []
    for step in steps:
        if not isinstance(step, NumberStep):
            ranges_by_step.append([])
            continue
        carried_values = {
            earlier.answer.symbol: values for earlier, values in typed_results if is_input_of(earlier, step)
        }
        results = compute_accepted_results(step, carried_values)
        ranges_by_step.append(_list_step_ranges(step, results))
        roundings = (number for result in set(results) for number in _iter_roundings(result))
        typed_results.append((step, sorted({step.value, get_displayed_value(step), *roundings})))
    return ranges_by_step
