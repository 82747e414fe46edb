"""Random combinations of every view's parameters. A library warning is an error here, as in all tests."""

import json
import re
from random import Random
from urllib.parse import urlencode

import pytest

from core.parameters import (
    BoolParameter,
    ChoiceParameter,
    FloatParameter,
    IntParameter,
    LogScaleParameter,
    MultiChoiceParameter,
)
from pages.i18n.translator import LANGUAGES
from pages.ui.tabs import TAB
from tests.helpers.app import (
    VIEWS,
    assert_page_valid,
    capture_parameters,
    get_page_text,
    open_page,
    sample_cases,
)
from tests.helpers.charts import read_alt, read_spec, read_tables

ROUNDS = 8
MAX_ATTEMPTS = 8


def sample_value(parameter, rng):
    """Numbers are at an end of their range half of the time."""
    match parameter:
        case BoolParameter():
            return rng.random() < 0.5
        case ChoiceParameter():
            return rng.choice(parameter.options)
        case MultiChoiceParameter():
            return tuple(option for option in parameter.options if rng.random() < 0.6)
        case LogScaleParameter():
            return rng.choice(
                [
                    parameter.slider_values[0],
                    parameter.slider_values[-1],
                    *rng.choices(parameter.slider_values, k=2),
                ]
            )
        case IntParameter() | FloatParameter():
            last = int((parameter.high - parameter.low) / parameter.step)
            inner = (round(parameter.low + rng.randint(0, last) * parameter.step, 9) for _ in range(2))
            return rng.choice([parameter.low, parameter.high, *inner])
    return parameter.default


def sample_link(view, rng):
    """The data comes first, since it decides which other parameters exist."""
    link = view
    if data := capture_parameters(view)[1].get("data"):
        link += f"&data={sample_value(data[0], rng)}"
    parameters = (
        parameter
        for name, (parameter, _) in capture_parameters(link)[1].items()
        if name not in ("data", "view")
    )
    return f"{link}&" + urlencode(
        {
            parameter.name: parameter.serialize(sample_value(parameter, rng))
            for parameter in parameters
            if rng.random() < 0.6
        }
    )


def get_sentences(app):
    """Lines of prose, without formulas and tables."""
    lines = (
        re.sub(r"\$.*?\$|`.*?`", "", line) for line in get_page_text(app).splitlines() if line[:1] != "|"
    )
    return {line for line in lines if len(re.findall(r"\b[a-z]{3,}\b", line)) >= 3}


def assert_charts_valid(app):
    charts = app.get("vega_lite_chart")
    tables = [table for chart in charts for name, table in read_tables(chart).items() if name != "constants"]
    # With fewer than two examples, the pad is the only figure of the view `own`.
    assert charts or any(element.proto.component_name == "pad" for element in app.get("bidi_component"))
    assert not tables or any(map(len, tables))
    for chart in charts:
        assert not re.search(r"\b(nan|inf)\b", read_alt(chart))
        assert not re.search(r"\b(NaN|Infinity)\b", json.dumps(read_spec(chart)))
    for column in (column for table in tables for column in table.columns if "string" in str(column.type)):
        assert not any(re.search(r"\b(nan|inf)\b", text) for text in column.unique().drop_null().to_pylist())


CASES = [(view, seed) for seed in range(ROUNDS) for view in VIEWS]


@pytest.mark.parametrize(("view", "seed"), sample_cases(CASES, 9 * ROUNDS + 1))
def test_random_parameters_give_figure_or_message(view, seed):
    rng = Random(f"{view} {seed}")
    for _ in range(MAX_ATTEMPTS):
        link = f"{sample_link(view, rng)}&tab={rng.choice(TAB.options)}"
        print(link)
        english, german = (open_page(f"{link}&lang={lang}") for lang in LANGUAGES)
        for app in (english, german):
            # One parameter can invalidate another's value, which shows a toast.
            assert_page_valid(app, allow_toasts=True, allow_error=True)
        assert get_sentences(english).isdisjoint(get_sentences(german))
        if english.metric:
            assert_charts_valid(english)
            assert_charts_valid(german)
            return
    pytest.fail(f"{view} rejected all {MAX_ATTEMPTS} parameter combinations")
