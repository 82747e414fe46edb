"""Data leakage through a random split: of duplicate rows, and of rows in time order."""

from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
from sklearn.model_selection import GroupKFold, KFold, train_test_split
from sklearn.neighbors import KNeighborsClassifier, KNeighborsRegressor

from core.expressions import Calculation, make_variable
from core.parameters import IntParameter
from core.preprocessing.leakage import FOLD_COUNT, generate_noise
from core.scoring import compute_regression_metrics, predict_baseline, score_baseline

COPY_COUNT = IntParameter("copies", 3, 1, 6)  # occurrences of each row, so 1 means no duplicates
DISTINCT_ROW_COUNT, NOISE_FEATURE_COUNT = 50, 5

DRIFT = IntParameter("drift", 7, 0, 10)  # standard deviation of each step of the random walk
SERIES_ROW_COUNT, SERIES_VALIDATION_COUNT, SERIES_NEIGHBOR_COUNT = 120, 30, 3


@dataclass(frozen=True, eq=False)
class Simulation[Result]:
    """The result at each value of a slider. Unlike a dictionary, it can be part of a cache key."""

    frames: dict[int, Result]


@dataclass(frozen=True, eq=False)
class DuplicateResult:
    """Cross-validation of 1-nearest-neighbor on duplicate rows, with "random" and with "grouped" folds."""

    # By method, each row's `group` (the row that it copies) and validation `fold`, whether a training row
    # of that fold equals it (`has_twin`), and whether its prediction `is_correct`.
    rows: dict[str, pd.DataFrame]
    baseline: Calculation

    def count_twins(self, method: str) -> int:
        """Return how many rows have a copy in the training set while they are validated by `method`."""
        return int(self.rows[method]["has_twin"].sum())

    def explain_score(self, method: str) -> Calculation:
        """Return the accuracy over all folds of `method`, from the rows with and without a twin."""
        rows = self.rows[method]
        twin_correct = make_variable("r_{@twin}", int((rows["is_correct"] & rows["has_twin"]).sum()))
        new_correct = make_variable("r_{@new}", int((rows["is_correct"] & ~rows["has_twin"]).sum()))
        accuracy = (twin_correct + new_correct) / make_variable("@rows", len(rows))
        return Calculation("@accuracy", accuracy, ".1%")


def _validate_duplicates(copy_count: int, seed: int) -> DuplicateResult:
    X, y = generate_noise(DISTINCT_ROW_COUNT, NOISE_FEATURE_COUNT, seed)
    groups = np.repeat(np.arange(len(y)), copy_count)
    X, y = X[groups], y[groups]
    folds_by_method = {
        "random": KFold(FOLD_COUNT, shuffle=True, random_state=seed).split(X),
        "grouped": GroupKFold(FOLD_COUNT, shuffle=True, random_state=seed).split(X, groups=groups),
    }

    def validate_fold(fold_index: int, train_indices: np.ndarray, valid_indices: np.ndarray) -> pd.DataFrame:
        model = KNeighborsClassifier(n_neighbors=1).fit(X[train_indices], y[train_indices])
        columns = {
            "group": groups[valid_indices],
            "fold": fold_index,
            "has_twin": np.isin(groups[valid_indices], groups[train_indices]),
            "is_correct": model.predict(X[valid_indices]) == y[valid_indices],
        }
        return pd.DataFrame(columns, index=valid_indices)

    rows = {
        method: pd.concat(validate_fold(i, *fold) for i, fold in enumerate(folds)).sort_index()
        for method, folds in folds_by_method.items()
    }
    return DuplicateResult(rows, score_baseline("classification", y, y))


def simulate_duplicates(seed: int) -> Simulation[DuplicateResult]:
    """Return the result at each value of `COPY_COUNT`, on noise and folds drawn with `seed`."""
    return Simulation({count: _validate_duplicates(count, seed) for count in COPY_COUNT.slider_values})


def generate_series(row_count: int, drift: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return `row_count` sorted times as X, and a noisy random walk as y.

    `drift` is the standard deviation of a step. `seed` fixes all random numbers.
    """
    rng = np.random.default_rng(seed)
    X = np.sort(rng.uniform(0, row_count, size=(row_count, 1)), axis=0)
    steps, noise = rng.normal(size=(2, row_count))
    return X, drift * steps.cumsum() + 3 * noise


def _explain_error(actual: np.ndarray | pd.Series, predicted: float | pd.Series) -> Calculation:
    return replace(compute_regression_metrics(actual, predicted).mae, number_format=".2f")


@dataclass(frozen=True, eq=False)
class SeriesResult:
    """kNN regression on a series, with "random" and with the "latest" rows held out."""

    # By method, each row's `time` and `y`. A validation row also has its `prediction`, and the `distance`
    # in time to the nearest training row.
    rows: dict[str, pd.DataFrame]

    def get_validation_rows(self, method: str) -> pd.DataFrame:
        """Return the rows that `method` holds out."""
        return self.rows[method].dropna()

    def explain_score(self, method: str) -> Calculation:
        """Return the mean absolute error on the validation rows of `method`."""
        valid = self.get_validation_rows(method)
        return _explain_error(valid["y"], valid["prediction"])

    @property
    def baseline(self) -> Calculation:
        """The mean absolute error on the latest rows of predicting the mean of the earlier ones."""
        y, y_valid = self.rows["latest"]["y"], self.get_validation_rows("latest")["y"]
        return _explain_error(y_valid, predict_baseline("regression", y.drop(y_valid.index)))


def _validate_series(drift: int, seed: int) -> SeriesResult:
    X, y = generate_series(SERIES_ROW_COUNT, drift, seed)

    def validate_split(shuffle: bool) -> pd.DataFrame:
        train_indices, valid_indices = train_test_split(
            np.arange(len(y)), test_size=SERIES_VALIDATION_COUNT, shuffle=shuffle, random_state=seed
        )
        model = KNeighborsRegressor(SERIES_NEIGHBOR_COUNT).fit(X[train_indices], y[train_indices])
        prediction, distance = np.full((2, len(y)), np.nan)
        prediction[valid_indices] = model.predict(X[valid_indices])
        distance[valid_indices] = model.kneighbors(X[valid_indices])[0][:, 0]
        return pd.DataFrame({"time": X[:, 0], "y": y, "prediction": prediction, "distance": distance})

    return SeriesResult({"random": validate_split(shuffle=True), "latest": validate_split(shuffle=False)})


def simulate_series(seed: int) -> Simulation[SeriesResult]:
    """Return the result at each value of `DRIFT`, on a series and a split drawn with `seed`."""
    return Simulation({drift: _validate_series(drift, seed) for drift in DRIFT.slider_values})
