"""The kNN page: the claims of its experiments, its presets and its exported scripts."""

import pytest

from core.datasets import drawing
from core.knn import decision_regions
from core.knn.models import KNN
from core.model_selection.splits import SplitOptions, split_dataset
from tests.helpers.app import (
    assert_script_prints_metrics,
    get_metric_values,
    get_page_text,
    open_page,
    run_exported_script,
    sample_cases,
)


def test_default_k_outperforms_smallest_and_largest_k():
    min_k_score, default_score, max_k_score = (
        get_metric_values(open_page(url))["Validation"] for url in ("knn?k=1", "knn", "knn?k=50")
    )
    assert default_score > max(min_k_score, max_k_score) + 10
    assert "**overfits**" in get_page_text(open_page("knn?k=1"))
    assert "**underfits**" in get_page_text(open_page("knn?k=50"))
    assert "**no k is clearly better or worse**" in get_page_text(open_page("knn?view=all"))


@pytest.mark.experiment("knn", "one")
def test_one_neighbor_is_perfect_on_training_rows_only(experiment_app):
    metrics = get_metric_values(experiment_app)
    assert metrics["Training"] == 100
    assert metrics["Validation"] < get_metric_values(open_page("knn"))["Validation"]


@pytest.mark.experiment("knn", "one")
def test_conflicting_rows_lower_training_accuracy(experiment_app):
    assert "The wines have 0 such rows" in get_page_text(experiment_app)
    assert get_metric_values(open_page("knn?data=titanic&k=1"))["Training"] < 100


@pytest.mark.experiment("knn", "moved")
def test_decision_regions_depend_on_training_points_only(experiment_app):
    points = drawing.DrawingParameter().parse(experiment_app.query_params["points"])
    training_point, validation_point = points[-2:]

    def predict_regions(points):
        split = split_dataset(drawing.build_dataset(points, "classification"), ("x1", "x2"), SplitOptions())
        return decision_regions.predict_for_each_k(KNN.create_config(scale=False), split, drawing.CANVAS)[
            0
        ].tolist()

    def move_to_own_class(point):
        return drawing.move_point(points, point.position, (12, 4), (0.1, 0.1))

    assert (training_point.is_validation, validation_point.is_validation) == (False, True)
    assert predict_regions(move_to_own_class(validation_point)) == predict_regions(points)
    assert predict_regions(move_to_own_class(training_point)) != predict_regions(points)
    restored_points = drawing.DrawingParameter().serialize(move_to_own_class(validation_point))
    restored_app = open_page(f"knn?data=drawn&k=1&scale=0&points={restored_points}")
    assert (
        get_metric_values(experiment_app)["Validation"] < get_metric_values(restored_app)["Validation"] == 100
    )


@pytest.mark.experiment("knn", "everyone")
def test_max_k_scores_equal_to_baseline(experiment_app):
    assert f"{experiment_app.query_params['k']} training" in get_page_text(experiment_app)
    assert get_metric_values(experiment_app)["Validation"] == get_metric_values(experiment_app)["Baseline"]


@pytest.mark.experiment("knn", "scaling")
def test_scaling_raises_wine_accuracy(experiment_app):
    assert "Unscaled, it is 66.7%. Scaled, it is 96.3%." in get_page_text(experiment_app)
    assert "Without scaling, Proline has 99" in get_page_text(experiment_app)


@pytest.mark.experiment("knn", "even")
def test_tied_vote_predicts_first_sorted_class(experiment_app):
    assert "The vote is 2 to 2" in get_page_text(experiment_app)
    url = "knn?" + "&".join(
        f"{name}={text}" for name, text in experiment_app.query_params.items() if name != "tab"
    )
    page_text = get_page_text(open_page(url))
    assert "**A tied vote** between A and B" in page_text
    assert "| B |" in next(line for line in page_text.splitlines() if line[:2] == "| " and line[2].isdigit())
    assert "Prediction: A" in run_exported_script(url)[1]


def test_iris_course_split_gives_known_scores():
    course_url = "knn?data=iris&split=20&stratify=0&seed=42&scale=0"
    app = open_page(f"{course_url}&view=all")
    assert get_metric_values(app)["Validation"] == 100
    assert "call this validation set the test set" in get_page_text(app)
    for k, expected_training, expected_validation in ((1, 94, 67), (25, 80, 87)):
        metrics = get_metric_values(open_page(f"{course_url}&k={k}"))
        assert (round(metrics["Training"]), round(metrics["Validation"])) == (
            expected_training,
            expected_validation,
        )


@pytest.mark.parametrize(
    "query",
    sample_cases(
        [
            "data=iris&k=12&metric=manhattan&scale=0",
            "data=iris&k=50&weights=distance&rows=100",
            "data=titanic&x=ticket_class&y=siblings_spouses&scale=0&rows=60&k=30",
            "view=all&data=penguins&features=island,bill_depth&weights=distance&k=8&split=50&stratify=0",
        ],
        4,
    ),
)
def test_script_prints_page_metrics_with_tied_distances(query):
    assert_script_prints_metrics(f"knn?{query}")


def test_empty_feature_selection_shows_warning():
    assert "at least one feature" in open_page("knn?view=all&features=").warning[0].value
