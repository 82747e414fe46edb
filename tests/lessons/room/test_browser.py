"""A teacher and three phones, each in its own browser context.

A room polls, so its pages are never idle: each step waits for what it expects.
"""

import io
import re
from contextlib import ExitStack
from urllib.parse import urlsplit

import pandas as pd
import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from core.datasets import catalog
from core.digits.parameters import EXAMPLES
from core.digits.pictures import simulate_shapes
from tests.helpers.browser_page import find_marks, get_query_params
from tools.browser import SLIDER, collect_console_errors, create_page, find_chromium, open_url, serve_app

SCHOOL_HOST = "lab.school.test"
COUNT = ".st-key-room-count"


class Classroom:
    """The pages of a teacher and of three phones, on the server at `url`."""

    def __init__(self, browser, url):
        self.url = url
        self.teacher = create_page(browser)
        self.phones = [create_page(browser, 390, 800) for _ in range(3)]
        self.errors = [collect_console_errors(page) for page in (self.teacher, *self.phones)]

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for page in (self.teacher, *self.phones):
            page.context.close()

    def join_room(self):
        self.code = self.teacher.locator(".st-key-room-code").inner_text()
        for phone in self.phones:
            phone.goto(f"{self.url}/room?code={self.code}")

    def open_room(self):
        self.teacher.goto(f"{self.url}/room")
        press_button(self.teacher, "Open a room")
        self.join_room()
        expect(self.teacher.locator(COUNT)).to_contain_text("3 in the room")

    def expect_count(self, text):
        expect(self.teacher.locator(COUNT)).to_contain_text(text)

    def press_clicker(self, label):
        """Press Page Down once the clicker's button has `label`."""
        expect(self.teacher.locator("[class*=st-key-action-room-next]")).to_have_text(label)
        self.teacher.keyboard.press("PageDown")


def press_button(page, name):
    page.get_by_role("button", name=name).first.click()


def cast_vote(phone, letter):
    press_button(phone, re.compile(rf"^{letter} "))
    expect(phone.get_by_text(f"Your answer {letter} is counted")).to_be_visible()


def submit_work(phone, confirmation):
    press_button(phone, "Submit")
    expect(phone.locator(".st-key-room-bar")).to_contain_text(confirmation)


def wait_until_stored(page, text, count):
    """Wait until `count` entries of the room in the storage of `page` contain `text`."""
    script = "([text, n]) => Object.values(localStorage).filter((entry) => entry.includes(text)).length === n"
    page.wait_for_function(script, arg=[text, count], polling=100)


def wait_until_joined(phone):
    """Wait until `phone` has stored its membership, and that it has followed the teacher."""
    phone.wait_for_function("Object.keys(localStorage).some((key) => key.endsWith('followed'))", polling=100)


@pytest.fixture
def classroom(browser, server_url):
    with Classroom(browser, server_url) as classroom:
        yield classroom
        assert not any(
            page.get_by_test_id("stException").count() for page in (classroom.teacher, *classroom.phones)
        )
        assert not any(classroom.errors)


def test_class_votes_twice_and_teacher_downloads_and_closes(classroom):
    teacher, phones = classroom.teacher, classroom.phones
    open_url(teacher, f"{classroom.url}/knn?projector=1&tab=try&experiment=scaling")
    press_button(teacher, "Ask the class")
    expect(teacher.get_by_text("Phones cannot reach this computer")).to_be_visible()
    classroom.join_room()
    for phone, letters in zip(phones, ("AC", "A", "B"), strict=True):
        for letter in letters:
            cast_vote(phone, letter)
    classroom.expect_count("3 of 3")
    assert not teacher.locator(".room-bar").count()
    assert teacher.locator(".st-key-figure").is_visible()
    wait_until_stored(phones[0], '"choice":3', 1)
    phones[0].reload()
    expect(phones[0].get_by_text("Your answer C is counted")).to_be_visible()

    classroom.press_clicker("Close the vote")
    expect(teacher.locator(".room-bar")).to_have_text(["1 (33%)"] * 3)
    classroom.press_clicker("Discuss and vote again")
    expect(phones[1].get_by_text("vote again")).to_be_visible()
    cast_vote(phones[1], "C")
    classroom.expect_count("1 of 3")
    for label in ("Close the vote", "Show what happens", "Reveal the answer"):
        classroom.press_clicker(label)
    expect(teacher.locator(".st-key-outcome")).to_contain_text("Unscaled, it is 66.7%")
    expect(teacher.locator(".room-bar").last).to_have_text("Second: 1 (100%)")
    expect(phones[1].get_by_text("You predicted it")).to_be_visible()
    assert "k" not in get_query_params(teacher)  # the clicker has not moved the slider

    teacher.goto(f"{classroom.url}/room?view=results")
    with teacher.expect_download() as download:
        press_button(teacher, "Download results")
    assert sorted(pd.read_csv(download.value.path())["answer"]) == ["A", "B", "C", "C"]
    press_button(teacher, "Close the room")
    press_button(teacher, "Delete everything")
    expect(phones[2].get_by_text("This room is closed")).to_be_visible()
    for page in (teacher, *phones):
        page.wait_for_function(
            "!Object.keys(localStorage).some((key) => key.includes('lab/room'))", polling=100
        )


@pytest.mark.thorough
def test_restart_keeps_code_and_votes_even_of_a_sleeping_phone(browser):
    flags = [f"--host-resolver-rules=MAP {SCHOOL_HOST} 127.0.0.1", "--no-proxy-server"]
    with ExitStack() as stack:
        school_browser = stack.enter_context(
            browser.browser_type.launch(executable_path=find_chromium(), args=flags)
        )
        with serve_app() as url:
            classroom = Classroom(school_browser, url.replace("127.0.0.1", SCHOOL_HOST))
            teacher, phones = classroom.teacher, classroom.phones
            classroom.open_room()
            [qr_code] = zxingcpp.read_barcodes(Image.open(io.BytesIO(teacher.screenshot())))
            assert qr_code.text.startswith(f"{classroom.url}/room?code={classroom.code}&")
            assert (
                teacher.evaluate("localStorage['lab/room-host/1/secret']")
                not in qr_code.text + teacher.content()
            )
            teacher.get_by_text("Type a question").click()
            for label, text in (("Question", "<b>2*3</b>?"), ("Answer A", "5"), ("Answer B", "$6$")):
                teacher.get_by_label(label, exact=True).fill(text)
            press_button(teacher, "Ask the class")
            expect(phones[0].get_by_text("<b>2*3</b>?")).to_be_visible()
            cast_vote(phones[0], "A")
            cast_vote(phones[1], "B")
            wait_until_stored(teacher, '["vote"', 2)
            phones[0].goto("about:blank")
        stack.enter_context(serve_app(port=urlsplit(url).port))
        teacher.reload()
        classroom.expect_count("2 of 3")
        cast_vote(phones[2], "B")
        phones[0].goto(qr_code.text)  # a second scan
        expect(phones[0].get_by_text("Your answer A is counted")).to_be_visible()
        classroom.expect_count("3 of 3")
        assert teacher.locator(".st-key-room-code").inner_text() == classroom.code
        classroom.press_clicker("Close the vote")
        expect(teacher.locator(".room-bar")).to_have_text(["1 (33%)", "2 (67%)"])


@pytest.mark.thorough
def test_sent_screen_then_collected_lines(classroom):
    teacher, phones = classroom.teacher, classroom.phones
    open_url(teacher, f"{classroom.url}/knn?k=9")
    press_button(teacher, "Room")
    press_button(teacher, "Send this screen")
    classroom.join_room()
    for phone in phones:
        expect(phone.locator(SLIDER)).to_have_value("9")
    wait_until_joined(phones[0])
    phones[0].locator(SLIDER).fill("4")
    phones[0].wait_for_url(re.compile(r"\bk=4\b"))
    phones[0].reload()
    expect(phones[0].locator(".st-key-room-bar")).to_be_visible()
    expect(phones[0].locator(SLIDER)).to_have_value("4")

    teacher.goto(f"{classroom.url}/regression?view=line&plan=3&slide=1&projector=1")
    teacher.locator("[class*=st-key-action-room-start]").wait_for()
    teacher.locator(".st-key-clicker").wait_for(state="attached")
    teacher.keyboard.press("PageDown")
    for step_count, phone in enumerate(phones, start=1):
        expect(phone.get_by_text("Not submitted yet")).to_be_visible()
        slider = phone.locator(f"{SLIDER}[name=slope]")
        for _ in range(step_count):
            slider.press("ArrowLeft")
        phone.wait_for_url(re.compile("slope="))
        submit_work(phone, "Submitted")
    expect(find_marks(teacher, "lines")).to_have_count(3)
    assert not find_marks(teacher, "best").count()
    classroom.press_clicker("Show least squares")
    expect(find_marks(teacher, "best")).to_have_count(1)
    expect(phones[2].get_by_text("Submissions are closed")).to_be_visible()


@pytest.mark.thorough
@pytest.mark.parametrize(
    ("link", "marks", "reveal_label", "sentence"),
    [
        ("tree?view=build", "ranked", "Rank by validation", "no tree is clearly better"),
        ("bias_variance?view=sample", "class_fits", "Show the true function", "Their mean misses"),
    ],
)
def test_collected_work_reaches_projector(classroom, link, marks, reveal_label, sentence):
    teacher = open_url(classroom.teacher, f"{classroom.url}/{link}&projector=1")
    press_button(teacher, "Room")
    press_button(teacher, "Collect")
    classroom.join_room()
    for phone in classroom.phones:
        submit_work(phone, "Submitted")
    expect(find_marks(teacher, marks)).to_have_count(3)
    classroom.press_clicker(reveal_label)
    expect(teacher.locator(".st-key-sentence")).to_contain_text(sentence)


@pytest.mark.thorough
def test_teacher_removes_drawing_and_it_stays_removed(classroom):
    teacher, shapes = open_url(classroom.teacher, f"{classroom.url}/digits?view=own"), simulate_shapes()
    press_button(teacher, "Room")
    press_button(teacher, "Collect")
    classroom.join_room()
    for index, phone in enumerate(classroom.phones):
        phone.wait_for_url("**/digits?**")
        wait_until_joined(phone)
        phone.goto(f"{phone.url}&examples={EXAMPLES.serialize((shapes[index], shapes[-1 - index]))}")
        submit_work(phone, "Submitted")
    thumbnails = teacher.locator(".example-row button img")
    expect(thumbnails).to_have_count(6)
    removed = teacher.locator(f'.example-row img[src="{thumbnails.first.get_attribute("src")}"]')
    removed.click()
    expect(thumbnails).to_have_count(5)
    for page in (*classroom.phones, teacher):  # each merges its stored records into the room
        page.reload()
        expect(page.locator(".digit-pad")).to_be_visible()
    expect(teacher.locator(".st-key-room-panel")).to_be_visible()
    expect(thumbnails).to_have_count(5)
    expect(removed).to_have_count(0)


@pytest.mark.thorough
def test_given_table_and_its_competition_survive_restart(browser, tmp_path):
    path = tmp_path / "birds.csv"
    catalog.load_dataset("penguins").frame.to_csv(path, index=False)
    with ExitStack() as stack:
        with serve_app() as url:
            classroom = stack.enter_context(Classroom(browser, url))
            teacher, phones = classroom.teacher, classroom.phones
            classroom.open_room()
            press_button(teacher, "Own table")
            teacher.locator("input[type=file]").set_input_files(path)
            teacher.locator(".st-key-use-table button:enabled").click()
            teacher.get_by_text("may see and download these rows").click()
            press_button(teacher, "Give it to the class")
            expect(teacher.get_by_text("The class has")).to_be_visible()
            phones[0].goto(f"{url}/knn?data=class")
            expect(phones[0].get_by_test_id("stMetric").first).to_be_visible()

            teacher.get_by_role("radio", name="Competition").click()
            expect(teacher.get_by_text("may have seen the test rows")).to_be_visible()
            press_button(teacher, "Start the competition")
            submit_work(phones[0], "1 of 5 used")
            wait_until_stored(teacher, '["submission"', 1)
        stack.enter_context(serve_app(port=urlsplit(url).port))
        expect(teacher.locator("[data-test-connection-state=CONNECTED]")).to_be_visible()
        for phone, model, count in zip(phones, ("tree", "bayes", "logistic"), "211", strict=True):
            phone.goto(f"{url}/workbench?view=problem&data=competition&model={model}")
            submit_work(phone, f"{count} of 5 used")
        expect(find_marks(teacher, "ranked")).to_have_count(3)
        phones[1].locator(".st-key-room-name a").click()
        expect(phones[1].locator(".st-key-room-leaderboard th")).to_have_text(["Team", "Public"])
        assert '"private"' not in phones[0].evaluate("JSON.stringify(Object.values(localStorage))").replace(
            "\\", ""
        )
        classroom.press_clicker("Reveal the private scores")
        expect(teacher.locator(".st-key-sentence")).to_contain_text("selects for luck")
        expect(phones[1].locator(".st-key-room-leaderboard th")).to_have_text(["Team", "Public", "Private"])
