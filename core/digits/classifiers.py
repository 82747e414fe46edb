"""The three classifiers, and how each arrives at its prediction for one picture."""

from collections import Counter
from dataclasses import dataclass, replace
from functools import cache, partial
from typing import Any

import numpy as np
from sklearn import config_context

from core.digits import calculations, pictures
from core.digits.parameters import K
from core.digits.pictures import PictureSet
from core.digits.raster import Pixels, shift_pictures
from core.expressions import Calculation, make_variable
from core.knn.models import KNN
from core.logistic.models import LOGISTIC
from core.neural_network.models import NETWORK
from core.scoring import compute_accuracy, predict_baseline, score_baseline

HIDDEN_NEURON_COUNT = 16


def get_step(model_id: str, k: int = K.high) -> partial:
    """Return the unfitted estimator of `model_id`. Only kNN uses `k`.

    No model standardizes: the pixels share one unit, and a rarely inked one would be magnified.
    """
    if model_id == KNN.id:
        return KNN.create_config(k=k).steps_after_scaling[0]
    if model_id == LOGISTIC.id:
        return partial(LOGISTIC.create_config(alpha=100).steps_after_scaling[0], solver="newton-cg")
    config = NETWORK.create_config(layers=1, neurons=HIDDEN_NEURON_COUNT, activation="relu", alpha=1)
    return partial(config.steps_after_scaling[0], learning_rate_init=0.005)  # for inputs of up to 16


@dataclass(frozen=True, eq=False)
class Classifier:
    """An `estimator` that was fitted on `training_set`."""

    estimator: Any
    training_set: PictureSet


def fit_classifier(model_id: str, training_set: PictureSet, k: int = K.high) -> Classifier:
    """Return `model_id` fitted on `training_set`. Only kNN uses `k`."""
    return Classifier(get_step(model_id, k)().fit(training_set.X, training_set.y), training_set)


@cache
def fit_digit_classifier(model_id: str, has_simulated: bool) -> Classifier:
    """Return `model_id` fitted on the training digits, with the simulated ones if `has_simulated`."""
    return fit_classifier(model_id, pictures.get_training_set(has_simulated))


@cache
def predict_validation_set(model_id: str, has_simulated: bool, k: int, shift: int = 0) -> np.ndarray:
    """Return the predictions for the validation digits, moved `shift` pixels to the right.

    `model_id` and `has_simulated` select the classifier. Only kNN uses `k`.
    """
    classifier = fit_digit_classifier(model_id, has_simulated)
    if model_id == KNN.id:
        classifier = fit_classifier(model_id, classifier.training_set, k)
    return classifier.estimator.predict(shift_pictures(pictures.get_validation_set().X, shift))


def score_validation_set(model_id: str, has_simulated: bool, k: int, shift: int = 0) -> Calculation:
    """Return the accuracy of `predict_validation_set` for `model_id`, `has_simulated`, `k` and `shift`."""
    predicted = predict_validation_set(model_id, has_simulated, k, shift)
    return compute_accuracy(pictures.get_validation_set().y, predicted)


@cache
def score_digit_baseline(has_simulated: bool) -> tuple[int, Calculation]:
    """Return the most frequent digit of the training set for `has_simulated`, and its validation accuracy."""
    y_train, y_valid = pictures.get_training_set(has_simulated).y, pictures.get_validation_set().y
    return int(predict_baseline("classification", y_train)), score_baseline(
        "classification", y_train, y_valid
    )


@cache
def compute_max_validation_distance(has_simulated: bool) -> float:
    """Return the largest distance from a validation digit to the training set for `has_simulated`."""
    estimator = fit_digit_classifier(KNN.id, has_simulated).estimator
    return float(estimator.kneighbors(pictures.get_validation_set().X, 1)[0].max())


@dataclass(frozen=True)
class Vote:
    """The neighbors of a picture, nearest first: their rows in the training set, classes and distances."""

    indices: tuple[int, ...]
    labels: tuple[int, ...]
    distances: tuple[float, ...]

    @property
    def counts(self) -> list[tuple[int, int]]:
        """Each class with its votes, the winner first. A tie goes to the lower index, as in scikit-learn."""
        return Counter(sorted(self.labels)).most_common()

    @property
    def label(self) -> int:
        return self.counts[0][0]

    @property
    def is_tied(self) -> bool:
        return len(self.counts) > 1 and self.counts[0][1] == self.counts[1][1]

    @property
    def probability(self) -> Calculation:
        votes = make_variable("@votes", self.counts[0][1])
        return Calculation("p", votes / make_variable("k", len(self.labels)), ".1%")


def compute_votes(classifier: Classifier, pixels: Pixels, max_k: int) -> dict[int, Vote]:
    """Return the vote on `pixels` by the kNN `classifier` for each k up to `max_k`.

    One search serves every k, except where the last neighbor ties with the next. There scikit-learn decides.
    """
    y, query = classifier.training_set.y, np.array([pixels], dtype=float)

    def find_neighbors(count: int) -> Vote:
        with config_context(assume_finite=True):
            [distances], [indices] = classifier.estimator.kneighbors(query, count)
        return Vote(tuple(indices.tolist()), tuple(y[indices].tolist()), tuple(distances.tolist()))

    nearest = find_neighbors(min(max_k + 1, len(y)))
    return {
        k: find_neighbors(k)
        if nearest.distances[k - 1] in nearest.distances[k:]
        else Vote(nearest.indices[:k], nearest.labels[:k], nearest.distances[:k])
        for k in range(1, max_k + 1)
    }


@dataclass(frozen=True, eq=False)
class Layer:
    """Weighted sums of `inputs`: a row of `weights` and one of `biases` for each."""

    weights: np.ndarray
    biases: np.ndarray
    inputs: np.ndarray

    @property
    def sums(self) -> np.ndarray:
        return self.weights @ self.inputs + self.biases


@dataclass(frozen=True, eq=False)
class ForwardPass:
    """The layer of the classes' sums and, in a network, the `hidden` layer that gives its inputs."""

    output: Layer
    hidden: Layer | None = None

    @property
    def label(self) -> int:
        return int(self.output.sums.argmax())

    @property
    def probability(self) -> Calculation:
        return calculations.explain_softmax(self.output.sums)[1]

    @property
    def strongest_neuron(self) -> int:
        """The index of the input of `output` that adds the most to the predicted class's sum."""
        return int((self.output.weights[self.label] * self.output.inputs).argmax())


def compute_forward_pass(classifier: Classifier, pixels: Pixels) -> ForwardPass:
    """Return the sums of `classifier`, a logistic regression or a network, for `pixels`."""
    estimator, inputs = classifier.estimator, np.array(pixels, dtype=float)
    if hasattr(estimator, "coef_"):
        return ForwardPass(Layer(estimator.coef_, estimator.intercept_, inputs))
    hidden, output = (
        Layer(weights.T, biases, inputs)
        for weights, biases in zip(estimator.coefs_, estimator.intercepts_, strict=True)
    )
    return ForwardPass(replace(output, inputs=np.maximum(hidden.sums, 0)), hidden)


type Prediction = Vote | ForwardPass


def predict_digit(model_id: str, has_simulated: bool, k: int, pixels: Pixels) -> Prediction:
    """Return the prediction for `pixels` by the classifier of `model_id`, `has_simulated` and `k`."""
    classifier = fit_digit_classifier(model_id, has_simulated)
    if model_id == KNN.id:
        return compute_votes(classifier, pixels, k)[k]
    return compute_forward_pass(classifier, pixels)
