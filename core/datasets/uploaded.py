"""From an uploaded table to a dataset: the choice of target, task and features."""

import re
from dataclasses import dataclass
from typing import Literal

import numpy as np
import pandas as pd

from core.datasets.catalog import Dataset
from core.datasets.free_text import is_prose
from core.datasets.row_leakage import find_copied_rows, find_time_order
from core.estimators import Task
from core.exceptions import DataError
from core.tables.records import Table
from core.tables.writer import CsvFile

UPLOAD = "upload"
MAX_CLASSES = 30
MAX_CATEGORIES = 50  # a column with more is free text
MAX_MAGNITUDE = 1e30  # scikit-learn's trees compute in single precision
TARGET_PATTERN = re.compile(r"target|label|class(es)?|klasse|ziel|outcome|survived|species|diagnosis|y", re.I)
ID_PATTERN = re.compile(r"(?i:(^|[\W_])(id|nr|no|number|nummer|index|key|#)\.?$|^id[\W_])|[a-z]I[dD]$")
UNNAMED_PATTERN = re.compile(r"column_1")  # the first column, if it has no header

ExclusionReason = Literal["constant", "date", "free_text", "row_number", "id", "mostly_missing"]


def find_poor_features(table: Table) -> dict[str, ExclusionReason]:
    """Return the columns of `table` that make poor features, each with the reason."""
    reasons = {
        name: _find_exclusion_reason(name, column, table.column_types[name])
        for name, column in table.frame.items()
    }
    poor_features = {name: reason for name, reason in reasons.items() if reason}
    # In a table of x = 1, 2, 3, … and y, the running number is the only feature, so it stays.
    return {
        name: reason
        for name, reason in poor_features.items()
        if reason != "row_number" or len(reasons) - len(poor_features) > 1
    }


def _find_exclusion_reason(name: str, column: pd.Series, column_type: str) -> ExclusionReason | None:
    present = column.dropna()
    distinct_count = present.nunique()
    if column_type == "date":
        return "date"
    if column_type == "text" and distinct_count > MAX_CATEGORIES:
        return "free_text"
    if distinct_count <= 1:
        return "constant"
    if column_type == "text" and distinct_count > max(4, 0.8 * len(present)):
        return "id"
    if column_type == "number" and (present % 1 == 0).all():
        are_years = present.between(1800, 2100).all()
        if not are_years and distinct_count == len(present) > 3 and (np.diff(present) == 1).mean() >= 0.9:
            return "row_number"
        is_running = distinct_count == len(present) > 10 and present.is_monotonic_increasing
        if is_running and not are_years and UNNAMED_PATTERN.fullmatch(name):
            return "id"
        if ID_PATTERN.search(name) and distinct_count > 0.8 * len(present):
            return "id"
    return "mostly_missing" if len(present) < len(column) / 2 else None


def suggest_target(table: Table, poor_features: dict[str, ExclusionReason]) -> str:
    """Return a column of `table` that is named like a target, or else the last one not in `poor_features`."""
    usable = [
        name for name in table.frame if name not in poor_features or poor_features[name] == "constant"
    ] or list(table.frame)
    varying = [name for name in usable if name not in poor_features] or usable
    return next((name for name in reversed(usable) if TARGET_PATTERN.fullmatch(name)), varying[-1])


def suggest_features(table: Table, poor_features: dict[str, ExclusionReason], target: str) -> tuple[str, ...]:
    """Return the columns of `table` other than `target` and `poor_features`.

    If that leaves at most a running number, return the columns of sentences instead, if there are any.
    """
    frame, types = table.frame, table.column_types
    usable = tuple(name for name in types if name not in poor_features and name != target)
    if any(not _find_exclusion_reason(name, frame[name], types[name]) for name in usable):
        return usable
    texts = (name for name in poor_features if name != target and types[name] == "text")
    return tuple(name for name in texts if is_prose(frame[name])) or usable


def suggest_task(column: pd.Series) -> Task:
    """Return classification if `column` holds text or a few repeated integers, and else regression."""
    if not pd.api.types.is_numeric_dtype(column):
        return "classification"
    present = column.dropna()
    are_labels = (present % 1 == 0).all() and present.nunique() <= min(10, len(present) / 3)
    return "classification" if are_labels else "regression"


@dataclass(frozen=True)
class ColumnRoles:
    target: str
    task: Task
    features: tuple[str, ...]
    drop_singleton_classes: bool = False  # drop the classes that have a single row


def build_dataset(table: Table, roles: ColumnRoles) -> Dataset:
    """Return the rows of `table` that have a target, with `roles`. Raise DataError if they are unusable.

    Of rows that are copies of each other one is kept, so that no split or fold has a row on both sides.
    """
    target = roles.target
    features = [name for name in table.frame if name in roles.features and name != target]
    if not features:
        raise DataError("no_features")
    frame = _drop_rows(table.frame[[*features, target]], table.frame[target].isna())
    is_copy = find_copied_rows(frame, target)
    frame = _drop_rows(frame, is_copy)
    if frame[target].nunique() < 2:
        raise DataError("one_class", column=target)
    if roles.task == "classification":
        frame = _convert_target_to_labels(frame, roles, table.line_numbers)
    elif table.column_types[target] == "text":
        raise DataError("text_target", column=target)
    text_features = []
    for name, column in frame.items():
        if pd.api.types.is_numeric_dtype(column):
            if column.abs().max() > MAX_MAGNITUDE:
                raise DataError("huge", column=name, line=table.line_numbers[column.abs().idxmax()])
        elif name != target and column.nunique() > MAX_CATEGORIES:
            text_features.append(name)
    plottable = (name for name in features if name not in text_features)
    continuous_first = sorted(plottable, key=lambda name: frame[name][:1000].nunique() <= 10)
    return Dataset(
        UPLOAD,
        roles.task,
        target,
        frame,
        CsvFile("my_table.csv", frame),
        tuple(continuous_first),
        is_private=True,
        copy_count=int(is_copy.sum()),
        time_order=find_time_order(table),
        text_features=tuple(text_features),
    )


def _convert_target_to_labels(
    frame: pd.DataFrame, roles: ColumnRoles, line_numbers: pd.Index
) -> pd.DataFrame:
    labels = frame[roles.target]
    class_sizes = labels.value_counts()
    is_singleton = labels.isin(class_sizes.index[class_sizes == 1])
    if (class_count := len(class_sizes) - roles.drop_singleton_classes * is_singleton.sum()) > MAX_CLASSES:
        raise DataError("too_many_classes", column=roles.target, n=class_count, limit=MAX_CLASSES)
    label_texts = {label: label if isinstance(label, str) else f"{label:.15g}" for label in class_sizes.index}
    if is_singleton.any() and not roles.drop_singleton_classes:
        row = is_singleton.idxmax()
        raise DataError("lone_class", label=label_texts[labels[row]], line=line_numbers[row])
    if class_count < 2:
        raise DataError("one_class", column=roles.target)
    result = _drop_rows(frame.copy(deep=False), is_singleton)
    result[roles.target] = labels[~is_singleton].map(label_texts).astype("str")
    return result


def _drop_rows(frame: pd.DataFrame, mask: pd.Series) -> pd.DataFrame:
    """Return `frame` without the rows in `mask`. If there are none, the result shares its memory."""
    return frame[~mask] if mask.any() else frame


def find_leaking_features(dataset: Dataset) -> list[str]:
    """Return the features of `dataset` that almost determine its target."""
    sample = dataset.frame.sample(min(len(dataset.frame), 2000), random_state=0)
    return [
        name for name in dataset.features if _is_leaking(sample[[name, dataset.target]].dropna(), dataset)
    ]


def _is_leaking(pair: pd.DataFrame, dataset: Dataset) -> bool:
    feature, target = pair.iloc[:, 0], pair.iloc[:, 1]
    if feature.nunique() < 2 or target.nunique() < 2:
        return False
    if dataset.task == "regression":
        return feature.name in dataset.numeric_features and abs(feature.corr(target)) >= 0.995
    if feature.nunique() > min(2 * target.nunique(), len(pair) / 3):
        return False
    error_count = len(pair) - pair.value_counts().groupby(level=0).max().sum()
    return error_count <= 0.05 * (len(pair) - target.value_counts().max())
