"""The home page's pictures, taken from the lessons themselves: python -m tools.pictures [LESSON ...]

They have no words and no background, so one picture serves both languages and both themes.
With no lesson named, it makes all of them and the README's animation.
"""

import io
import sys
from collections.abc import Iterator

from PIL import Image, ImageDraw, ImageOps
from playwright.sync_api import Page

from pages.charts.style import COLORS, GRAY
from pages.ui import navigation
from tools.browser import (
    CHART,
    ROOT,
    SLIDER,
    create_page,
    launch_chromium,
    open_url,
    serve_app,
    wait_until_idle,
)

SIZE = (600, 300)
ORANGE, GREEN = COLORS[1:3]
# A query and a chart index, for the lessons whose default first chart is not representative.
THUMBNAIL_SOURCES = {
    "basics": ("learned=1", 0),
    "preprocessing": ("", 0),
    "knn": ("data=penguins&k=9", 0),
    "tree": ("depth=5", 1),
    "logistic": ("view=map", 0),
    "ensembles": ("view=adaboost", 0),
    "neural_network": ("view=training&layers=2", 1),
    "descent": ("method=stochastic&step=60", 0),
    "regularization": ("view=geometry", 0),
    "metrics": ("view=threshold", 0),
    "validation": ("view=folds", 0),
    "text": ("view=filter&example=padded", 0),
    "workbench": ("view=data", 0),
}
# Links, and the values of their main control.
TOUR = {
    "": (),
    "knn": (1, 3, 7, 15, 30, 50, 7),
    "tree": (1, 2, 3, 4, 5),
    "descent?projector=1&plan=3&slide=6": (0, 1, 2, 4, 8, 16, 40),
    "knn?k=25&pin=k%3D1": (),
    "practice": (),
}
MARKS_ONLY_CSS = f"""
  html, body, .stApp {{ background: transparent !important; }}
  .live {{ --st-text-color: {GRAY}; --st-background-color: transparent; }}
  svg.marks :is(text, .role-axis, .role-legend) {{ visibility: hidden; }}
"""


def capture_thumbnail(page: Page, server_url: str, lesson: str) -> Image.Image:
    """Return a screenshot of the representative chart of `lesson`."""
    query, chart_index = THUMBNAIL_SOURCES.get(lesson, ("", 0))
    page.goto(f"{server_url}/{lesson}?{query}")
    page.add_style_tag(content=MARKS_ONLY_CSS)  # before the figure reads the theme's colors
    chart = wait_until_idle(page).locator(f".st-key-figure {CHART}").nth(chart_index)
    image = Image.open(io.BytesIO(chart.screenshot(omit_background=True)))
    return ImageOps.pad(
        image.crop(image.getchannel("A").point(lambda alpha: alpha > 20).getbbox()), SIZE
    ).quantize(128)


def draw_checklist() -> Image.Image:
    """Return a drawn checklist, for a page that has no figure."""
    image = Image.new("RGBA", SIZE)
    draw = ImageDraw.Draw(image)
    for y, length, is_done in ((52, 270, True), (150, 200, True), (248, 240, False)):
        draw.rounded_rectangle((210, y - 13, 210 + length, y + 13), 13, fill=f"{GRAY}80")
        draw.circle(
            (140, y), 38, fill=GREEN if is_done else None, outline=GREEN if is_done else ORANGE, width=7
        )
        if is_done:
            draw.line([(121, y), (135, y + 15), (160, y - 14)], fill="white", width=9, joint="curve")
    return image


def capture_tour(page: Page, server_url: str) -> Iterator[tuple[Image.Image, int]]:
    """Yield the screenshots of `TOUR`, each with its duration in milliseconds."""
    for link, values in TOUR.items():
        open_url(page, f"{server_url}/{link}")
        for value in values or [None]:
            if value is not None:
                page.locator(SLIDER).first.fill(str(value))
            yield (
                Image.open(io.BytesIO(wait_until_idle(page).screenshot())),
                2400 if value in (None, *values[-1:]) else 450,
            )


def main(lessons: list[str]) -> None:
    with serve_app() as server_url, launch_chromium() as browser:
        page = create_page(browser, device_scale_factor=1.5)
        for lesson in lessons or (*navigation.get_lesson_ids(), "practice"):
            image = (
                capture_thumbnail(page, server_url, lesson)
                if lesson in navigation.get_lesson_ids()
                else draw_checklist()
            )
            image.save(ROOT / "data" / "pictures" / f"{lesson}.png", optimize=True)
        if not lessons:
            (first, *rest), durations = zip(*capture_tour(create_page(browser), server_url), strict=True)
            first.save(
                ROOT / "docs" / "tour.webp", save_all=True, append_images=rest, duration=durations, quality=80
            )


if __name__ == "__main__":
    main(sys.argv[1:])
