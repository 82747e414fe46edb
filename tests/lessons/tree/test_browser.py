"""The tree's live controls and the dragged threshold in the browser, compared with Python's results."""

import pytest

from tests.helpers.browser_page import find_marks, get_metric_texts, get_query_params
from tools.browser import SLIDER, open_url, wait_until_idle


@pytest.mark.thorough
def test_step_adds_splits_and_depth_change_shows_complete_tree(page, server_url):
    open_url(page, f"{server_url}/tree?step=0")
    depth_slider, step_slider = page.locator(SLIDER).all()
    for leaf_count in (2, 3):
        step_slider.press("ArrowRight")
        page.wait_for_url(f"**step={leaf_count - 1}**")
        assert (
            find_marks(wait_until_idle(page), "cells").count()
            == find_marks(page, "leaves").count()
            == leaf_count
        )
    depth_slider.press("ArrowRight")
    page.wait_for_url(lambda _: get_query_params(page) == {"depth": "4"})
    assert (
        find_marks(wait_until_idle(page), "title").text_content()
        == "9 splits (questions), 10 leaves (predictions)"
    )
    assert find_marks(page, "cells").count() == 10


@pytest.mark.thorough
def test_drag_updates_counts_and_gain_and_sets_split_threshold(page, server_url):
    open_url(page, f"{server_url}/tree?view=build")
    for key, x_fraction in (("draggable-gains", 0.75), ("draggable", 0.3)):
        box, initial_params = page.locator(f".st-key-{key}").bounding_box(), get_query_params(page)
        initial_counts = find_marks(page, "yes").text_content()
        page.mouse.move(box["x"] + 0.5 * box["width"], box["y"] + 0.6 * box["height"])
        page.mouse.down()
        page.mouse.move(box["x"] + x_fraction * box["width"], box["y"] + 0.6 * box["height"], steps=6)
        gain, counts = (find_marks(wait_until_idle(page), name).text_content() for name in ("gain", "yes"))
        assert counts != initial_counts
        assert get_query_params(page) == initial_params
        page.mouse.up()
        page.wait_for_url(lambda _, initial_params=initial_params: get_query_params(page) != initial_params)
        assert (
            f"a gain of {gain.split()[-1]}." in wait_until_idle(page).locator(".st-key-sentence").inner_text()
        )

    dragged_params = get_query_params(page)
    page.locator(".st-key-draggable").press("ArrowRight")
    page.wait_for_url(lambda _: get_query_params(page) != dragged_params)
    assert float(get_query_params(wait_until_idle(page))["cut"]) > float(dragged_params["cut"])

    threshold, initial_metrics = get_query_params(page)["cut"], get_metric_texts(page)
    page.get_by_role("button", name="Split", exact=True).click()
    page.wait_for_url(f"**tree=x{threshold}**")
    assert find_marks(wait_until_idle(page), "leaves").count() == 2
    assert get_metric_texts(page) != initial_metrics


@pytest.mark.thorough
def test_player_steps_plays_to_end_and_restarts(page, server_url):
    slider = open_url(page, f"{server_url}/tree?view=categories").locator(SLIDER)
    page.get_by_role("button", name="One step forward").click()
    page.wait_for_url("**step=2**")
    page.get_by_role("button", name="One step back").click()
    page.wait_for_url("**step=1**")
    page.get_by_role("button", name="Play", exact=True).click()
    page.wait_for_url("**step=3**")
    page.get_by_role("button", name="Play", exact=True).evaluate("button => (button.click(), button.click())")
    assert (slider.input_value(), get_query_params(wait_until_idle(page))["step"]) == ("1", "1")


@pytest.mark.thorough
def test_double_click_acts_once_before_and_after_redraw(page, server_url):
    open_url(page, f"{server_url}/tree?view=build&tree=x3.82_Ry2.08")
    page.get_by_role("button", name="Undo", exact=True).dblclick()
    page.wait_for_url("**cut=**")
    assert get_query_params(wait_until_idle(page))["tree"] == "x3.82"

    page.get_by_role("button", name="Split", exact=True).click()
    page.wait_for_url("**tree=x3.82_*")
    wait_until_idle(page).mouse.down(click_count=2)
    page.mouse.up(click_count=2)
    assert get_query_params(wait_until_idle(page))["tree"] == "x3.82_Ry2.08"


@pytest.mark.thorough
def test_split_button_map_and_slider_share_a_phone_screen(page, server_url):
    page.set_viewport_size({"width": 390, "height": 800})
    open_url(page, f"{server_url}/tree?view=build")
    button = page.get_by_role("button", name="Split", exact=True).bounding_box()
    chart, footer = (page.locator(f".st-key-{key}").bounding_box() for key in ("draggable", "footer"))
    header_height = 48
    assert button["y"] < chart["y"]
    assert chart["y"] + chart["height"] - button["y"] + footer["height"] < 800 - header_height
