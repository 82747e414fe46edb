"""The rounding tolerance of answers, and the check that it keeps answers and distractors distinct."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import combinations, product

from core.expressions import Calculation, Expression
from core.practice.exercise import ChoiceStep, Exercise, NumberStep
from core.rounding import count_decimals

EPSILON = 1e-9  # the allowance for floating-point error
# The values that a pupil may use for each earlier result, by its symbol.
CarriedValues = Mapping[str, Sequence[float]]


def get_min_decimals(value: float) -> int:
    """Return the decimals that show `value` to three significant digits, or to two if it is below 1."""
    value = round(value, 9)
    return count_decimals(value, 2 if abs(value) < 1 else 3) if value else 2


def _is_exact_at(number: float, decimals: int) -> bool:
    return abs(number - round(number, decimals)) < EPSILON


def _is_rounding_of(answer: float, expected: float, decimals: int) -> bool:
    """Return whether `answer` is `expected` rounded to `decimals`. A tie may be rounded either way."""
    return _is_exact_at(answer, decimals) and abs(answer - expected) <= 0.5 * 10**-decimals + EPSILON


def is_within_tolerance(answer: float, expected: float) -> bool:
    """Return whether `answer` is `expected` rounded to the minimum number of decimals or more.

    If `expected` has more digits still, the first digit beyond the minimum may be off by one.
    """
    decimals = get_min_decimals(expected)
    tolerance = 0 if _is_exact_at(expected, decimals + 1) else 10 ** -(decimals + 1)
    return _is_rounding_of(answer, expected, decimals) or abs(answer - expected) <= tolerance + EPSILON


def is_too_coarse(answer: float, expected: float) -> bool:
    """Return whether nonzero `answer` is `expected` rounded to fewer than the minimum number of decimals."""
    return answer != 0 and any(
        _is_rounding_of(answer, expected, decimals) for decimals in range(get_min_decimals(expected))
    )


def is_truncated(answer: float, expected: float) -> bool:
    """Return whether `answer` is `expected` with its last digits dropped, such as 0.66 for two thirds."""
    scale = 10 ** get_min_decimals(expected)
    return abs(answer - math.trunc(expected * scale) / scale) < EPSILON


def get_displayed_value(step: NumberStep) -> float:
    """Return the answer to `step`, rounded as its solution shows it."""
    text = format(step.value, step.answer.exact_format_spec)
    return float(text[:-1]) / 100 if text.endswith("%") else float(text)


def _iter_leaves(expression: Expression) -> Iterator[Expression]:
    if not expression.operands:
        yield expression
    for operand in expression.operands:
        yield from _iter_leaves(operand)


def _list_inputs(step: NumberStep) -> list[Expression]:
    calculations = (*step.intermediates, step.answer)
    return [leaf for calculation in calculations for leaf in _iter_leaves(calculation.expression)]


def is_input_of(earlier_step: NumberStep, step: NumberStep) -> bool:
    """Return whether `step` uses the result of `earlier_step`. The value counts too, since symbols repeat."""
    return any(
        leaf.symbol == earlier_step.answer.symbol and abs((leaf.number or 0) - earlier_step.value) < EPSILON
        for leaf in _list_inputs(step)
    )


def _replace_values(expression: Expression, bindings: Mapping[str, float | None]) -> Expression:
    if expression.symbol in bindings:
        return replace(expression, number=bindings[expression.symbol])
    if not expression.operands:
        return expression
    operands = tuple(_replace_values(operand, bindings) for operand in expression.operands)
    return replace(expression, operands=operands)


def _evaluate_calculations(
    calculations: Sequence[Calculation], initial_bindings: Mapping[str, float], extra_decimals: int | None
) -> float | None:
    """Return the result of the last of `calculations`.

    Earlier results are rounded to `extra_decimals` more than the minimum, unless that is None.
    """
    bindings: dict[str, float | None] = dict(initial_bindings)
    for calculation in calculations:
        result = bindings[calculation.symbol] = _replace_values(calculation.expression, bindings).value
        if result and extra_decimals is not None and not _is_exact_at(result, get_min_decimals(result) + 1):
            bindings[calculation.symbol] = round(result, get_min_decimals(result) + extra_decimals)
    return result


def compute_accepted_results(step: NumberStep, carried_values: CarriedValues) -> list[float]:
    """Return the exact answer to `step`, then its results from `carried_values` and rounded intermediates."""
    calculations = (*step.intermediates, step.answer)
    carried_symbols = sorted({leaf.symbol for leaf in _list_inputs(step)} & carried_values.keys())
    extra_decimal_counts = (None, 0, 1) if step.intermediates else (None,)
    results = (
        _evaluate_calculations(calculations, dict(zip(carried_symbols, values, strict=True)), extra_decimals)
        for values in product(*(carried_values[symbol] for symbol in carried_symbols))
        for extra_decimals in extra_decimal_counts
    )
    return [step.value, *(result for result in results if result is not None)]


def _compute_accepted_interval(values: Sequence[float]) -> tuple[float, float]:
    """Return the minimum and the maximum number that is accepted for any of `values`."""
    bounds = []
    for value in values:
        decimals = get_min_decimals(value)
        margin = 0 if _is_exact_at(value, decimals) else 0.5 * 10**-decimals
        bounds += [value - margin, value + margin]
    return min(bounds), max(bounds)


def is_well_posed(exercise: Exercise) -> bool:
    """Return whether every value in `exercise` is defined and every answer is unambiguous.

    No accepted rounding may confuse a distractor with the answer or with another distractor.
    """
    carried_values: dict[str, tuple[float, float]] = {}
    for step in exercise.steps:
        if any(calculation.value is None for calculation in step.intermediates):
            return False
        if isinstance(step, ChoiceStep):
            if len({step.answer, *step.distractors.values()}) <= len(step.distractors):
                return False
            continue
        if step.answer.value is None or not all(map(math.isfinite, step.distractors.values())):
            return False
        if not is_within_tolerance(get_displayed_value(step), step.value):
            return False
        answer_interval = _compute_accepted_interval(compute_accepted_results(step, carried_values))
        carried_values[step.answer.symbol] = answer_interval
        distractor_intervals = (_compute_accepted_interval([value]) for value in step.distractors.values())
        interval_pairs = combinations([answer_interval, *distractor_intervals], 2)
        if any(a[0] <= b[1] + EPSILON and b[0] <= a[1] + EPSILON for a, b in interval_pairs):
            return False
    return True
