"""The standardized columns that a penalized model's weights multiply."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn.pipeline import Pipeline, make_pipeline

from core.estimators import Steps
from core.exceptions import DataError
from core.model_selection.splits import Split
from core.parameters import IntParameter
from core.regression.linear_fit import require_variation
from core.regression.models import POLYNOMIAL
from core.regularization.penalties import SCALER

DEGREE = IntParameter("degree", 15, 2, 15)
MAX_RANGE_RATIO = (
    1e6  # of all rows' range to the training range. Beyond it, the square of x¹⁵ could overflow.
)


@dataclass(frozen=True, eq=False)
class DesignMatrix:
    """The standardized features of `split` or, with a `degree`, the standardized powers of its feature."""

    split: Split
    degree: int | None
    steps: Steps
    preprocessor: Pipeline  # `steps`, fitted on the training rows
    Z: np.ndarray  # the transformed training rows

    @property
    def y(self) -> np.ndarray:
        """The training targets."""
        return self.split.y_train.to_numpy(float)

    def predict(self, weights: np.ndarray, X: pd.DataFrame) -> np.ndarray:
        """Return a row of predictions for `X` for each row of `weights`.

        `Z` is centered, so the intercept is the mean of `y`.
        """
        return self.y.mean() + weights @ self.preprocessor.transform(X).T

    def compute_residuals(self, weights: np.ndarray) -> np.ndarray:
        """Return the training residuals of `weights`."""
        return self.y - self.y.mean() - self.Z @ weights


def build_design_matrix(split: Split, degree: int | None = None) -> DesignMatrix:
    """Return the standardized features of `split`, or the powers of its feature up to `degree`."""
    require_variation(split)
    if degree and np.ptp(split.X.to_numpy()) > MAX_RANGE_RATIO * np.ptp(split.X_train.to_numpy()):
        raise DataError("validation_outlier")
    steps = (*POLYNOMIAL.create_config(degree=degree).steps[:-1], SCALER) if degree else (SCALER,)
    preprocessor = make_pipeline(*(step() for step in steps))
    return DesignMatrix(split, degree, steps, preprocessor, preprocessor.fit_transform(split.X_train))
