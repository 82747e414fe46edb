"""The metrics that the user can choose from. Their formulas are those of the metrics lesson."""

from dataclasses import dataclass, replace
from functools import partial

import numpy as np
from numpy.typing import ArrayLike
from sklearn import metrics

from core.datasets.catalog import Dataset
from core.expressions import Calculation, make_variable, sum_expressions
from core.metrics.confusion_counts import compute_metrics
from core.metrics.report import build_classification_report
from core.parameters import DATASET_PARAMS, ChoiceParameter
from core.rounding import count_decimals
from core.scoring import DEFAULT_SCORERS, ERROR_METRICS, Scorer

METRICS_BY_TASK = {
    "classification": ("accuracy", "balanced_accuracy", "precision", "recall", "f1"),
    "regression": ("r2", *ERROR_METRICS),
}
# The metrics of a single class, with their keys in `compute_metrics`.
PER_CLASS_METRICS = {"precision": "precision", "recall": "recall", "f1": "f_one"}
SKLEARN_FUNCTIONS = {
    "accuracy": metrics.accuracy_score,
    "balanced_accuracy": metrics.balanced_accuracy_score,
    "precision": metrics.precision_score,
    "recall": metrics.recall_score,
    "f1": metrics.f1_score,
    "r2": metrics.r2_score,
    "mae": metrics.mean_absolute_error,
    "rmse": metrics.root_mean_squared_error,
}


@dataclass(frozen=True)
class ConfusionScorer(Scorer):
    """Balanced accuracy, or a per-class metric: that of `positive_class`, or else the macro average."""

    def compute(self, actual: ArrayLike, predicted: ArrayLike) -> Calculation:
        """Return the score of `predicted`. It is undefined if `actual` has no row of `positive_class`.

        Any other 0/0 counts as 0, as with scikit-learn's `zero_division=0`.
        """
        score = self._compute_from_labels(np.asarray(actual).tolist(), np.asarray(predicted).tolist())
        return replace(score, number_format=self.number_format)

    def _compute_from_labels(self, actual: list, predicted: list) -> Calculation:
        report = build_classification_report(actual, predicted)
        if self.metric == "balanced_accuracy":
            values = (recall.value for recall in report.compute_per_class("recall"))
            recalls = [make_variable("", value) for value in values if value is not None]
            mean = sum_expressions(recalls) / len(recalls)
            return Calculation("@balanced", mean, formula=r"\frac{\sum R_k}{K}")
        key = PER_CLASS_METRICS[self.metric]
        if self.positive_class is None:
            return replace(report.compute_macro_average(key), symbol=rf"\overline{{@{key}}}")
        if self.positive_class not in actual:
            return Calculation(f"@{key}", make_variable("", None))
        score = compute_metrics(report.count_one_vs_rest(self.positive_class))[key]
        return replace(score, expression=make_variable("", 0)) if score.value is None else score


def create_metric_parameter(dataset: Dataset) -> ChoiceParameter:
    """Return the parameter that selects a metric for the task of `dataset`."""
    return ChoiceParameter("scoring", DEFAULT_SCORERS[dataset.task].metric, METRICS_BY_TASK[dataset.task])


def needs_positive_class(dataset: Dataset, metric: str) -> bool:
    """Return whether `metric` on `dataset` is that of one class."""
    return metric in PER_CLASS_METRICS and len(dataset.classes) == 2


def create_positive_parameter(dataset: Dataset) -> ChoiceParameter:
    """Return the parameter that selects the positive class of `dataset`: the rarer one, or else the last."""
    class_sizes = dataset.frame[dataset.target].value_counts()
    rarer = min(reversed(dataset.classes), key=lambda label: class_sizes.get(label, 0))
    return ChoiceParameter("positive", rarer, dataset.classes, depends_on=DATASET_PARAMS)


def create_scorer(dataset: Dataset, metric: str, positive_class: str | None = None) -> Scorer:
    """Return the scorer of `metric` on `dataset`, with a `positive_class` if `needs_positive_class`."""
    default = DEFAULT_SCORERS[dataset.task]
    if metric == default.metric:
        return default
    if metric in ERROR_METRICS:  # one format for all models, with four digits of the target's spread
        return Scorer(metric, f".{min(count_decimals(dataset.frame[dataset.target].std()), 12)}f")
    return ConfusionScorer(metric, default.number_format, positive_class)


def build_sklearn_scorer(scorer: Scorer) -> partial:
    """Return the call of `make_scorer` that equals `scorer`, except that it negates an error."""
    step = partial(metrics.make_scorer, SKLEARN_FUNCTIONS[scorer.metric])
    if scorer.is_error:
        return partial(step, greater_is_better=False)
    if scorer.positive_class is not None:
        return partial(step, pos_label=scorer.positive_class, zero_division=0)
    if scorer.metric in PER_CLASS_METRICS:
        return partial(step, average="macro", pos_label=None, zero_division=0)
    return step
