"""Least squares as scikit-learn pipelines that stay accurate on badly scaled columns."""

from functools import partial

from sklearn.linear_model import LinearRegression
from sklearn.preprocessing import MinMaxScaler, PolynomialFeatures

from core.estimators import ModelSpec, Steps
from core.parameters import IntParameter

DEGREE = IntParameter("degree", 1, 1, 15)
# The default `tol`, 1e-6, silently drops singular values that carry information. This drops only rounding.
REGRESSION_STEP = partial(LinearRegression, tol=1e-14)


def _build_polynomial_steps(degree: int) -> Steps:
    """Scale x to [−1, 1] first: powers of a year such as 1970 are too collinear to separate afterwards."""
    return (
        partial(MinMaxScaler, feature_range=(-1, 1)),
        partial(PolynomialFeatures, degree=degree, include_bias=False),
        REGRESSION_STEP,
    )


POLYNOMIAL = ModelSpec("polynomial", "regression", (DEGREE,), _build_polynomial_steps)
LINEAR = ModelSpec("linear", "regression", (), lambda: (REGRESSION_STEP,), standardize=True)
