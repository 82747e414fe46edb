"""Binary logistic regression: z = b + w·x, and σ(z) is the probability of the positive class."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline

from core.convergence import capture_fit_warnings
from core.estimators import ModelConfig
from core.exceptions import DataError
from core.expressions import Calculation, Expression, apply_operation, make_variable, sum_expressions
from core.logistic.models import LOG_SCALE_ALPHA
from core.logistic.separation import Separation, find_separation
from core.metrics.threshold import ClassScores
from core.model_selection.splits import Split
from core.scoring import predict_baseline, score_baseline

SATURATION_Z = 30  # if |z| is larger, σ(z) is 0 or 1 in every displayed digit


def explain_sigmoid(z: Expression) -> Calculation:
    """Return the calculation of the probability σ(`z`)."""
    if z.value is not None and z.value < -SATURATION_Z:
        # Numerator and denominator are multiplied by e^z, because e^−z could overflow a calculator.
        return Calculation("p", apply_operation("exp", z) / (1 + apply_operation("exp", z)), ".1%")
    return Calculation("p", 1 / (1 + apply_operation("exp", -z)), ".1%")


@dataclass(frozen=True, eq=False)
class WeightedSum:
    """The decision function z = intercept + weights · x, in the original units of the features."""

    intercept: float
    weights: np.ndarray

    def __call__(self, X: Any) -> Any:
        """Return z for each row of `X`, or a scalar if `X` is a single row."""
        return self.intercept + np.asarray(X) @ self.weights

    def explain_sum(self, row: Any) -> Calculation:
        """Return the calculation of z for the feature values in `row`."""
        pairs = enumerate(zip(self.weights, row, strict=True), start=1)
        terms = [make_variable(f"w_{{{j}}}", w) * make_variable(f"x_{{{j}}}", x) for j, (w, x) in pairs]
        formula = r"b + \sum w_j x_j" if len(terms) > 3 else ""
        return Calculation("z", sum_expressions([make_variable("b", self.intercept), *terms]), ".3f", formula)


def get_scored_rows(split: Split) -> tuple[pd.DataFrame, pd.Series]:
    """Return X and y of the validation rows of `split`, or of its training rows if there are none."""
    return (split.X_valid, split.y_valid) if len(split.y_valid) else (split.X_train, split.y_train)


def fit_pipeline(config: ModelConfig, X: pd.DataFrame, y: pd.Series) -> Pipeline:
    """Return `config` fitted on `X` and `y`. Raise DataError if the solver does not converge."""
    with capture_fit_warnings() as fit_warnings:
        model = config.fit(X, y)
    if fit_warnings:
        raise DataError("not_converged")
    return model


def get_weighted_sums(model: Pipeline) -> list[WeightedSum]:
    """Return the decision functions of `model`, with any standardization inverted."""
    mean, scale = (model[0].mean_, model[0].scale_) if len(model) > 1 else (0.0, 1.0)
    pairs = zip(model[-1].intercept_, model[-1].coef_ / scale, strict=True)
    return [WeightedSum(float(b - np.sum(w * mean)), w) for b, w in pairs]


@dataclass(frozen=True, eq=False)
class BinaryFit:
    """A model of `positive_class` against all other classes, fitted on the training rows of `split`."""

    config: ModelConfig
    split: Split
    positive_class: str
    model: Pipeline

    @cached_property
    def weighted_sum(self) -> WeightedSum:
        return get_weighted_sums(self.model)[0]

    @property
    def weight_norm(self) -> Calculation:
        """The L2 norm of the penalized weights, which are those of the features after any scaling."""
        sum_of_squares = sum_expressions(
            make_variable(f"v_{{{j}}}", v) ** 2 for j, v in enumerate(self.model[-1].coef_[0], start=1)
        )
        return Calculation(r"\lVert v \rVert", apply_operation("sqrt", sum_of_squares), ".2f")

    @cached_property
    def training_scores(self) -> ClassScores:
        return self._predict_scores(self.split.X_train, self.split.y_train)

    @cached_property
    def validation_scores(self) -> ClassScores:
        return self._predict_scores(self.split.X_valid, self.split.y_valid)

    @property
    def reported_scores(self) -> ClassScores:
        """The scores of the validation rows, or else of the training rows."""
        return self.validation_scores if len(self.split.y_valid) else self.training_scores

    @cached_property
    def separation(self) -> Separation | None:
        """The complete or quasi-complete separation of the training rows, if there is one."""
        return find_separation(self.split.X_train, self.split.y_train == self.positive_class)

    @property
    def is_separable(self) -> bool:
        """Whether all training rows are linearly separable."""
        return bool(self.separation and self.separation.is_complete)

    @property
    def is_divergent(self) -> bool:
        """Whether larger weights always lower the loss, so that it has no minimum."""
        return bool(self.divergent_columns)

    @property
    def divergent_columns(self) -> tuple[str, ...]:
        """The columns whose weights have no optimum, and so are only where the solver stopped."""
        return self.separation.columns if not self.config["penalty"] and self.separation else ()

    @cached_property
    def baseline_score(self) -> Calculation:
        """The binary baseline's accuracy on the validation rows, or else on the training rows."""
        y_train, positive_class = self.split.y_train, self.positive_class
        _, actual = get_scored_rows(self.split)
        return score_baseline("classification", y_train == positive_class, actual == positive_class)

    def _predict_scores(self, X: pd.DataFrame, y: pd.Series) -> ClassScores:
        probabilities = self.model.predict_proba(X)[:, 1] if len(X) else np.empty(0)
        is_positive = (y == self.positive_class).to_numpy()
        majority_label = predict_baseline("classification", self.split.y_train == self.positive_class)
        return ClassScores(probabilities[~is_positive], probabilities[is_positive], bool(majority_label))


def fit_binary(config: ModelConfig, split: Split, positive_class: str) -> BinaryFit:
    """Return `config` fitted to tell `positive_class` from the other classes of `split`."""
    is_positive = split.y_train == positive_class
    if is_positive.nunique() < 2:
        raise DataError("one_training_class")
    return BinaryFit(config, split, positive_class, fit_pipeline(config, split.X_train, is_positive))


def compute_weight_norms(config: ModelConfig, split: Split, positive_class: str) -> dict[float, float]:
    """Return, by alpha, the weight norm of `config` fitted for `positive_class` on `split`.

    If the rows are separable, the norm grows without bound as alpha approaches 0.
    """
    fits = {
        alpha: fit_binary(config.with_params(penalty=True, alpha=alpha), split, positive_class)
        for alpha in LOG_SCALE_ALPHA.slider_values
    }
    return {alpha: float(fit.weight_norm) for alpha, fit in fits.items()}
