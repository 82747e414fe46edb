"""Multiclass logistic regression: one-vs-rest, and softmax."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from core.estimators import ModelConfig
from core.exceptions import DataError
from core.expressions import Calculation, apply_operation, make_variable
from core.logistic.binary import (
    SATURATION_Z,
    WeightedSum,
    explain_sigmoid,
    fit_binary,
    fit_pipeline,
    get_scored_rows,
    get_weighted_sums,
)
from core.model_selection.splits import Split
from core.parameters import ChoiceParameter
from core.scoring import compute_accuracy

METHOD = ChoiceParameter("method", "rest", ("rest", "softmax"))


@dataclass(frozen=True, eq=False)
class MulticlassFit:
    """The fits of both methods on the training rows of `split`."""

    split: Split
    classes: tuple[str, ...]  # those that occur in the training rows
    weighted_sums: dict[str, list[WeightedSum]]  # by method, one for each of `classes`

    def predict(self, method: str, X: np.ndarray | tuple[float, ...]) -> np.ndarray:
        """Return, for each row of `X`, the class whose weighted sum under `method` is largest."""
        z = [weighted_sum(X) for weighted_sum in self.weighted_sums[method]]
        return np.array(self.classes)[np.argmax(z, axis=0)]

    @cached_property
    def accuracies(self) -> dict[str, Calculation]:
        """Each method's accuracy on the validation rows, or else on the training rows."""
        X, y = (rows.to_numpy() for rows in get_scored_rows(self.split))
        return {method: compute_accuracy(y, self.predict(method, X)) for method in METHOD.options}

    def explain_one_vs_rest(self, query: tuple[float, ...]) -> list[Calculation]:
        """Return each class's probability at `query`. The independent models need not sum to 1."""
        return [
            explain_sigmoid(weighted_sum.explain_sum(query).result)
            for weighted_sum in self.weighted_sums["rest"]
        ]

    def explain_softmax(self, query: tuple[float, ...]) -> list[Calculation]:
        """Return each class's probability at `query`: its e^z divided by the sum over all classes."""
        logits = np.array([weighted_sum(query) for weighted_sum in self.weighted_sums["softmax"]])
        if abs(logits).max() > SATURATION_Z:
            logits -= logits.max()  # avoids overflow, and changes no probability
        denominator = make_variable(r"\sum e^{z}", np.exp(logits).sum())
        return [
            Calculation("p", apply_operation("exp", make_variable("z", z)) / denominator, ".1%")
            for z in logits
        ]


def fit_multiclass(config: ModelConfig, split: Split) -> MulticlassFit:
    """Return `config` fitted on the training rows of `split`, with each method."""
    classes = tuple(sorted(split.y_train.unique()))
    if len(classes) < 2:
        raise DataError("one_training_class")
    if 2 * len(classes) > len(split.y_train) > 20:
        raise DataError("too_few_rows_per_class", class_count=len(classes), row_count=len(split.y_train))
    softmax_sums = get_weighted_sums(fit_pipeline(config, split.X_train, split.y_train))
    if len(classes) == 2:  # the softmax of (0, z) is σ(z), so scikit-learn fits only one weighted sum
        softmax_sums.insert(0, WeightedSum(0.0, np.zeros(split.X_train.shape[1])))
    one_vs_rest_sums = [fit_binary(config, split, label).weighted_sum for label in classes]
    return MulticlassFit(split, classes, {"rest": one_vs_rest_sums, "softmax": softmax_sums})
