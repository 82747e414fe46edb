"""Drawn points on every view that takes them."""

import pytest

from tests.helpers.app import (
    assert_page_valid,
    assert_script_prints_metrics,
    find_widget,
    get_metric_texts,
    get_page_text,
    open_page,
    run_app,
    sample_cases,
)
from tests.helpers.drawings import COINCIDENT_DRAWING, LARGE_DRAWING, MINIMAL_DRAWING, build_drawing_link

VIEWS = ["knn?view=map", "tree?view=grow", "tree?view=build", "regression?view=line"]
VIEWS += ["regression?view=engineered", "logistic?view=map", "logistic?view=classes", "descent?view=bowl"]
VIEWS += ["regularization?view=curve", "regularization?view=stopping"]


@pytest.mark.parametrize("view", VIEWS)
def test_too_few_points_show_canvas_and_hint(view):
    for points in ((), MINIMAL_DRAWING[:1]):
        app = open_page(build_drawing_link(view, points))
        assert (len(app.get("vega_lite_chart")), len(app.warning), len(app.metric)) == (1, 0, 0)
        assert "the model appears" in get_page_text(app)


@pytest.mark.parametrize("view", sample_cases(VIEWS, 3))
def test_script_prints_metrics_of_drawing(view):
    for points in (MINIMAL_DRAWING, LARGE_DRAWING):
        assert_page_valid(open_page(build_drawing_link(view, points) + "&lang=de"))
        assert_script_prints_metrics(build_drawing_link(view, points))
    assert not open_page(build_drawing_link(view, COINCIDENT_DRAWING)).warning


def test_classifier_requires_validation_point():
    assert "needs a **validation point**" in get_page_text(
        open_page(build_drawing_link("knn?k=1", MINIMAL_DRAWING[:2]))
    )


def test_invalid_points_are_removed_with_toast():
    app = open_page("knn?data=drawn&points=nonsense!")
    assert "points" in app.toast[0].value
    assert "points" not in app.query_params


def test_drawing_starts_from_template_and_survives_dataset_change():
    app = open_page("knn?data=moons&rows=50&split=20")
    run_app(app.button(key="draw").click())
    assert "40 training and 10 validation rows" in get_page_text(app)
    before = get_metric_texts(app)
    run_app(find_widget(app, "data").set_value("iris"))
    assert "points" not in app.query_params
    assert get_metric_texts(run_app(app.button(key="draw").click())) == before
