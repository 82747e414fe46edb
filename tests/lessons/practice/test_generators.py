"""200 seeds of every kind: their answers, their grading and their checksums."""

import zlib
from collections import Counter
from functools import cache

import pytest

from core.practice.answer_parser import ParsedAnswer
from core.practice.catalog import KINDS, generate_exercise
from core.practice.exercise import ChoiceStep, NumberStep
from core.practice.grading import Verdict, collect_carried_values, grade_choice, grade_number
from core.practice.rounding import compute_accepted_results, get_displayed_value, get_min_decimals
from tests.helpers.app import sample_cases
from tests.lessons.practice.oracles import ORACLES


@cache
def generate_exercises(kind):
    return [generate_exercise(kind, seed) for seed in range(200)]


@pytest.mark.parametrize("kind", KINDS)
def test_answers_match_oracle(kind):
    for exercise in generate_exercises(kind):
        for step, expected in zip(exercise.steps, ORACLES[kind](exercise, **exercise.values), strict=True):
            if isinstance(step, ChoiceStep):
                assert step.answer == expected, exercise
                assert step.options.count(expected) == 1
            else:
                assert step.value == pytest.approx(float(expected), abs=1e-9), exercise


@pytest.mark.parametrize("kind", KINDS)
def test_answers_vary_across_seeds(kind):
    for steps in zip(*(exercise.steps for exercise in generate_exercises(kind)), strict=True):
        answers = Counter(
            step.answer if isinstance(step, ChoiceStep) else round(step.value, 3) for step in steps
        )
        assert max(answers.values()) / len(steps) <= (0.6 if len(answers) == 2 else 0.46), answers


@pytest.mark.parametrize("kind", KINDS)
def test_points_do_not_depend_on_seed(kind):
    assert len({tuple(step.points for step in exercise.steps) for exercise in generate_exercises(kind)}) == 1


def list_roundings(value):
    return [value, *(round(value, get_min_decimals(value) + extra) for extra in (0, 1))]


@pytest.mark.parametrize("kind", sample_cases(list(KINDS), 4))
def test_grading_accepts_answer_and_identifies_distractors_at_any_rounding(kind):
    for exercise in generate_exercises(kind):
        for step_index, step in enumerate(exercise.steps):
            if isinstance(step, ChoiceStep):
                assert [
                    option for option in step.options if grade_choice(step, option).verdict == Verdict.CORRECT
                ] == [step.answer]
                assert all(
                    grade_choice(step, option).distractor == distractor
                    for distractor, option in step.distractors.items()
                )
                continue
            carried_values = collect_carried_values(exercise.steps, [None] * step_index)
            for number in {get_displayed_value(step), *list_roundings(step.value)}:
                grade = grade_number(step, ParsedAnswer((number,)), carried_values)
                assert grade.verdict == Verdict.CORRECT, exercise
            for distractor, value in step.distractors.items():
                for number in set(list_roundings(value)):
                    grade = grade_number(step, ParsedAnswer((number,)), carried_values)
                    assert grade.distractor == distractor, exercise


@pytest.mark.parametrize("kind", ["gini", "entropy", "matrix", "scaling", "errors", "descent"])
def test_grading_accepts_rounded_results_carried_forward(kind):
    drift_count = 0
    for exercise in generate_exercises(kind):
        accepted_numbers, rounded_results = [], {}
        for step in exercise.steps:
            result = compute_accepted_results(step, rounded_results)[-1]
            number = round(result, get_min_decimals(result))
            answer = ParsedAnswer((number,))
            carried_values = collect_carried_values(exercise.steps, accepted_numbers)
            assert grade_number(step, answer, carried_values).verdict == Verdict.CORRECT, exercise
            drift_count += grade_number(step, answer, {}).verdict != Verdict.CORRECT
            accepted_numbers.append(number)
            rounded_results[step.answer.symbol] = [number]
    assert drift_count, "no result depended on a rounded value, so the test is vacuous"


@pytest.mark.parametrize("kind", KINDS)
def test_exercises_are_distinct_and_match_checksum(kind):
    def serialize_exercise(exercise):
        answers = [
            f"{step.value:z.6f}" if isinstance(step, NumberStep) else (step.answer, step.options)
            for step in exercise.steps
        ]
        return repr(
            (
                exercise.values,
                exercise.table,
                exercise.plot,
                [step.values for step in exercise.steps],
                answers,
            )
        )

    serialized = list(
        map(
            serialize_exercise,
            [*generate_exercises(kind), generate_exercise(kind, -1), generate_exercise(kind, 2**256)],
        )
    )
    assert len(set(serialized)) > 100
    assert zlib.crc32("".join(serialized).encode()) == CHECKSUMS[kind]


# URLs of exercises and worksheets have been handed out. A new kind adds an entry, and no entry may change.
CHECKSUMS = {
    "spam_filter": 724745438,
    "learning": 209535178,
    "split": 4117950060,
    "scaling": 2542269868,
    "encoding": 2888019309,
    "vote": 2640180012,
    "distance": 3131449822,
    "pixels": 225500590,
    "gini": 2260150201,
    "entropy": 2123879838,
    "better_split": 1629021357,
    "prediction": 3990164146,
    "errors": 1864338444,
    "sigmoid": 1837706094,
    "threshold": 2733366183,
    "descent": 2120106432,
    "diagnosis": 1374853475,
    "bias_variance": 1797586290,
    "penalty": 4028028828,
    "matrix": 2612969774,
    "harm": 1420393300,
    "folds": 3477395769,
    "learning_curve": 892143412,
    "kernel": 72110342,
    "boosting": 1036574394,
    "probabilities": 3102186679,
    "backpropagation": 932597671,
    "shapes": 403542162,
    "normal_equations": 3314471164,
    "collinearity": 365757154,
    "features": 519630204,
    "descent_steps": 205497997,
    "convexity": 776428146,
    "penalty_choice": 3250746756,
}
