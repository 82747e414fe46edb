"""The neighbors' vote, at every k from one search."""

import numpy as np

RELATIVE_TOLERANCE = 1e-12  # of a squared distance
MIN_VOTE_MARGIN = 1e-6  # relative to the winner's weighted vote


def compute_vote_weights(distances: np.ndarray, weighting: str) -> np.ndarray:
    """Return a weight for each of `distances`: 1 if `weighting` is "uniform", and otherwise 1/d.

    With 1/d, only the neighbors at distance 0 vote if there are any, as in scikit-learn.
    """
    if weighting == "uniform":
        return np.ones_like(distances)
    is_zero = distances == 0
    return np.where(is_zero.any(axis=-1, keepdims=True), is_zero, 1 / np.where(is_zero, 1, distances))


def vote_at_each_k(
    distances: np.ndarray, labels: np.ndarray, weighting: str, squared_norms: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Return the winning class by row and k, and whether another order of tied neighbors could change it.

    `distances` and `labels` are those of each row's neighbors, nearest first. A search may compute distances
    from the rows' `squared_norms`, so these bound its rounding error.
    """
    weights = compute_vote_weights(distances, weighting)
    first, second, winners = np.zeros(labels.shape), np.zeros(labels.shape), np.zeros(labels.shape, int)
    for label in range(labels.max() + 1):
        votes = np.cumsum((labels == label) * weights, axis=1)
        winners[votes > first] = label
        first, second = np.maximum(first, votes), np.maximum(second, np.minimum(first, votes))
    tolerance = RELATIVE_TOLERANCE * (squared_norms[:, None] + distances**2)
    swap_counts = _count_exchangeable_voters(np.diff(distances**2) <= tolerance[:, 1:], labels)
    is_ambiguous = (swap_counts > 0) & (first - second <= 2 * swap_counts * weights)
    if weighting == "distance":  # rounding can decide a close vote, and whether a distance is 0
        is_zero_disputed = (distances**2 <= tolerance) & ((labels != labels[:, :1]) | (distances > 0))
        is_ambiguous |= (first - second <= MIN_VOTE_MARGIN * first) | is_zero_disputed.any(axis=1)[:, None]
    return winners, is_ambiguous


def _count_exchangeable_voters(is_tied: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Return, by row and k, how many voters tie with a neighbor beyond k, if their `labels` are mixed.

    `is_tied` says of each neighbor but the last whether it is as near as the next.
    """
    ones, positions = np.ones((len(labels), 1), bool), np.arange(labels.shape[1])
    is_group_start = np.c_[ones, ~is_tied]
    groups = np.cumsum(is_group_start).reshape(labels.shape)  # equal for tied neighbors
    has_other_label = np.c_[is_tied & (np.diff(labels) != 0), ones]  # the last group may go on
    is_mixed = np.bincount(groups.ravel(), has_other_label.ravel())[groups] > 0
    group_starts = np.maximum.accumulate(is_group_start * positions, axis=1)
    return (positions - group_starts + 1) * (np.c_[is_tied, ones] & is_mixed)
