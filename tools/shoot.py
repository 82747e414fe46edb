"""Screenshots of links: python -m tools.shoot DIRECTORY "knn?k=1" "tree?lang=de" [--dark]"""

import argparse
import re
from pathlib import Path

from tools.browser import collect_console_errors, create_page, launch_chromium, open_url, serve_app


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output_directory", type=Path)
    parser.add_argument("links", nargs="+")
    parser.add_argument("--dark", action="store_true")
    parser.add_argument("--size", default="1280x720")
    parser.add_argument("--tabs", action="store_true", help="scroll down to the tabs, and make room for them")
    options = parser.parse_args()
    width, height = map(int, options.size.split("x"))
    theme = "dark" if options.dark else "light"
    with serve_app() as server_url, launch_chromium() as browser:
        page = create_page(browser, width, height, color_scheme=theme)
        errors = collect_console_errors(page)
        for link in options.links:
            open_url(page, f"{server_url}/{link}")
            suffix = " tabs" if options.tabs else ""
            name = re.sub(r"\W+", "-", f"{link[:80] or 'home'} {theme} {width}{suffix}")
            path = options.output_directory / f"{name}.png"
            if options.tabs:
                page.set_viewport_size({"width": width, "height": 2600})
                page.get_by_test_id("stTabs").screenshot(path=path)
            else:
                page.screenshot(path=path)
            print(path, *errors, sep="\n  ")
            errors.clear()


if __name__ == "__main__":
    main()
