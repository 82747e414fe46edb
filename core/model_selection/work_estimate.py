"""The estimated CPU time of fitting models, from rows, columns and classes, and the limits on it.

The coefficients were measured on one core with random targets, which are the slowest to fit. They are
constants, so that a link has the same default sample on every machine.
"""

import math
from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass, replace

import pandas as pd

from core.datasets.catalog import Dataset
from core.datasets.free_text import MAX_WORD_COLUMNS
from core.datasets.uploaded import UPLOAD
from core.estimators import ModelConfig, ModelSpec

MAX_JOB_SECONDS = 120
MAX_STEP_SECONDS = 1.5  # so that a job stops within 2 s
MAX_ENCODED_CELLS = 1_500_000  # the five preprocessed folds then take 60 MB
MAX_UNSAMPLED_FIT_SECONDS, MAX_UNSAMPLED_ROWS = 1, 12_000
MAX_DEFAULT_COMPARISON_SECONDS = 25
MIN_DEFAULT_ROWS, MIN_DEFAULT_ROWS_PER_CLASS = 50, 5
# Stored links depend on the default sample and on which models fit in a comparison. These affect neither.
OPTIONAL_MODEL_IDS = ("network",)

CALL_SECONDS = 2e-3  # scikit-learn's overhead for each estimator, also within an ensemble
TREE_LEVEL_SECONDS = 1.1e-7  # for each cell
DEEP_TREE_SECONDS = 9e-7  # for each cell that a forest's tree examines
SVM_PAIR_SECONDS = 5e-8  # for each pair of rows
NETWORK_ROW_SECONDS, NETWORK_WEIGHT_SECONDS = 2e-6, 1e-9  # in one epoch; the second for each row too
NUMERIC_CELL_SECONDS, CATEGORICAL_CELL_SECONDS = 1.3e-7, 9e-7  # to preprocess
FEATURE_OVERHEAD_ROWS = 700  # preprocessing a feature costs this many of its cells extra
REGION_SECONDS = 3e-3  # for each class in each frame of a chart


@dataclass(frozen=True)
class TableSize:
    """The size of the rows that a model is fitted on, after one-hot encoding. Regression has no classes."""

    row_count: int
    column_count: int
    class_count: int

    @property
    def cell_count(self) -> int:
        return self.row_count * self.column_count


@dataclass(frozen=True)
class Work:
    """The typical CPU time of a computation, and the worst case of a step that cannot be interrupted."""

    seconds: float
    step_seconds: float = 0.0

    @property
    def exceeds_limit(self) -> bool:
        return self.seconds > MAX_JOB_SECONDS or self.step_seconds > MAX_STEP_SECONDS


def sum_work(parts: Iterable[Work]) -> Work:
    """Return the work of computing all of `parts`."""
    parts = list(parts)
    return Work(sum(part.seconds for part in parts), max((part.step_seconds for part in parts), default=0))


def _estimate_steps(config: ModelConfig, size: TableSize) -> tuple[int, float]:
    """Return the number of steps in one fit of `config` on `size`, and the seconds of each."""
    row_count, column_count = size.row_count, size.column_count
    level_seconds = TREE_LEVEL_SECONDS * size.cell_count
    match config.model.id:
        case "boosting":
            tree_count = size.class_count if size.class_count > 2 else 1
            return config["rounds"], tree_count * (CALL_SECONDS / 2 + config["depth"] * level_seconds)
        case "adaboost":
            return config["rounds"], CALL_SECONDS + level_seconds
        case "forest":
            examined_count = math.sqrt(column_count) if size.class_count else column_count
            return config["trees"], CALL_SECONDS + DEEP_TREE_SECONDS * row_count * examined_count
        case "tree":
            return 1, CALL_SECONDS + config["depth"] * level_seconds
        case "svm":
            return 1, CALL_SECONDS + row_count**2 * (SVM_PAIR_SECONDS + 1.2e-9 * column_count)
        case "knn":  # its work is in predicting, which proceeds in batches
            return 8, CALL_SECONDS / 8 + 4e-11 * row_count * size.cell_count
        case "network":  # a step is an epoch, and the loss of a small table takes more of them to level off
            neuron_count = config["neurons"]
            weight_count = neuron_count * (
                column_count + (config["layers"] - 1) * neuron_count + size.class_count
            )
            row_seconds = config["layers"] * NETWORK_ROW_SECONDS + weight_count * NETWORK_WEIGHT_SECONDS
            return 150 if row_count < 1000 else 70, CALL_SECONDS / 8 + row_count * row_seconds
        case _:
            return 1, CALL_SECONDS + 2e-8 * size.cell_count * max(1, size.class_count)


def _estimate_slow_convergence(config: ModelConfig, size: TableSize) -> float:
    """Return the seconds by which one fit of `config` on `size` can take longer on unfavorable data."""
    match config.model.id:
        case "svm" if config["kernel"] == "linear":  # where classes overlap, the iterations grow with C
            return 3e-7 * size.cell_count * config["c"] * (2 if size.class_count > 2 else 1)
        case "svm":
            return SVM_PAIR_SECONDS * size.row_count**2 * max(0, math.sqrt(config["c"] / 10) - 1)
        case "lasso" | "elastic" if size.column_count > 0.8 * size.row_count:  # nearly underdetermined
            return 1e-5 * size.column_count**2
        case _:
            return 0.0


def estimate_work(configs: Iterable[ModelConfig], size: TableSize, fit_count: int = 1) -> Work:
    """Return the work of fitting each of `configs` on `size`, `fit_count` times."""

    def estimate_config(config: ModelConfig) -> Work:
        step_count, seconds = _estimate_steps(config, size)
        return Work(fit_count * step_count * seconds, seconds + _estimate_slow_convergence(config, size))

    return sum_work(map(estimate_config, configs))


def estimate_preprocessing(
    row_count: int, numeric_count: int, categorical_count: int, pass_count: int
) -> Work:
    """Return the work of preprocessing `row_count` rows `pass_count` times.

    `numeric_count` and `categorical_count` are the numbers of features before encoding.
    """
    row_seconds = numeric_count * NUMERIC_CELL_SECONDS + categorical_count * CATEGORICAL_CELL_SECONDS
    return Work(pass_count * (row_count + FEATURE_OVERHEAD_ROWS) * row_seconds)


def estimate_prediction(config: ModelConfig, size: TableSize, row_count: int) -> Work:
    """Return the work of predicting `row_count` preprocessed rows with `config`, fitted on `size`."""
    match config.model.id:
        case "svm":  # at worst, each training row is a support vector
            row_seconds = size.row_count * (SVM_PAIR_SECONDS + 1.2e-9 * size.column_count)
        case "knn":
            row_seconds = size.row_count * (2e-8 + 3e-10 * size.column_count)
        case _:
            estimator_count, _ = _estimate_steps(config, size)
            row_seconds = 5e-8 * estimator_count * max(1, size.class_count)
    return Work(row_count * row_seconds)


def estimate_regions(frame_count: int, class_count: int) -> Work:
    """Return the work of tracing the decision regions of `class_count` classes in `frame_count` frames."""
    return Work(frame_count * class_count * REGION_SECONDS)


def is_over_limit(work: Work, dataset: Dataset) -> bool:
    """Return whether `work` on `dataset` is refused. Only an upload can be: the other tables are small."""
    return dataset.id == UPLOAD and work.exceeds_limit


def measure_table(X: pd.DataFrame, dataset: Dataset) -> TableSize:
    """Return the size of `X`, which has some of the rows and features of `dataset`."""
    widths = dict.fromkeys(dataset.numeric_features, 1) | dict.fromkeys(
        dataset.text_features, MAX_WORD_COLUMNS
    )
    column_count = sum(widths.get(name) or X[name].nunique() for name in X)
    return TableSize(len(X), column_count, len(dataset.classes))


def choose_row_count(dataset: Dataset, models: Iterable[ModelSpec], size: TableSize, usual_count: int) -> int:
    """Return how many rows of `dataset`, which has `size`, to use by default for any of `models`.

    That is `usual_count`, with two exceptions for an upload. It is used whole if each model is fitted on it
    within a second, and is sampled further if comparing all would exceed `MAX_DEFAULT_COMPARISON_SECONDS`.
    """
    if dataset.id != UPLOAD:
        return usual_count
    configs = [model.create_config() for model in models if model.id not in OPTIONAL_MODEL_IDS]

    def is_too_large(row_count: int) -> bool:
        # Five folds each train on 80 % of the training rows, which are 80 % of the sample.
        work = estimate_work(configs, replace(size, row_count=round(0.64 * row_count)), fit_count=5)
        cell_count = row_count * size.column_count
        return work.seconds > MAX_DEFAULT_COMPARISON_SECONDS or cell_count > MAX_ENCODED_CELLS

    fit_seconds = max(estimate_work([config], size).seconds for config in configs)
    if fit_seconds <= MAX_UNSAMPLED_FIT_SECONDS and size.row_count <= MAX_UNSAMPLED_ROWS:
        return max(usual_count, size.row_count)
    affordable_count = bisect_right(range(1, usual_count + 1), False, key=is_too_large)
    min_count = max(MIN_DEFAULT_ROWS, MIN_DEFAULT_ROWS_PER_CLASS * size.class_count)
    return min(usual_count, max(affordable_count, min_count))
