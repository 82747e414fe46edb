"""Deriving worksheets and their variants from a secret."""

from collections import Counter
from dataclasses import replace

import pytest

from core.practice import catalog
from core.practice.catalog import KINDS, TOPICS
from core.practice.exercise import ChoiceStep, Exercise
from core.practice.worksheet import SecretParameter, Worksheet, generate_secret, generate_variants

SECRET = "0123456789abcdef" * 2
WORKSHEET = Worksheet(SECRET, ("vote", "gini", "matrix"), 4)


def get_fingerprint(exercise):
    return repr(replace(exercise, seed=0))


def add_kind(monkeypatch, generator):
    monkeypatch.setitem(catalog.GENERATORS["knn"], "added", generator)
    monkeypatch.setitem(KINDS, "added", "knn")


def generate_binary_exercise(rng):
    """Return one of only two possible exercises, sampled from `rng`."""
    step = ChoiceStep("side", "A", ("A", "B"))
    return Exercise("knn", {"side": rng.sample_int(0, 1)}, (step,))


def test_worksheet_is_stable_when_kinds_are_added(monkeypatch):
    add_kind(monkeypatch, generate_binary_exercise)
    _, second = generate_variants(WORKSHEET, 2)
    assert (WORKSHEET.sheet_id, WORKSHEET.exercise_kinds) == ("XVWNX", ["vote", "gini", "matrix", "matrix"])
    assert second[-1].table[1:] == (("is_no", 127, 13), ("is_yes", 53, 57))


def test_variants_share_kinds_and_points_without_duplicates():
    variants = generate_variants(Worksheet(SECRET, tuple(KINDS), len(KINDS) + 3), 2)
    assert len({tuple((exercise.kind, exercise.points) for exercise in variant) for variant in variants}) == 1
    assert len({get_fingerprint(exercise) for variant in variants for exercise in variant}) == 2 * (
        len(KINDS) + 3
    )


def test_variant_has_no_duplicates_for_kind_with_few_exercises(monkeypatch):
    add_kind(monkeypatch, generate_binary_exercise)
    variants = generate_variants(Worksheet(SECRET, ("added",), 2), 40)
    assert all(get_fingerprint(first) != get_fingerprint(second) for first, second in variants)


def test_more_variants_leave_earlier_ones_unchanged():
    assert repr(generate_variants(WORKSHEET, 5)[:2]) == repr(generate_variants(WORKSHEET, 2))


@pytest.mark.parametrize("count", [1, len(TOPICS), len(KINDS), 2 * len(KINDS) + 1])
def test_topics_and_kinds_are_selected_round_robin(count):
    exercise_kinds = Worksheet(SECRET, tuple(KINDS), count).exercise_kinds
    kind_counts = Counter(exercise_kinds)
    assert len(exercise_kinds) == count
    assert len({KINDS[kind] for kind in exercise_kinds}) == min(count, len(TOPICS))
    assert max(kind_counts.values()) - min(kind_counts[kind] for kind in KINDS) <= 1
    assert exercise_kinds == sorted(exercise_kinds, key=list(KINDS).index)


@pytest.mark.parametrize("change", [{"secret": "f" + SECRET[1:]}, {"count": 5}, {"kinds": ("vote", "gini")}])
def test_changed_worksheet_shares_no_seed_or_mark(change):
    other = replace(WORKSHEET, **change)
    assert other.sheet_id != WORKSHEET.sheet_id
    assert not {exercise.seed for exercise in generate_variants(other, 1)[0]} & {
        exercise.seed for exercise in generate_variants(WORKSHEET, 1)[0]
    }


@pytest.mark.parametrize("text", ["", "1", "secret", SECRET[:-1], SECRET + "\n", "g" * 32])
def test_secret_parameter_rejects_invalid_text(text):
    parameter = SecretParameter("secret", generate_secret())
    assert parameter.parse(parameter.default) != generate_secret()
    with pytest.raises(ValueError, match="secret"):
        parameter.parse(text)
