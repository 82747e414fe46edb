"""The classification report: precision, recall and F1 for each class, and their averages."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from core.expressions import Calculation, make_variable, sum_expressions
from core.metrics.confusion_counts import PERCENT_FORMAT, ConfusionCounts, compute_metrics
from core.scoring import compute_confusion_matrix

REPORTED_METRICS = {"precision": "P", "recall": "R", "f_one": "F"}  # with their symbols


@dataclass(frozen=True, eq=False)
class ClassificationReport:
    """A confusion matrix and its metrics. A `metric` argument is a key of `REPORTED_METRICS`."""

    classes: tuple[str, ...]
    matrix: np.ndarray  # rows are actual classes, and columns are predicted classes

    def count_one_vs_rest(self, label: str) -> ConfusionCounts:
        """Return the confusion counts with `label` as the positive class, and all others as negative."""
        index = self.classes.index(label)
        tp = int(self.matrix[index, index])
        fp = int(self.matrix[:, index].sum()) - tp  # the rest of its column
        fn = int(self.matrix[index].sum()) - tp  # the rest of its row
        return ConfusionCounts(tp, fp, fn, self.row_count - tp - fp - fn)

    @property
    def row_count(self) -> int:
        return int(self.matrix.sum())

    @property
    def support(self) -> list[int]:
        """The number of rows of each actual class."""
        return self.matrix.sum(axis=1).tolist()

    @property
    def accuracy(self) -> Calculation:
        correct_count = make_variable("@right", self.matrix.trace())
        return Calculation(
            "@accuracy", correct_count / make_variable("@rows", self.row_count), PERCENT_FORMAT
        )

    @property
    def baseline_score(self) -> Calculation:
        """The accuracy of always predicting the class with the largest support."""
        max_support = make_variable("@largest", max(self.support))
        return Calculation("@baseline", max_support / make_variable("@rows", self.row_count), PERCENT_FORMAT)

    def compute_per_class(self, metric: str) -> list[Calculation]:
        """Return `metric` for each of `classes`."""
        return [compute_metrics(self.count_one_vs_rest(label))[metric] for label in self.classes]

    def compute_macro_average(self, metric: str) -> Calculation:
        """Return the unweighted mean of `metric` over the classes."""
        total = sum_expressions(make_variable("", value) for value in self._compute_values(metric))
        formula = rf"\frac{{\sum {REPORTED_METRICS[metric]}_k}}{{K}}"
        return Calculation("@macro", total / len(self.classes), PERCENT_FORMAT, formula)

    def compute_weighted_average(self, metric: str) -> Calculation:
        """Return the mean of `metric` over the classes, weighted by `support`."""
        pairs = zip(self.support, self._compute_values(metric), strict=True)
        total = sum_expressions(support * make_variable("", value) for support, value in pairs)
        formula = rf"\frac{{\sum n_k {REPORTED_METRICS[metric]}_k}}{{n}}"
        return Calculation("@weighted", total / self.row_count, PERCENT_FORMAT, formula)

    @property
    def weakest_class(self) -> str:
        """The class with the lowest F1."""
        return self.classes[np.argmin(self._compute_values("f_one"))]

    def _compute_values(self, metric: str) -> list[float]:
        """Return the value of `metric` for each class. An undefined one counts as 0, as in scikit-learn."""
        return [0 if score.value is None else score.value for score in self.compute_per_class(metric)]


def build_classification_report(actual: Sequence[str], predicted: Sequence[str]) -> ClassificationReport:
    """Return the report for all labels that occur in `actual` or `predicted`."""
    classes = tuple(sorted({*actual, *predicted}))
    return ClassificationReport(classes, compute_confusion_matrix(actual, predicted, classes))
