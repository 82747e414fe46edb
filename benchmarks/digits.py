"""From lifting the pen to the painted prediction in Chromium: python -m benchmarks.digits"""

import statistics
from functools import partial
from random import Random

from playwright.sync_api import Page

from benchmarks.controls import TIMER_SCRIPT, measure_baseline_ms, measure_ms, wait_for_preload
from benchmarks.serving import print_row, print_table_header
from tools.browser import create_page, launch_chromium, open_url, serve_app, wait_until_idle

MODEL_IDS, REPETITION_COUNT = ("knn", "logistic", "network"), 7
SEVEN = ((0.25, 0.15), (0.72, 0.15), (0.4, 0.85))  # in fractions of the pad
METRICS = "[data-testid=stMetricValue]"


def draw_seven(page: Page, rng: Random) -> None:
    """Draw a seven on the pad of `page`, with its corners moved by `rng`."""
    box = page.locator(".pad-surface").bounding_box()
    for index, corner in enumerate(SEVEN):
        x, y = (value + rng.uniform(-0.08, 0.08) for value in corner)
        page.mouse.move(box["x"] + x * box["width"], box["y"] + y * box["height"], steps=5)
        if index == 0:
            page.mouse.down()
    page.wait_for_timeout(50)
    page.mouse.up()


def main() -> None:
    with launch_chromium() as browser:
        page, rng = create_page(browser, has_animations=True), Random()
        baseline = measure_baseline_ms(page)
        print_table_header(
            f"A drawn digit (the baseline takes {baseline:.0f} ms)", "Model", "ms", "Times faster"
        )
        with serve_app() as server_url:
            wait_for_preload(page, server_url)
            for model_id in MODEL_IDS:
                open_url(page, f"{server_url}/digits?model={model_id}").evaluate(TIMER_SCRIPT)
                times = []
                for _ in range(REPETITION_COUNT):
                    page.locator(".digit-pad [name=clear]").click()
                    times.append(measure_ms(wait_until_idle(page), partial(draw_seven, page, rng), METRICS))
                print_row(model_id, f"{(median := statistics.median(times)):.0f}", f"{baseline / median:.1f}")


if __name__ == "__main__":
    main()
