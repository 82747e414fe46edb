"""A linear model on a split: its scores, its standardized weights and its condition number."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import ArrayLike

from core.exceptions import DataError
from core.expressions import Calculation, make_variable, sum_expressions
from core.model_selection.splits import Split
from core.regression.solver import Solution, least_squares
from core.scoring import RegressionMetrics, compute_regression_metrics, predict_baseline

# From this condition number on, a small change in the data can change the weights completely.
ILL_CONDITIONED_THRESHOLD = 100
# From this condition number on, the columns are linearly dependent up to rounding errors.
SINGULAR_THRESHOLD = 1e11
RESIDUAL_TOLERANCE = 1e-10  # a residual this small, relative to the target's range, counts as 0


@dataclass(frozen=True)
class RegressionScores:
    """The baseline predicts the training mean. It is scored on the validation rows, if there are any."""

    training: RegressionMetrics
    validation: RegressionMetrics | None
    baseline: RegressionMetrics


@dataclass(frozen=True, eq=False)
class LinearFit:
    """The least-squares `solution` for the training rows of `split`."""

    split: Split
    solution: Solution
    scores: RegressionScores
    condition_number: float

    @property
    def standardized_weights(self) -> np.ndarray:
        """The weights per standard deviation of each feature. Unlike raw weights, they are comparable."""
        return self.solution.weights * self.split.X_train.std(ddof=0).to_numpy()

    @property
    def weight_count(self) -> int:
        """The number of weights, including the intercept."""
        return len(self.solution.weights) + 1

    @property
    def is_saturated(self) -> bool:
        """Whether there is a free weight for every training row, so that any targets are fitted exactly."""
        return self.weight_count - len(self.solution.redundant_columns) >= len(self.split.y_train)


def fit_linear_model(split: Split) -> LinearFit:
    """Return the least-squares fit on `split`. Raise DataError if its target or all features are constant."""
    require_variation(split)
    solution = least_squares(split.X_train, split.y_train)
    if len(solution.redundant_columns) == len(solution.weights):
        raise DataError("no_features")
    scores = compute_scores(split, solution.predict(split.X_train), solution.predict(split.X_valid))
    return LinearFit(split, solution, scores, compute_condition_number(split.X_train))


def require_variation(split: Split) -> None:
    """Raise DataError unless the target and at least one feature vary in the training rows of `split`."""
    if split.X_train.nunique().max() < 2:
        raise DataError("no_features")
    if split.y_train.nunique() < 2:
        raise DataError("constant_target")


def compute_scores(
    split: Split, training_predictions: ArrayLike, validation_predictions: ArrayLike
) -> RegressionScores:
    """Return the scores on `split` of `training_predictions`, `validation_predictions` and the baseline."""
    has_validation = len(split.y_valid) > 0
    baseline_prediction = predict_baseline("regression", split.y_train)
    return RegressionScores(
        compute_display_metrics(split.y_train, training_predictions),
        compute_display_metrics(split.y_valid, validation_predictions) if has_validation else None,
        compute_display_metrics(split.y_valid if has_validation else split.y_train, baseline_prediction),
    )


def compute_display_metrics(actual: ArrayLike, predicted: ArrayLike) -> RegressionMetrics:
    """Return the metrics of `predicted` against `actual`, with a short format for large values.

    Residuals within `RESIDUAL_TOLERANCE` count as 0, so a perfect fit does not show its rounding errors.
    """
    y, predictions = np.asarray(actual, dtype=float), np.asarray(predicted, dtype=float)
    is_exact = np.abs(y - predictions) <= RESIDUAL_TOLERANCE * np.ptp(y)
    metrics = compute_regression_metrics(y, np.where(is_exact, y, predictions))
    return RegressionMetrics(*map(_with_short_format, (metrics.mae, metrics.mse, metrics.rmse, metrics.r2)))


def _with_short_format(score: Calculation) -> Calculation:
    if score.value is None or abs(score.value) < 1000:
        return score
    return replace(score, number_format=".0f" if abs(score.value) < 1e11 else ".3e")


def get_named_scores(metrics: RegressionMetrics) -> dict[str, Calculation]:
    """Return the scores in `metrics` by their text keys, in display order."""
    return {"mae": metrics.mae, "mse": metrics.mse, "rmse": metrics.rmse, "r2": metrics.r2}


def compute_condition_number(X: ArrayLike) -> float:
    """Return the condition number of standardized `X`: 1 if uncorrelated, unbounded if nearly dependent."""
    columns = np.asarray(X, dtype=float)
    if not (np.isfinite(columns).all() and np.ptp(columns, axis=0).all()):
        return math.inf
    columns = columns / np.abs(columns).max(axis=0)  # otherwise the squares of high powers could overflow
    return float(np.linalg.cond((columns - columns.mean(axis=0)) / columns.std(axis=0)))


def explain_prediction(solution: Solution, case: Iterable[float]) -> Calculation:
    """Return the prediction of `solution` for the feature values in `case`, term by term."""
    pairs = enumerate(zip(solution.weights, case, strict=True), start=1)
    products = [make_variable(f"w_{{{j}}}", w) * make_variable(f"x_{{{j}}}", x) for j, (w, x) in pairs]
    return Calculation(r"\hat y", sum_expressions([make_variable("w_0", solution.intercept), *products]))
