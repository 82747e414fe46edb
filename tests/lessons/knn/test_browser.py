"""The live control and the dragged query in the browser, compared with the results of `core`."""

import subprocess
import sys
import zipfile

import pytest

from core.datasets import catalog
from core.knn import neighbors
from core.knn.models import KNN
from core.model_selection.splits import SplitOptions, split_dataset
from tests.helpers.app import sample_cases
from tests.helpers.browser_page import find_marks, get_metric_texts, get_query_params
from tools.browser import SLIDER, open_url, wait_until_idle


def get_chart_position(page, x_fraction, y_fraction):
    """Return the page coordinates at `x_fraction` and `y_fraction` of the draggable chart of `page`."""
    box = page.locator(".st-key-draggable").bounding_box()
    return box["x"] + x_fraction * box["width"], box["y"] + y_fraction * box["height"]


def get_neighbor_rows(page):
    """Return the row indices of the neighbors that the chart of `page` connects to the query."""
    return find_marks(page, "lines").evaluate_all(
        "lines => lines.map(line => line.__data__.datum.row).sort()"
    )


def compute_expected_vote(page, dataset_id, **params):
    """Return the vote of kNN with `params` on `dataset_id`, for the query point in the URL of `page`."""
    split = split_dataset(
        catalog.load_dataset(dataset_id),
        tuple(catalog.load_catalog()[dataset_id].default_features),
        SplitOptions(),
    )
    return neighbors.compute_vote(
        KNN.create_config(**params),
        split,
        (float(get_query_params(page)["qx"]), float(get_query_params(page)["qy"])),
    )


@pytest.mark.parametrize(
    "params", sample_cases([{"k": 7}, {"k": 9, "metric": "manhattan", "weights": "distance"}], 2)
)
def test_drag_updates_neighbors_and_vote_before_rerun(page, server_url, params):
    open_url(
        page, f"{server_url}/knn?data=moons&" + "&".join(f"{name}={value}" for name, value in params.items())
    )
    initial_rows = get_neighbor_rows(page)
    page.mouse.move(*get_chart_position(page, 0.3, 0.3))
    page.mouse.down()
    page.mouse.move(*get_chart_position(page, 0.6, 0.52), steps=8)
    wait_until_idle(page)
    dragged_rows, heading = get_neighbor_rows(page), find_marks(page, "verdict").text_content()
    votes = find_marks(page, "votes").evaluate_all(
        "marks => marks.map(mark => [mark.__data__.datum.name, mark.__data__.datum.votes])"
    )
    assert dragged_rows != initial_rows
    assert "qx" not in get_query_params(page)

    page.mouse.up()
    page.wait_for_url("**qx=**")
    vote = compute_expected_vote(page, "moons", **params)
    assert set(dragged_rows) == set(vote.row_indices)
    assert dict(votes) == pytest.approx(vote.class_votes)
    assert heading.endswith(vote.winner)
    assert (
        f"The prediction is {vote.winner}"
        in wait_until_idle(page).locator(".st-key-calculation").inner_text()
    )


@pytest.mark.thorough
def test_distance_ties_break_as_in_sklearn(page, server_url):
    open_url(page, f"{server_url}/knn?data=iris&scale=0&metric=manhattan&k=1&qx=6.2&qy=2.9")
    tie_count = 0
    for k in range(2, 9):
        page.locator(SLIDER).press("ArrowRight")
        page.wait_for_url(f"**k={k}**")
        vote = compute_expected_vote(page, "iris", k=k, metric="manhattan", scale=False)
        assert set(get_neighbor_rows(wait_until_idle(page))) == set(vote.row_indices)
        assert find_marks(page, "verdict").text_content().endswith(vote.winner)
        tie_count += vote.excluded_tie_count > 0
    assert tie_count >= 3


@pytest.mark.thorough
def test_touch_and_keyboard_move_query(page, server_url):
    open_url(page, f"{server_url}/knn").touchscreen.tap(*get_chart_position(page, 0.7, 0.3))
    page.wait_for_url("**qx=**")
    tapped_params = get_query_params(wait_until_idle(page))
    page.locator(".st-key-draggable").press("ArrowUp")
    page.wait_for_url(lambda _: get_query_params(page) != tapped_params)
    assert float(get_query_params(page)["qy"]) > float(tapped_params["qy"])
    assert get_query_params(page)["qx"] == tapped_params["qx"]


@pytest.mark.thorough
def test_slider_updates_on_reload_reset_experiment_and_back(page, server_url):
    slider = open_url(page, f"{server_url}/knn?tab=try").locator(SLIDER)
    initial_metrics = get_metric_texts(page)
    for _ in range(12):
        slider.press("ArrowRight", delay=60)
    page.wait_for_url("**k=17**")
    changed_metrics = get_metric_texts(wait_until_idle(page))
    assert (slider.input_value(), get_metric_texts(open_url(page, page.url))) == ("17", changed_metrics)

    page.get_by_role("button", name="Reset").click()
    page.wait_for_url(lambda _: "k" not in get_query_params(page))
    assert (get_metric_texts(wait_until_idle(page)), slider.input_value(), len(get_neighbor_rows(page))) == (
        initial_metrics,
        "5",
        5,
    )

    page.get_by_text("All of them").click()
    page.get_by_role("button", name="Show me").click()
    page.locator(".st-key-outcome").wait_for()
    assert (
        get_metric_texts(wait_until_idle(page))[0],
        slider.input_value(),
        len(get_neighbor_rows(page)),
    ) == (
        "100.0%",
        "1",
        1,
    )

    page.go_back()
    page.wait_for_function(f"document.querySelector('{SLIDER}').value == 5")
    assert get_metric_texts(wait_until_idle(page)) == initial_metrics


@pytest.mark.thorough
def test_chart_keeps_size_when_dataset_changes(page, server_url):
    def get_axis_box():
        return wait_until_idle(page).locator(".st-key-draggable .role-axis-domain").first.bounding_box()

    open_url(page, f"{server_url}/knn?data=penguins")
    expected_box = get_axis_box()
    open_url(page, f"{server_url}/knn").get_by_role("combobox", name="Data").click()
    page.get_by_role("option", name="Penguins").click()
    page.wait_for_url("**penguins**")
    assert get_axis_box() == pytest.approx(expected_box, abs=2)


@pytest.mark.thorough
def test_downloaded_script_runs_in_empty_directory(page, server_url, tmp_path):
    open_url(page, f"{server_url}/knn?data=penguins&k=12&tab=code")
    with page.expect_download() as download:
        page.get_by_test_id("stDownloadButton").get_by_role("button").click()
    zipfile.ZipFile(download.value.path()).extractall(tmp_path)
    output = subprocess.check_output([sys.executable, "-I", "knn_lesson.py"], cwd=tmp_path, text=True)
    assert [line.split()[-1] for line in output.splitlines()[:3]] == get_metric_texts(page)
