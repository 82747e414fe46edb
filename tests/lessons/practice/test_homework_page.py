"""The views that set homework, show it to a pupil and mark it."""

from pathlib import Path
from unittest.mock import patch

import pytest

from core.practice.catalog import generate_exercise
from core.practice.homework.assignment import Assignment
from core.practice.homework.hand_in import parse_hand_in, serialize_hand_in
from core.practice.homework.inbox import MAX_FILE_COUNT
from pages.runtime.links import parse_query
from pages.ui.components import share
from tests.helpers.app import find_widget, get_page_text, open_page, run_app
from tests.helpers.homework import build_zip, export_file, list_answers, solve_assignment
from tests.helpers.practice import click_button, get_step_number, submit_answer

ASSIGNMENT = Assignment(("matrix", "gini"), "![x](y)")
LINK = f"practice?view=homework&assignment={ASSIGNMENT.text}"
FROZEN_LINK = "practice?view=homework&assignment=1.matrix-learning-gini.V29jaGUgMzogTWHDn2U.FFDSW"
FROZEN_FILE = Path(__file__).with_name("hand_in_v1.txt").read_bytes()


def open_tab(mock_browser, link):
    """Return a new session in a new tab, after the browser's first report."""
    mock_browser.entries = {key: text for key, text in mock_browser.entries.items() if "tab:" not in key}
    return run_app(open_page(link))


def start_homework(app, name):
    app.text_input(key="homework-name").set_value(name)
    return run_app(app.button(key="start-homework").click())


def load_hand_ins(mock_browser):
    entries = mock_browser.entries.items()
    return [parse_hand_in(text.encode()) for key, text in entries if key.startswith("browser:lab/homework/")]


def upload_files(app, files):
    [uploader] = app.get("file_uploader")
    uploads = [(name, raw, "text/plain") for name, raw in files.items()]
    return run_app(uploader.set_value(uploads if uploader.accept_multiple_files else uploads[0]))


def test_ticks_give_link_and_qr_code_for_other_devices():
    with (
        patch.object(share, "resolve_public_url", lambda t, page_url: (page_url, "")),
        patch.object(share, "build_qr_code", wraps=share.build_qr_code) as build_qr_code,
    ):
        app = open_page("teacher?exercises=matrix,vote,learning&homework_title=Woche+3:+Maße&lang=de")
        find_checkbox = {checkbox.key.split("-")[1]: checkbox for checkbox in app.checkbox}.get
        find_checkbox("vote").uncheck()
        run_app(find_checkbox("gini").check())
    assert build_qr_code.call_args.args[0].endswith(f"{FROZEN_LINK}&lang=de")
    assert "3 Aufgaben, 13 Punkte" in get_page_text(app)


@pytest.mark.thorough
def test_double_lesson_links_to_one_assignment_for_pupils_and_teacher():
    links = {
        link.proto.label: link.proto.query_string for link in open_page("course?view=4").get("page_link")
    }
    teacher_app = open_page(f"teacher?{links['Link and QR code for the class']}")
    assert parse_query(teacher_app.get("page_link")[0].proto.query_string) == parse_query(
        links["Start the homework"]
    )


def test_pupils_share_browser_and_continue_in_new_tab(mock_browser):
    app = start_homework(open_tab(mock_browser, LINK), "  ")
    assert "name first" in app.toast[0].value
    start_homework(app, "Anna")
    [hand_in] = load_hand_ins(mock_browser)
    for text in list_answers(generate_exercise("matrix", hand_in.derive_seed("matrix")), ["recall"]):
        submit_answer(app, text)
    assert "`![x](y)` · Anna: **1 of 2**" in get_page_text(app)
    assert "4 of 4 points,** 3 of them" in get_page_text(app)
    start_homework(run_app(app.button(key="close-homework").click()), "Ben")
    assert "Ben: **0 of 2**" in get_page_text(app)
    run_app(app.button(key="delete-homework").click())
    app = start_homework(open_tab(mock_browser, LINK), "ANNA")
    assert "Gini impurity of the parent" in get_page_text(app)
    assert [hand_in.name for hand_in in load_hand_ins(mock_browser)] == ["Anna"]


@pytest.mark.thorough
def test_file_continues_on_another_device_and_never_replaces_later_work(mock_browser):
    app = upload_files(
        open_tab(mock_browser, FROZEN_LINK), {"a.txt": FROZEN_FILE.replace(b"0,957", b"0,720")}
    )
    assert "was changed" in app.warning[0].value
    upload_files(app, {"a.txt": FROZEN_FILE})
    assert ("Zoë Müller: **1 of 3**" in get_page_text(app), get_step_number(app)) == (True, 2)
    click_button(app, "hint")
    assert "Hint:" in get_page_text(
        upload_files(open_tab(mock_browser, "practice?view=homework"), {"a.txt": FROZEN_FILE})
    )


def test_version_1_storage_opens_and_invalid_link_is_explained(mock_browser):
    mock_browser.entries = {
        "browser:lab/homework/1/FFDSW.5f3a9c01d2e4": serialize_hand_in(parse_hand_in(FROZEN_FILE)),
        "browser:lab/homework/1/FFDSW.000000000000": "\ud800",
    }
    app = open_tab(mock_browser, FROZEN_LINK[:-3])
    assert "damaged or incomplete" in app.warning[0].value
    run_app(app.button(key="resume-0-5f3a9c01d2e4").click())
    assert "Zoë Müller: **1 of 3**" in get_page_text(app)


@pytest.mark.thorough
def test_blocked_storage_keeps_homework_in_session_and_says_so(mock_browser):
    mock_browser.is_blocked = True
    app = click_button(start_homework(open_tab(mock_browser, LINK), "Anna"), "hint")
    assert "Hint:" in get_page_text(app)
    assert "Download your file before" in app.warning[0].value


def test_marking_keeps_files_across_drops_and_views_and_escapes_text():
    hand_in = solve_assignment(ASSIGNMENT, "![a](b)", ["recall"]).with_log(1, ())
    app = upload_files(open_page("teacher?view=marking"), {"![c](d).txt": b"", "other.txt": FROZEN_FILE})
    files = {"a.txt": export_file(hand_in), "b.txt": export_file(solve_assignment(ASSIGNMENT, "Ben"))}
    upload_files(app, {"class.zip": build_zip(files)})
    run_app(find_widget(run_app(find_widget(app, "view").set_value("assign")), "view").set_value("marking"))
    run_app(find_widget(app, "pupil").set_value(0))
    text = get_page_text(app)
    assert all(
        part in text
        for part in (
            "`![x](y)` · 2 pupils",
            "`![c](d).txt`: not a",
            "other.txt: belongs",
            "**1 swaps",
            "Not begun",
        )
    )
    assert "parent" not in text  # the first question of the exercise that was not begun
    assert [element.value for element in app.text] == ["![a](b)"]
    assert "Woche 3: Maße` · 1 pupil" in get_page_text(
        run_app(find_widget(app, "assignment").select_index(1))
    )
    assert not run_app(app.button(key="clear-inbox").click()).subheader


@pytest.mark.thorough
def test_files_beyond_limit_are_counted():
    app = upload_files(
        open_page("teacher?view=marking"), {f"{i}.txt": b"" for i in range(MAX_FILE_COUNT + 2)}
    )
    assert "2 more files were left out" in app.warning[0].value
