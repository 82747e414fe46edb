"""The declarations of logistic regression: one for other lessons, and a configurable one for its own."""

from functools import partial

from sklearn.linear_model import LogisticRegression

from core.estimators import ModelSpec, ParameterGrid, Steps
from core.parameters import BoolParameter, FloatParameter, LogScaleParameter

# The strength of an L2 penalty on the standardized weights. 1 is scikit-learn's default.
# Without a penalty, the weights would diverge on linearly separable classes.
ALPHA = FloatParameter("alpha", 1.0, 0.01, 100.0, 0.01)


def build_logistic_steps(alpha: float) -> Steps:
    """Return the steps of a logistic regression with an L2 penalty of strength `alpha`."""
    return (partial(LogisticRegression, alpha=alpha, max_iter=1000),)


LOGISTIC = ModelSpec(
    "logistic",
    "classification",
    (ALPHA,),
    build_logistic_steps,
    ParameterGrid(ALPHA.name, (100.0, 10.0, 1.0, 0.1, 0.01)),
    standardize=True,
)

PENALTY, SCALE = BoolParameter("penalty", True), BoolParameter("scale", True)
LOG_SCALE_ALPHA = LogScaleParameter("alpha", 1.0, 0.0001, 100.0, mantissas=(1,))
TOLERANCE = FloatParameter("tol", 1e-6, 1e-8, 1e-6, 1e-8)  # has no control: see `get_tolerance`
LARGE_ROW_COUNT = 1000


def get_tolerance(row_count: int) -> float:
    """Return the solver's `tol` for `row_count` training rows.

    `tol` bounds the mean gradient. A large table determines small weights, whose digits need a lower bound.
    """
    return TOLERANCE.low if row_count > LARGE_ROW_COUNT else TOLERANCE.default


def build_adjustable_steps(penalty: bool, alpha: float, tol: float) -> Steps:
    """Return the steps of a logistic regression that has an L2 penalty of strength `alpha` if `penalty`.

    `tol` is small, so that the displayed digits are those of the exact minimum.
    """
    return (partial(LogisticRegression, alpha=alpha if penalty else 0, tol=tol, max_iter=1000),)


ADJUSTABLE_LOGISTIC = ModelSpec(
    "adjustable_logistic",
    "classification",
    (PENALTY, LOG_SCALE_ALPHA, SCALE, TOLERANCE),
    build_adjustable_steps,
    standardize=SCALE,
)
