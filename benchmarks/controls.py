"""Input to repainted figure in Chromium: python -m benchmarks.controls [LINK ...]

On each view it times a seed and a sidebar setting, with values that are new to the server and with cached
ones, and a tab. `--repetitions` sets how many times each is measured.
"""

import argparse
import statistics
from collections import defaultdict
from collections.abc import Callable
from random import randrange

from playwright.sync_api import Page

from benchmarks.serving import BASELINE, VIEWS, print_row, print_table_header
from tools.browser import create_page, launch_chromium, open_url, serve_app, wait_until_idle

MINIMAL_PAGES = ("one_switch", "empty_lesson")  # pages beside the baseline
COLUMNS = ("New seed", "New setting", "Cached setting", "Tab")
# From the last input to the frame that is painted after the last change to the element at `window.watched`.
TIMER_SCRIPT = """() => {
  const changed = ({target}) => (target.closest ? target : target.parentElement)?.closest(window.watched);
  const recordPaint = () => requestAnimationFrame(() => {
    const channel = new MessageChannel();
    channel.port1.onmessage = () => (window.finished = performance.now());
    channel.port2.postMessage(0);
  });
  const main = document.querySelector('[data-testid=stMain]');
  const changes = {subtree: true, childList: true, characterData: true, attributeFilter: ['d', 'transform']};
  new MutationObserver((records) => records.some(changed) && recordPaint()).observe(main, changes);
  main.addEventListener('load', (event) => changed(event) && recordPaint(), true);
  const begin = (event) => (window.begun = event.timeStamp);
  for (const type of ['keydown', 'pointerup']) addEventListener(type, begin, true);
}"""
MAIN, FIGURE = "[data-testid=stMain]", ".st-key-figure"
SWITCH = ":is([role=radio], [data-testid=stCheckbox] label):not(.st-key-sidebar-header *):visible"


def measure_ms(page: Page, action: Callable[[], None], watched: str = FIGURE) -> float:
    """Return the time from `action` to the last change within `watched`, or 0 if nothing changes."""
    page.evaluate("watched => (window.watched = watched)", watched if page.locator(watched).count() else MAIN)
    action()
    return wait_until_idle(page).evaluate("window.finished > begun ? finished - begun : 0")


def measure_baseline_ms(page: Page) -> float:
    """Return the median time of a move of the baseline's slider in `page`."""
    with serve_app(BASELINE) as server_url:
        slider = open_url(page, server_url).get_by_role("slider")
        page.evaluate(TIMER_SCRIPT)
        return statistics.median(measure_ms(page, lambda: slider.press("ArrowRight")) for _ in range(7))


def measure_view(page: Page, repetition_count: int) -> dict[str, list[float]]:
    """Return the times in each of `COLUMNS`. After a new seed, the other value of a setting is new too."""
    seed, tabs = page.locator("[class*=st-key-seed-] input"), page.get_by_role("tab")
    switches = page.get_by_test_id("stSidebar").locator(SWITCH)
    has_switch, times = switches.count() > 0, defaultdict(list)
    if seed.count() and not seed.is_visible():
        page.locator(".st-key-details summary").click()
    switch = switches.last  # a model's setting, which follows those of the data

    def toggle_setting() -> None:
        if switch.get_attribute("aria-checked") == "true":  # the last of a row of buttons
            switches.nth(-2).click()
        else:
            switch.click()

    for _ in range(repetition_count):
        if seed.count():
            seed.fill(str(randrange(1_000_000)))
            times["New seed"].append(measure_ms(page, lambda: seed.press("Enter")))
        if has_switch:
            first_ms, second_ms = measure_ms(page, toggle_setting), measure_ms(page, toggle_setting)
            times["Cached setting"].append(second_ms)
            if seed.count() or not times["New setting"]:
                times["New setting"].append(first_ms)
    for index in (3, 0, 2)[: repetition_count * bool(tabs.count())]:
        times["Tab"].append(measure_ms(page, tabs.nth(index).click, MAIN))
    return times


def main(links: list[str], repetition_count: int) -> None:
    with launch_chromium() as browser:
        page = create_page(browser, has_animations=True)
        baseline = measure_baseline_ms(page)

        def measure_page(name: str, url: str) -> None:
            open_url(page, url).evaluate(TIMER_SCRIPT)
            times = measure_view(page, repetition_count)
            medians = (statistics.median(times[column] or [0]) for column in COLUMNS)
            print_row(name, *(f"{ms:.0f} ({baseline / ms:.2f})" if ms else "" for ms in medians))

        print_table_header(f"ms (times faster than the baseline's {baseline:.0f} ms)", "View", *COLUMNS)
        for minimal_page in MINIMAL_PAGES:
            with serve_app(BASELINE.with_stem(minimal_page)) as server_url:
                measure_page(minimal_page, server_url)
        with serve_app() as server_url:
            wait_for_preload(page, server_url)
            for link in links or VIEWS:
                measure_page(f"`{link}`", f"{server_url}/{link}")


def wait_for_preload(page: Page, server_url: str) -> None:
    """Open a lesson, after which the server imports all others in the background."""
    open_url(page, f"{server_url}/knn").wait_for_timeout(3000)


if __name__ == "__main__":
    parser = argparse.ArgumentParser()
    parser.add_argument("links", nargs="*")
    parser.add_argument("--repetitions", type=int, default=3)
    arguments = parser.parse_args()
    main(arguments.links, arguments.repetitions)
