"""The server and browser fixtures."""

import os

import pytest
from playwright.sync_api import expect

from tools.browser import (
    TIMEOUT_MS,
    collect_console_errors,
    create_page,
    find_chromium,
    launch_chromium,
    open_url,
    serve_app,
    wait_until_idle,
)

# The end of the run removes the trailing "&" from the URL.
NAVIGATE_SCRIPT = """(url) => {
  history.replaceState({}, "", url.includes("?") ? `${url}&` : `${url}?&`);
  dispatchEvent(new PopStateEvent("popstate"));
}"""


@pytest.fixture(scope="session")
def browser():
    if not find_chromium():
        stop_test = pytest.fail if os.environ.get("CI") else pytest.skip
        stop_test("Browser tests need Chromium or Chrome on PATH.")
    expect.set_options(timeout=TIMEOUT_MS)
    # A test leaves its page before V8's optimising compilers pay off. They cost a fifth of a visit.
    with launch_chromium("--js-flags=--max-opt=1") as running:
        yield running


@pytest.fixture(scope="session")
def server_url(browser):
    with serve_app() as running:
        yield running


@pytest.fixture(scope="session")
def shared_tabs(browser):
    """Two tabs, each with its console errors. They are shared: a new tab costs as much as a page load."""
    return [
        (tab, collect_console_errors(tab))
        for tab in (create_page(browser, has_touch=True), create_page(browser))
    ]


def use_tab(tab, errors, server_url):
    tab.set_viewport_size({"width": 1280, "height": 720})
    tab.emulate_media(color_scheme="light")
    errors.clear()
    yield tab
    collected = list(errors)
    if tab.url.startswith(server_url):
        tab.evaluate("sessionStorage.clear()")
    tab.goto("about:blank")
    storage = {"origin": server_url, "storageTypes": "local_storage"}
    tab.context.new_cdp_session(tab).send("Storage.clearDataForOrigin", storage)
    assert collected == []


@pytest.fixture
def page(shared_tabs, server_url):
    """A 1280 × 720 tab. An error or warning in its console fails the test."""
    yield from use_tab(*shared_tabs[0], server_url)


@pytest.fixture
def other_page(shared_tabs, server_url):
    """A second tab, with its own session."""
    yield from use_tab(*shared_tabs[1], server_url)


@pytest.fixture(scope="session")
def loaded_tab(browser, server_url):
    """A tab that keeps the app loaded, with its console errors and the URLs of its requests."""
    tab, urls = create_page(browser), []
    tab.on("request", lambda request: urls.append(request.url))
    errors = collect_console_errors(tab)
    return open_url(tab, server_url), errors, urls


@pytest.fixture
def show_link(loaded_tab, server_url):
    """Shows a link as Back and Forward do, at a third of the cost of a page load, and returns the tab.

    An error in its console or a request to another origin fails the test.
    """
    tab, errors, urls = loaded_tab
    tab.set_viewport_size({"width": 1280, "height": 720})

    def navigate(link, color_scheme="light"):
        tab.emulate_media(color_scheme=color_scheme)
        tab.evaluate(NAVIGATE_SCRIPT, f"{server_url}/{link}")
        tab.wait_for_function("!location.href.endsWith('&')")
        return wait_until_idle(tab)

    yield navigate
    own_prefixes = (server_url, "data:", f"blob:{server_url}")
    problems = [*errors, *(url for url in urls if not url.startswith(own_prefixes))]
    errors.clear(), urls.clear()
    assert problems == []
