"""Recognizes a wrong answer that follows correctly from a wrong answer to an earlier step.

A step depends on an earlier one if its expressions contain that step's `answer.result`, or if its
`alternatives` name that step.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import product

from core.expressions import Expression
from core.practice.answer_parser import ParsedAnswer
from core.practice.exercise import ChoiceStep, NumberStep, Step, WrongAnswer
from core.practice.grading import Verdict, collect_carried_values, grade_number
from core.practice.rounding import is_input_of, is_within_tolerance

# The numbers or the options that were entered in each finished step, in order.
EnteredAnswers = Sequence[Sequence[ParsedAnswer | str]]


def _list_wrong_numbers(step: NumberStep, answers: Sequence[ParsedAnswer | str]) -> list[float]:
    """Return the first two and the last two wrong numbers in `answers`, which bounds their combinations."""
    numbers = (
        number / 100 if step.is_percent and abs(number) > 1 else number
        for answer in answers
        if isinstance(answer, ParsedAnswer)
        for number in answer.numbers
    )
    wrong_numbers = [number for number in numbers if not is_within_tolerance(number, step.value)]
    return list(dict.fromkeys(wrong_numbers[:2] + wrong_numbers[-2:]))


def _collect_answer_ids(steps: Sequence[Step], entered_answers: EnteredAnswers) -> set[WrongAnswer]:
    """Return `entered_answers` in the form of the keys of a step's `alternatives`."""
    return {
        (step.id, answer if isinstance(answer, str) else grade_number(step, answer, {}).distractor)  # type: ignore[arg-type]
        for step, answers in zip(steps, entered_answers, strict=False)
        for answer in answers
    }


def _is_result_of(
    step: NumberStep, steps: Sequence[Step], entered: EnteredAnswers, answer: ParsedAnswer
) -> bool:
    """Return whether `answer` is the result of `step` for right or wrong `entered` numbers."""
    carried_values = dict(collect_carried_values([*steps[: len(entered)], step], [None] * len(entered)))
    for earlier_step, answers in zip(steps, entered, strict=False):
        if isinstance(earlier_step, NumberStep) and is_input_of(earlier_step, step):
            symbol = earlier_step.answer.symbol
            carried_values[symbol] = [*carried_values[symbol], *_list_wrong_numbers(earlier_step, answers)]
    return grade_number(step, answer, carried_values).verdict == Verdict.CORRECT


def is_number_follow_through(
    steps: Sequence[Step], entered_answers: EnteredAnswers, answer: ParsedAnswer
) -> bool:
    """Return whether the incorrect `answer` to the current one of `steps` follows from `entered_answers`."""
    step = steps[len(entered_answers)]
    assert isinstance(step, NumberStep)
    answer_ids = _collect_answer_ids(steps, entered_answers)
    alternative_steps = (
        replace(step, answer=calculations[-1], intermediates=calculations[:-1])
        for wrong_answer, calculations in step.alternatives.items()
        if wrong_answer in answer_ids
    )
    return any(
        _is_result_of(variant, steps, entered_answers, answer) for variant in (step, *alternative_steps)
    )


def is_choice_follow_through(steps: Sequence[Step], entered_answers: EnteredAnswers, option: str) -> bool:
    """Return whether the incorrect `option` in the current one of `steps` follows from `entered_answers`."""
    step = steps[len(entered_answers)]
    assert isinstance(step, ChoiceStep)
    if step.compared is None:
        return option in map(step.alternatives.get, _collect_answer_ids(steps, entered_answers))

    def list_values(operand: Expression) -> list[float]:
        """Return the exact value of `operand`, followed by the wrong numbers that were typed for it."""
        values = [operand.value or 0.0]
        for earlier_step, answers in zip(steps, entered_answers, strict=False):
            if isinstance(earlier_step, NumberStep) and earlier_step.answer.result == operand:
                values += _list_wrong_numbers(earlier_step, answers)
        return values

    exact, *others = (left - right for left, right in product(*map(list_values, step.compared)))
    return any(difference * exact < 0 for difference in others)
