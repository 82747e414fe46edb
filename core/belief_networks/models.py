"""Naive Bayes for any table. Numeric features cannot be counted, so each gets a Gaussian for each class."""

from functools import partial

from sklearn.feature_selection import VarianceThreshold
from sklearn.naive_bayes import GaussianNB

from core.estimators import ModelSpec, ParameterGrid, Steps
from core.parameters import LogScaleParameter

# Like a pseudo-count, it prevents probability 0 for a class in which a value never occurred.
SMOOTHING = LogScaleParameter("smoothing", 0.1, 0.001, 10)


def build_steps(smoothing: float) -> Steps:
    """Return the steps that drop constant features and fit a GaussianNB with `smoothing`."""
    return partial(VarianceThreshold), partial(GaussianNB, var_smoothing=smoothing)


SMOOTHING_GRID = ParameterGrid(SMOOTHING.name, (10.0, 1.0, 0.1, 0.01, 0.001))
NAIVE_BAYES = ModelSpec(
    "bayes",
    "classification",
    (SMOOTHING,),
    build_steps,
    SMOOTHING_GRID,
    standardize=True,
    fit_error_key="nothing_varies",
)
