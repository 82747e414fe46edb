"""Exercises on the impurity of a node and the gain of a split."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np

from core.expressions import Calculation
from core.practice.exercise import ChoiceStep, DisplayValue, Exercise, NumberStep, Step, Table
from core.practice.rng import StableRandom
from core.tree.impurity import RowGroup, SplitGain, compute_gain

LESSON_URL = "tree?view=build"
NODE_NAMES = ("parent", "left", "right")
ClassCounts = Sequence[int]  # a node's number of rows in each class


def _build_row_group(counts: ClassCounts) -> RowGroup:
    return RowGroup(
        np.arange(sum(counts)), np.repeat(range(len(counts)), counts), tuple("ABC"[: len(counts)])
    )


def _add_counts(left: ClassCounts, right: ClassCounts) -> list[int]:
    return [a + b for a, b in zip(left, right, strict=True)]


def _compute_split_gain(left: ClassCounts, right: ClassCounts, criterion: str) -> SplitGain:
    children = [_build_row_group(left), _build_row_group(right)]
    return compute_gain(_build_row_group(_add_counts(left, right)), children, criterion)


def _build_node_table(left: ClassCounts, right: ClassCounts) -> Table:
    return (
        ("node", *"ABC"[: len(left)]),
        ("parent", *_add_counts(left, right)),
        ("left", *left),
        ("right", *right),
    )


def _build_weighted_step(split: SplitGain) -> NumberStep:
    impurity_sum = float(split.children[0]) + float(split.children[1])
    return NumberStep("weighted", split.weighted, {"unweighted": impurity_sum / 2, "added": impurity_sum})


def _build_gain_step(split: SplitGain) -> NumberStep:
    return NumberStep("gain", split.gain, {"reversed": -split.value})


def generate_gini_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on the Gini impurities and the gain of one split."""
    class_count = rng.sample_item((2, 2, 3))
    left, right = rng.sample_ints(class_count, 1, 9), rng.sample_ints(class_count, 1, 9)
    split = _compute_split_gain(left, right, "gini")
    if split.value < 0.05:
        return None
    node_steps = (
        NumberStep("node", impurity, {"no_complement": 1 - float(impurity)}, values={"node": f"of_{node}"})
        for node, impurity in zip(NODE_NAMES, (split.parent, *split.children), strict=True)
    )
    steps = (*node_steps, _build_weighted_step(split), _build_gain_step(split))
    return Exercise(LESSON_URL, {}, steps, _build_node_table(left, right))


def generate_entropy_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on the entropies and the information gain of one split.

    For some seeds a child is pure, so that 0 · log 0 occurs.
    """
    left, right = rng.sample_ints(2, 1, 12), rng.sample_ints(2, 1, 12)
    if rng.sample_int(1, 10) == 1:
        pure_child = rng.sample_item((left, right))
        pure_child[rng.sample_int(0, 1)] = 0
    if min(sum(left), sum(right)) < 3 or (split := _compute_split_gain(left, right, "entropy")).value < 0.1:
        return None

    def build_node_step(node: str, entropy: Calculation) -> NumberStep:
        bits = float(entropy)
        distractors = {"natural_log": bits * math.log(2), "log10": bits * math.log10(2), "no_minus": -bits}
        return NumberStep("node", entropy, distractors if bits else {}, values={"node": f"of_{node}"})

    node_steps = map(build_node_step, NODE_NAMES, (split.parent, *split.children), strict=True)
    steps = (*node_steps, _build_weighted_step(split), _build_gain_step(split))
    return Exercise(f"{LESSON_URL}&criterion=entropy", {}, steps, _build_node_table(left, right))


def generate_better_split_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` that compares two splits of one node by Gini impurity."""
    parent = rng.sample_ints(2, 5, 12)
    yes_counts = {name: [rng.sample_int(0, count) for count in parent] for name in ("first", "second")}
    no_counts = {
        name: [total - count for total, count in zip(parent, counts, strict=True)]
        for name, counts in yes_counts.items()
    }
    if min(map(sum, (*yes_counts.values(), *no_counts.values()))) < 3:
        return None
    splits = {name: _compute_split_gain(yes_counts[name], no_counts[name], "gini") for name in yes_counts}
    worse, better = sorted(splits, key=lambda name: splits[name].value)
    if splits[better].value - splits[worse].value < 0.03:
        return None
    weighted_steps = (
        replace(_build_weighted_step(split), intermediates=split.children, values={"question": name})
        for name, split in splits.items()
    )
    steps: tuple[Step, ...] = (
        *weighted_steps,
        ChoiceStep(
            "better",
            better,
            tuple(splits),
            {"larger": worse},
            compared=(splits["first"].weighted.result, splits["second"].weighted.result),
        ),
        replace(
            _build_gain_step(splits[better]),
            intermediates=(splits[better].parent,),
            alternatives={("better", worse): (splits[worse].parent, splits[worse].gain)},
        ),
    )
    child_rows: Iterable[tuple[DisplayValue, ...]] = (
        (f"{name}_{branch}", *counts[name])
        for name in splits
        for branch, counts in (("yes", yes_counts), ("no", no_counts))
    )
    table: Table = (("node", "A", "B"), ("parent", *parent), *child_rows)
    return Exercise(LESSON_URL, {}, steps, table)
