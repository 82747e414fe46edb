"""The bias and variance lesson: each experiment's claim, the buttons, and edge-case parameters."""

import re

import pytest

from tests.helpers.app import (
    assert_script_prints_metrics,
    find_widget,
    get_metric_values,
    get_page_text,
    open_page,
    run_app,
    sample_cases,
)


@pytest.mark.experiment("bias_variance", "memory")
def test_interpolating_polynomial_is_worse_than_baseline(experiment_app):
    metrics = get_metric_values(experiment_app)
    assert metrics["Training"] == 0
    assert metrics["Validation"] > 2 * metrics["Baseline"]


@pytest.mark.experiment("bias_variance", "stiff")
def test_more_rows_do_not_reduce_linear_model_error(experiment_app):
    few_rows, many_rows = (
        get_metric_values(open_page("bias_variance?degree=1")),
        get_metric_values(experiment_app),
    )
    assert many_rows["Error"] == pytest.approx(few_rows["Error"], rel=0.05)
    assert many_rows["Variance"] < few_rows["Variance"] / 5


@pytest.mark.experiment("bias_variance", "plenty")
def test_more_rows_reduce_high_degree_variance(experiment_app):
    few_rows, many_rows = (
        get_metric_values(open_page("bias_variance?degree=15")),
        get_metric_values(experiment_app),
    )
    assert few_rows["Variance"] > 2 * few_rows["Baseline"]
    assert many_rows["Noise"] < many_rows["Error"] < 1.1 * many_rows["Noise"]


@pytest.mark.experiment("bias_variance", "copy")
def test_one_neighbor_error_is_twice_the_noise(experiment_app):
    metrics = get_metric_values(experiment_app)
    assert metrics["Error"] == pytest.approx(2 * metrics["Noise"], rel=0.05)
    assert metrics["Bias²"] < 0.002


@pytest.mark.experiment("bias_variance", "edge")
def test_predictions_near_edge_have_high_variance_and_no_bias(experiment_app):
    metrics = get_metric_values(experiment_app)
    assert metrics["Bias²"] == 0
    assert metrics["Variance"] > 10 * metrics["Noise"]


def test_buttons_show_validation_and_hide_it_for_next_sample():
    app = open_page("bias_variance?view=sample")
    first_metrics = get_metric_values(app)
    assert "Validation" not in first_metrics
    validation_metrics = get_metric_values(run_app(app.button(key="toggle-validation").click()))
    assert validation_metrics["Validation"] > validation_metrics["Training"] == first_metrics["Training"]
    second_metrics = get_metric_values(run_app(app.button(key="next-sample").click()))
    assert "Validation" not in second_metrics
    assert second_metrics["Training"] != first_metrics["Training"]


def test_true_function_change_resets_noise_and_describes_simulation():
    app = run_app(find_widget(open_page("bias_variance?noise=0.1&qx=3"), "data").set_value("auto"))
    assert set(app.query_params) == {"data"}
    assert "392 real rows" in get_page_text(app)
    assert "samples are simulated" in get_page_text(app)


@pytest.mark.parametrize("view", sample_cases(["fits", "darts", "sample&uncover=1&sample=100"], 3))
@pytest.mark.parametrize(
    "query",
    [
        "data=auto&model=knn&k=4&seed=999999",
        "data=diabetes&model=tree&rows=200&depth=8",
        "data=line&noise=0",
        "data=step&model=tree&noise=0&qx=4",
        "model=tree&noise=0&depth=2",
        "data=diabetes&rows=16&degree=15&qx=38.7",
        "model=knn&rows=10&k=10&noise=1",
    ],
)
def test_edge_case_parameters_give_valid_page_and_matching_script(view, query):
    url = f"bias_variance?view={view}&{query}"
    app = open_page(f"{url}&lang=de")
    assert not app.toast
    assert not re.search(r"\b(nan|inf|None)\b|nicht definiert|10\^\{-[1-9]\d", get_page_text(app))
    assert_script_prints_metrics(url)
