"""Fitting and predicting in short steps, with a progress report before each. The results are unchanged."""

from collections.abc import Callable
from typing import Any, Self

import numpy as np
from sklearn.ensemble import (
    AdaBoostClassifier,
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)
from sklearn.neural_network import MLPClassifier
from sklearn.pipeline import Pipeline
from sklearn.tree import DecisionTreeClassifier

from core.model_selection.progress import report_progress

FOREST_BATCH_CELLS = 300_000  # rows × columns × trees
PREDICTION_BATCH_ROWS = 1024


class _ReportingTree(DecisionTreeClassifier):  # type: ignore[misc]
    """AdaBoost has neither a monitor nor a warm start, so its base estimator reports."""

    def fit(self, X: Any, y: Any, sample_weight: Any = None) -> Self:
        report_progress()
        return super().fit(X, y, sample_weight)


class _ReportingRandomState(np.random.RandomState):
    """A network has no monitor, but it shuffles the rows before each epoch."""

    def shuffle(self, x: Any) -> None:
        report_progress()
        super().shuffle(x)


def fit_in_steps(pipeline: Pipeline, X: Any, y: Any) -> Pipeline:
    """Return `pipeline` fitted on `X` and `y`. It reports each round, batch of trees or epoch."""
    report_progress()
    name, estimator = pipeline.steps[-1]
    match estimator:
        case GradientBoostingClassifier() | GradientBoostingRegressor():
            return pipeline.fit(X, y, **{f"{name}__monitor": lambda *_: report_progress()})
        case AdaBoostClassifier():
            estimator.estimator = _ReportingTree(max_depth=1)
        case MLPClassifier():
            seed = estimator.random_state
            estimator.random_state = _ReportingRandomState(seed)
            pipeline.fit(X, y)
            estimator.random_state = seed  # a clone would otherwise start from the used generator
            return pipeline
        case RandomForestClassifier() | RandomForestRegressor():
            tree_count, batch_size = estimator.n_estimators, max(1, FOREST_BATCH_CELLS // X.size)
            estimator.warm_start = True
            for partial_count in range(batch_size, tree_count, batch_size):
                estimator.n_estimators = partial_count
                pipeline.fit(X, y)
                report_progress()
            estimator.n_estimators = tree_count
    return pipeline.fit(X, y)


def predict_in_steps(predict: Callable[[np.ndarray], np.ndarray], X: np.ndarray) -> np.ndarray:
    """Return the result of `predict` on `X`, with a report before each batch of rows."""
    predictions = []
    for start in range(0, len(X), PREDICTION_BATCH_ROWS):
        report_progress()
        predictions.append(predict(X[start : start + PREDICTION_BATCH_ROWS]))
    return np.concatenate(predictions)
