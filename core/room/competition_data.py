"""A competition's table, split into training rows and two sets of test rows by a secret key."""

from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from core.datasets import catalog
from core.datasets.catalog import Dataset
from core.exceptions import DataError
from core.room.identity import derive_key
from core.scoring import DEFAULT_SCORERS
from core.tables.writer import CsvFile

MIN_ROW_COUNT, MAX_ROW_COUNT = 100, 3000
# A seed has only 32 bits. So a generator makes many rows, and the key selects a few of them.
GENERATED_ROW_COUNT, GENERATED_POOL_SIZE = 1000, 20_000
PART_CYCLE = np.array(["training", "private", "training"] * 3 + ["public"])


@dataclass(frozen=True, eq=False)
class CompetitionData:
    """Only `training` may be shown. `public` scores the leaderboard, and `private` the final ranking."""

    training: Dataset
    public: pd.DataFrame
    private: pd.DataFrame
    cache: dict[str, Any] = field(default_factory=dict)  # for results that must end with the table


def _draw_rows(frame: pd.DataFrame, row_count: int, key: str) -> pd.DataFrame:
    """Return at most `row_count` rows of `frame`, in an order that cannot be derived without `key`."""
    order = sorted(range(len(frame)), key=lambda position: derive_key(key, str(position)))
    return frame.iloc[order[:row_count]].reset_index(drop=True)


def load_builtin_table(dataset_id: str, key: str) -> Dataset:
    """Return the shipped table `dataset_id`, or new rows from that generator which depend on `key`."""
    entry = catalog.load_catalog()[dataset_id]
    if not entry.is_generated:
        return catalog.load_dataset(dataset_id)
    seed = int(derive_key(key, "seed")[:8], 16)
    pool = catalog.generate_dataset(dataset_id, GENERATED_POOL_SIZE, entry.noise, seed)
    return replace(pool, frame=_draw_rows(pool.frame, GENERATED_ROW_COUNT, key))


def split_table(dataset: Dataset, key: str) -> CompetitionData:
    """Return `dataset` split 60 : 10 : 30 by `key`, stratified. Raise DataError if it cannot be scored."""
    if len(dataset.frame) < MIN_ROW_COUNT:
        raise DataError("competition_too_small", n=MIN_ROW_COUNT, actual=len(dataset.frame))
    rows = _draw_rows(dataset.frame, MAX_ROW_COUNT, key)
    if dataset.task == "classification":
        rows = rows.sort_values(dataset.target, kind="stable")
    parts = np.resize(PART_CYCLE, len(rows))
    training, public, private = (
        rows[parts == name].sort_index().reset_index(drop=True) for name in ("training", "public", "private")
    )
    if not all(DEFAULT_SCORERS[dataset.task].is_defined(part[dataset.target]) for part in (public, private)):
        raise DataError("competition_constant_target")
    # The original source would put all rows into the Code tab's download.
    source = CsvFile(f"{dataset.id}.csv", training)
    features = dataset.default_features
    training_set = Dataset(
        dataset.id, dataset.task, dataset.target, training, source, features, is_private=dataset.is_private
    )
    return CompetitionData(training_set, public, private)
