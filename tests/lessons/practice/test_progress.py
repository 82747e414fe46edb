"""Progress, and its stored formats."""

import json

import pytest

from core.practice.answer_parser import parse_answer
from core.practice.catalog import KINDS, TOPICS, generate_exercise
from core.practice.exercise import ChoiceStep, NumberStep
from core.practice.grading import Grade, Verdict, collect_carried_values, grade_number
from core.practice.progress import (
    MAX_ATTEMPT_COUNT,
    MAX_WRONG_ANSWER_COUNT,
    SEED,
    Attempt,
    Outcome,
    Stage,
    StepAction,
    StepId,
    apply_actions,
    choose_next_exercise,
    count_solved_by_topic,
    get_solved_kinds,
    list_evicted_keys,
)
from core.practice.progress_format import MAX_ENTRY_COUNT, parse_entries, parse_version_1, serialize_attempt

CORRECT, INCORRECT = Grade(Verdict.CORRECT), Grade(Verdict.INCORRECT)


def create_entry(**fields):
    return json.dumps({"time": 1, "state": "f0", "numbers": [], "wrong": []} | fields)


def test_attempt_counts_only_distinct_incorrect_answers():
    initial = Attempt()
    assert initial.with_grade(Grade(Verdict.TOO_COARSE), "1").stage == Stage.UNTRIED
    assert initial.with_grade(Grade(Verdict.NOT_A_NUMBER), "x").stage == Stage.UNTRIED
    failed = initial.with_grade(INCORRECT, "1")
    assert failed.stage == Stage.FAILED_ONCE
    assert failed.with_grade(INCORRECT, "1") == failed
    assert failed.with_grade(INCORRECT, "2").stage == Stage.HINTED
    assert failed.with_grade(CORRECT, "3").with_grade(INCORRECT, "1").stage == Stage.FAILED_ONCE


def test_outcome_is_that_of_worst_step():
    exercise = generate_exercise("folds", 1)
    attempt = Attempt().with_grade(CORRECT, "").with_grade(INCORRECT, "").with_grade(CORRECT, "")
    attempt = attempt.with_hint().with_grade(CORRECT, "")
    assert ("".join(attempt.outcomes), attempt.get_outcome(exercise)) == ("fhh", None)
    solved, revealed = attempt.with_grade(CORRECT, ""), attempt.with_solution()
    assert (solved.get_outcome(exercise), revealed.get_outcome(exercise)) == ("h", "s")
    assert solved.count_earned_points(exercise) == exercise.points
    assert revealed.count_earned_points(exercise) == exercise.points - 1


def test_action_for_finished_step_is_ignored():
    step_id = StepId("gini", 1, 0)
    actions = [StepAction(step_id, update) for update in (Attempt.with_solution, Attempt.with_hint) * 2]
    assert apply_actions({}, actions) == {("gini", 1): Attempt().with_solution()}


def test_progress_counts_kinds_solved_without_solution():
    progress = parse_version_1("gini.1.ffhff0 gini.2.fffff0 entropy.1.ffsff0 matrix.3.ff1")
    assert count_solved_by_topic(progress)["tree"] == (1, 3)
    assert get_solved_kinds(progress) == {"gini"}


def test_next_exercise_cycles_kinds_and_skips_attempted_seeds():
    kinds, progress = TOPICS["tree"], parse_version_1("entropy.1.fffff0 better_split.2.f0")
    assert choose_next_exercise(kinds, "gini", 1, {}) == ("entropy", 2)
    assert choose_next_exercise(kinds, "gini", 1, progress) == ("better_split", 3)
    assert choose_next_exercise(("gini",), "gini", SEED.high, {}) == ("gini", 0)
    assert choose_next_exercise(tuple(KINDS), list(KINDS)[-1], 1, {}) == ("learning", 2)


def test_eviction_removes_oldest_attempts_and_keeps_solved_kinds():
    hinted = {("learning", seed): Attempt().with_hint() for seed in range(MAX_ATTEMPT_COUNT - 1)}
    progress = {**parse_version_1("gini.1.fffff0 gini.2.fffff0 matrix.1.ffff0"), **hinted}
    assert list_evicted_keys(progress) == [("gini", 1), ("learning", 0)]
    assert list_evicted_keys(hinted) == []


def test_version_2_entry_is_frozen():
    entry = '{"time":9,"state":"fs1","numbers":[0.61,null],"wrong":["5"]}'
    attempt = Attempt((Outcome.FIRST_TRY, Outcome.REVEALED), Stage.FAILED_ONCE, (0.61, None), ("5",))
    assert serialize_attempt(attempt, 9) == entry
    progress = parse_entries({"gini.7": entry, "vote.1": create_entry(time=8)})
    assert (list(progress), progress["gini", 7]) == ([("vote", 1), ("gini", 7)], attempt)


def test_invalid_entries_are_skipped():
    names = ["name", "nope.1", "gini.-1", "gini.01", "gini.9999999", "gini.1\n", ""]
    assert parse_entries(dict.fromkeys(names, create_entry())) == {}
    texts = ["", "null", "[" * 10**5, "9" * 5000, create_entry(state="x0"), create_entry(numbers="1")]
    assert parse_entries({f"gini.{seed}": text for seed, text in enumerate(texts)}) == {}
    assert parse_version_1("null nope.1.f0 gini.-1.f0 gini.1.x0 gini.99999999.f0 ..") == {}


def test_entries_and_their_fields_are_bounded():
    entry = create_entry(state="f" * 99 + "0", numbers=[[], "1", 0.5], wrong=[*"abcdefghijk", {}])
    progress = parse_entries({f"learning.{seed}": entry for seed in range(MAX_ENTRY_COUNT + 1)})
    assert len(progress) == MAX_ENTRY_COUNT
    assert progress["learning", 1].accepted_numbers == (None, None, 0.5, None)
    assert progress["learning", 1].wrong_answers == tuple("efghijk")


@pytest.mark.parametrize("kind", KINDS)
def test_forged_numbers_do_not_break_grading(kind):
    steps = generate_exercise(kind, 1).steps
    assert all(len(step.options) <= MAX_WRONG_ANSWER_COUNT for step in steps if isinstance(step, ChoiceStep))
    for number in (float("nan"), float("inf"), -9e14, 9e14, 5e-324):
        entry = create_entry(state="f" * len(steps) + "0", numbers=[number] * len(steps))
        numbers = parse_entries({f"{kind}.1": entry})[kind, 1].accepted_numbers
        for index, step in enumerate(steps):
            if isinstance(step, NumberStep):
                carried_values = collect_carried_values(steps, numbers[:index])
                answer = parse_answer(f"{step.value:.6f}", "en")
                assert grade_number(step, answer, carried_values).verdict == Verdict.CORRECT
