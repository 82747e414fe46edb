"""What a browser test reads off the page."""

import re
from urllib.parse import parse_qsl, urlsplit

from core.datasets.drawing import DrawingParameter
from pages.ui import navigation
from tools.browser import SLIDER, open_url, wait_until_idle


def get_query_params(page):
    return dict(parse_qsl(urlsplit(page.url).query))


def get_metric_texts(page):
    return page.get_by_test_id("stMetricValue").all_inner_texts()


def find_marks(page, name):
    """The drawn marks of the layer that was given this name."""
    return page.locator(f".st-key-figure g.{name}_marks > *")


def read_screen(page):
    sliders = wait_until_idle(page).locator(SLIDER).evaluate_all("all => all.map(input => input.value)")
    selected = page.locator("[aria-checked=true], [role=tab][aria-selected=true]").all_inner_texts()
    return sliders, selected, get_metric_texts(page), page.locator("h1, .st-key-sentence").all_inner_texts()


def assert_matches_fresh_load(page, other_page):
    current = read_screen(page)
    assert not page.get_by_test_id("stException").count()
    assert read_screen(open_url(other_page, page.url)) == current


def to_pixel(page, x, y):
    """Found and measured in one step: a chart that is rebuilt in between would measure 0 × 0."""
    measure = """() => {
      const box = document.querySelector('g.sheet_marks > path')?.getBoundingClientRect();
      return box?.width > 1 && box.toJSON();
    }"""
    box = page.wait_for_function(measure).json_value()
    return box["left"] + x / 15 * box["width"], box["bottom"] - y / 10 * box["height"]


def get_points(page):
    page.locator(".stroke-preview path, .stroke-preview polyline").first.wait_for(state="detached")
    return DrawingParameter().parse(get_query_params(wait_until_idle(page)).get("points", ""))


def open_from_menu(page, page_id):
    """Click the menu entry of `page_id`, and return `page` once it shows that page."""
    section = next(name for name, page_ids in navigation.get_sections().items() if page_id in page_ids)
    page.get_by_test_id("stTopNavSection").filter(visible=True).nth(
        list(navigation.get_sections()).index(section)
    ).click()
    page.locator(f"[data-testid=stTopNavPopover] a[href$='/{page_id}']").click()
    page.wait_for_url(re.compile(rf"/{page_id}\b"))
    return wait_until_idle(page)


def select_view(page, index):
    page.locator(".st-key-heading").get_by_role("radio").nth(index).click()
    return wait_until_idle(page)
