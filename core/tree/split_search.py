"""The exhaustive search for a numeric split: one candidate threshold between each two adjacent values."""

from dataclasses import dataclass

import numpy as np

from core.tree.impurity import TIE_TOLERANCE, RowGroup, compute_impurity
from core.tree.nodes import FeatureArrays, Node, ThresholdSplit


@dataclass(frozen=True, eq=False)
class ThresholdCandidates:
    """The candidate splits on one feature. Candidate i lies between `values[i]` and `values[i + 1]`."""

    values: np.ndarray  # distinct, ascending
    left_counts: np.ndarray  # the rows on the left of each candidate
    gains: np.ndarray

    def get_threshold(self, index: int) -> float:
        """Return the threshold of the candidate at `index`."""
        return compute_midpoint(self.values[index], self.values[index + 1])


def compute_midpoint(low: float, high: float) -> float:
    """Return the midpoint of `low` and `high` without floating-point noise: 2.45, not 2.4499999999999997.

    Return `low` if the interval is so narrow that the rounded midpoint is outside [`low`, `high`).
    """
    midpoint = float(f"{(low + high) / 2:.13g}")
    return midpoint if low <= midpoint < high else float(low)


def _compute_impurities(means: np.ndarray, group: RowGroup, criterion: str) -> np.ndarray:
    """Return an impurity for each row of `means`: class proportions or, for regression, means of y and y²."""
    if not group.classes:
        return means[:, 1] - means[:, 0] ** 2
    if criterion == "gini":
        return 1 - np.sum(means**2, axis=1)
    return -np.sum(means * np.log2(np.where(means > 0, means, 1)), axis=1)


def evaluate_thresholds(x: np.ndarray, group: RowGroup, criterion: str) -> ThresholdCandidates:
    """Return the gain in `criterion` of every threshold on the feature values `x`, for the rows of `group`.

    The rows are sorted once. Cumulative sums then give the statistics on both sides of every threshold.
    """
    order = np.argsort(x[group.row_indices])
    values, first_indices = np.unique(x[group.row_indices][order], return_index=True)
    y, row_count = group.y[order], len(group)
    left_counts = first_indices[1:]
    right_counts = row_count - left_counts
    statistics = np.eye(len(group.classes))[y] if group.classes else np.c_[y - y.mean(), (y - y.mean()) ** 2]
    cumulative_sums = statistics.cumsum(axis=0)
    left_sums = cumulative_sums[left_counts - 1]
    right_sums = cumulative_sums[-1] - left_sums
    parent_impurity = _compute_impurities(cumulative_sums[-1:] / row_count, group, criterion)
    left_impurities = _compute_impurities(left_sums / left_counts[:, None], group, criterion)
    right_impurities = _compute_impurities(right_sums / right_counts[:, None], group, criterion)
    left_weights, right_weights = left_counts / row_count, right_counts / row_count
    gains = parent_impurity - left_weights * left_impurities - right_weights * right_impurities
    return ThresholdCandidates(values, left_counts, np.maximum(0, gains))


def find_best_splits(
    X: FeatureArrays, group: RowGroup, criterion: str, min_leaf: int = 1
) -> list[ThresholdSplit]:
    """Return the splits of `group` on `X` that tie for the highest gain in `criterion`.

    Each leaves at least `min_leaf` rows on both sides. The list is empty if no feature varies.
    """
    candidates_by_feature = {feature: evaluate_thresholds(x, group, criterion) for feature, x in X.items()}
    is_allowed = {
        feature: np.minimum(candidates.left_counts, len(group) - candidates.left_counts) >= min_leaf
        for feature, candidates in candidates_by_feature.items()
    }
    max_gain = max(
        candidates.gains[is_allowed[feature]].max(initial=0)
        for feature, candidates in candidates_by_feature.items()
    )
    min_tied_gain = max_gain - TIE_TOLERANCE * float(compute_impurity(group, criterion))
    return [
        ThresholdSplit(feature, candidates.get_threshold(index))
        for feature, candidates in candidates_by_feature.items()
        for index in np.flatnonzero(is_allowed[feature] & (candidates.gains >= min_tied_gain)).tolist()
    ]


def find_tied_splits(X: FeatureArrays, node: Node, criterion: str, min_leaf: int) -> list[ThresholdSplit]:
    """Return the other splits on `X` that tie with that of `node` for the highest gain in `criterion`.

    Each leaves at least `min_leaf` rows on both sides.
    """
    best_rules = find_best_splits(X, node.group, criterion, min_leaf)
    return [rule for rule in best_rules if rule != node.rule] if node.rule in best_rules else []
