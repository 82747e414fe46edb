"""Comparing with a pinned screen."""

from urllib.parse import urlencode

import pandas as pd
import pytest

from tests.helpers.app import (
    VIEWS,
    assert_page_valid,
    create_upload,
    find_widget,
    get_metric_texts,
    get_metric_values,
    get_page_text,
    open_page,
    parse_number,
    run_app,
    sample_cases,
)
from tests.helpers.charts import read_spec


def open_with_pin(link, pin, upload=None):
    return open_page(f"{link}&{urlencode({'pin': pin})}", upload)


def get_result_texts(app):
    """Return the first sentence under the figure, and Work it out. A pin replaces the side column."""
    blocks = {getattr(block, "key", None): block for block in app.main}
    return blocks["sentence"].markdown[0].value.split(". ")[0], blocks["calculation"].markdown.values


@pytest.mark.parametrize("link", sample_cases(VIEWS, 11))
def test_pin_shows_two_charts_and_keeps_metrics(link):
    alone = open_page(link)
    before, texts = get_metric_texts(alone), get_result_texts(alone)
    app = run_app(alone.button(key="toggle-pin").click())
    assert_page_valid(app)
    assert get_metric_texts(app) == before
    assert get_result_texts(app) == texts
    assert {metric.proto.delta_description for metric in app.metric} == {"unchanged"}
    frozen, live = (read_spec(chart) for chart in app.get("vega_lite_chart"))
    assert frozen | {"params": []} == live | {"params": []}


def test_metrics_show_difference_to_pin():
    one, many = (
        get_metric_values(open_page("knn?k=1")),
        get_metric_values(open_page("knn?k=25&metric=manhattan")),
    )
    app = open_with_pin("knn?k=25&metric=manhattan", "k=1")
    assert get_metric_values(app) == many
    changes = [parse_number(metric.delta.removesuffix(" pt") or "0") for metric in app.metric]
    assert changes == pytest.approx([many[name] - one[name] for name in many])
    assert "**Pinned** · Neighbours k: 1 · Distance metric: Euclidean" in get_page_text(app)
    assert find_widget(app, "metric").value == "manhattan"


def test_metrics_of_different_datasets_are_not_subtracted():
    units = open_with_pin("regression?view=several&data=ames", "data=auto")
    assert [(metric.delta, metric.proto.delta_description[:3]) for metric in units.metric] == [
        ("", "was")
    ] * 5
    measures = open_with_pin("workbench?view=tune&data=auto", "data=titanic")
    assert [(metric.delta, metric.proto.delta_description) for metric in measures.metric] == [("", "")] * 3


def test_pinned_drawing_does_not_change_session_drawing():
    app = run_app(open_page("knn?data=moons").button(key="draw").click())
    run_app(app.button(key="toggle-pin").click())
    run_app(find_widget(app, "data").set_value("wine"))
    last_points = app.session_state["drawing_state"].last_points = app.session_state[
        "drawing_state"
    ].last_points[:9]
    assert (
        run_app(find_widget(app, "lang").set_value("de")).session_state["drawing_state"].last_points
        == last_points
    )


def test_reset_and_view_change_remove_pin():
    assert "pin" not in run_app(open_with_pin("knn?k=9", "k=1").button(key="reset").click()).query_params
    assert (
        "pin"
        not in run_app(find_widget(open_with_pin("knn?k=9", "k=1"), "view").set_value("all")).query_params
    )


def test_pinned_upload_requires_its_file():
    frame = pd.DataFrame({"a": range(40), "![b](x)": [n % 7 for n in range(40)], "kind": ["x", "y"] * 20})
    upload = create_upload(frame, "kind", "classification")
    without = open_with_pin("knn?data=iris", urlencode(upload.params))
    assert "own table" in without.warning[0].value
    assert without.metric
    app = open_with_pin("knn?data=iris", urlencode(upload.params), upload)
    assert len(app.get("vega_lite_chart")) == 2
    assert "![b](x)" not in get_page_text(app).replace("`![b](x)`", "")


@pytest.mark.parametrize("pin", ["k=junk&data=none", "pin=pin%3Dk&view=all&lang=xx", "%%%", "=&="])
def test_invalid_pin_uses_defaults(pin):
    assert {metric.proto.delta_description for metric in open_with_pin("knn?k=5", pin).metric} == {
        "unchanged"
    }
