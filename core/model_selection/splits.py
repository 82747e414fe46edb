"""Sampling a table and splitting it into training and held-out rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import pandas as pd
from sklearn.model_selection import train_test_split

from core import scoring
from core.datasets.catalog import Dataset
from core.datasets.row_leakage import TimeOrder
from core.exceptions import DataError
from core.expressions import Calculation
from core.model_selection.work_estimate import TableSize

MAX_CHART_ROWS = 1000


@dataclass(frozen=True)
class SplitOptions:
    """Sample at most `max_rows` rows, then hold out `holdout_percent` of them. At 0, all rows train."""

    holdout_percent: int = 30
    stratify: bool = True
    seed: int = 0
    max_rows: int | None = None
    by_time: bool = False  # hold out the latest rows of a dataset that has a `time_order`


@dataclass(frozen=True, eq=False)
class Split:
    """Training and validation rows with their original index. Categories are one-hot, minus the first."""

    dataset: Dataset
    features: tuple[str, ...]
    options: SplitOptions
    X_train: pd.DataFrame
    X_valid: pd.DataFrame
    y_train: pd.Series
    y_valid: pd.Series
    incomplete_row_count: int  # rows dropped for a missing value

    @property
    def row_count(self) -> int:
        return len(self.X_train) + len(self.X_valid)

    @property
    def training_size(self) -> TableSize:
        return TableSize(len(self.X_train), len(self.X_train.columns), len(self.dataset.classes))

    @property
    def is_sampled(self) -> bool:
        return self.row_count + self.incomplete_row_count < len(self.dataset.frame)

    @property
    def is_stratified(self) -> bool:
        return self.options.stratify and not self.options.by_time and self.dataset.task == "classification"

    @property
    def X(self) -> pd.DataFrame:
        """The training rows, then the validation rows."""
        return pd.concat([self.X_train, self.X_valid])

    @property
    def y(self) -> pd.Series:
        return pd.concat([self.y_train, self.y_valid])

    @cached_property
    def majority_class(self) -> str:
        """The most frequent class of the training rows. Empty for regression."""
        return scoring.predict_baseline("classification", self.y_train) if self.dataset.classes else ""

    @cached_property
    def baseline_score(self) -> Calculation:
        """The baseline's score on the validation rows, or on the training rows if there are none."""
        actual = self.y_valid if len(self.y_valid) else self.y_train
        return scoring.score_baseline(self.dataset.task, self.y_train, actual)

    @cached_property
    def chart_sample(self) -> Split:
        """This split with at most `MAX_CHART_ROWS` of its rows, for charts that draw each row."""
        if self.row_count <= MAX_CHART_ROWS:
            return self
        fraction = MAX_CHART_ROWS / self.row_count
        y_train, y_valid = (y.sample(frac=fraction, random_state=0) for y in (self.y_train, self.y_valid))
        X_train, X_valid = self.X_train.loc[y_train.index], self.X_valid.loc[y_valid.index]
        return replace(self, X_train=X_train, X_valid=X_valid, y_train=y_train, y_valid=y_valid)

    def get_source_feature(self, column: str) -> tuple[str, str | None]:
        """Return the feature that `column` of X comes from and, for a one-hot column, its category."""
        if column in self.features:
            return column, None
        feature = max((name for name in self.features if column.startswith(f"{name}=")), key=len)
        return feature, column.removeprefix(f"{feature}=")

    def encode_case(self, case: Mapping[str, float | str]) -> tuple[float, ...]:
        """Return `case`, which maps features to values, as a row of X."""
        sources = map(self.get_source_feature, self.X_train)
        return tuple(
            float(case[feature] if category is None else case[feature] == category)
            for feature, category in sources
        )


def sample_rows(frame: pd.DataFrame, max_rows: int | None, seed: int) -> pd.DataFrame:
    """Return a random sample of `max_rows` rows, or `frame` itself if it has no more than that."""
    return frame.sample(max_rows, random_state=seed) if max_rows and max_rows < len(frame) else frame


def can_stratify(labels: pd.Series, holdout_percent: int) -> bool:
    """Return whether holding out `holdout_percent` can leave a row of each of `labels` on both sides."""
    return bool(labels.value_counts().min() >= 2 and labels.nunique() <= len(labels) * holdout_percent // 100)


def split_rows(
    frame: pd.DataFrame, holdout_size: float, strata: pd.Series | None, seed: int
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the training and the held-out rows of `frame`, stratified by `strata` unless that is None.

    `holdout_size` is a fraction or a row count. Raise DataError if there are too few rows to stratify.
    """
    try:
        training, holdout = train_test_split(
            frame, test_size=holdout_size, stratify=strata, random_state=seed
        )
    except ValueError as error:
        raise DataError("too_few_rows", rows=len(frame)) from error
    return training, holdout


def split_by_time(
    frame: pd.DataFrame, holdout_size: float, order: TimeOrder
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Return the earlier rows of `frame` and the latest `holdout_size`. Its index is in the time `order`."""
    earlier, latest = train_test_split(
        frame.sort_index(ascending=order.is_ascending), test_size=holdout_size, shuffle=False
    )
    return earlier, latest


def drop_incomplete_rows(dataset: Dataset, features: tuple[str, ...]) -> pd.DataFrame:
    """Return the `features` and the target of the rows in which none of them is missing."""
    return dataset.frame[[*features, dataset.target]].dropna()


def count_complete_rows(dataset: Dataset, features: tuple[str, ...]) -> int:
    """Return the number of rows that `drop_incomplete_rows` keeps."""
    return len(drop_incomplete_rows(dataset, features))


def split_dataset(dataset: Dataset, features: tuple[str, ...], options: SplitOptions) -> Split:
    """Return the complete rows of `features`, sampled, one-hot encoded and split as `options` say."""
    if not features:
        raise DataError("no_features")
    complete = drop_incomplete_rows(dataset, features)
    sample = sample_rows(complete, options.max_rows, options.seed)
    X, y = sample[list(features)], sample[dataset.target]
    if set(features).isdisjoint(dataset.text_features):  # the view counts the words of a text itself
        X = pd.get_dummies(X, prefix_sep="=", drop_first=True).astype(float)
    if X.empty and dataset.validation_mask is None:
        raise DataError("no_features")
    if not options.holdout_percent:
        X_train, X_valid = X, X[:0]
    elif dataset.validation_mask is not None:
        is_validation = pd.Series(dataset.validation_mask, dtype=bool)
        X_train, X_valid = X[~is_validation], X[is_validation]
    elif options.by_time and dataset.time_order:
        X_train, X_valid = split_by_time(X, options.holdout_percent / 100, dataset.time_order)
    else:
        strata = y if options.stratify and dataset.task == "classification" else None
        X_train, X_valid = split_rows(X, options.holdout_percent / 100, strata, options.seed)
    y_train, y_valid = y.loc[X_train.index], y.loc[X_valid.index]
    incomplete_row_count = len(dataset.frame) - len(complete)
    return Split(dataset, features, options, X_train, X_valid, y_train, y_valid, incomplete_row_count)
