"""kNN on a few drawings of the user's own classes, and on those of a whole room."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from sklearn.model_selection import GroupKFold, cross_val_predict

from core.digits import classifiers, pictures
from core.digits.classifiers import Classifier
from core.digits.parameters import MAX_EXAMPLE_COUNT, SHAPE_K, Example
from core.digits.pictures import PictureSet
from core.exceptions import DataError
from core.expressions import Calculation
from core.knn.models import KNN
from core.scoring import compute_accuracy, score_baseline

MAX_FOLD_COUNT = 10


def add_example(examples: tuple[Example, ...], example: Example) -> tuple[Example, ...]:
    """Return `examples` with `example`. Raise DataError if it is empty, known or one too many."""
    if not any(example.pixels):
        raise DataError("empty_picture")
    if example in examples:
        raise DataError("duplicate_example")
    if len(examples) >= MAX_EXAMPLE_COUNT:
        raise DataError("too_many_examples", limit=MAX_EXAMPLE_COUNT)
    return (*examples, example)


def _has_two_classes(training_set: PictureSet) -> bool:
    return len(set(training_set.y)) > 1


def score_majority_class(training_set: PictureSet) -> Calculation:
    """Return the share of the most frequent class of `training_set`."""
    return score_baseline("classification", training_set.y, training_set.y)


def score_leave_one_out(training_set: PictureSet, k: int) -> Calculation:
    """Return the accuracy on `training_set` if the `k` nearest other pictures classify each one."""
    estimator = classifiers.fit_classifier(KNN.id, training_set, k).estimator
    return compute_accuracy(training_set.y, estimator.predict(None))


@dataclass(frozen=True, eq=False)
class ShapeFit:
    """A kNN `classifier`, with its leave-one-out accuracy at each possible k."""

    classifier: Classifier
    accuracies: dict[int, Calculation]
    baseline: Calculation


def fit_shapes(examples: Sequence[Example]) -> ShapeFit | None:
    """Return kNN on `examples`, or None if they have fewer than two classes."""
    training_set = pictures.build_picture_set(examples)
    if not _has_two_classes(training_set):
        return None
    k_values = SHAPE_K.with_max(len(training_set) - 1).slider_values
    return ShapeFit(
        classifiers.fit_classifier(KNN.id, training_set, 1),
        {k: score_leave_one_out(training_set, k) for k in k_values},
        score_majority_class(training_set),
    )


@dataclass(frozen=True, eq=False)
class GroupEvaluation:
    """The predictions for `pictures` by kNN models that have seen no picture of the same author."""

    pictures: PictureSet
    predicted: np.ndarray
    k: int  # the requested k, unless a fold has fewer training pictures
    leave_one_out_accuracy: Calculation

    @property
    def accuracy(self) -> Calculation:
        return compute_accuracy(self.pictures.y, self.predicted)


def evaluate_by_author(examples: Sequence[Example], authors: Sequence[str], k: int) -> GroupEvaluation | None:
    """Return kNN with `k` on `examples`, cross-validated with each of `authors` in a single fold.

    Return None if there are fewer than two authors or two classes.
    """
    training_set, author_count = pictures.build_picture_set(examples), len(set(authors))
    if author_count < 2 or not _has_two_classes(training_set):
        return None
    X, y = training_set.X, training_set.y
    folds = list(GroupKFold(min(author_count, MAX_FOLD_COUNT)).split(X, y, np.array(authors)))
    k = min(k, *(len(training_indices) for training_indices, _ in folds))
    predicted = cross_val_predict(classifiers.get_step(KNN.id, k)(), X, y, cv=folds)
    return GroupEvaluation(training_set, predicted, k, score_leave_one_out(training_set, k))
