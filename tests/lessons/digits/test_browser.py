"""Drawing by touch and by mouse, editing pixels by keyboard, and selecting a cell of the matrix."""

import pytest
from playwright.sync_api import expect

from tests.helpers.browser_page import assert_matches_fresh_load, find_marks, get_query_params
from tools.browser import TIMEOUT_MS, create_page, open_url, wait_until_idle

GERMAN_ONE = [(0.3, 0.45), (0.6, 0.15), (0.6, 0.85)]
SEVEN, CROSSBAR = [(0.25, 0.15), (0.72, 0.15), (0.4, 0.85)], [(0.35, 0.52), (0.75, 0.52)]


def convert_to_points(page, stroke):
    box = page.locator(".pad-surface").bounding_box()
    return [{"x": box["x"] + x * box["width"], "y": box["y"] + y * box["height"]} for x, y in stroke]


def draw_by_touch(page, stroke):
    session, (first, *others) = page.context.new_cdp_session(page), convert_to_points(page, stroke)
    events = [("touchStart", [first]), *(("touchMove", [point]) for point in others), ("touchEnd", [])]
    for event_type, points in events:
        session.send("Input.dispatchTouchEvent", {"type": event_type, "touchPoints": points})


def draw_by_mouse(page, stroke):
    first, *others = convert_to_points(page, stroke)
    page.mouse.move(**first)
    page.mouse.down()
    for point in others:
        page.mouse.move(**point, steps=3)
    page.mouse.up()


def wait_for_prediction(page, expected):
    prediction = page.get_by_test_id("stMetricValue").first
    expect(prediction).to_have_text(expected, timeout=TIMEOUT_MS)
    return prediction


def test_digits_are_drawn_by_touch_on_phone(browser, server_url):
    with create_page(browser, 390, 800, has_touch=True, is_mobile=True) as page:
        open_url(page, f"{server_url}/digits")
        draw_by_touch(page, GERMAN_ONE)
        wait_for_prediction(page, "1")
        page.locator(".digit-pad [name=clear]").tap()
        page.wait_for_url(lambda url: url.endswith("strokes="))
        draw_by_touch(page, SEVEN)
        draw_by_touch(page, CROSSBAR)
        page.wait_for_url(lambda url: "." in url.partition("strokes=")[2])
        prediction = wait_for_prediction(page, "7")
        for locator in (page.locator(".pad-surface"), page.locator(".pixel-grid"), prediction):
            expect(locator).to_be_in_viewport(ratio=0.99)


@pytest.mark.thorough
def test_keyboard_selects_sample_and_edits_pixels(page, other_page, server_url):
    open_url(page, f"{server_url}/digits").locator(".digit-pad select").press("ArrowDown")
    wait_for_prediction(page, "0")
    for key in ("Tab", "Enter", "ArrowDown", "+", "+", "-"):
        page.keyboard.press(key)
    page.wait_for_url(lambda url: "pixels=g" in url)
    assert get_query_params(wait_until_idle(page))["pixels"][8] == "1"
    assert_matches_fresh_load(page, other_page)


@pytest.mark.thorough
def test_click_on_cell_opens_its_pictures(page, server_url):
    open_url(page, f"{server_url}/digits?view=errors")
    box = find_marks(page, "cells").first.bounding_box()
    page.mouse.click(box["x"] + box["width"] / 2, box["y"] + box["height"] / 2)
    expect(find_marks(page, "captions")).to_have_text(["0 → 0"] * 16, timeout=TIMEOUT_MS)


@pytest.mark.thorough
def test_examples_are_added_and_removed(page, other_page, server_url):
    open_url(page, f"{server_url}/digits?view=own&starters=0")
    for stroke, name in ((GERMAN_ONE, "+ Heart"), (SEVEN, "+ Star"), (CROSSBAR, "+ Star")):
        draw_by_mouse(page, stroke)
        page.get_by_role("button", name=name, exact=True).click()
    thumbnails = page.locator(".example-row button img")
    expect(thumbnails).to_have_count(3, timeout=TIMEOUT_MS)
    thumbnails.nth(1).click()
    expect(thumbnails).to_have_count(2, timeout=TIMEOUT_MS)
    draw_by_mouse(page, SEVEN)
    wait_for_prediction(page, "Star")
    assert_matches_fresh_load(page, other_page)
