"""Contracts that hold for every lesson and view in the app's own list."""

import json
import re
from importlib import import_module
from inspect import signature
from urllib.parse import urlencode

import altair as alt
import pytest

from pages.charts import spec as chart_spec
from pages.i18n.translator import LANGUAGES, load_texts
from pages.runtime import cache, query_state
from pages.ui import navigation
from pages.ui.tabs import TAB
from tests.helpers.app import (
    DATA_VIEWS,
    VIEWS,
    assert_page_valid,
    assert_script_prints_metrics,
    capture_parameters,
    find_widget,
    get_metric_texts,
    get_page_text,
    open_page,
    run_app,
    sample_cases,
)
from tests.helpers.charts import read_alt, read_spec

EXPERIMENTS = [
    (lesson, experiment_id)
    for lesson in navigation.get_lesson_ids()
    for experiment_id in load_texts(lesson)["experiments"]
]


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("link", sample_cases(VIEWS, 12, 2))
def test_every_tab_opens_from_deep_link(link, lang):
    for tab in TAB.options:
        app = open_page(f"{link}&lang={lang}&tab={tab}")
        assert_page_valid(app)


@pytest.mark.parametrize("link", VIEWS)
def test_formulas_are_correct_and_languages_agree(link):
    def get_digits(app):
        return [re.sub(r"\D", "", value) for value in get_metric_texts(app).values()]

    sources = "&data=messages_en&book=alice" if link.startswith("text") else ""  # they follow the language
    english, german = (open_page(f"{link}{sources}&lang={lang}") for lang in LANGUAGES)
    assert get_digits(english) == get_digits(german)
    assert_page_valid(english)


@pytest.mark.thorough
@pytest.mark.parametrize("link", sample_cases(DATA_VIEWS, 23, 8))
def test_every_offered_dataset_works(link):
    options = capture_parameters(link)[1]["data"][0].options
    assert len(options) > 1
    for dataset_id in options:
        assert_page_valid(open_page(f"{link}&data={dataset_id}"))
        assert_script_prints_metrics(f"{link}&data={dataset_id}")


@pytest.mark.parametrize("link", sample_cases(VIEWS, 27, 3))
def test_parameter_limits_work_and_survive_reload(link):
    start = open_page(link)
    limits = [
        (slider.key.split("-")[0], int(limit))
        for slider in start.slider
        for limit in (slider.min, slider.max)
    ]
    limits += [(toggle.key.split("-")[0], not toggle.value) for toggle in start.toggle]
    for name, value in limits:
        app = run_app(find_widget(open_page(link), name).set_value(value))
        assert_page_valid(app, allow_error=True)
        query = "&".join(f"{key}={text}" for key, text in app.query_params.items())
        assert get_page_text(open_page(f"{link.partition('?')[0]}?{query}")) == get_page_text(app)
    components = {component.proto.component_name: component for component in start.get("bidi_component")}
    live = json.loads(components["live_controls"].proto.json)
    for parameter in live["sliders"] + live["dragParameters"]:
        for limit in ("low", "high"):
            assert_page_valid(open_page(f"{link}&{parameter['name']}={parameter[limit]}"))


@pytest.mark.parametrize("link", VIEWS)
def test_charts_are_valid_vega_lite_with_alt_text(link):
    charts = open_page(link).get("vega_lite_chart")
    assert charts
    for chart in charts:
        spec = read_spec(chart)
        spec["params"] = [{k: v for k, v in param.items() if k != "on"} for param in spec["params"]]
        alt.Root.validate({"data": {"name": "none"}} | spec)
        assert len(read_alt(chart)) > 20


@pytest.mark.parametrize(("lesson", "experiment_id"), sample_cases(EXPERIMENTS, 12))
def test_experiment_requires_guess_and_answers_in_both_languages(lesson, experiment_id):
    app = open_page(f"{lesson}?tab=try")
    assert app.button(key=f"run-{experiment_id}").disabled
    run_app(
        app.radio(key=f"guess-{experiment_id}-en").set_value(
            load_texts(lesson)["experiments"][experiment_id]["correct_choice"]
        )
    )
    run_app(app.button(key=f"run-{experiment_id}").click())
    assert get_page_text(app).count("You predicted it.") == 2
    assert_page_valid(open_page(f"{lesson}?{load_texts(lesson)['experiments'][experiment_id]['query']}"))
    assert get_page_text(run_app(find_widget(app, "lang").set_value("de"))).count("Richtig getippt.") == 2


@pytest.mark.parametrize("lesson", navigation.get_lesson_ids())
def test_lesson_is_complete(lesson):
    texts = load_texts(lesson)
    assert 3 <= len(texts["experiments"]) <= 5
    assert 1 <= len(texts["views"]) <= (7 if lesson == "workbench" else 4)
    assert all(len(texts["explain"][lang].split()) < 300 for lang in LANGUAGES)


@pytest.mark.parametrize("lesson", navigation.get_lesson_ids())
def test_every_experiment_has_a_test(lesson):
    tested = {
        mark.args
        for test in vars(import_module(f"tests.lessons.{lesson}.test_page")).values()
        for mark in getattr(test, "pytestmark", ())
        if mark.name == "experiment" and "experiment_app" in signature(test).parameters
    }
    assert tested == {(lesson, experiment_id) for experiment_id in load_texts(lesson)["experiments"]}


@pytest.mark.parametrize("link", sample_cases(VIEWS, 12, 4))
def test_invalid_params_fall_back_with_toast(link):
    names = set(open_page(link).session_state["query_state"].dependencies) - {"view", "lang"}
    for invalid_text in ("-1e999", "![x](y)" * 40):
        app = open_page(f"{link}&{urlencode(dict.fromkeys(names, invalid_text))}")
        assert app.toast
        assert app.metric or app.warning


@pytest.mark.parametrize("link", sample_cases(VIEWS, 12))
def test_charts_equal_those_of_plain_altair(link, monkeypatch):
    def build_specs():
        monkeypatch.setattr(cache, "_shared_cache", cache.LRUCache(cache.SHARED_CACHE_SIZE))
        return [read_spec(chart) for chart in open_page(link).get("vega_lite_chart")]

    optimized_specs = build_specs()
    for method in ("encode", "__deepcopy__"):
        monkeypatch.delattr(chart_spec.Layer, method)
    monkeypatch.setattr(
        chart_spec,
        "serialize_chart",
        lambda chart: chart.to_dict(validate=False, context={"top_level": False}),
    )
    assert build_specs() == optimized_specs


@pytest.mark.thorough
@pytest.mark.parametrize("link", VIEWS)
def test_parameter_has_same_dependencies_at_every_read(link, monkeypatch):
    dependencies, get_param = {}, query_state.get_param

    def capture_param(parameter):
        dependencies.setdefault(parameter.name, set()).add(parameter.depends_on)
        return get_param(parameter)

    monkeypatch.setattr(query_state, "get_param", capture_param)
    open_page(link)
    assert "view" in dependencies
    assert {name: variants for name, variants in dependencies.items() if len(variants) > 1} == {}
