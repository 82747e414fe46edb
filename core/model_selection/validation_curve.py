"""A validation curve: one model fitted at each value of one parameter, and a diagnosis of each fit."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd
from sklearn import config_context
from sklearn.pipeline import make_pipeline

from core import scoring
from core.estimators import ModelConfig
from core.expressions import Calculation
from core.model_selection.diagnosis import Diagnosis, compute_losses, diagnose_settings
from core.model_selection.progress import track_progress
from core.model_selection.splits import Split


@dataclass(frozen=True, eq=False)
class FitResult:
    """A model's predictions for the validation rows, and its training and validation scores."""

    predicted: np.ndarray
    training: Calculation
    validation: Calculation
    estimator: Any = None


def score_predictions(
    split: Split, train_predicted: np.ndarray, valid_predicted: np.ndarray, estimator: Any = None
) -> FitResult:
    """Return the scores of predictions for the training and the validation rows of `split`."""
    training = scoring.compute_score(split.dataset.task, split.y_train, train_predicted)
    validation = scoring.compute_score(split.dataset.task, split.y_valid, valid_predicted)
    return FitResult(valid_predicted, training, validation, estimator)


def evaluate_predictor(predict: Callable[[pd.DataFrame], np.ndarray], split: Split) -> FitResult:
    """Return the scores on `split` of the model whose prediction function is `predict`."""
    return score_predictions(split, predict(split.X_train), predict(split.X_valid))


@dataclass(frozen=True, eq=False)
class ValidationCurve:
    """The fits on `split`, keyed by the parameter's value."""

    split: Split
    fits: dict[int, FitResult]

    @property
    def baseline(self) -> Calculation:
        return self.split.baseline_score

    def get_score(self, value: int) -> float:
        """Return the validation score at `value` for ranking, in which an undefined score counts as 0."""
        score = self.fits[value].validation.value
        return 0.0 if score is None else score

    @property
    def best_value(self) -> int:
        """The first value with the highest validation score."""
        return max(self.fits, key=self.get_score)

    def is_best(self, value: int) -> bool:
        """Return whether no validation score is higher than the one at `value`."""
        return self.get_score(value) == self.get_score(self.best_value)

    def compute_confusion_matrix(self, value: int) -> np.ndarray:
        """Return the confusion matrix of the validation rows for the fit at `value`."""
        predicted = self.fits[value].predicted
        return scoring.compute_confusion_matrix(self.split.y_valid, predicted, self.split.dataset.classes)


def preprocess_features(config: ModelConfig, split: Split) -> tuple[np.ndarray, np.ndarray]:
    """Return the training rows of `split`, and then all its rows, as the last step of `config` gets them."""
    preprocessor = make_pipeline("passthrough", *(step() for step in config.steps[:-1]))
    X_train = np.asarray(preprocessor.fit_transform(split.X_train))
    return X_train, np.vstack([X_train, preprocessor.transform(split.X_valid)])


def fit_validation_curve(
    config: ModelConfig, name: str, values: Iterable[int], split: Split
) -> ValidationCurve:
    """Return the fits of `config` on `split` with parameter `name` set to each of `values`.

    Only the last step is refitted, so the parameter must not affect the steps before it.
    """
    X_train, X = preprocess_features(config, split)
    y_train = split.y_train.to_numpy()
    # Integer class codes fit faster than string labels.
    classes, y_encoded = np.unique(y_train, return_inverse=True) if split.dataset.classes else (None, y_train)

    def fit_at(value: int) -> FitResult:
        estimator = config.with_params(**{name: value}).steps[-1]().fit(X_train, y_encoded)
        predicted = estimator.predict(X) if classes is None else classes[estimator.predict(X)]
        return score_predictions(split, predicted[: len(X_train)], predicted[len(X_train) :], estimator)

    with config_context(assume_finite=True, skip_parameter_validation=True):
        return ValidationCurve(split, {value: fit_at(value) for value in track_progress(list(values))})


def diagnose_curve(curve: ValidationCurve, larger_is_simpler: bool) -> dict[int, Diagnosis]:
    """Return the diagnosis of `curve` at each of its values. `larger_is_simpler` gives their order."""
    split, task = curve.split, curve.split.dataset.task
    losses = {
        value: compute_losses(task, split.y_valid, curve.fits[value].predicted)
        for value in sorted(curve.fits, reverse=larger_is_simpler)
    }
    baseline = scoring.predict_baseline(task, split.y_train)
    return diagnose_settings(losses, compute_losses(task, split.y_valid, baseline))
