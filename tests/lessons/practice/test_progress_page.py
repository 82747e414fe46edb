"""The page with a mock of the browser's storage."""

import pytest

from tests.helpers.app import find_widget, get_page_text, open_page, run_app
from tests.helpers.practice import click_button, find_button, get_step_number, submit_answer

# Read from the sessionStorage of the released app, after a solved, a half-done and a hinted exercise.
VERSION_1_PROGRESS = "matrix.1.fhff0 gini.1.fs1 better_split.7.2"
MATRIX = "practice?kind=matrix&seed=1"


def open_tab(link):
    """Returns a new session after the browser's first report."""
    return run_app(open_page(link))


def test_version_1_progress_is_migrated_once(mock_browser):
    mock_browser.entries = {"tab:practice": VERSION_1_PROGRESS}
    open_tab("practice")
    names = ("matrix.1", "gini.1", "better_split.7")
    assert list(mock_browser.entries) == [f"browser:lab/practice/2/{name}" for name in names]
    assert "**Solved.**" in get_page_text(open_tab(MATRIX))
    assert get_step_number(open_tab("practice?kind=gini&seed=1")) == 3
    assert "Hint:" in get_page_text(open_tab("practice?kind=better_split&seed=7"))


def test_half_done_step_survives_new_session(mock_browser):
    click_button(open_tab("practice?kind=learning&seed=1"), "option-unsupervised")
    assert find_button(open_tab("practice?kind=learning&seed=1"), "option-unsupervised").disabled
    submit_answer(submit_answer(open_tab(MATRIX), "67.5%"), "0.7")
    app = submit_answer(open_tab(MATRIX), "0.2")
    assert (get_step_number(app), "Hint:" in get_page_text(app)) == (2, True)


@pytest.mark.parametrize(("stored_state", "expected_state"), [("fh1", "fh1"), ("2", "h0")])
def test_early_answer_is_applied_to_stored_progress(mock_browser, stored_state, expected_state):
    key = "browser:lab/practice/2/matrix.1"
    mock_browser.entries = {key: f'{{"time":1,"state":"{stored_state}","numbers":[],"wrong":[]}}'}
    mock_browser.is_responding = False
    app = submit_answer(open_page(MATRIX), "67.5%")
    mock_browser.is_responding = True
    run_app(run_app(app))
    assert f'"state":"{expected_state}"' in mock_browser.entries[key]


def test_deletion_asks_first_and_is_not_undone_by_stale_tab(mock_browser):
    app = submit_answer(open_tab(MATRIX), "67.5%")
    run_app(find_widget(app, "pupil-name").set_value("![x](y)"))
    stale_app = open_tab("practice?kind=gini&seed=1")
    assert "`![x](y)`: 0 of" in get_page_text(stale_app)
    run_app(run_app(app.button(key="start-afresh").click()).button(key="keep-progress").click())
    assert len(mock_browser.entries) == 2
    run_app(run_app(app.button(key="start-afresh").click()).button(key="delete-progress").click())
    assert (mock_browser.entries, get_step_number(app), find_widget(app, "pupil-name").value) == ({}, 1, "")
    click_button(stale_app, "hint")
    assert list(mock_browser.entries) == ["browser:lab/practice/2/gini.1"]


def test_stored_name_is_truncated_and_made_encodable(mock_browser):
    mock_browser.entries = {"browser:lab/practice/2/name": "\ud800" + "a" * 99}
    assert find_widget(open_tab(MATRIX), "pupil-name").value == "?" + "a" * 59


def test_blocked_storage_keeps_progress_in_session_and_says_so(mock_browser):
    mock_browser.is_blocked = True
    app = submit_answer(submit_answer(open_tab(MATRIX), "67.5%"), "28/68")
    assert get_step_number(app) == 3
    assert "Your progress ends with this page" in get_page_text(app)
