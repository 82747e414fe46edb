"""Partitioning, cleaning, scaling and leakage, against scikit-learn and known values."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_selection import SelectKBest
from sklearn.impute import SimpleImputer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import KFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline

from core.datasets import catalog
from core.exceptions import DataError
from core.model_selection.splits import SplitOptions, split_dataset
from core.preprocessing import cleaning, leakage, scaling, split_leakage
from core.preprocessing.partitioning import RATIO, find_max_deviation, partition_dataset


@pytest.fixture(scope="module")
def titanic():
    return catalog.load_dataset("titanic")


@pytest.fixture(scope="module")
def partition(titanic):
    return partition_dataset(titanic, 2000, "60-20-20", stratify=True, seed=0)


@pytest.mark.parametrize("ratio", RATIO.options)
def test_partition_has_disjoint_subsets_with_expected_sizes_and_proportions(titanic, ratio):
    partition = partition_dataset(titanic, 400, ratio, stratify=True, seed=3)
    expected_sizes = [4 * int(percent) for percent in ratio.split("-")]
    assert [len(subset) for subset in partition.subsets.values()] == expected_sizes
    assert sorted(partition.shuffled_rows.index) == list(partition.sample.index)
    assert find_max_deviation(partition).difference.value <= 1 / len(partition.subsets["test"])


def test_partition_error_reports_sample_size_when_second_split_fails(titanic):
    # The test subset takes one of the two minority rows, so the remaining 12 rows cannot be stratified.
    majority, minority = titanic.classes
    frame = titanic.frame[:20].assign(**{titanic.target: [majority] * 18 + [minority] * 2})
    with pytest.raises(DataError, match="too_few_rows") as raised:
        partition_dataset(replace(titanic, frame=frame), 20, "40-20-40", stratify=True, seed=0)
    assert list(raised.value.values.values()) == [20]


@pytest.mark.parametrize("strategy", ["mean", "median"])
def test_fill_values_match_imputer_fitted_on_training_rows(partition, strategy):
    ages = partition.subsets["training"]["age"]
    split = cleaning.handle_missing_values(partition, ("age",), strategy)
    imputer = SimpleImputer(strategy=strategy).fit(ages.to_frame())
    assert np.allclose(split.X_valid, imputer.transform(partition.subsets["validation"][["age"]]))
    explain_statistic = cleaning.explain_mean if strategy == "mean" else cleaning.explain_median
    assert explain_statistic(ages).value == pytest.approx(imputer.statistics_[0])


def test_scores_do_not_depend_on_test_rows(titanic, partition):
    corrupted_rows = partition.subsets["test"].assign(age=1e6, port="Atlantis")
    corrupted = replace(partition, subsets=partition.subsets | {"test": corrupted_rows})
    expected = cleaning.compare_strategies(partition, titanic.features).scores
    assert cleaning.compare_strategies(corrupted, titanic.features).scores == expected


@pytest.mark.parametrize("encoding", cleaning.ENCODERS)
def test_encoded_columns_match_sklearn(partition, encoding):
    split = cleaning.handle_missing_values(partition, ("sex", "port"), "mean")
    columns = cleaning.encode_features(split, split.X_train, encoding)
    actual = pd.DataFrame(dict(enumerate(columns.values())))
    assert np.array_equal(actual, cleaning.ENCODERS[encoding]().fit_transform(split.X_train))
    assert actual.shape[1] == cleaning.count_encoded_columns(split, encoding)


def test_feature_without_training_values_raises_data_error(titanic):
    dataset = replace(titanic, frame=titanic.frame.assign(age=np.nan))
    partition = partition_dataset(dataset, 100, "60-20-20", stratify=True, seed=0)
    with pytest.raises(DataError, match="all_missing"):
        cleaning.compare_strategies(partition, ("age", "fare"))


def test_scaling_calculations_match_sklearn():
    wine = catalog.load_dataset("wine")
    split = split_dataset(wine, wine.numeric_features, SplitOptions())
    row_index = split.X_train.index[0]
    for scaler, calculation in scaling.explain_scaling(split.X_train["proline"], row_index).items():
        expected = scaling.scale_training_rows(split, scaler).loc[row_index, "proline"]
        assert calculation.value == pytest.approx(expected)


def test_feature_selection_matches_sklearn_for_both_timings():
    result, (X, y) = leakage.simulate_leakage(500, 1), leakage.generate_noise(leakage.ROW_COUNT, 500, 1)
    for k in (2, 20, 40):
        before_scores = cross_val_score(LogisticRegression(), SelectKBest(k=k).fit_transform(X, y), y)
        inside_scores = cross_val_score(make_pipeline(SelectKBest(k=k), LogisticRegression()), X, y)
        assert result.correct_counts["before"][k] == pytest.approx(20 * before_scores)
        assert result.correct_counts["inside"][k] == pytest.approx(20 * inside_scores)


@pytest.mark.thorough
def test_noise_scores_about_86_percent_with_leakage_and_51_without():
    results = [leakage.simulate_leakage(2000, seed) for seed in range(12)]
    before_accuracy, inside_accuracy = (
        np.mean([result.explain_accuracy(timing, 20).value for result in results])
        for timing in ("before", "inside")
    )
    assert before_accuracy == pytest.approx(0.86, abs=0.02)
    assert inside_accuracy == pytest.approx(0.51, abs=0.04)


@pytest.mark.parametrize("seed", [0, 1])
def test_twins_are_always_correct_and_grouped_folds_equal_dropped_copies(seed):
    X, y = leakage.generate_noise(split_leakage.DISTINCT_ROW_COUNT, split_leakage.NOISE_FEATURE_COUNT, seed)
    folds = KFold(5, shuffle=True, random_state=seed)
    expected_accuracy = cross_val_score(KNeighborsClassifier(1), X, y, cv=folds).mean()
    for copy_count, result in split_leakage.simulate_duplicates(seed).frames.items():
        rows = result.rows["random"]
        assert rows["has_twin"].equals(rows.groupby("group")["fold"].transform("nunique") > 1)
        assert rows.loc[rows["has_twin"], "is_correct"].all()
        assert (result.count_twins("random") > 0) == (copy_count > 1)
        assert result.count_twins("grouped") == 0
        assert result.explain_score("grouped").value == pytest.approx(expected_accuracy)


def test_series_errors_match_direct_computation():
    for drift, result in split_leakage.simulate_series(3).frames.items():
        X, y = split_leakage.generate_series(120, drift, 3)
        assert result.explain_score("latest").value == pytest.approx(np.abs(y[90:] - y[87:90].mean()).mean())
        assert result.baseline.value == pytest.approx(np.abs(y[90:] - y[:90].mean()).mean())
        valid = result.get_validation_rows("random")
        distances = np.abs(X[valid.index] - np.delete(X, valid.index))
        predicted = np.delete(y, valid.index)[distances.argsort()[:, :3]].mean(axis=1)
        assert result.explain_score("random").value == pytest.approx(np.abs(valid["y"] - predicted).mean())
        assert valid["distance"].to_numpy() == pytest.approx(distances.min(axis=1))


def test_random_split_understates_forecast_error_only_with_drift():
    simulations = [split_leakage.simulate_series(seed) for seed in range(10)]

    def compute_error_ratio(drift):
        latest_error, random_error = (
            sum(simulation.frames[drift].explain_score(method).value for simulation in simulations)
            for method in ("latest", "random")
        )
        return latest_error / random_error

    assert compute_error_ratio(0) == pytest.approx(1, abs=0.2)
    assert compute_error_ratio(7) > 2
