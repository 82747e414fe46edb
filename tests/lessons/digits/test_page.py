"""The lesson's pages, its room, and each experiment's claim."""

import json

import pytest

from core.digits import pictures
from core.digits.parameters import EXAMPLES, format_example
from core.room import commands
from core.room.records import Collection
from tests.helpers.app import (
    assert_page_valid,
    assert_script_prints_metrics,
    find_widget,
    get_metric_texts,
    get_metric_values,
    get_page_text,
    open_page,
    run_app,
)
from tests.helpers.room import Device, join_room


@pytest.mark.experiment("digits", "corner")
def test_small_digit_is_read_only_after_normalization(experiment_app):
    before = get_metric_values(experiment_app)
    assert "the model reads a 3" in get_page_text(experiment_app)
    after = get_metric_values(run_app(find_widget(experiment_app, "normalize").set_value(True)))
    assert before["Prediction"] != after["Prediction"] == 3
    assert before["Validation"] == after["Validation"] > 95


@pytest.mark.experiment("digits", "scribble")
def test_scribble_gets_confident_answer(experiment_app):
    assert get_metric_values(experiment_app)["Probability"] > 90
    assert "farther from the training set" in get_page_text(experiment_app)


@pytest.mark.experiment("digits", "style")
def test_open_four_needs_simulated_strokes(experiment_app):
    metrics = get_metric_values(experiment_app)
    assert metrics["Prediction"] != 4
    assert metrics["Validation"] > 95
    assert "and it reads a 4" in get_page_text(experiment_app)


@pytest.mark.experiment("digits", "shift")
def test_shift_costs_over_twenty_points(experiment_app):
    original = get_metric_values(open_page("digits?view=errors"))["Validation"]
    assert get_metric_values(experiment_app)["Validation"] < original - 20
    assert "clearly worse" in get_page_text(experiment_app)


@pytest.mark.experiment("digits", "single")
def test_single_example_is_outvoted(experiment_app):
    assert get_metric_texts(experiment_app)["Prediction"] != "Moon"
    assert "nearest picture is of the class Moon" in get_page_text(experiment_app)


@pytest.mark.thorough
@pytest.mark.parametrize("model_id", ["knn", "logistic", "network"])
@pytest.mark.parametrize(
    "query", ["k=2", "strokes=&simulated=0", f"pixels={'g' * 64}", "view=errors&shift=2&k=4"]
)
def test_formulas_and_script_match_screen(model_id, query):
    assert_page_valid(open_page(f"digits?model={model_id}&{query}"))
    assert_script_prints_metrics(f"digits?model={model_id}&{query}")


@pytest.mark.thorough
def test_two_examples_suffice_and_names_stay_text():
    assert "at least two classes" in get_page_text(open_page("digits?view=own&starters=0"))
    examples = EXAMPLES.serialize(pictures.simulate_shapes()[3:5])
    app = open_page(f"digits?view=own&name1=![x](y)&name2=B&examples={examples}")
    assert_page_valid(app)
    assert get_metric_texts(app)["Prediction"] == "`![x](y)`"
    assert_script_prints_metrics(f"digits?view=own&starters=0&examples={examples}")


def get_thumbnail_ids(device):
    [pad] = [item for item in device.app.get("bidi_component") if item.proto.component_name == "pad"]
    return [thumbnail[0] for row in json.loads(pad.proto.json)["rows"] for thumbnail in row["thumbnails"]]


@pytest.mark.thorough
def test_room_collects_drawings_and_tests_on_unseen_pupils():
    host, shapes = Device("digits?view=own"), pictures.simulate_shapes()
    host.press("toggle-room").press("action-room-collect")
    for examples in (shapes[::2], shapes[1::2]):
        member = join_room(host).rerun()
        assert "no examples yet" in member.press("action-room-submit").text
        member.set_params(examples=EXAMPLES.serialize(examples)).press("action-room-submit")
    ids = get_thumbnail_ids(host.rerun())
    assert sorted(id_.partition("/")[2] for id_ in ids) == sorted(map(format_example, shapes))
    host.room.apply_command(
        commands.apply_step, host.room.state.find_active(Collection), commands.Step.REVEAL
    )
    assert get_metric_values(host.rerun().app).keys() == {"Unseen pupils", "Leave-one-out", "Baseline"}
