"""Classifying one query point: its position, its distances to the training rows, and its neighbors' vote."""

import math
from dataclasses import dataclass

import numpy as np
from sklearn import config_context
from sklearn.neighbors import NearestNeighbors
from sklearn.preprocessing import StandardScaler

from core.estimators import ModelConfig
from core.expressions import Calculation, apply_operation, make_variable, sum_expressions
from core.geometry import BoundingBox
from core.knn.k_selection import get_k_parameter
from core.knn.models import KNN
from core.knn.voting import compute_vote_weights
from core.long_sums import abbreviate_indexed_sum
from core.model_selection.splits import Split
from core.parameters import FEATURE_PARAMS, FloatParameter

MAX_EXPANDED_TERMS = 3  # a distance over more features is written with Σ


def get_feature_scales(config: ModelConfig, split: Split) -> np.ndarray:
    """Return each feature's divisor: its training standard deviation in `split` if `config` scales, or 1."""
    X = split.X_train.to_numpy()
    return StandardScaler().fit(X).scale_ if config["scale"] else np.ones(X.shape[1])


@dataclass(frozen=True, eq=False)
class Vote:
    """The k neighbors of `query`, nearest first, and the class that they predict."""

    query: tuple[float, ...]
    row_indices: list[int]  # each neighbor's index in the dataset
    labels: list[str]
    distances: np.ndarray
    weights: np.ndarray
    winner: str
    excluded_tie_count: int  # rows outside the k that are as close as the k-th neighbor

    @property
    def class_votes(self) -> dict[str, float]:
        """The sum of weights of each class among the neighbors, in sorted order."""
        return {label: float(self.get_class_weights(label).sum()) for label in sorted(set(self.labels))}

    @property
    def top_classes(self) -> list[str]:
        """The classes with the most votes. There are several if the vote is tied."""
        class_votes = self.class_votes
        max_votes = max(class_votes.values())
        return [label for label, votes in class_votes.items() if math.isclose(votes, max_votes)]

    def get_class_weights(self, label: str) -> np.ndarray:
        """Return the weights of the neighbors whose class is `label`."""
        return self.weights[np.array(self.labels) == label]


def compute_vote(config: ModelConfig, split: Split, query: tuple[float, ...]) -> Vote:
    """Return the vote on `query` by the training rows of `split`, with the parameters of `config`.

    The estimator selects the neighbors and the winner, so that ties break as in the exported script.
    """
    X = split.X_train.to_numpy()
    classes, y_encoded = np.unique(split.y_train.to_numpy(), return_inverse=True)
    with config_context(assume_finite=True, skip_parameter_validation=True):
        pipeline = config.fit(X, y_encoded)
    X_query = pipeline[0].transform([query]) if config["scale"] else [query]
    [neighbor_indices] = pipeline[-1].kneighbors(X_query, return_distance=False)
    [winner] = classes[pipeline[-1].predict(X_query)]

    differences = (X - query) / (pipeline[0].scale_ if config["scale"] else 1)
    all_distances = np.linalg.norm(differences, ord=2 if config["metric"] == "euclidean" else 1, axis=1)
    distances, labels = all_distances[neighbor_indices], split.y_train.iloc[neighbor_indices]
    is_tied = np.isclose(np.delete(all_distances, neighbor_indices), distances.max(), rtol=1e-9, atol=0)
    weights = compute_vote_weights(distances, config["weights"])
    return Vote(query, list(labels.index), list(labels), distances, weights, winner, int(is_tied.sum()))


def explain_distance(config: ModelConfig, split: Split, vote: Vote) -> tuple[Calculation, ...]:
    """Return the calculations of the distance from the query q of `vote` to its nearest neighbor x.

    There is one term per feature, in the original units of `split`. `config` sets the metric and scaling.
    """
    nearest_row, scales = split.X_train.loc[vote.row_indices[0]], get_feature_scales(config, split)
    differences = []
    for j, (q, x, s) in enumerate(zip(vote.query, nearest_row, scales, strict=True), start=1):
        difference = make_variable(f"q_{{{j}}}", q) - make_variable(f"x_{{{j}}}", x)
        differences.append(difference / make_variable(f"s_{{{j}}}", s) if config["scale"] else difference)
    general_term = r"\frac{q_j - x_j}{s_j}" if config["scale"] else "q_j - x_j"
    is_expanded = len(differences) <= MAX_EXPANDED_TERMS
    if config["metric"] == "manhattan":
        absolute_term = rf"\left|{general_term}\right|"
        formula = "" if is_expanded else rf"\sum_j {absolute_term}"
        distance = Calculation("d", sum_expressions(map(abs, differences)), formula=formula)
        return (abbreviate_indexed_sum(distance, "j", absolute_term),)
    sum_of_squares = sum_expressions(difference**2 for difference in differences)
    if is_expanded:
        return (Calculation("d", apply_operation("sqrt", sum_of_squares)),)
    squared_term = rf"\left({general_term}\right)^2"
    squared_distance = Calculation("d^2", sum_of_squares, formula=rf"\sum_j {squared_term}")
    squared_distance = abbreviate_indexed_sum(squared_distance, "j", squared_term)
    return squared_distance, Calculation("d", apply_operation("sqrt", squared_distance.result))


def explain_votes(vote: Vote) -> dict[str, Calculation]:
    """Return the calculation of each class's sum of weights in `vote`."""
    calculations = {}
    for label in vote.class_votes:
        weights = enumerate(vote.get_class_weights(label), start=1)
        total = sum_expressions(make_variable(f"w_{{{i}}}", weight) for i, weight in weights)
        votes = Calculation("@votes", total, formula=r"\sum w_i")
        calculations[label] = abbreviate_indexed_sum(votes, "i", "w_i")
    return calculations


def _find_default_query(split: Split) -> tuple[float, float]:
    """Return a point in the interior of the training rows of `split` whose neighbors disagree."""
    X, scales = split.X_train.to_numpy(), get_feature_scales(KNN.create_config(), split)
    low, high = np.quantile(X, [0.15, 0.85], axis=0)
    x_values, y_values = np.linspace(low, high, 15).T
    candidates = np.array([(x, y) for x in x_values for y in y_values])
    k = get_k_parameter(split).default
    distances, indices = NearestNeighbors(n_neighbors=k).fit(X / scales).kneighbors(candidates / scales)
    labels = split.y_train.to_numpy()[indices]
    max_votes = np.max([(labels == label).sum(axis=1) for label in split.dataset.classes], axis=0)
    # Prefer the narrowest majority, then the farthest nearest neighbor, so that the lines are visible.
    x, y = candidates[np.lexsort((-distances[:, 0], abs(max_votes - (k // 2 + 1))))[0]]
    return x, y


def get_query_parameters(split: Split, box: BoundingBox) -> tuple[FloatParameter, FloatParameter]:
    """Return the parameters `qx` and `qy` of a query point within `box`, with defaults that suit `split`."""
    # On a drawing, a default that depends on the data would move with every new point.
    x, y = (sum(box.x) / 2, sum(box.y) / 2) if split.dataset.fixed_box else _find_default_query(split)
    return (
        FloatParameter.from_range("qx", x, *box.x).with_dependencies(FEATURE_PARAMS),
        FloatParameter.from_range("qy", y, *box.y).with_dependencies(FEATURE_PARAMS),
    )
