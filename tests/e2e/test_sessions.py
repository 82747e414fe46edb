"""The page goes on after its session has ended, and where the browser is slow or blocks storage."""

import re
from random import Random
from urllib.parse import urlsplit

import pytest

from tests.helpers.browser_page import (
    get_metric_texts,
    get_points,
    get_query_params,
    open_from_menu,
    select_view,
    to_pixel,
)
from tests.helpers.connection import BURST_SCRIPT, SOCKET_SCRIPT, dismiss_connection_dialog, reconnect
from tests.helpers.drawings import LARGE_DRAWING, build_drawing_link
from tools.browser import SLIDER, create_page, open_url, serve_app, wait_until_idle

BLOCK_STORAGE_SCRIPT = """for (const name of ["localStorage", "sessionStorage", "indexedDB"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("Denied", "SecurityError"); } });
}"""


@pytest.fixture
def own_page(browser):
    """A tab that a test may alter or disconnect."""
    with create_page(browser) as page:
        page.add_init_script(SOCKET_SCRIPT)
        yield page


def test_page_continues_after_restart_and_after_expired_session(own_page, monkeypatch):
    page, point_count = own_page, len(LARGE_DRAWING)
    monkeypatch.setenv("STREAMLIT_SERVER_DISCONNECTED_SESSION_TTL", "0")
    with serve_app() as address:
        open_url(page, f"{address}/{build_drawing_link('knn?view=map', LARGE_DRAWING)}")
        page.mouse.click(*to_pixel(page, 2, 9))
        assert len(get_points(page)) == point_count + 1
        metrics = get_metric_texts(page)
    page.get_by_text("No connection to the server").wait_for()
    dismiss_connection_dialog(page)
    page.mouse.click(*to_pixel(page, 3, 9))
    page.locator(SLIDER).fill("1")
    with serve_app(port=urlsplit(address).port):
        page.wait_for_url(re.compile(r"\bk=1\b"))
        assert len(get_points(page)) == point_count + 2
        assert get_metric_texts(page) != metrics
        assert not page.locator(".offline-notice").is_visible()

        page.get_by_role(
            "radio", name="Manhattan"
        ).click()  # a full run, after which Streamlit reruns nothing
        undo_button = wait_until_idle(page).locator(".drawing-tool [name=undo]")
        assert undo_button.is_enabled()
        reconnect(page)
        assert undo_button.is_disabled()  # only the expired session had the steps to undo
        page.locator(SLIDER).fill("3")
        page.wait_for_url(re.compile(r"\bk=3\b"))
        page.get_by_role("tab", name="Code").click()
        with page.expect_download() as download:
            page.get_by_role("button", name="Download script").click()
        assert download.value.path().read_bytes().startswith(b"PK")
        assert len(get_points(page)) == point_count + 2


@pytest.mark.thorough
def test_blocked_storage_leaves_projector_and_views_working(own_page, server_url):
    own_page.add_init_script(BLOCK_STORAGE_SCRIPT)
    page = open_url(own_page, f"{server_url}/knn?projector=1")
    page.locator(SLIDER).fill("9")
    page.wait_for_url("**k=9")
    select_view(page, 1).locator(SLIDER).fill("2")
    page.wait_for_url(re.compile("k=2"))
    assert select_view(page, 0).locator(SLIDER).input_value() == "9"
    assert not page.get_by_role("alert").count()


@pytest.mark.thorough
def test_late_widget_scripts_keep_link_values(own_page, server_url):
    page, held_routes = own_page, []
    page.route(
        re.compile(r"/(Selectbox|Slider|Checkbox)\.[\w-]+\.js"), lambda route: held_routes.append(route)
    )
    page.goto(f"{server_url}/knn?data=penguins&split=40")
    page.locator(".st-key-details summary").click()
    page.get_by_role("radio", name="Manhattan").click()  # the second run
    page.wait_for_url("**metric=manhattan")
    assert held_routes
    for route in held_routes:
        route.continue_()
    wait_until_idle(page).get_by_role("radio", name="Euclid").click()
    expected = {"data": "penguins", "split": "40", "metric": "euclidean"}
    assert get_query_params(wait_until_idle(page)) == expected


@pytest.mark.thorough
def test_one_back_undoes_one_action(page, server_url):
    first_url = open_url(page, f"{server_url}/teacher?view=worksheets&lang=de").url
    page.locator(".st-key-new-secret button").click()
    page.wait_for_url(lambda url: url != first_url)
    second_url = wait_until_idle(page).url
    open_from_menu(page, "descent").go_back()
    assert wait_until_idle(page).url == second_url
    page.go_back()
    assert wait_until_idle(page).url == first_url


@pytest.mark.thorough
def test_back_returns_to_link_if_next_page_arrives_in_one_burst(own_page, server_url):
    own_page.add_init_script(BURST_SCRIPT)
    url = open_url(own_page, f"{server_url}/knn?k=9").url
    for _ in range(2):  # the second run is cached, and so has no pause
        open_from_menu(own_page, "metrics").go_back()
        assert own_page.url == url
        own_page.locator(f"{SLIDER}[name=k]").wait_for()
        wait_until_idle(own_page)


@pytest.mark.thorough
def test_embedded_figure_adds_no_history_entry(page, server_url):
    page.goto(f"{server_url}/_stcore/health")
    page.set_content(f'<iframe src="{server_url}/knn?k=3&lang=en&focus=1&embed=true" width=900 height=600>')
    entry_count = page.evaluate("history.length")
    frame = page.frames[1]
    frame.locator(SLIDER).wait_for()
    for k in ("7", "9"):
        wait_until_idle(frame).locator(SLIDER).fill(k)
        frame.wait_for_url(re.compile(f"k={k}"))
    assert page.evaluate("history.length") == entry_count


@pytest.mark.thorough
def test_text_too_long_for_link_survives_reload_in_its_tab(page, other_page, server_url):
    rng = Random(0)
    open_url(page, f"{server_url}/metrics?view=predictions&kind=labels")
    text = "".join(rng.choices("abcdefghijklmnopqrstuvwxyz\n", k=20_000))
    page.locator("textarea").first.fill(text)
    page.locator("textarea").first.press("Control+Enter")
    page.wait_for_url(re.compile("stored="))
    wait_until_idle(page).reload()
    page.get_by_text("A box holds 20,000 characters").wait_for()
    assert page.locator("textarea").first.input_value() == text
    other_page.goto(page.url)
    other_page.get_by_text("A part of this link is missing").wait_for()
