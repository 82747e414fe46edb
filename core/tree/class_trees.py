"""The trees that a class has built by hand on the same split."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.model_selection.diagnosis import Verdict, compute_losses, diagnose_settings
from core.model_selection.splits import Split
from core.model_selection.validation_curve import FitResult
from core.scoring import predict_baseline
from core.tree.manual_tree import LeafSplits, build_tree, evaluate_tree


@dataclass(frozen=True, eq=False)
class ScoredTree:
    leaf_count: int
    fit: FitResult


def score_tree(split: Split, leaf_splits: LeafSplits) -> ScoredTree:
    """Return the size and the scores on `split` of the tree that `leaf_splits` define."""
    tree = build_tree(split, leaf_splits)
    return ScoredTree(len(tree.leaves), evaluate_tree(split, tree))


def diagnose_tree(split: Split, trees: Sequence[ScoredTree], tree: ScoredTree) -> Verdict:
    """Return how `tree` compares with all of `trees` on the validation rows of `split`."""
    task, actual = split.dataset.task, split.y_valid.to_numpy()
    by_size = sorted(trees, key=lambda other: other.leaf_count)
    losses = {other: compute_losses(task, actual, other.fit.predicted) for other in by_size}
    baseline = compute_losses(task, actual, np.full(len(actual), predict_baseline(task, split.y_train)))
    diagnoses = diagnose_settings(losses, baseline)
    verdict = diagnoses[tree].comparison
    # Among trees of equal size, the order says nothing about complexity.
    good_sizes = [other.leaf_count for other in trees if diagnoses[other].comparison == Verdict.GOOD]
    return Verdict.WORSE if verdict == Verdict.OVERFITTING and tree.leaf_count in good_sizes else verdict
