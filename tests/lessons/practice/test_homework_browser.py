"""Homework from the teacher's ticks to the class table."""

import re
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import expect

from tests.helpers.browser_page import get_query_params
from tests.helpers.homework import build_zip
from tools.browser import create_page, open_url, serve_app, wait_until_idle


def read_table(page):
    """Return the counts in the exercise's table, row by row."""
    cells = page.locator(".st-key-statement td").all_inner_texts()
    return [int(cell) for cell in cells if cell.isdigit()]


def submit_answers(page, *answers):
    """Submit each text of `answers`, and wait for the text that it is paired with."""
    for text, expected_text in answers:
        page.get_by_label("Your answer").fill(text)
        page.keyboard.press("Enter")
        expect(page.locator(".st-key-exercise")).to_contain_text(expected_text)
        if expected_text.startswith("Step"):
            expect(page.get_by_label("Your answer")).to_have_value("")


def start_homework(page, name):
    """Start as `name`, and return the fractions that the confusion matrix on screen gives."""
    page.get_by_label("Your name").fill(name)
    page.keyboard.press("Enter")
    expect(page.locator(".st-key-homework-status")).to_contain_text(f"Week 3 · {name}: 0 of 2")
    expect(page.locator(".st-key-statement td")).to_have_count(6)
    tn, fp, fn, tp = read_table(page)
    total = tn + fp + fn + tp
    return {
        "accuracy": f"{tp + tn}/{total}",
        "error_rate": f"{fp + fn}/{total}",
        "precision": f"{tp}/{tp + fp}",
        "recall": f"{tp}/{tp + fn}",
        "specificity": f"{tn}/{tn + fp}",
        "f_one": f"{2 * tp}/{2 * tp + fp + fn}",
    }


def download_file(page, key, directory):
    with page.expect_download() as download:
        wait_until_idle(page).locator(f".st-key-{key} button").click()
    download.value.save_as(path := directory / download.value.suggested_filename)
    return path


@pytest.mark.thorough
def test_three_pupils_hand_in_and_class_table_names_their_mistakes(browser, tmp_path):
    with create_page(browser) as page:
        with serve_app() as address:
            open_url(page, f"{address}/teacher?homework_title=Week+3")
            page.get_by_text("Scores from a confusion matrix").click()
            page.get_by_text("Gini impurity").click()
            link_input = page.get_by_label("Link for the class")
            expect(link_input).to_have_value(re.compile("matrix-gini"))
            link = link_input.input_value()
            page.get_by_role("link", name="Open it as a pupil").click()

            anna = start_homework(page, "Anna")
            submit_answers(page, (anna["accuracy"], "Step 2"), (anna["recall"], "That is recall"))
            page.wait_for_function("Object.values(localStorage).some(text => text.includes('step = 2'))")
            page.evaluate("sessionStorage.clear()")  # as if the tab were closed
            page.goto("about:blank")

        with serve_app(port=urlsplit(address).port):
            page.goto(link)
            page.get_by_role("button", name="Continue as Anna").click()
            expect(page.locator(".st-key-step")).to_contain_text("Step 2")
            submit_answers(page, (anna["precision"], "Step 3"), (anna["recall"], "Step 4"))
            submit_answers(page, (anna["f_one"], "4 of 4 points, 3 of them at the first try"))
            expect(page.locator(".st-key-homework-status")).to_contain_text("1 of 2")
            paths = [download_file(page, "hand-in", tmp_path)]

            page.get_by_role("button", name="Change pupil").click()
            ben = start_homework(page, "Ben <b>")
            submit_answers(page, (ben["error_rate"], "That is the error rate"))
            paths.append(download_file(page, "hand-in", tmp_path))

            page.get_by_role("button", name="Change pupil").click()
            zoe = start_homework(page, "Zoë")
            submit_answers(page, (zoe["accuracy"], "Step 2"), (zoe["precision"], "Step 3"))
            submit_answers(page, (zoe["specificity"], "That is specificity"))
            paths.append(download_file(page, "hand-in", tmp_path))
            assert [path.name for path in paths] == ["Anna_Week-3.txt", "Ben-b_Week-3.txt", "Zoë_Week-3.txt"]

            members = {
                f"{index}_assignsubmission_file/{paths[index].name}": paths[index].read_bytes()
                for index in (1, 2)
            }
            (tmp_path / "moodle.zip").write_bytes(build_zip(members))
            with (tmp_path / "huge.zip").open("wb") as file:
                file.truncate(21 * 10**6)
            open_url(page, f"{address}/teacher?view=marking")
            page.locator("input[type=file]").set_input_files([paths[0], *tmp_path.glob("*.zip")])
            rows = page.locator(".class-table tbody tr")
            expect(rows).to_have_text(["Anna3 | 4*3 | 4–", "Ben <b>0 | 0*0 | 0*–", "Zoë2 | 2*2 | 2*–"])
            expect(page.locator("[class*=st-key-mistake-]")).to_contain_text(
                [
                    re.compile(r"1 swaps precision and recall\s*Anna"),
                    re.compile(r"1 gives the error rate instead of the accuracy\s*Ben <b>"),
                    re.compile(r"1 gives the specificity instead of the recall\s*Zoë"),
                ]
            )
            expect(page.locator(".st-key-notices")).to_contain_text("huge.zip: larger than 20 MB")
            assert "\nAnna,3,4,9,1," in download_file(page, "gradebook", tmp_path).read_text(encoding="utf-8")

            page.locator(".st-key-mistake-0 a").click()
            page.wait_for_url("**/metrics?view=counts*")
            wait_until_idle(page).go_back()
            expect(rows).to_have_count(3)


@pytest.mark.thorough
def test_stored_worksheets_link_opens_teacher_page_and_back_leaves_it(page, server_url):
    params = {"view": "worksheets", "secret": "0" * 32, "kinds": "gini", "lang": "de"}
    open_url(page, f"{server_url}/glossary")
    page.goto(f"{server_url}/practice?view=worksheets&secret={params['secret']}&kinds=gini&lang=de")
    page.wait_for_url("**/teacher?*")
    assert get_query_params(wait_until_idle(page)) == params
    for _ in range(3):  # the redirect adds up to two entries, one for the query and one for the path
        if "/glossary" not in page.url:
            wait_until_idle(page).go_back()
            wait_until_idle(page)
    assert "/glossary" in page.url
