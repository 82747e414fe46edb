"""Selecting k: its valid range, the √n heuristic, and the validation curve over that range."""

import math

import numpy as np
from sklearn import config_context
from sklearn.neighbors import NearestNeighbors

from core.estimators import ModelConfig
from core.knn.models import K
from core.knn.voting import vote_at_each_k
from core.model_selection.progress import track_progress
from core.model_selection.splits import Split
from core.model_selection.validation_curve import ValidationCurve, preprocess_features, score_predictions
from core.parameters import IntParameter

# By maximum feature count, the number of rows that `fit_k_range` fits within a second.
UPLOAD_ROW_LIMITS = {2: 3000, 3: 2000, 4: 1500}
TIE_LOOKAHEAD = 5  # neighbors beyond the largest k, which show whether the last one ties


def get_k_parameter(split: Split) -> IntParameter:
    """Return the parameter `k`, limited to the number of training rows of `split`."""
    return K.with_max(len(split.X_train))


def compute_heuristic_k(split: Split) -> float:
    """Return √n, the usual first choice of k for the n training rows of `split`."""
    return math.sqrt(len(split.X_train))


def get_upload_row_limit(feature_count: int) -> int:
    """Return the entry of `UPLOAD_ROW_LIMITS` for `feature_count`, or 0 if there are more features."""
    return next((rows for max_count, rows in UPLOAD_ROW_LIMITS.items() if feature_count <= max_count), 0)


def fit_k_range(config: ModelConfig, split: Split) -> ValidationCurve:
    """Return the fits of `config` on `split` at every valid k. The k of `config` is ignored.

    One neighbor search serves every k. Only where a tie could matter does the estimator decide.
    """
    X_train, X = preprocess_features(config, split)
    classes, y_encoded = np.unique(split.y_train.to_numpy(), return_inverse=True)
    max_k = get_k_parameter(split).high
    search = NearestNeighbors(n_neighbors=min(max_k + TIE_LOOKAHEAD, len(X_train)), metric=config["metric"])
    distances, neighbor_indices = search.fit(X_train).kneighbors(X)
    winners, is_ambiguous = vote_at_each_k(
        distances, y_encoded[neighbor_indices], config["weights"], np.square(X).sum(axis=1)
    )
    fits = {}
    for k in track_progress(range(1, max_k + 1)):
        predicted, rows = winners[:, k - 1], is_ambiguous[:, k - 1]
        if rows.any():
            with config_context(assume_finite=True, skip_parameter_validation=True):
                predicted[rows] = config.with_params(k=k).steps[-1]().fit(X_train, y_encoded).predict(X[rows])
        fits[k] = score_predictions(split, *np.split(classes[predicted], [len(X_train)]))
    return ValidationCurve(split, fits)
