"""A table split into training and test rows, and the preprocessing that makes it suitable for any model."""

from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np
import pandas as pd
from sklearn.compose import ColumnTransformer
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.impute import SimpleImputer
from sklearn.model_selection import KFold, StratifiedKFold
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import OneHotEncoder, StandardScaler

from core.datasets import free_text
from core.datasets.catalog import Dataset
from core.estimators import ModelConfig, Steps, build_pipeline
from core.exceptions import DataError
from core.model_selection.cross_validation import IndexSplit
from core.model_selection.interruptible import fit_in_steps
from core.model_selection.splits import SplitOptions, can_stratify, sample_rows, split_by_time, split_rows
from core.model_selection.vocabulary import choose_min_df
from core.model_selection.work_estimate import TableSize, Work, estimate_preprocessing, measure_table
from core.scoring import DEFAULT_SCORERS, Scorer, predict_baseline

DEFAULT_IMPUTE_STRATEGY = "median"
FOLD_COUNT = 5
HOLDOUT_RATIO = 1 / (FOLD_COUNT - 1)  # validation rows per training row in a fold
MIN_ROWS = 20


@dataclass(frozen=True, eq=False)
class Project:
    """Training and test rows that keep their missing values, their categories and their original index."""

    dataset: Dataset
    options: SplitOptions
    impute_strategy: str  # for numeric features
    X_train: pd.DataFrame
    X_test: pd.DataFrame
    y_train: pd.Series
    y_test: pd.Series
    is_stratified: bool
    scorer: Scorer

    @property
    def is_split_by_time(self) -> bool:
        """Whether the test rows are the latest, and the training rows are in time order."""
        return self.options.by_time and self.dataset.time_order is not None

    @property
    def features(self) -> list[str]:
        return list(self.X_train)

    @property
    def numeric_features(self) -> list[str]:
        return [name for name in self.dataset.numeric_features if name in self.X_train]

    @property
    def categorical_features(self) -> list[str]:
        return [name for name in self.dataset.categorical_features if name in self.X_train]

    @property
    def text_features(self) -> list[str]:
        return [name for name in self.dataset.text_features if name in self.X_train]

    @property
    def row_count(self) -> int:
        return len(self.y_train) + len(self.y_test)

    @cached_property
    def training_size(self) -> TableSize:
        """The size of the training rows after preprocessing."""
        return measure_table(self.X_train, self.dataset)

    @property
    def fold_size(self) -> TableSize:
        """The size of one fold's training rows after preprocessing."""
        return replace(self.training_size, row_count=len(self.y_train) * (FOLD_COUNT - 1) // FOLD_COUNT)

    @property
    def is_sampled(self) -> bool:
        return self.row_count < len(self.dataset.frame)

    @property
    def missing_counts(self) -> pd.Series:
        """Each feature's number of missing values in the training rows."""
        return self.X_train.isna().sum()

    @property
    def incomplete_row_count(self) -> int:
        """The number of training rows with a missing value."""
        return int(self.X_train.isna().any(axis=1).sum())

    @property
    def baseline_prediction(self) -> str | float:
        return predict_baseline(self.dataset.task, self.y_train)

    @property
    def score_format(self) -> str:
        return self.scorer.number_format

    @property
    def splitter(self) -> partial:
        """The cross-validator of the training rows. It stratifies if each class has a row for every fold.

        After a split by time, it neither shuffles nor stratifies, so that each fold is one period.
        """
        if self.is_split_by_time:
            return partial(KFold, n_splits=FOLD_COUNT, shuffle=False)
        should_stratify = self.dataset.classes and self.y_train.value_counts().min() >= FOLD_COUNT
        splitter_type = StratifiedKFold if should_stratify else KFold
        return partial(splitter_type, n_splits=FOLD_COUNT, shuffle=True, random_state=self.options.seed)

    @cached_property
    def fold_splits(self) -> list[IndexSplit]:
        """Each fold's indices into the training rows."""
        return list(self.splitter().split(self.X_train, self.y_train))

    @cached_property
    def scored_fold_indices(self) -> list[int]:
        """The indices of the folds on which the score is defined."""
        targets = (self.y_train.iloc[validation] for _, validation in self.fold_splits)
        return [index for index, actual in enumerate(targets) if self.scorer.is_defined(actual)]

    @property
    def scored_fold_count(self) -> int:
        return len(self.scored_fold_indices)

    @property
    def has_scorable_test_rows(self) -> bool:
        return self.scorer.is_defined(self.y_test)

    @property
    def transformers(self) -> dict[str, tuple[Steps, list[str]]]:
        """The preprocessing steps and the features of each feature type that occurs."""
        imputer = partial(SimpleImputer, keep_empty_features=True)
        encoder = partial(OneHotEncoder, handle_unknown="ignore", sparse_output=False)
        numeric_steps = partial(imputer, strategy=self.impute_strategy), partial(StandardScaler)
        categorical_steps = partial(imputer, strategy="most_frequent"), encoder
        transformers = {
            "numeric": (numeric_steps, self.numeric_features),
            "categorical": (categorical_steps, self.categorical_features),
        }
        return {name: (steps, features) for name, (steps, features) in transformers.items() if features}

    @cached_property
    def vectorizers(self) -> dict[str, partial]:
        """The step that counts the words of each text feature."""
        fold_indices = [training for training, _ in self.fold_splits] if self.text_features else []
        return {
            name: partial(CountVectorizer, min_df=choose_min_df(self.X_train[name], fold_indices))
            for name in self.text_features
        }

    def estimate_preprocessing(self, pass_count: int = 1, row_count: int | None = None) -> Work:
        """Return the work of preprocessing `row_count` rows, or the training rows, `pass_count` times."""
        feature_counts = len(self.numeric_features), len(self.categorical_features)
        row_count = row_count or len(self.y_train)
        work = estimate_preprocessing(row_count, *feature_counts, pass_count)
        row_length = free_text.count_characters(self.X_train[self.text_features]) / len(self.y_train)
        return Work(work.seconds + pass_count * row_count * row_length * free_text.CHARACTER_SECONDS)

    def build_preprocessor(self) -> ColumnTransformer:
        """Return an unfitted transformer that imputes, standardizes, one-hot encodes and counts words."""
        pipelines = [
            (name, build_pipeline(steps), features) for name, (steps, features) in self.transformers.items()
        ]
        vectorizers = [(f"text{i}", step(), name) for i, (name, step) in enumerate(self.vectorizers.items())]
        return ColumnTransformer([*pipelines, *vectorizers], sparse_threshold=0)


def create_project(
    dataset: Dataset,
    features: tuple[str, ...],
    options: SplitOptions,
    impute_strategy: str = DEFAULT_IMPUTE_STRATEGY,
    scorer: Scorer | None = None,
) -> Project:
    """Return `features` of `dataset`, sampled and split by `options`, and stratified if that is possible.

    `impute_strategy` is that of the numeric features' `SimpleImputer`. `scorer` defaults to accuracy or R².
    """
    if not features:
        raise DataError("no_features")
    sample = sample_rows(dataset.frame, options.max_rows, options.seed)
    text_features = [name for name in dataset.text_features if name in features]
    free_text.check_character_count(sample[text_features])
    X, y = sample[list(features)].fillna(dict.fromkeys(text_features, "")), sample[dataset.target]
    test_size, is_stratified = options.holdout_percent / 100, False
    if options.by_time and dataset.time_order:
        X_train, X_test = split_by_time(X, test_size, dataset.time_order)
    else:
        is_stratified = dataset.task == "classification" and can_stratify(y, options.holdout_percent)
        X_train, X_test = split_rows(X, test_size, y if is_stratified else None, options.seed)
    scorer = scorer or DEFAULT_SCORERS[dataset.task]
    y_train, y_test = y.loc[X_train.index], y.loc[X_test.index]
    return Project(dataset, options, impute_strategy, X_train, X_test, y_train, y_test, is_stratified, scorer)


def fit_preprocessed(config: ModelConfig, X: np.ndarray, y: np.ndarray | pd.Series) -> Pipeline:
    """Return `config` fitted on `y` and on `X`, which is the output of a project's preprocessor.

    The model's scaler is omitted: numeric features are already scaled, and it would inflate rare categories.
    """
    with config.model.translate_fit_errors():
        return fit_in_steps(build_pipeline(config.steps_after_scaling), X, y)
