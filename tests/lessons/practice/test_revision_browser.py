"""Test me and the flash cards, with the browser's storage and time zone."""

import json
from datetime import UTC, datetime, timedelta
from pathlib import Path
from zoneinfo import ZoneInfo

import pytest
from playwright.sync_api import expect

from tests.lessons.practice.test_revision import STORED_QUIZ
from tools.browser import collect_console_errors, create_page, open_url, wait_until_idle

PREFIX = "lab/revision/1/"


def read_entry(page, name):
    return json.loads(page.evaluate("key => localStorage[key] ?? 'null'", PREFIX + name))


def write_entry(page, name, value):
    page.evaluate("([key, text]) => localStorage[key] = text", [PREFIX + name, json.dumps(value)])


def click_button(page, name):
    page.get_by_role("button", name=name, exact=True).click()


@pytest.mark.thorough
def test_wrong_answer_survives_reload_and_returns_on_pupils_next_day(browser, server_url):
    # In this zone the date is not the UTC date, and midnight is at least an hour away.
    zone = "Etc/GMT+12" if datetime.now(UTC).time().isoformat() < "11" else "Etc/GMT-14"
    today = datetime.now(ZoneInfo(zone)).date()
    with create_page(browser, 390, 800, timezone_id=zone) as page:
        errors, step = collect_console_errors(page), page.locator(".st-key-step")
        questions = [*json.loads(STORED_QUIZ)["questions"][1:], ["matrix.1", 1]]  # TP 28, FP 40, FN 12
        quiz = json.dumps({"questions": questions, "answers": [["0", "en"]] * 9, "index": 9})
        page.add_init_script(f"localStorage['{PREFIX}quiz'] ??= {json.dumps(quiz)}")
        open_url(page, f"{server_url}/practice?view=quiz&lessons=metrics")
        for text, expected_text in (("many", "cannot be read"), ("0.7", "That is recall")):
            page.get_by_label("Your answer").fill(text)
            page.keyboard.press("Enter")
            expect(step).to_contain_text(expected_text)
        click_button(page, "Show my score")
        expect(page.get_by_text("Your last test: 4 of 10 right")).to_be_visible()
        expect(page.locator(".st-key-topic-scores")).to_contain_text("Linear regression 1/2")
        expect(page.get_by_text("1 question comes again tomorrow.")).to_be_visible()
        wait_until_idle(page)
        assert read_entry(page, "review/matrix.1") == {"due": str(today + timedelta(1)), "correct": 0}

        write_entry(page, "review/matrix.1", {"due": str(today), "correct": 0})
        page.reload()
        wait_until_idle(page)
        expect(page.get_by_text("1 question is due again today.")).to_be_visible()
        click_button(page, "Start a test")
        expect(step).to_contain_text("Question 1 of 10")
        wait_until_idle(page)
        assert "matrix.1" in dict(read_entry(page, "quiz")["questions"])
        assert not errors


@pytest.mark.thorough
def test_cards_keep_marks_until_start_afresh_and_download_for_anki(page, server_url):
    open_url(page, f"{server_url}/practice?view=cards&lessons=knn&cards=concepts")
    front, fronts = page.locator(".st-key-front"), []
    for label in ("Ask me again", "I knew it", "I knew it"):
        fronts.append(front.inner_text())
        page.get_by_role("button", name="Show the answer").dblclick()  # the second click marks nothing
        click_button(page, label)
        expect(front).not_to_have_text(fronts[-1])
    wait_until_idle(page).reload()
    expect(front).to_have_text(fronts[0])
    expect(page.get_by_text("2 of 3 known")).to_be_visible()

    page.get_by_text("Take these cards to Anki").click()
    with page.expect_download() as download:
        click_button(page, "Download 3 cards")
    text = Path(download.value.path()).read_text(encoding="utf-8")
    assert all(question in text for question in fronts)

    open_url(page, f"{server_url}/practice")
    click_button(page, "Start afresh")
    click_button(page, "Delete it")
    page.wait_for_function(
        "prefix => !Object.keys(localStorage).some(key => key.startsWith(prefix))", arg=PREFIX
    )
