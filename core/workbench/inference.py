"""Applying the final model to new rows: a typed case, or a second file."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import pandas as pd

from core.datasets.catalog import Dataset
from core.exceptions import DataError
from core.expressions import Calculation
from core.model_selection.final_model import FinalModel
from core.model_selection.progress import report_progress
from core.model_selection.project import Project
from core.model_selection.work_estimate import Work, estimate_prediction, sum_work
from core.tables.column_parser import normalize_spaces
from core.tables.encoding import decode_text
from core.tables.missing_values import is_missing_marker
from core.tables.new_rows import NewRows, format_predictions
from core.tables.schema import ColumnSchema, ReadOptions, Schema


@dataclass(frozen=True)
class FileScore:
    """The scores of the model and of the baseline on the `row_count` new rows that have a target."""

    model: Calculation
    baseline: Calculation
    row_count: int


@dataclass(frozen=True, eq=False)
class FilePredictions:
    values: pd.Series  # one for each row of the file
    missing_count: int
    unknown_count: int  # cells with a category that no training row has
    score: FileScore | None  # None if no row has a target


def align_rows(project: Project, rows: Any) -> pd.DataFrame:
    """Return `rows` with the columns and dtypes of the training rows of `project`."""
    dtypes = dict.fromkeys(project.features, "str") | dict.fromkeys(project.numeric_features, "float")
    X = pd.DataFrame(rows).reindex(columns=project.features).astype(dtypes)
    return X.fillna(dict.fromkeys(project.text_features, ""))


def build_schema(dataset: Dataset) -> Schema:
    """Return a training schema for the built-in `dataset`. It leaves the decimal mark to the new file."""
    columns = tuple(_build_column_schema(name, column) for name, column in dataset.frame.items())
    return Schema("utf-8", ",", ".", (1,), columns)


def _build_column_schema(name: str, column: pd.Series) -> ColumnSchema:
    if pd.api.types.is_numeric_dtype(column):
        return ColumnSchema(name, "number")
    labels = column.dropna().drop_duplicates()
    return ColumnSchema(name, "text", marker_labels=tuple(labels[is_missing_marker(labels)]))


def inherit_read_options(training: ReadOptions, raw: bytes) -> ReadOptions:
    """Return the decimal mark of `training` and, unless the file `raw` is Unicode, its encoding."""
    encoding = "" if training.encoding and _is_unicode(raw) else training.encoding
    return ReadOptions(encoding=encoding, decimal=training.decimal)


def _is_unicode(raw: bytes) -> bool:
    try:
        return decode_text(raw, "")[1].startswith("utf")
    except DataError:  # reading the table reports it
        return False


def match_labels(labels: pd.Series, categories: Iterable[str]) -> pd.Series:
    """Return `labels`, with each that differs only in case or spaces from one of `categories` as that one.

    A label stays as it is if it could stand for several categories, as "aA" beside "AA" and "Aa".
    """
    known = pd.Series(list(categories), dtype="str")
    keys = normalize_spaces(known).str.casefold()
    by_key = known.set_axis(keys)[~keys.duplicated(keep=False).to_numpy()]
    return normalize_spaces(labels).str.casefold().map(by_key.to_dict()).fillna(labels).astype("str")


def estimate_predictions(model: FinalModel, row_count: int) -> Work:
    """Return the work of `predict_rows` for `model` on `row_count` rows."""
    project = model.project
    preprocessing = project.estimate_preprocessing(pass_count=2, row_count=row_count)  # with `match_labels`
    return sum_work([preprocessing, estimate_prediction(model.config, project.training_size, row_count)])


def predict_rows(model: FinalModel, rows: NewRows) -> FilePredictions:
    """Return the prediction of `model` for each of `rows`, and its score if they have the target.

    Raise DataError if a correction has changed a column from numbers to text, or a feature the other way.
    """
    project, unknown_count = model.project, 0
    _check_column_types(project, rows)
    X = align_rows(project, rows.frame)
    for name in project.categorical_features:
        report_progress()
        X[name] = match_labels(X[name], project.dataset.frame[name].dropna().unique())
        unknown_count += int((~X[name].dropna().isin(project.X_train[name])).sum())
    values = pd.Series(model.predict(X), X.index)
    return FilePredictions(
        values, int(X.isna().sum().sum()), unknown_count, _score_rows(project, rows, values)
    )


def _check_column_types(project: Project, rows: NewRows) -> None:
    dataset = project.dataset
    numeric_names = {*project.numeric_features, *([] if dataset.classes else [dataset.target])}
    string_names = {*project.categorical_features, *project.text_features}
    for name, column_type in rows.column_types.items():
        if name in (numeric_names if column_type == "text" else string_names):
            raise DataError("changed_type", column=name)


def _score_rows(project: Project, rows: NewRows, predictions: pd.Series) -> FileScore | None:
    dataset = project.dataset
    if dataset.target not in rows.frame or (actual := rows.frame[dataset.target].dropna()).empty:
        return None
    if dataset.classes:
        actual = _match_classes(actual, dataset.classes)
    return FileScore(
        project.scorer.compute(actual.to_numpy(), predictions[actual.index].to_numpy()),
        project.scorer.compute(actual.to_numpy(), [project.baseline_prediction] * len(actual)),
        len(actual),
    )


def _match_classes(actual: pd.Series, classes: tuple[str, ...]) -> pd.Series:
    """Return `actual` as labels. A number matches the one of `classes` that has its value."""
    if not pd.api.types.is_numeric_dtype(actual):
        return match_labels(actual, classes)
    by_value = dict(zip(pd.to_numeric(classes, errors="coerce"), classes, strict=True))
    return actual.map(lambda value: by_value.get(value, str(value)))


def format_prediction_file(
    rows: NewRows, heading: str, predictions: pd.Series, training: Schema, target: str
) -> bytes:
    """Return the CSV file of `rows` with `predictions` under `heading`.

    If `target` is not text in the `training` schema, classes too are written with the file's decimal mark.
    """
    is_text = any(column.name == target and column.type == "text" for column in training.columns)
    return format_predictions(rows, heading, (predictions if is_text else predictions.astype(float)).tolist())
