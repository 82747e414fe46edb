"""The metrics calculator's claims, presets and scripts."""

import re
from urllib.parse import urlencode

import pytest

from pages.lessons.metrics.views.counts import METRIC
from pages.lessons.metrics.views.styles import PROJECTOR_STYLESHEET, STYLESHEET
from pages.ui.stylesheets import load_asset
from tests.helpers.app import (
    assert_page_valid,
    assert_script_prints_metrics,
    find_widget,
    get_metric_texts,
    get_metric_values,
    get_page_text,
    open_page,
    run_app,
    run_exported_script,
)
from tests.helpers.charts import read_spec

SCORES_QUERY = "view=predictions&actual=ham+ham+spam+spam+spam&predicted=0.1+0.4+0.35+0.8+0.9"


def test_default_counts_match_course_spam_example():
    assert list(get_metric_texts(open_page("metrics")).values())[:4] == [
        "91.67%",
        "91.30%",
        "87.50%",
        "89.36%",
    ]


def test_entered_count_updates_metrics_and_url():
    app = run_app(find_widget(open_page("metrics"), "fp").set_value("105"))
    assert (get_metric_texts(app)["Precision"], app.query_params["fp"]) == ("50.00%", "105")


@pytest.mark.parametrize(("lang", "text"), [("en", "3,500"), ("de", "3.500")])
@pytest.mark.parametrize(("view", "name"), [("counts", "tn"), ("threshold", "cost_fn")])
def test_typed_thousands_follow_page_language(view, name, lang, text):
    app = run_app(find_widget(open_page(f"metrics?view={view}&lang={lang}"), name).set_value(text))
    assert app.query_params[name] == "3500"


def test_decimal_mark_control_switches_to_reading_in_note():
    query = urlencode({"actual": "850 / 1.200 / 990 / 1.450", "predicted": "900 / 1.150 / 1.020 / 1.380"})
    app = open_page(f"metrics?view=predictions&lang=de&{query}")
    assert get_metric_texts(app)["R²"] == "0,947"
    assert re.search(r"als \*\*1.?200\*\* gelesen. Falls 1,2 gemeint", get_page_text(app))
    run_app(find_widget(app, "decimal_mark").set_value("point"))
    assert get_metric_texts(app)["R²"] == "−0,149"


def test_pasted_scores_follow_threshold_and_positive_class():
    app = open_page(f"metrics?{SCORES_QUERY}&threshold=0.35&tab=work")
    assert_page_valid(app)
    assert list(get_metric_texts(app).values()) == ["0.833", "66.67%", "66.67%", "60.00%", "60.00%"]
    run_app(find_widget(app, "positive").set_value("ham"))
    assert get_metric_texts(app)["AUC"] == "0.167"


@pytest.mark.experiment("metrics", "screening")
def test_rare_disease_screening_has_low_precision(experiment_app):
    metrics = get_metric_texts(experiment_app)
    assert (metrics["Recall"], metrics["Specificity"], metrics["Precision"]) == ("90.00%", "90.00%", "8.33%")


@pytest.mark.experiment("metrics", "never")
def test_always_negative_model_has_high_accuracy_and_undefined_precision(experiment_app):
    assert list(get_metric_texts(experiment_app).values())[:3] == ["99.00%", "undefined", "0.00%"]
    assert "**finds no positive case**" in get_page_text(experiment_app)


@pytest.mark.experiment("metrics", "negatives")
def test_true_negatives_raise_accuracy_but_not_f1(experiment_app):
    metrics = get_metric_texts(experiment_app)
    assert (metrics["F1"], metrics["Accuracy"]) == ("89.36%", "99.85%")


@pytest.mark.parametrize(
    "query",
    [
        "tp=0&fp=0&fn=0&tn=0",
        "tp=1&fn=0&tn=8000000000&yes=a%22%0Ab",
        "view=threshold&threshold=1",
        "view=threshold&threshold=0.123",
        "view=predictions&actual=0.1+0.1+0.1&predicted=1+2+30000",
        f"{SCORES_QUERY}&threshold=0.35",
        f"{SCORES_QUERY}&threshold=1&positive=ham",
    ],
)
def test_script_matches_metrics_at_extreme_parameters(query):
    assert_script_prints_metrics(f"metrics?{query}")


@pytest.mark.experiment("metrics", "costs")
def test_false_positive_cost_raises_best_threshold(experiment_app):
    best_threshold = re.search(r"At (0\.\d+), where", get_page_text(experiment_app))[1]
    assert float(best_threshold) >= 0.7
    experiment_app, output = run_exported_script(
        f"metrics?view=threshold&cost_fp=10&threshold={best_threshold}"
    )
    assert "no threshold on the slider costs less" in get_page_text(experiment_app)
    assert f"Threshold with the lowest cost: {float(best_threshold):.2f}" in output


@pytest.mark.experiment("metrics", "negative")
def test_constant_offset_makes_r2_negative(experiment_app):
    assert get_metric_values(experiment_app)["R²"] == pytest.approx(1 - 150 / 42, abs=1e-3)


def test_open_counts_button_transfers_counts_and_labels():
    app = open_page("metrics?view=threshold&data=breast_cancer&positive=benign&threshold=0.8")
    threshold_metrics = get_metric_texts(app)
    run_app(app.button(key="open-counts").click())
    assert threshold_metrics.items() < get_metric_texts(app).items()
    assert "Positive:  \n**benign**" in get_page_text(app)


def test_threshold_view_offers_only_binary_datasets():
    options = find_widget(open_page("metrics?view=threshold"), "data").options
    assert "Titanic" in options
    assert "Iris" not in " ".join(options)


@pytest.mark.parametrize(
    ("text", "message"), [("1\n2\nthree", "Row 3"), ("1\n" * 4000, "8000 characters")], ids=["word", "long"]
)
def test_invalid_text_persists_until_reset(text, message):
    app = open_page("metrics?view=predictions&predicted=1+2+3")
    run_app(app.text_area[0].set_value(text))
    assert message in app.warning[0].value
    assert run_app(app).text_area[0].value == text
    assert run_app(app.button(key="reset").click()).metric


def test_pasted_labels_are_escaped():
    label = '![x](y) "$a$'
    url = "metrics?" + urlencode({"view": "predictions", "actual": f"{label}\nb", "predicted": "b\nb"})
    assert label not in get_page_text(open_page(url)).replace(f"`{label}`", "")
    assert_script_prints_metrics(url)


@pytest.mark.parametrize(
    ("view", "is_projector", "expected_counts"),
    [
        ("counts", False, (1, 0)),
        ("counts", True, (1, 1)),
        ("predictions", False, (0, 0)),
        ("predictions", True, (0, 1)),
        ("threshold", True, (0, 0)),
    ],
)
def test_projector_stylesheet_loads_only_where_needed(view, is_projector, expected_counts):
    app = open_page(f"metrics?view={view}&projector={is_projector:d}")
    bodies = [element.proto.body for element in app.get("html")]
    stylesheets = [load_asset(STYLESHEET), load_asset(PROJECTOR_STYLESHEET)]
    assert tuple(sum(css in body for body in bodies) for css in stylesheets) == expected_counts


@pytest.mark.parametrize(("query", "has_scores"), [(SCORES_QUERY, True), ("view=predictions", False)])
def test_projector_formula_fits_the_pasted_values(query, has_scores):
    app = open_page(f"metrics?{query}&projector=1")
    [formula] = (item.value for item in app.markdown if item.value.startswith(r"$\displaystyle"))
    assert ("Recall" in formula, "MAE" in formula) == (has_scores, not has_scores)


@pytest.mark.parametrize("metric", ["", *METRIC.options])
def test_projector_formula_is_that_of_selected_metric(metric):
    app = open_page(f"metrics?projector=1&metric={metric}".removesuffix("&metric="))
    equation, formula = (item.value for item in app.markdown if item.value.startswith(r"$\displaystyle"))
    assert equation.partition(" = ")[0] == formula.partition(" = ")[0]


def test_population_chart_names_rows_columns_and_metric():
    [chart] = open_page("metrics?yes=ill&no=healthy").get("vega_lite_chart")
    spec = read_spec(chart)
    axes = [spec["layer"][0]["encoding"][channel]["axis"] for channel in "xy"]
    assert [axis["title"] for axis in axes] == ["Predicted", "Actual"]
    assert all('["healthy", "ill"]' in axis["labelExpr"] for axis in axes)
    assert spec["title"]["text"].startswith("Precision")


@pytest.mark.parametrize(
    ("query", "expected_title"),
    [
        ("", "ROC curve"),
        ("&cost_fn=20", "Cost = 1 · FP + 20 · FN"),
        ("&curve=precision_recall", "Precision-recall"),
    ],
)
def test_threshold_view_shows_one_curve(query, expected_title):
    _, curve_chart = open_page(f"metrics?view=threshold{query}").get("vega_lite_chart")
    assert read_spec(curve_chart)["title"]["text"].startswith(expected_title)


def test_pinned_threshold_view_has_cost_sentence_and_no_curve_selector():
    app = open_page("metrics?view=threshold&threshold=0.3&pin=view%3Dthreshold")
    assert "Its errors cost" in get_page_text(app)
    assert not [widget for widget in app.get("button_group") if "ROC" in str(widget.proto)]
