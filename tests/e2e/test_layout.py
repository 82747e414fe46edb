"""No part of the page covers another: toolbar, sidebar, toasts and the sticky control."""

import pytest
from playwright.sync_api import expect

from pages.i18n.translator import load_texts
from pages.ui import navigation
from tests.helpers.connection import SOCKET_SCRIPT
from tests.helpers.host_page import PHONE_VIEWPORT, add_host_buttons, allow_host_messages
from tools.browser import CHART, SLIDER, create_page, open_url, wait_until_idle

TOOLBAR = ".st-key-toolbar"


@pytest.fixture
def phone_page(browser):
    with create_page(browser, **PHONE_VIEWPORT, has_touch=True, is_mobile=True) as page:
        yield page


def assert_no_overlap(first_locator, second_locator):
    first, second = first_locator.bounding_box(), second_locator.bounding_box()
    assert any(
        first[start] + first[size] <= second[start] + 1 or second[start] + second[size] <= first[start] + 1
        for start, size in (("x", "width"), ("y", "height"))
    ), (first, second)


@pytest.mark.thorough
def test_phone_sidebar_starts_with_settings_and_closes_by_its_arrow(phone_page, server_url):
    page = open_url(phone_page, f"{server_url}/knn?lang=de")
    page.get_by_test_id("stExpandSidebarButton").tap()
    sidebar, links = page.get_by_test_id("stSidebar"), page.get_by_test_id("stSidebarNavLink")
    expect(sidebar.locator(".st-key-data")).to_be_in_viewport(ratio=0.99)
    expect(links.first).to_be_in_viewport()
    assert sidebar.locator(".st-key-data").bounding_box()["y"] < 100
    assert links.count() > len(navigation.get_page_ids())
    assert not page.get_by_test_id("stSidebarNavViewButton").count()
    links.last.scroll_into_view_if_needed()
    expect(links.last).to_be_in_viewport()
    page.get_by_test_id("stSidebarCollapseButton").tap()  # times out if another element covers it
    expect(sidebar).to_have_attribute("data-collapsed", "true")
    assert "pin" not in wait_until_idle(page).url


@pytest.mark.thorough
@pytest.mark.parametrize("link", ["knn", "tree", "knn?k=9&pin=k%3D1"])
def test_phone_control_covers_no_chart_and_stays_visible(phone_page, server_url, link):
    page = open_url(phone_page, f"{server_url}/{link}")
    charts, footer = page.locator(f".st-key-figure {CHART}").all(), page.locator(".st-key-footer")
    assert len(charts) > 1
    for chart in charts:
        assert_no_overlap(chart, footer)
    charts[-1].evaluate("chart => chart.scrollIntoView({block: 'end'})")
    assert_no_overlap(charts[-1], footer)
    expect(page.locator(SLIDER).first).to_be_in_viewport(ratio=0.99)


@pytest.mark.thorough
@pytest.mark.parametrize("index", [0, -1])
def test_try_link_opens_at_its_question(phone_page, server_url, index):
    experiment_id = list(load_texts("knn")["experiments"])[index]
    query = f"tab=try&experiment={experiment_id}" if index else "tab=try"
    page = open_url(phone_page, f"{server_url}/knn?{query}")
    expect(page.locator(f".st-key-guess-{experiment_id}-en")).to_be_in_viewport(ratio=0.99)


@pytest.mark.thorough
def test_opening_try_tab_does_not_scroll(page, server_url):
    open_url(page, f"{server_url}/knn").get_by_role("tab", name="Try this").click()
    page.wait_for_url("**tab=try**")
    expect(wait_until_idle(page).locator(SLIDER)).to_be_in_viewport()


@pytest.mark.thorough
@pytest.mark.parametrize("link", ["tree?view=build", "validation?view=lottery", "knn?k=9&pin=k%3D1"])
def test_projector_charts_keep_their_size_beside_sidebar(browser, server_url, link):
    with create_page(browser, 1024, 768) as page:
        open_url(page, f"{server_url}/{link}&projector=1&lang=de")
        chart = page.locator(f".st-key-figure {CHART}").first
        closed_size = chart.evaluate("({viewBox: {baseVal: box}}) => [box.width, box.height]")
        page.get_by_test_id("stExpandSidebarButton").click()
        expect(page.get_by_test_id("stSidebar")).to_be_in_viewport(ratio=0.99)
        wait_until_idle(page)
        open_size = chart.evaluate("({viewBox: {baseVal: box}}) => [box.width, box.height]")
        assert all(after > 0.8 * before for before, after in zip(closed_size, open_size, strict=True))


@pytest.mark.thorough
@pytest.mark.parametrize(("width", "query"), [(390, ""), (1024, ""), (1280, ""), (1024, "&projector=1")])
def test_toast_leaves_view_selector_free(browser, server_url, width, query):
    with create_page(browser, width, 768) as page:
        page.goto(f"{server_url}/tree?lang=de&seed=x{query}")
        toast, view_selector = (
            page.get_by_test_id("stToast"),
            page.locator(".st-key-heading").get_by_role("radiogroup"),
        )
        toast.hover()  # stops its timer
        wait_until_idle(page)
        assert_no_overlap(toast, view_selector)


@pytest.mark.thorough
@pytest.mark.parametrize(("width", "query"), [(390, ""), (1280, ""), (1024, "&projector=1")])
def test_toolbar_leaves_menu_and_host_buttons_free(browser, server_url, width, query):
    with create_page(browser, width, 768) as page:
        allow_host_messages(page, server_url)
        open_url(page, f"{server_url}/knn?lang=de{query}")
        assert page.locator(TOOLBAR).bounding_box()["x"] > width / 2
        add_host_buttons(page, ["Share", "Fork"])
        for button in wait_until_idle(page).get_by_test_id("stHeader").locator("button:visible").all():
            if button.evaluate("button => !button.closest('[aria-hidden=true]')"):
                assert_no_overlap(button, page.locator(TOOLBAR))


@pytest.mark.thorough
def test_toolbar_leaves_connection_status_free(phone_page, server_url):
    phone_page.add_init_script(SOCKET_SCRIPT)
    page = open_url(phone_page, f"{server_url}/knn")
    page.context.set_offline(True)
    page.evaluate("socket.close()")
    status = page.get_by_test_id("stConnectionStatus")
    status.wait_for()
    assert_no_overlap(status, page.locator(TOOLBAR))
