"""The kNN model declarations."""

from functools import partial

from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from core.estimators import ModelSpec, ParameterGrid, Steps, Task
from core.parameters import BoolParameter, ChoiceParameter, IntParameter

K = IntParameter("k", 5, 1, 50)
METRIC = ChoiceParameter("metric", "euclidean", ("euclidean", "manhattan"))
WEIGHTS = ChoiceParameter("weights", "uniform", ("uniform", "distance"))
SCALE = BoolParameter("scale", True)


def _declare_model(task: Task, estimator_class: type) -> ModelSpec:
    def build_steps(k: int, metric: str, weights: str) -> Steps:
        return (partial(estimator_class, n_neighbors=k, metric=metric, weights=weights),)

    grid = ParameterGrid(K.name, (45, 31, 21, 15, 9, 5, 3, 1))
    parameters = (K, METRIC, WEIGHTS, SCALE)
    return ModelSpec("knn", task, parameters, build_steps, grid, standardize=SCALE, min_rows_parameter=K)


KNN = _declare_model("classification", KNeighborsClassifier)
KNN_REGRESSION = _declare_model("regression", KNeighborsRegressor)  # predicts the neighbors' mean
