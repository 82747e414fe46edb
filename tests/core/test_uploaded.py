import io

import numpy as np
import pandas as pd
import pytest

from core.datasets import uploaded
from core.datasets.uploaded import ColumnRoles
from core.exceptions import DataError
from core.tables import read_table
from core.tables.writer import CsvFile

RNG = np.random.default_rng(0)
ROW_COUNT = 90
LABELS = np.arange(ROW_COUNT) % 3
FRAME = pd.DataFrame(
    {
        "n": np.arange(ROW_COUNT) + 1,
        "CustomerID": RNG.permutation(ROW_COUNT) * 7 + 100,
        "day": pd.date_range("2024-01-01", periods=ROW_COUNT),
        "remark": [f"note {i}" for i in range(ROW_COUNT)],
        "same": 4,
        "rare": np.where(LABELS == 0, RNG.normal(size=ROW_COUNT), np.nan),
        "year": np.arange(ROW_COUNT) + 1900,
        "paid": RNG.permutation(ROW_COUNT) * 3,
        "grade": LABELS + 1,
        "height": RNG.normal(size=ROW_COUNT),
        "kind": np.array(["a", "b", "c"])[LABELS],
    }
)


def read_frame(frame):
    return read_table(frame.to_csv(index=False).encode(), "a.csv")


def test_poor_features_are_found_with_reason():
    assert uploaded.find_poor_features(read_frame(FRAME)) == {
        "n": "row_number",
        "CustomerID": "id",
        "day": "date",
        "remark": "free_text",
        "same": "constant",
        "rare": "mostly_missing",
    }


def test_row_number_is_kept_as_only_feature():
    assert uploaded.find_poor_features(read_frame(FRAME[["n", "height"]])) == {}


def test_target_and_task_are_suggested():
    table = read_frame(FRAME[["kind", "height", "remark"]])
    assert uploaded.suggest_target(table, uploaded.find_poor_features(table)) == "height"
    assert uploaded.suggest_target(read_frame(FRAME.rename(columns={"grade": "Label"})), {}) == "Label"
    tasks = [uploaded.suggest_task(FRAME[name]) for name in ("kind", "grade", "paid")]
    assert tasks == ["classification", "classification", "regression"]


def test_numeric_classes_become_labels_and_missing_targets_are_dropped():
    frame = FRAME.assign(grade=FRAME.grade.mask(FRAME.n == 1))
    dataset = uploaded.build_dataset(read_frame(frame), ColumnRoles("grade", "classification", ("height",)))
    assert (dataset.classes, len(dataset.frame), dataset.features) == (
        ("1", "2", "3"),
        ROW_COUNT - 1,
        ("height",),
    )


def test_leaking_feature_is_found():
    table = read_frame(FRAME.assign(inches=(FRAME.height / 2.54).round(2)))
    features = ("grade", "inches", "paid")
    assert uploaded.find_leaking_features(
        uploaded.build_dataset(table, ColumnRoles("kind", "classification", features))
    ) == ["grade"]
    assert uploaded.find_leaking_features(
        uploaded.build_dataset(table, ColumnRoles("height", "regression", features))
    ) == ["inches"]


@pytest.mark.parametrize(
    ("target", "task", "feature", "error_key"),
    [
        ("same", "classification", "height", "one_class"),
        ("slip", "classification", "height", "lone_class"),
        ("paid", "classification", "height", "too_many_classes"),
        ("kind", "regression", "height", "text_target"),
        ("kind", "classification", "vast", "huge"),
        ("kind", "classification", "kind", "no_features"),
    ],
)
def test_unusable_roles_raise_specific_error(target, task, feature, error_key):
    table = read_frame(FRAME.assign(slip=FRAME.kind.mask(FRAME.n == 5, "bb"), vast=FRAME.height * 1e200))
    with pytest.raises(DataError) as raised:
        uploaded.build_dataset(table, ColumnRoles(target, task, (feature,)))
    assert raised.value.key == error_key


def test_singleton_class_can_be_dropped():
    table = read_frame(FRAME.assign(kind=FRAME.kind.mask(FRAME.n == 5, "bb")))
    assert uploaded.build_dataset(
        table, ColumnRoles("kind", "classification", ("height",), True)
    ).classes == (
        "a",
        "b",
        "c",
    )


def test_csv_download_escapes_formulas():
    frame = pd.DataFrame({"=A1": [-1.5, 2], "b": ["@SUM(A1)", "fine"], "c": ["+1+1", "-1"]})
    written = pd.read_csv(io.BytesIO(CsvFile("a.csv", frame).read_bytes()), dtype=str).fillna("")
    assert written.to_dict("list") == {
        "'=A1": ["-1.5", "2.0"],
        "b": ["'@SUM(A1)", "fine"],
        "c": ["'+1+1", "-1"],
    }
