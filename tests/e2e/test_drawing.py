"""The drawing tool, by mouse, touch and keyboard."""

import pytest

from core.datasets.drawing import MAX_POINTS, DrawingParameter, add_points
from tests.helpers.browser_page import get_metric_texts, get_points, get_query_params, to_pixel
from tools.browser import open_url, wait_until_idle


def press_button(page, name):
    page.locator(".drawing-tool").get_by_role("button", name=name).click()


def start_stroke(page, start, end):
    start, end = to_pixel(page, *start), to_pixel(page, *end)
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=4)


@pytest.mark.thorough
def test_quick_strokes_all_apply_with_each_tool(page, server_url):
    open_url(page, f"{server_url}/knn").get_by_role("button", name="Draw").click()
    page.locator(".drawing-tool").wait_for()
    wait_until_idle(page)
    for label, x in (("A", 3), ("B", 11)):
        press_button(page, f"Class {label}")
        for y in range(1, 9):
            page.mouse.click(*to_pixel(page, x, y), delay=15 * y)
    drawn = get_points(page)
    assert [point.label for point in drawn] == ["A"] * 8 + ["B"] * 8
    assert drawn[2].position == pytest.approx((3, 3), abs=0.06)
    assert get_metric_texts(page)[1] == "100.0%"

    press_button(page, "Move")
    start_stroke(page, (3, 3), (13, 3))
    assert page.locator(".stroke-preview path").count() == 1
    page.mouse.up()
    moved = get_points(page)
    assert moved[2].position == pytest.approx((13, 3), abs=0.11)
    assert (moved[:2], moved[3:], get_metric_texts(page)[1]) == (drawn[:2], drawn[3:], "75.0%")

    press_button(page, "Erase")
    start_stroke(page, (11, 5), (11, 9))
    page.mouse.up()
    assert get_points(page) == moved[:12]
    for name in ("Clear", "Undo", "Undo", "Explore"):
        press_button(page, name)
    page.wait_for_url("**tool=lesson**")
    assert "qx" not in get_query_params(wait_until_idle(page))
    page.mouse.click(*to_pixel(page, 7, 8))
    page.wait_for_url("**qx=**")
    assert get_points(page) == moved


@pytest.mark.thorough
def test_touch_keyboard_and_brush_add_points(page, server_url):
    open_url(page, f"{server_url}/regression?view=engineered&data=drawn").touchscreen.tap(
        *to_pixel(page, 2, 2)
    )
    assert get_points(page)[0].position == pytest.approx((2, 2), abs=0.06)
    page.locator(".st-key-canvas").focus()
    for count, key in enumerate(("ArrowRight", "ArrowUp"), start=2):
        page.keyboard.press(key)
        page.keyboard.press("Enter")
        assert len(get_points(page)) == count
    assert [point.position for point in get_points(page)[1:]] == [(8, 5), (8, 5.5)]
    start_stroke(page, (3, 3), (13, 8))
    preview_count = page.locator(".stroke-preview path").count()
    page.mouse.up()
    assert len(get_points(page)) == 3 + preview_count > 15
    footer = page.locator(".st-key-sentence").bounding_box()
    assert footer["y"] + footer["height"] < 720


@pytest.mark.thorough
def test_full_canvas_shows_toast(page, server_url):
    almost_full = add_points((), [(1 + i / 40, 1 + i % 5) for i in range(MAX_POINTS - 2)], "A")
    open_url(page, f"{server_url}/tree?data=drawn&pen=B&points={DrawingParameter().serialize(almost_full)}")
    start_stroke(page, (2, 8), (13, 8))
    page.mouse.up()
    page.get_by_text("The sheet is full").wait_for()
    assert len(get_points(page)) == MAX_POINTS
