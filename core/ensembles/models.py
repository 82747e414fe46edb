"""The model declarations of the random forest and gradient boosting, for classification and regression."""

from functools import partial

from sklearn.ensemble import (
    GradientBoostingClassifier,
    GradientBoostingRegressor,
    RandomForestClassifier,
    RandomForestRegressor,
)

from core.estimators import ModelSpec, ParameterGrid, Steps, Task
from core.parameters import IntParameter, LogScaleParameter
from core.tree.sklearn_tree import MIN_LEAF

TREE_COUNT = IntParameter("trees", 20, 1, 50)
ROUND_COUNT = IntParameter("rounds", 20, 1, 60)
LEARNING_RATE = LogScaleParameter("rate", 0.3, 0.03, 1)
MAX_DEPTH = IntParameter("depth", 2, 1, 5)


def build_forest_steps(estimator_class: type, trees: int, min_leaf: int) -> Steps:
    """Return the steps of `estimator_class` with `trees` trees and minimum leaf size `min_leaf`."""
    return (partial(estimator_class, n_estimators=trees, min_samples_leaf=min_leaf, random_state=0),)


def build_boosting_steps(estimator_class: type, rounds: int, rate: float, depth: int) -> Steps:
    """Return the steps of a boosting `estimator_class` with `rounds`, learning `rate` and tree `depth`."""
    return (
        partial(estimator_class, n_estimators=rounds, learning_rate=rate, max_depth=depth, random_state=0),
    )


def _build_forest_spec(task: Task, estimator_class: type) -> ModelSpec:
    """Return the forest for `task`. It tunes leaf size: more trees lower variance but add no capacity."""
    grid = ParameterGrid(MIN_LEAF.name, (30, 10, 3, 1))
    return ModelSpec(
        "forest", task, (TREE_COUNT, MIN_LEAF), partial(build_forest_steps, estimator_class), grid
    )


def _build_boosting_spec(task: Task, estimator_class: type) -> ModelSpec:
    grid = ParameterGrid(ROUND_COUNT.name, (2, 5, 10, 20, 40))
    return ModelSpec(
        "boosting",
        task,
        (ROUND_COUNT, LEARNING_RATE, MAX_DEPTH),
        partial(build_boosting_steps, estimator_class),
        grid,
    )


FOREST = _build_forest_spec("classification", RandomForestClassifier)
FOREST_REGRESSION = _build_forest_spec("regression", RandomForestRegressor)
BOOSTING = _build_boosting_spec("classification", GradientBoostingClassifier)
BOOSTING_REGRESSION = _build_boosting_spec("regression", GradientBoostingRegressor)
