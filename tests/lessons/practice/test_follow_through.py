"""Later steps that follow from an earlier wrong answer, the log, and the link to the lesson."""

import math
from dataclasses import replace

import pytest

from core.practice.answers import grade_answer, replay_log
from core.practice.catalog import KINDS, generate_exercise
from core.practice.exercise import NumberStep
from core.practice.grading import Verdict
from core.practice.lesson_links import get_general_lesson_url
from core.practice.progress import MAX_STEP_ENTRY_COUNT, Attempt, Outcome
from core.practice.progress_format import parse_entries, serialize_attempt
from tests.helpers.app import get_page_text, open_page
from tests.helpers.practice import enter_answers, get_correct_text, submit_answer


def reach_step(exercise, step_index, wrong_numbers):
    """Return an attempt at `step_index` in which the steps in `wrong_numbers` first got that number."""
    texts = []
    for index, step in enumerate(exercise.steps[:step_index]):
        if index in wrong_numbers:
            texts.append(f"{wrong_numbers[index]:.6f}")
        texts.append(get_correct_text(step))
    return enter_answers(exercise, texts)


def get_verdict(exercise, attempt, number):
    return grade_answer(exercise, attempt, f"{number:.6f}", "en").verdict


# The kind, the wrong answers by step index, the later step's index, and its result by the textbook's formula.
@pytest.mark.parametrize(
    ("kind", "wrong_numbers", "step_index", "compute_result"),
    [
        ("matrix", {1: 0.9, 2: 0.1}, 3, lambda exercise: 2 * 0.9 * 0.1 / (0.9 + 0.1)),
        ("errors", {1: 900}, 2, lambda exercise: 30),
        ("sigmoid", {0: 2.5}, 1, lambda exercise: 1 / (1 + math.exp(-2.5))),
        ("boosting", {0: 0.4}, 1, lambda exercise: math.log(0.6 / 0.4)),
        ("gini", {0: 0.95, 3: 0.05}, 4, lambda exercise: 0.9),
        ("descent", {0: 70}, 2, lambda exercise: exercise.values["w"] - 70 * exercise.values["rate"]),
        ("scaling", {0: 40}, 1, lambda exercise: math.dist(exercise.table[1][1:], [40] * 5) / math.sqrt(5)),
        ("bias_variance", {0: 30}, 2, lambda exercise: math.dist(exercise.table[1][1:], [30] * 5) ** 2 / 5),
        ("folds", {0: 50}, 1, lambda exercise: math.dist(exercise.table[1][1:], [50] * 4) / 2),
    ],
)
def test_result_of_wrong_input_is_recognized_and_costs_no_try(
    kind, wrong_numbers, step_index, compute_result
):
    exercise = generate_exercise(kind, 1)
    attempt, result = reach_step(exercise, step_index, wrong_numbers), compute_result(exercise)
    assert get_verdict(exercise, attempt, result) == Verdict.FOLLOW_THROUGH
    assert get_verdict(exercise, attempt, 1.3 * result) == Verdict.INCORRECT
    assert get_verdict(exercise, reach_step(exercise, step_index, {}), result) == Verdict.INCORRECT
    texts = [f"{result:.6f}", get_correct_text(exercise.steps[step_index])]
    assert enter_answers(exercise, texts, attempt).outcomes[-1] == Outcome.FIRST_TRY


def substitute_leaf(expression, bindings):
    if expression in bindings:
        return replace(expression, number=bindings[expression])
    return replace(
        expression, operands=tuple(substitute_leaf(item, bindings) for item in expression.operands)
    )


def recompute_step(step, earlier_step, wrong_number):
    bindings = {earlier_step.answer.result: wrong_number}
    for calculation in (*step.intermediates, step.answer):
        bindings[calculation.result] = substitute_leaf(calculation.expression, bindings).value
    return bindings[step.answer.result]


def test_every_dependency_in_catalog_is_recognized():
    recognized_kinds = set()
    for exercise in (generate_exercise(kind, seed) for kind in KINDS for seed in range(2)):
        steps = [(index, step) for index, step in enumerate(exercise.steps) if isinstance(step, NumberStep)]
        for position, (index, step) in enumerate(steps):
            for earlier_index, earlier_step in steps[:position]:
                wrong_number = round(0.6 * earlier_step.value + 0.03, 6)
                result = recompute_step(step, earlier_step, wrong_number)
                if result is not None and abs(result - step.value) > 0.02 * max(1, abs(step.value)):
                    attempt = reach_step(exercise, index, {earlier_index: wrong_number})
                    verdict = get_verdict(exercise, attempt, result)
                    assert verdict in (Verdict.FOLLOW_THROUGH, Verdict.TOO_COARSE), (exercise.kind, index)
                    recognized_kinds.add(exercise.kind)
    assert len(recognized_kinds) >= 15


@pytest.mark.parametrize(
    ("kind", "earlier_index", "step_index"),
    [("vote", 2, 3), ("sigmoid", 1, 2), ("better_split", 0, 2), ("distance", 2, 3), ("harm", 2, 3)],
)
def test_choice_follows_only_from_wrong_number_that_reverses_it(kind, earlier_index, step_index):
    exercise = generate_exercise(kind, 1)
    step = exercise.steps[step_index]
    [wrong_option] = set(step.options) - {step.answer}
    verdicts = {
        grade_answer(
            exercise, reach_step(exercise, step_index, {earlier_index: n}), wrong_option, "en"
        ).verdict
        for n in (-1, 9999)
    }
    assert verdicts == {Verdict.FOLLOW_THROUGH, Verdict.INCORRECT}


def get_row(exercise, name):
    return next(row[1:] for row in exercise.table if row[0] == name)


def compute_distance_to(exercise, name):
    points = dict(
        zip(
            get_row(exercise, "point"),
            zip(get_row(exercise, "x₁"), get_row(exercise, "x₂"), strict=True),
            strict=True,
        )
    )
    return math.dist(points[name], exercise.plot.query)


def compute_gain_of(exercise, name):
    def compute_weighted_gini(counts):
        return sum(counts) - sum(count**2 for count in counts) / sum(counts)

    parent, yes, no = (get_row(exercise, node) for node in ("parent", f"{name}_yes", f"{name}_no"))
    return (compute_weighted_gini(parent) - compute_weighted_gini(yes) - compute_weighted_gini(no)) / sum(
        parent
    )


def compute_slope_with(exercise, name):
    x1, x2, y = (get_row(exercise, column)[0] for column in ("x₁", "x₂", "y"))
    feature = {"square": x1**2, "product": x1 * x2, "ratio": x1 / x2, "logarithm": math.log2(x1)}[name]
    return (y - exercise.values["intercept"]) / feature


def find_remedy_for(exercise, diagnosis):
    return exercise.steps[1].distractors[f"only_if_{diagnosis}"]


# The kind, the index of a choice, that of a later step, and that step's answer given a wrong option.
@pytest.mark.parametrize(
    ("kind", "choice_index", "step_index", "compute_answer"),
    [
        ("vote", 0, 1, compute_distance_to),
        ("better_split", 2, 3, compute_gain_of),
        ("features", 0, 1, compute_slope_with),
        ("shapes", 0, 3, lambda exercise, shape: int(shape.split()[-1])),
        ("shapes", 0, 1, lambda exercise, shape: " × ".join([shape.split()[-1]] * 2)),
        ("diagnosis", 0, 1, find_remedy_for),
        ("convexity", 0, 1, lambda exercise, _: exercise.steps[2].value),
        ("convexity", 0, 2, lambda exercise, _: exercise.steps[1].value),
        (
            "learning_curve",
            1,
            2,
            lambda _, verdict: {"overfits": "more_rows", "underfits": "flexible", "fits": "test"}[verdict],
        ),
    ],
)
def test_answer_that_follows_from_wrong_option_is_recognized(kind, choice_index, step_index, compute_answer):
    verdicts = set()
    for exercise in (generate_exercise(kind, seed) for seed in range(8)):
        choice, step = exercise.steps[choice_index], exercise.steps[step_index]
        texts = [get_correct_text(earlier_step) for earlier_step in exercise.steps[:step_index]]
        for option in set(choice.options) - {choice.answer}:
            answer = compute_answer(exercise, option)
            if isinstance(step, NumberStep) or answer in step.options:
                text = answer if isinstance(answer, str) else f"{answer:.6f}"
                attempts = (
                    enter_answers(exercise, texts),
                    enter_answers(exercise, [*texts[:choice_index], option, *texts[choice_index:]]),
                )
                verdicts.add(
                    tuple(grade_answer(exercise, attempt, text, "en").verdict for attempt in attempts)
                )
    assert verdicts - {(Verdict.CORRECT, Verdict.CORRECT)} == {(Verdict.INCORRECT, Verdict.FOLLOW_THROUGH)}


def test_prediction_follows_from_wrong_feature_and_its_slope():
    exercise = next(
        e for seed in range(20) if (e := generate_exercise("features", seed)).steps[0].answer == "logarithm"
    )
    feature_step, slope_step, prediction_step = exercise.steps[:3]
    slope = compute_slope_with(exercise, "square")
    attempt = enter_answers(
        exercise, ["square", feature_step.answer, f"{slope:.6f}", get_correct_text(slope_step)]
    )
    prediction = exercise.values["intercept"] + slope * prediction_step.values["x1"] ** 2
    assert get_verdict(exercise, attempt, prediction) == Verdict.FOLLOW_THROUGH


def test_divergence_follows_from_step_uphill():
    exercise = next(
        e
        for seed in range(20)
        if (e := generate_exercise("descent_steps", seed)).steps[3].answer != "diverges"
    )
    for wrong_numbers, expected in (
        ({}, Verdict.INCORRECT),
        ({1: exercise.steps[1].distractors["ascent"]}, Verdict.FOLLOW_THROUGH),
    ):
        assert (
            grade_answer(exercise, reach_step(exercise, 3, wrong_numbers), "diverges", "en").verdict
            == expected
        )


def test_every_alternative_names_answer_to_earlier_step():
    for exercise in (generate_exercise(kind, seed) for kind in KINDS for seed in range(2)):
        answer_ids = set()
        for step in exercise.steps:
            assert set(step.alternatives) <= answer_ids, exercise.kind
            answer_ids |= {
                (step.id, key) for key in (step.distractors if isinstance(step, NumberStep) else step.options)
            }


def test_gain_of_worse_split_is_incorrect():
    for exercise in (generate_exercise("better_split", seed) for seed in range(6)):
        first, second, _, gain = exercise.steps
        worse_gain = gain.value - abs(first.value - second.value)
        assert get_verdict(exercise, reach_step(exercise, 3, {}), worse_gain) == Verdict.INCORRECT


@pytest.mark.thorough
def test_page_explains_follow_through():
    app = open_page("practice?kind=matrix&seed=1")
    for text in ("67.5%", "0.9", "28/68", "0.7", "0.7875"):
        submit_answer(app, text)
    assert "Your method is right" in app.info[0].value
    assert "Every step" not in get_page_text(submit_answer(app, "0.52"))


def test_log_is_bounded_and_replays_to_same_outcomes():
    exercise = generate_exercise("matrix", 1)
    texts = [*(f"word {i}" * 2 for i in range(20)), *map(str, range(2, 30)), "67.5%", "", "28/68"]
    attempt = enter_answers(exercise, texts).with_hint().with_hint().with_solution()
    assert len(attempt.log) == MAX_STEP_ENTRY_COUNT + 3
    assert "".join(attempt.outcomes) == "hfs"
    assert replay_log(exercise, attempt.log)[0] == attempt


def test_stored_log_is_frozen_and_invalid_entries_are_skipped():
    attempt = enter_answers(generate_exercise("matrix", 1), ["0.2"]).with_hint()
    entry = (
        '{"time":9,"state":"2","numbers":[],"wrong":["0.2"],'
        '"log":[[0,"answer","0.2","en"],[0,"hint","","en"]]}'
    )
    assert serialize_attempt(attempt, 9) == entry
    assert parse_entries({"matrix.1": entry}) == {("matrix", 1): attempt}
    invalid_entries = '[0,"answer","1","fr"],[-1,"hint","","en"],[0,"skip","","en"],[0,[],"","en"],7,'
    assert (
        parse_entries({"matrix.1": entry.replace('"log":[', f'"log":[{invalid_entries}')})["matrix", 1]
        == attempt
    )
    assert parse_entries({"matrix.1": '{"time":9,"state":"0","numbers":[],"wrong":[],"log":7}'}) == {
        ("matrix", 1): Attempt()
    }


@pytest.mark.parametrize("kind", KINDS)
def test_general_lesson_url_does_not_depend_on_seed(kind):
    assert len({get_general_lesson_url(generate_exercise(kind, seed)) for seed in range(8)}) == 1


def test_lesson_link_has_numbers_only_once_exercise_is_finished():
    def get_query(app):
        return app.get("page_link")[0].proto.query_string

    app = open_page("practice?kind=matrix&seed=1")
    for text in ("67.5%", "28/68", "0.7", "0.52"):
        assert get_query(app) == "view=counts"
        submit_answer(app, text)
    assert get_query(app) == "view=counts&tp=28&fp=40&fn=12&tn=80"
