"""kNN scores, votes, distances and decision regions, compared with scikit-learn and known values."""

import numpy as np
import pandas as pd
import pytest
from sklearn.dummy import DummyClassifier
from sklearn.metrics import confusion_matrix
from sklearn.model_selection import StratifiedKFold, cross_val_score
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core.datasets import catalog
from core.knn import decision_regions, diagnostics, k_selection, neighbors
from core.knn.models import KNN, METRIC
from core.model_selection.splits import SplitOptions, split_dataset
from core.model_selection.validation_curve import fit_validation_curve
from tests.helpers.app import sample_cases

CASES = [
    ("iris", "euclidean", "uniform", False),
    ("iris", "manhattan", "distance", True),
    ("wine", "euclidean", "distance", True),
    ("moons", "manhattan", "uniform", True),
]


def load_split(dataset_id, **options):
    """Return the split of `dataset_id` on its default features. `options` are fields of `SplitOptions`."""
    features = tuple(catalog.load_catalog()[dataset_id].default_features)
    return split_dataset(catalog.load_dataset(dataset_id), features, SplitOptions(**options))


def fit_reference_model(split, k, metric, weights, scale):
    """Return a plain scikit-learn pipeline with `k`, `metric`, `weights` and `scale`, fitted on `split`."""
    classifier = KNeighborsClassifier(k, metric=metric, weights=weights)
    pipeline = make_pipeline(StandardScaler() if scale else "passthrough", classifier)
    return pipeline.fit(split.X_train, split.y_train)


@pytest.mark.parametrize(("dataset_id", "metric", "weights", "scale"), sample_cases(list(CASES), 4))
def test_scores_votes_and_regions_match_sklearn_at_every_k(dataset_id, metric, weights, scale):
    split, config = load_split(dataset_id), KNN.create_config(metric=metric, weights=weights, scale=scale)
    curve = k_selection.fit_k_range(config, split)
    box = decision_regions.compute_bounding_box(config, split)
    points = pd.DataFrame(box.create_grid()[::41], columns=split.features)
    class_indices = decision_regions.predict_for_each_k(config, split, box)[:, ::41]
    predictions = np.array(split.dataset.classes)[class_indices]
    max_k_model = fit_reference_model(split, 51, metric, weights, scale)
    distances, _ = max_k_model[-1].kneighbors(max_k_model[:-1].transform(points))
    assert list(curve.fits) == list(range(1, 51))
    for k, fit in curve.fits.items():
        model = fit_reference_model(split, k, metric, weights, scale)
        assert fit.training.value == model.score(split.X_train, split.y_train)
        assert fit.validation.value == model.score(split.X_valid, split.y_valid)
        assert np.array_equal(
            curve.compute_confusion_matrix(k), confusion_matrix(split.y_valid, model.predict(split.X_valid))
        )

        is_untied = distances[:, k] > (1 + 1e-5) * distances[:, k - 1]
        assert is_untied.mean() > 0.2
        assert np.array_equal(predictions[k - 1][is_untied], model.predict(points)[is_untied])

        query = split.X_valid.iloc[[k % len(split.X_valid)]]
        vote = neighbors.compute_vote(config.with_params(k=k), split, tuple(query.iloc[0]))
        class_votes = np.array([vote.class_votes.get(label, 0) for label in model.classes_])
        assert class_votes / vote.weights.sum() == pytest.approx(model.predict_proba(query)[0])
        assert vote.winner == model.predict(query)[0]
        assert vote.winner in vote.top_classes


@pytest.mark.parametrize("metric", METRIC.options)
@pytest.mark.parametrize("scale", [True, False])
@pytest.mark.parametrize("feature_count", [2, 13])
def test_explain_distance_matches_sklearn(metric, scale, feature_count):
    dataset = catalog.load_dataset("wine")
    split = split_dataset(dataset, dataset.features[:feature_count], SplitOptions())
    config = KNN.create_config(metric=metric, scale=scale)
    model, query = fit_reference_model(split, 5, metric, "uniform", scale), split.X_valid[:1]
    vote = neighbors.compute_vote(config, split, tuple(query.iloc[0]))
    [expected_distances], _ = model[-1].kneighbors(model[:-1].transform(query))
    assert vote.distances == pytest.approx(expected_distances)
    assert neighbors.explain_distance(config, split, vote)[-1].value == pytest.approx(expected_distances[0])


def test_vote_counts_excluded_rows_at_tied_distance():
    frame = pd.DataFrame({"a": [1.0, -1, 0, 0, 5], "b": [0.0, 0, 1, -1, 5], "y": list("ABABA")})
    dataset = catalog.Dataset("ring", "classification", "y", frame, None)
    split = split_dataset(dataset, ("a", "b"), SplitOptions(holdout_percent=0))
    votes = (neighbors.compute_vote(KNN.create_config(k=k, scale=False), split, (0, 0)) for k in range(1, 6))
    assert [vote.excluded_tie_count for vote in votes] == [3, 2, 1, 0, 0]


def test_conflicting_row_count_equals_lookup_table_error_count():
    split = load_split("titanic")
    frame = split.X_train.assign(y=split.y_train)
    majority_labels = frame.groupby(list(split.features)).y.transform(lambda labels: labels.mode().iloc[0])
    assert diagnostics.count_conflicting_rows(split) == (majority_labels != frame.y).sum() > 0


def test_baseline_matches_dummy_classifier():
    split = load_split("penguins", max_rows=60)
    dummy = DummyClassifier(strategy="most_frequent").fit(split.X_train, split.y_train)
    curve = k_selection.fit_k_range(KNN.create_config(), split)
    assert curve.baseline.value == dummy.score(split.X_valid, split.y_valid)
    assert max(curve.fits) == len(split.X_train)
    assert set(curve.fits[len(split.X_train)].predicted) == {curve.split.majority_class}


def compute_fold_accuracies(dataset_id, splitter, scale):
    """Return the accuracy in percent of kNN with `scale` on each fold of `splitter` on `dataset_id`."""
    dataset, steps = catalog.load_dataset(dataset_id), KNN.create_config(scale=scale).steps
    X, y = dataset.frame[list(dataset.features)], dataset.frame[dataset.target]
    return 100 * cross_val_score(make_pipeline(*(step() for step in steps)), X, y, cv=splitter)


def test_cross_validation_scores_match_known_values():
    iris_scores = compute_fold_accuracies("iris", StratifiedKFold(5), scale=False)
    assert (round(iris_scores.mean(), 2), round(iris_scores.std(), 2)) == (97.33, 2.49)
    splitter = StratifiedKFold(5, shuffle=True, random_state=0)
    wine_means = [round(compute_fold_accuracies("wine", splitter, scale).mean()) for scale in (False, True)]
    assert wine_means == [66, 96]


@pytest.mark.parametrize("seed", sample_cases(list(range(48)), 16))
def test_one_search_equals_estimator_on_data_with_ties(seed):
    rng = np.random.default_rng(seed)
    dataset = catalog.load_dataset(["iris", "penguins", "titanic", "wine"][seed // 12])
    features = tuple(rng.permutation(dataset.features)[: rng.integers(1, 5)].tolist())
    split = split_dataset(dataset, features, SplitOptions(seed=seed, max_rows=int(rng.choice([30, 60, 200]))))
    config = KNN.create_config(
        metric=METRIC.options[seed % 2],
        weights=("uniform", "distance")[seed % 3 % 2],
        scale=bool(rng.integers(2)),
    )
    curve = k_selection.fit_k_range(config, split)
    for k, expected in fit_validation_curve(config, "k", curve.fits, split).fits.items():
        assert (curve.fits[k].training, list(curve.fits[k].predicted)) == (
            expected.training,
            list(expected.predicted),
        )
