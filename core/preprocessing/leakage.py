"""Data leakage on pure noise: feature selection before cross-validation, or inside each fold."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.feature_selection import f_classif
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold

from core.expressions import Calculation, make_variable, sum_expressions
from core.parameters import ChoiceParameter, IntParameter
from core.scoring import score_baseline

TRAP = ChoiceParameter("trap", "selection", ("selection", "duplicates", "time"))
ROW_COUNT, FOLD_COUNT = 100, 5


class StrictIntParameter(IntParameter):
    """An integer that must be one of `slider_values`."""

    def parse(self, text: str) -> int:
        """Return the integer that `text` encodes. Raise ValueError if it is not a slider value."""
        expected = f"an integer in [{self.low}, {self.high}] in steps of {self.step}"
        self._check_text(int(text) in self.slider_values, expected, text)
        return int(text)


SELECTED_COUNT = StrictIntParameter("picked", 20, 2, 40, step=2)
FEATURE_COUNT = IntParameter("columns", 2000, 50, 2000, step=50)


def generate_noise(row_count: int, feature_count: int, seed: int) -> tuple[np.ndarray, np.ndarray]:
    """Return a `row_count` by `feature_count` X drawn with `seed`, and an unrelated y."""
    X = np.random.default_rng(seed).normal(size=(row_count, feature_count))
    y = np.arange(row_count) % 2
    return X, y


def rank_features(X: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return the column indices of `X` by descending F statistic against `y`, the order of SelectKBest."""
    return np.argsort(-f_classif(X, y)[0])


@dataclass(frozen=True, eq=False)
class LeakageResult:
    """Cross-validation with both timings of feature selection: "before" the split, and "inside" each fold."""

    seed: int
    correct_counts: dict[str, dict[int, list[int]]]  # by timing, number of selected features, and fold
    # For the first fold: each feature's difference of class means in both subsets, and its rank by timing.
    feature_statistics: pd.DataFrame
    baseline: Calculation

    def explain_accuracy(self, timing: str, selected_count: int) -> Calculation:
        """Return the accuracy over all folds with `selected_count` features selected at `timing`."""
        fold_counts = self.correct_counts[timing][selected_count]
        correct_count = sum_expressions(
            make_variable(f"r_{number}", count) for number, count in enumerate(fold_counts, start=1)
        )
        return Calculation("@accuracy", correct_count / make_variable("@rows", ROW_COUNT), ".1%")

    def count_sign_agreements(self, timing: str, selected_count: int) -> int:
        """Return how many of the `selected_count` features selected at `timing` keep their sign.

        The sign is that of the difference of class means, in the first fold's training and validation rows.
        """
        selected = self.feature_statistics[self.feature_statistics[timing] <= selected_count]
        return int((selected["training"] * selected["validation"] > 0).sum())


def simulate_leakage(feature_count: int, seed: int) -> LeakageResult:
    """Return the results at each value of `SELECTED_COUNT` on `feature_count` noise features from `seed`."""
    X, y = generate_noise(ROW_COUNT, feature_count, seed)
    folds = list(StratifiedKFold(FOLD_COUNT).split(X, y))
    rankings = {
        "before": [rank_features(X, y)] * FOLD_COUNT,
        "inside": [rank_features(X[train_indices], y[train_indices]) for train_indices, _ in folds],
    }

    def count_correct(
        feature_indices: np.ndarray, train_indices: np.ndarray, valid_indices: np.ndarray
    ) -> int:
        X_selected = X[:, np.sort(feature_indices)]
        model = LogisticRegression().fit(X_selected[train_indices], y[train_indices])
        return int(np.sum(model.predict(X_selected[valid_indices]) == y[valid_indices]))

    def compute_mean_difference(row_indices: np.ndarray) -> np.ndarray:
        X_subset, y_subset = X[row_indices], y[row_indices]
        return X_subset[y_subset == 1].mean(axis=0) - X_subset[y_subset == 0].mean(axis=0)

    with config_context(assume_finite=True, skip_parameter_validation=True):
        correct_counts = {
            timing: {
                k: [
                    count_correct(ranking[:k], *fold)
                    for ranking, fold in zip(fold_rankings, folds, strict=True)
                ]
                for k in SELECTED_COUNT.slider_values
            }
            for timing, fold_rankings in rankings.items()
        }
    train_indices, valid_indices = folds[0]
    mean_differences = {
        "training": compute_mean_difference(train_indices),
        "validation": compute_mean_difference(valid_indices),
    }
    ranks = {timing: np.argsort(fold_rankings[0]) + 1 for timing, fold_rankings in rankings.items()}
    baseline = score_baseline("classification", y, y)
    return LeakageResult(seed, correct_counts, pd.DataFrame(mean_differences | ranks), baseline)
