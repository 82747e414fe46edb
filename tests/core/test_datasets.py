import numpy as np
import pytest
from sklearn import datasets

from core.datasets import catalog
from core.datasets.catalog import DatasetRequirements
from core.exceptions import DataError
from core.model_selection.splits import SplitOptions, split_dataset


@pytest.mark.parametrize("dataset_id", ["iris", "wine", "breast_cancer"])
def test_shipped_files_equal_scikit_learn_datasets(dataset_id):
    dataset, original = catalog.load_dataset(dataset_id), getattr(datasets, f"load_{dataset_id}")()
    assert np.array_equal(dataset.frame[list(dataset.features)], original.data)
    assert len(set(zip(dataset.frame[dataset.target], original.target, strict=True))) == len(dataset.classes)


def test_catalog_lists_every_file_with_valid_default_features():
    entries = catalog.load_catalog()
    assert {path.stem for path in catalog.DATASET_DIRECTORY.glob("*.csv")} == {
        dataset_id for dataset_id in entries if not entries[dataset_id].is_generated
    }
    assert all(
        set(entry.default_features) <= set(catalog.load_dataset(dataset_id).features)
        for dataset_id, entry in entries.items()
    )


@pytest.mark.parametrize(
    "dataset_id", [dataset_id for dataset_id, entry in catalog.load_catalog().items() if entry.is_generated]
)
def test_generated_dataset_depends_only_on_seed(dataset_id):
    first, repeated, reseeded = (
        catalog.generate_dataset(dataset_id, 50, 0.2, seed).frame for seed in (1, 1, 2)
    )
    assert len(first) == 50
    assert first.equals(repeated)
    assert not first.equals(reseeded)


def test_suitable_datasets_meet_requirements():
    suitable_ids = catalog.find_suitable_datasets(DatasetRequirements(("classification",), min_numeric=2))
    assert {"wine", "moons", "titanic"} <= set(suitable_ids)
    assert not {"tennis", "auto", "five_emails"} & set(suitable_ids)


def test_split_is_disjoint_complete_and_stratified():
    split = split_dataset(catalog.load_dataset("titanic"), ("age", "sex", "port"), SplitOptions(max_rows=500))
    assert (len(split.X_train), len(split.X_valid), split.incomplete_row_count) == (350, 150, 265)
    assert split.X.index.is_unique
    assert split.X.notna().all(axis=None)
    assert (split.y_train == "died").mean() == pytest.approx((split.y_valid == "died").mean(), abs=0.01)
    assert [split.get_source_feature(column) for column in split.X_train][:2] == [
        ("age", None),
        ("sex", "male"),
    ]


def test_split_raises_if_too_few_rows_to_stratify():
    with pytest.raises(DataError, match="too_few_rows"):
        split_dataset(
            catalog.load_dataset("iris"), ("petal_length",), SplitOptions(holdout_percent=10, max_rows=20)
        )
