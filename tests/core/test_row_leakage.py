"""Copied rows and rows in time order."""

import numpy as np
import pandas as pd
import pytest

from core.datasets import catalog, uploaded
from core.datasets.row_leakage import TimeOrder, find_copied_rows, find_time_order
from core.datasets.uploaded import ColumnRoles
from core.model_selection.splits import SplitOptions, split_dataset
from core.tables import read_table
from tests.helpers.import_cases import read_case_file


def test_copies_are_dropped_and_counted():
    table = read_table(read_case_file("repeated_rows.csv"), "a.csv")
    dataset = uploaded.build_dataset(table, ColumnRoles("label", "classification", ("u", "v")))
    assert (len(table.frame), len(dataset.frame), dataset.copy_count) == (160, 40, 120)


def test_resampled_real_table_has_copies():
    frame = catalog.load_dataset("wine").frame.sample(500, replace=True, random_state=0)
    assert find_copied_rows(frame, "cultivar").equals(frame.duplicated())


@pytest.mark.parametrize("seed", range(20))
def test_chance_repeats_in_categorical_table_are_no_copies(seed):
    rng = np.random.default_rng(seed)
    row_count, column_count = rng.integers(30, 500), rng.integers(2, 12)
    group = rng.integers(2, size=(row_count, 1))  # makes the columns depend on each other
    frame = pd.DataFrame(group ^ (rng.random((row_count, column_count)) < 0.2)).add_prefix("q")
    assert frame.duplicated().sum() > 1
    assert not find_copied_rows(frame.assign(target=group), "target").any()


@pytest.mark.parametrize("is_ascending", [True, False])
def test_split_by_time_validates_on_latest_rows(is_ascending):
    frame = pd.DataFrame(
        {"day": pd.date_range("2024-01-01", periods=40), "x": np.arange(40) % 7, "y": np.arange(40) / 2}
    )
    table = read_table(frame[:: 1 if is_ascending else -1].to_csv(index=False).encode(), "a.csv")
    dataset = uploaded.build_dataset(table, ColumnRoles("y", "regression", ("x",)))
    assert dataset.time_order == TimeOrder("day", is_ascending)
    split = split_dataset(dataset, ("x",), SplitOptions(max_rows=30, by_time=True))
    assert (len(split.y_valid), split.y_train.max() < split.y_valid.min()) == (9, True)
    assert (
        find_time_order(read_table(frame.sample(40, random_state=0).to_csv(index=False).encode(), "a.csv"))
        is None
    )
