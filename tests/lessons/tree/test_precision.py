"""Features whose values scikit-learn's trees merge in float32."""

import io

import numpy as np
import pandas as pd
import pytest
from sklearn.tree import DecisionTreeClassifier

from core.datasets import catalog
from core.tree.sklearn_tree import count_merged_rows, find_precision_error
from tests.helpers.app import create_upload, get_metric_values, get_page_text, open_page, run_exported_script
from tests.helpers.import_cases import read_case_file

UNIX_TIME = 1_760_000_000  # adjacent float32 values are 128 apart here
RNG = np.random.default_rng(0)
YEAR_OF_TIMESTAMPS = UNIX_TIME + RNG.integers(0, 365 * 86_400, 20_000)


def read_door_table():
    return pd.read_csv(io.BytesIO(read_case_file("unix_seconds.csv")))


@pytest.mark.parametrize(
    ("values", "expected_key"),
    [
        pytest.param(UNIX_TIME + np.arange(40), "too_close", id="one float32 value"),
        pytest.param(UNIX_TIME + np.arange(20_000), "too_close", id="157 float32 values"),
        pytest.param(1000 * UNIX_TIME + 1000 * np.arange(500), "too_close", id="milliseconds"),
        pytest.param(np.r_[0, UNIX_TIME + np.arange(40)], "too_close", id="outlier"),
        pytest.param(np.r_[YEAR_OF_TIMESTAMPS[:900], UNIX_TIME + np.arange(60)], "too_close", id="cluster"),
        pytest.param(np.tile([2**24, 2**24 + 1, 5], 50), "too_close", id="repeated codes"),
        pytest.param(52.52 + 1e-7 * np.arange(100), "too_close", id="latitude"),
        pytest.param(np.r_[1, 1e-9 * np.arange(40)], "too_small", id="below the minimum gap"),
        pytest.param(UNIX_TIME + 3600 * np.arange(1000), None, id="hours"),
        pytest.param(YEAR_OF_TIMESTAMPS, None, id="chance collisions"),
        pytest.param(np.tile([0.3, 0.1 + 0.2, 1], 50), None, id="float64 rounding"),
        pytest.param(np.full(40, UNIX_TIME), None, id="constant"),
        pytest.param(np.array([]), None, id="empty"),
    ],
)
def test_find_precision_error(values, expected_key):
    assert find_precision_error(values.astype(float)) == expected_key


def test_target_may_have_large_offset():
    assert find_precision_error(UNIX_TIME + np.arange(40.0), is_feature=False) is None


@pytest.mark.parametrize("values", [UNIX_TIME + 7.0 * np.arange(100), np.r_[1, 2, 1e-9 * np.arange(40)]])
def test_merged_row_count_matches_largest_leaf_of_fully_grown_tree(values):
    tree = DecisionTreeClassifier().fit(values[:, None], np.arange(len(values)) % 20)
    assert count_merged_rows(values, 1e-7) == np.bincount(tree.apply(values[:, None])).max() - 1


def test_shipped_features_have_no_precision_error():
    for dataset_id, entry in catalog.load_catalog().items():
        if not entry.is_generated:
            dataset = catalog.load_dataset(dataset_id)
            for name in dataset.numeric_features:
                assert not find_precision_error(dataset.frame[name].dropna().to_numpy(float)), name


@pytest.mark.parametrize(
    "view",
    [
        "tree?view=grow",
        "tree?view=build",
        "tree?view=read",
        "ensembles?view=forest",
        "ensembles?view=adaboost",
        "ensembles?view=gradient",
        "validation?view=lottery&model=tree",
        "validation?view=folds&model=forest",
    ],
)
def test_unix_seconds_error_names_column_and_correction(view):
    roles = ("light", "regression") if view.endswith("gradient") else ("door", "classification")
    [warning] = open_page(f"{view}&data=upload", create_upload(read_door_table(), *roles)).warning
    assert "unix_time are too close together" in warning.value.replace("\\", "")
    assert "Subtract a starting value" in warning.value


def test_one_split_separates_classes_after_subtracting_offset():
    frame = read_door_table().assign(unix_time=lambda frame: frame.unix_time - UNIX_TIME)
    app = open_page("tree?data=upload&depth=1", create_upload(frame, "door", "classification"))
    assert get_metric_values(app)["Training"] == 100


def test_forest_importances_omit_and_name_merged_feature():
    frame = read_door_table().assign(a=np.arange(40) % 7, b=np.arange(40) % 3)
    upload, link = create_upload(frame, "door", "classification"), "ensembles?data=upload&x=light&y=a"
    text = get_page_text(open_page(link, upload)).replace("\\", "")
    assert "**unix_time is left out here.** The values of unix_time are too close" in text
    _, output = run_exported_script(link, upload)
    assert "light" in output
    assert "unix_time" not in output
