"""Exploring the training rows: the distribution of a column, and its relation to the target."""

from dataclasses import dataclass
from enum import StrEnum
from typing import Any

import numpy as np
import pandas as pd

from core.datasets.free_text import count_words
from core.expressions import Calculation, make_variable
from core.model_selection.project import Project
from core.rounding import round_up_step
from core.scoring import compute_accuracy

MAX_GROUP_COUNT = 11
MIN_GROUP_SIZE = 10  # rows, for a group's class share or mean to be worth quoting
BIN_WIDTH_MANTISSAS = (1, 2, 2.5, 5)


class GroupKind(StrEnum):
    VALUE = "value"
    RANGE = "range"
    OTHER = "other"
    MISSING = "missing"


@dataclass(frozen=True, eq=False)
class Group:
    """The rows with one value, or in one range, of a column. `y` is their target."""

    kind: GroupKind
    values: tuple[Any, ...]
    y: pd.Series

    def summarize_target(self, label: str | None) -> Calculation:
        """Return the share of the class `label` or, if that is None, the mean target."""
        if label is None:
            mean = make_variable(r"\sum y", self.y.sum()) / make_variable("n", len(self.y))
            return Calculation(r"\bar y", mean)
        share = make_variable("@of_class", (self.y == label).sum()) / make_variable("@rows", len(self.y))
        return Calculation("@share", share, ".1%")


@dataclass(frozen=True)
class Contrast:
    """The two groups whose targets differ most: in the share of the class `label`, or else in the mean."""

    label: str | None
    low: Group
    high: Group


def group_rows(project: Project, name: str) -> list[Group]:
    """Return the training rows of `project`, grouped by the values or the bins of the column `name`.

    A text feature has a group for each of its most widespread words, and these groups overlap.
    """
    y = project.y_train
    if name in project.text_features:
        words, counts = count_words(project.X_train[name])
        indices = np.argsort(-counts.getnnz(axis=0), kind="stable")[:MAX_GROUP_COUNT]
        return [Group(GroupKind.VALUE, (words[i],), y[counts[:, i].getnnz(axis=1) > 0]) for i in indices]
    column = y if name == project.dataset.target else project.X_train[name]
    values = column.dropna()
    if pd.api.types.is_numeric_dtype(values) and values.nunique() > MAX_GROUP_COUNT:
        width = round_up_step(np.ptp(values) / (MAX_GROUP_COUNT - 1), BIN_WIDTH_MANTISSAS)
        bins = np.floor(column / width + 1e-9)  # 0.3 / 0.1 falls just short of 3
        bin_indices = range(int(bins.min()), int(bins.max()) + 1)
        groups = [Group(GroupKind.RANGE, (i * width, (i + 1) * width), y[bins == i]) for i in bin_indices]
    else:
        frequent_values = sorted(values.value_counts().index[:MAX_GROUP_COUNT])
        groups = [Group(GroupKind.VALUE, (value,), y[column == value]) for value in frequent_values]
        if len(y_other := y[column.notna() & ~column.isin(frequent_values)]):
            groups.append(Group(GroupKind.OTHER, (), y_other))
    if column.isna().any():
        groups.append(Group(GroupKind.MISSING, (), y[column.isna()]))
    return groups


def compute_majority_share(project: Project) -> Calculation:
    """Return the share of the majority class in the training rows of `project`."""
    return compute_accuracy(project.y_train, np.asarray(project.baseline_prediction))


def find_contrast(project: Project, groups: list[Group]) -> Contrast | None:
    """Return the largest contrast among `groups` of `project`, or None if fewer than two are large enough."""
    large_groups = [group for group in groups if len(group.y) >= MIN_GROUP_SIZE]
    if len(large_groups) < 2:
        return None

    def summarize_groups(label: str | None) -> np.ndarray:
        return np.array([group.summarize_target(label).value for group in large_groups])

    labels = project.dataset.classes[::-1] or (None,)
    label = max(labels, key=lambda label: round(np.ptp(summarize_groups(label)), 12))
    order = summarize_groups(label).argsort(kind="stable")
    return Contrast(label, large_groups[order[0]], large_groups[order[-1]])


def describe_features(project: Project) -> pd.DataFrame:
    """Return a row of statistics for each feature of `project`. Categories have no min, mean or max."""
    X, X_numeric = project.X_train, project.X_train[project.numeric_features]
    counts = {"missing_count": project.missing_counts, "distinct_count": X.nunique()}
    statistics = {"min": X_numeric.min(), "mean": X_numeric.mean(), "max": X_numeric.max()}
    return pd.DataFrame(counts | statistics).loc[project.features]
