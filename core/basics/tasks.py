"""One numeric target, predicted as a number (regression) and as high or low (classification)."""

from dataclasses import dataclass
from enum import StrEnum, auto
from functools import cached_property

import numpy as np
from sklearn.linear_model import LinearRegression, LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core.exceptions import DataError
from core.expressions import Calculation, make_variable
from core.geometry import BoundingBox, fit_bounding_box
from core.model_selection.splits import Split
from core.parameters import FEATURE_PARAMS, FloatParameter
from core.scoring import compute_accuracy, compute_regression_metrics, predict_baseline, score_baseline


class TargetClass(StrEnum):
    """A target above the training median is high. Each value is also a text key."""

    LOW = auto()
    HIGH = auto()


@dataclass(frozen=True)
class LinearFunction:
    """A linear function of one feature."""

    weight: float
    intercept: float

    def explain_value(self, x: float, symbol: str) -> Calculation:
        """Return the function's value at `x`, as a calculation named `symbol`."""
        product = make_variable("w", self.weight) * make_variable("x", x)
        return Calculation(symbol, product + make_variable("b", self.intercept))


@dataclass(frozen=True, eq=False)
class TaskModels:
    """A regression line, and a classifier that predicts high where `decision_function` is positive."""

    split: Split
    box: BoundingBox
    target_median: float
    regression_line: LinearFunction
    decision_function: LinearFunction
    scores: dict[str, Calculation]

    @cached_property
    def query_parameter(self) -> FloatParameter:
        """The parameter `qx`: the feature value of the case to predict."""
        x = self.split.X_train.iloc[:, 0]
        low, high = (x.min(), x.max()) if x.min() < x.max() else self.box.x
        return FloatParameter.from_range("qx", x.quantile(0.25), low, high).with_dependencies(FEATURE_PARAMS)

    def explain_prediction(self, x: float) -> Calculation:
        """Return the regression's prediction at `x`."""
        return self.regression_line.explain_value(x, r"\hat y")

    def explain_decision_score(self, x: float) -> Calculation:
        """Return the value of the decision function at `x`."""
        return self.decision_function.explain_value(x, "z")

    def predict_class(self, x: float) -> TargetClass:
        """Return the classifier's prediction at `x`."""
        z = self.explain_decision_score(x).value
        return TargetClass.HIGH if z is not None and z > 0 else TargetClass.LOW


def fit_task_models(split: Split) -> TaskModels:
    """Return both models, fitted on the one feature of `split`. Raise DataError if no target is high."""
    X, y, actual = split.X_train, split.y_train, split.y_valid.to_numpy()
    median = float(y.median())
    is_high = y > median
    if not is_high.any():
        raise DataError("nothing_above_median", median=median)
    regressor = LinearRegression().fit(X, y)
    classifier = make_pipeline(StandardScaler(), LogisticRegression()).fit(X, is_high)
    scaler, logistic = classifier
    weight = logistic.coef_.item() / scaler.scale_.item()  # in the feature's original unit
    decision_function = LinearFunction(weight, logistic.intercept_.item() - weight * scaler.mean_.item())
    regression_line = LinearFunction(regressor.coef_.item(), float(regressor.intercept_))
    scores = {
        "mae": compute_regression_metrics(actual, regressor.predict(split.X_valid)).mae,
        "mae_baseline": compute_regression_metrics(actual, predict_baseline("regression", y)).mae,
        "accuracy": compute_accuracy(actual > median, classifier.predict(split.X_valid)),
        # At least half the training rows are not above their median, so the baseline always predicts low.
        "accuracy_baseline": score_baseline("classification", is_high, actual > median),
    }
    box = fit_bounding_box(np.c_[split.X, split.y], fixed_box=split.dataset.fixed_box)
    return TaskModels(split, box, median, regression_line, decision_function, scores)
