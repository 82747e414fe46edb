"""Time to mark a class's homework: python -m benchmarks.marking

Each of 35 pupils has six exercises, and makes every typical mistake once before the correct answer.
"""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

from core.practice.catalog import generate_exercise
from core.practice.homework.assignment import Assignment
from core.practice.homework.hand_in import parse_hand_in
from core.practice.homework.marking import mark_hand_in
from pages.i18n.translator import load_texts
from tests.helpers.homework import export_file, solve_assignment
from tools.browser import create_page, launch_chromium, open_url, serve_app

PUPIL_COUNT = 35
# The second double lesson's homework, whose exercises take the longest to generate.
ASSIGNMENT = Assignment(("scaling", "vote", "distance", "gini", "entropy", "better_split"))


def write_files(directory: Path) -> list[Path]:
    """Return the paths of the class's hand-in files, which are written to `directory`."""
    mistakes = load_texts("mistakes")["mistakes"].values()
    distractors = {key.partition(".")[2] for texts in mistakes for key in texts["distractors"]}
    paths = [directory / f"{index}.txt" for index in range(PUPIL_COUNT)]
    for path in paths:
        path.write_bytes(export_file(solve_assignment(ASSIGNMENT, f"Pupil {path.stem}", distractors)))
    return paths


def main() -> None:
    """Print the CPU time of the marking alone, and the time from the drop to the table in Chromium."""
    with TemporaryDirectory() as directory:
        paths = write_files(Path(directory))
        generate_exercise.cache_clear()
        start = time.process_time()
        for path in paths:
            mark_hand_in(parse_hand_in(path.read_bytes()))
        print(f"Marking: {time.process_time() - start:.1f} s of CPU time")
        with serve_app() as url, launch_chromium() as browser:
            page = open_url(create_page(browser), f"{url}/teacher?view=marking")
            start = time.perf_counter()
            page.locator("input[type=file]").set_input_files(paths)
            page.locator(".class-table tbody tr").nth(PUPIL_COUNT - 1).wait_for()
            print(f"From the drop to the table: {time.perf_counter() - start:.1f} s")


if __name__ == "__main__":
    main()
