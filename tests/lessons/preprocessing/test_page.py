"""The preprocessing lesson's experiments, error cases, and scripts with non-default parameters."""

from urllib.parse import urlencode

import altair as alt
import numpy as np
import pandas as pd
import pytest

from core.datasets import catalog
from tests.helpers.app import (
    assert_page_valid,
    assert_script_prints_metrics,
    create_upload,
    find_widget,
    get_metric_texts,
    get_metric_values,
    get_page_text,
    open_page,
    run_app,
)
from tests.helpers.charts import read_spec


@pytest.mark.experiment("preprocessing", "chance")
def test_stratification_reduces_proportion_deviation(experiment_app):
    assert get_metric_values(experiment_app)["Largest deviation"] > 15
    assert (
        get_metric_values(run_app(find_widget(experiment_app, "stratify").set_value(True)))[
            "Largest deviation"
        ]
        < 5
    )


@pytest.mark.experiment("preprocessing", "drop")
def test_drop_strategy_removes_a_fifth_of_rows_for_few_missing_values(experiment_app):
    assert 0.02 < catalog.load_dataset("titanic").frame.isna().mean(axis=None) < 0.05
    kept_row_count = get_metric_values(experiment_app)["Rows kept"]
    assert kept_row_count / get_metric_values(open_page("preprocessing?view=clean"))[
        "Rows kept"
    ] == pytest.approx(0.8, abs=0.02)


@pytest.mark.experiment("preprocessing", "islands")
def test_label_encoding_scores_below_one_hot_on_unordered_codes(experiment_app):
    assert "one-hot scores clearly better" in get_page_text(experiment_app)
    label_score = get_metric_values(experiment_app)["Validation"]
    assert (
        get_metric_values(run_app(find_widget(experiment_app, "encoder").set_value("onehot")))["Validation"]
        > label_score + 0.2
    )


@pytest.mark.experiment("preprocessing", "units")
def test_scaling_improves_knn_most_and_leaves_tree_unchanged(experiment_app):
    raw_metrics, scaled_metrics = (
        get_metric_values(experiment_app),
        get_metric_values(open_page("preprocessing?view=scale")),
    )
    assert (
        scaled_metrics["kNN"] - raw_metrics["kNN"] > scaled_metrics["Logistic"] - raw_metrics["Logistic"] > 0
    )
    assert "kNN is clearly better with scaling" in get_page_text(experiment_app)
    assert scaled_metrics["Tree"] == raw_metrics["Tree"]


@pytest.mark.experiment("preprocessing", "noise")
def test_noise_beats_baseline_only_with_leakage(experiment_app):
    metrics = get_metric_values(experiment_app)
    assert metrics["Selected before"] > 85
    assert metrics["Selected per fold"] == pytest.approx(metrics["Baseline"], abs=10)


@pytest.mark.parametrize(
    "query",
    [
        "ratio=70-30&data=auto",
        "view=clean&gaps=median&encoder=label&ratio=70-15-15&stratify=0&rows=300",
        "view=scale&scaler=2&data=auto",
        "view=leak&trap=duplicates&copies=2&seed=7",
        "view=leak&trap=time&drift=3&seed=7",
    ],
)
def test_script_prints_metrics_for_non_default_parameters(query):
    assert_script_prints_metrics(f"preprocessing?{query}")


def test_course_emails_list_class_counts_of_each_set():
    text = get_page_text(open_page("preprocessing?data=spam&emails=1&ratio=70-30"))
    assert "| not spam | 600 | 420 | 180 |" in text
    assert "| spam | 400 | 280 | 120 |" in text
    assert_script_prints_metrics("preprocessing?data=spam&emails=1&ratio=70-30")


def test_selected_count_between_slider_values_is_invalid():
    app = open_page("preprocessing?view=leak&picked=7")
    assert app.toast
    assert "The best 20 of" in get_page_text(app)


def test_drop_strategy_reports_when_no_rows_remain():
    is_odd = np.arange(60) % 2
    frame = pd.DataFrame(
        {"a": np.where(is_odd, 1.5, np.nan), "b": np.where(is_odd, np.nan, 2.5), "y": is_odd}
    )
    upload = create_upload(frame, "y", "classification")
    assert "Only 0 rows are left" in get_page_text(
        open_page("preprocessing?view=clean&data=upload&gaps=drop", upload)
    )
    assert_page_valid(open_page("preprocessing?view=clean&data=upload", upload))


def test_score_is_undefined_when_solver_does_not_converge():
    X = np.random.default_rng(0).normal(size=(60, 2))
    upload = create_upload(
        pd.DataFrame(X * [1e15, 1e-6]).add_prefix("x").assign(y=np.arange(60) % 2), "y", "classification"
    )
    url = "preprocessing?view=scale&data=upload&scaler=0"
    assert get_metric_texts(open_page(url, upload))["Logistic"] == "undefined"
    assert_script_prints_metrics(url, upload)


@pytest.mark.parametrize(
    ("query", "expected_text", "expected_formula"),
    [
        ("trap=duplicates", "of 150 validation rows have a duplicate", r"r_{\text{duplicate}}"),
        ("trap=duplicates&copies=1", "Each row occurs once", r"r_{\text{duplicate}}"),
        ("trap=time", "Only that split tests a forecast", r"\mathrm{MAE}"),
        ("trap=time&drift=0", "Without drift", r"\mathrm{MAE}"),
    ],
)
def test_trap_shows_sentence_calculation_and_projector_formula(query, expected_text, expected_formula):
    link = f"preprocessing?view=leak&{query}"
    app = open_page(link)
    assert_page_valid(app)
    assert expected_text in get_page_text(app)
    assert_page_valid(open_page(f"{link}&lang=de"))
    assert expected_formula in get_page_text(open_page(f"{link}&projector=1"))


@pytest.mark.parametrize("trap", ["duplicates", "time"])
def test_trap_charts_are_valid_vega_lite(trap):
    charts = open_page(f"preprocessing?view=leak&trap={trap}").get("vega_lite_chart")
    assert len(charts) == 2
    for chart in charts:
        alt.Root.validate({"data": {"name": "none"}} | read_spec(chart))


@pytest.mark.parametrize(
    ("trap", "pin", "has_difference"),
    [
        ("duplicates", "trap=duplicates&copies=1", True),
        ("time", "trap=time&drift=0", True),
        ("time", "trap=duplicates", False),
    ],
)
def test_comparison_subtracts_scores_only_within_one_trap(trap, pin, has_difference):
    app = open_page(f"preprocessing?view=leak&trap={trap}&{urlencode({'pin': pin})}")
    assert len(app.get("vega_lite_chart")) == 2
    assert any(metric.delta for metric in app.metric) == has_difference


@pytest.mark.parametrize("is_sorted", [True, False])
def test_split_view_warns_against_shuffling_only_for_rows_in_time_order(is_sorted):
    frame = pd.DataFrame({"year": np.arange(1960, 2020), "y": np.random.default_rng(0).normal(size=60)})
    upload = create_upload(frame if is_sorted else frame.sample(frac=1, random_state=0), "y", "regression")
    text = get_page_text(open_page("preprocessing?view=split&data=upload", upload))
    assert ("hold back the latest rows instead of shuffling" in text) == is_sorted
