"""Uploading a table in a real browser."""

import subprocess
import sys
import time
import zipfile
from base64 import b64decode
from compression import zstd
from urllib.parse import urlsplit

import numpy as np
import pandas as pd
import pytest

from core.datasets import catalog
from pages.ui import navigation
from tests.helpers.browser_page import get_metric_texts, get_query_params
from tests.helpers.connection import dismiss_connection_dialog
from tools.browser import SLIDER, TIMEOUT_MS, collect_console_errors, open_url, serve_app, wait_until_idle


@pytest.fixture
def excel_file(tmp_path):
    """As a German Excel saves it: semicolons, decimal commas, Windows-1252, and a title."""
    frame = catalog.load_dataset("penguins").frame[["bill_length", "bill_depth", "body_mass", "species"]]
    frame = frame.replace({"Chinstrap": "Zügelpinguin"}).set_axis(
        ["Länge (mm)", "Höhe (mm)", "Masse", "Art"], axis=1
    )
    text = "Pinguine der Antarktis;;;;\r\n" + frame.to_csv(
        sep=";", decimal=",", index_label="Nr.", lineterminator="\r\n"
    )
    (path := tmp_path / "Pinguine.csv").write_bytes(text.encode("cp1252"))
    return path


def choose_file(page, path):
    page.get_by_role("button", name="Own table").click()
    page.set_input_files("input[type=file]", path)
    return page.get_by_role("dialog")


def upload_file(page, path):
    choose_file(page, path).get_by_role("button", name="Use this table").click()
    page.get_by_role("dialog").wait_for(state="detached")
    page.locator(".st-key-sentence").wait_for()
    return wait_until_idle(page)


def get_labeled_metrics(page):
    labels = page.get_by_test_id("stMetricLabel").all_inner_texts()
    return dict(zip((label.strip("● \n") for label in labels), get_metric_texts(page), strict=True))


def run_downloaded_script(page, directory):
    page.get_by_role("tab", name="Code").click()
    with page.expect_download() as download:
        page.get_by_role("button", name="Download script").click()
    zipfile.ZipFile(download.value.path()).extractall(directory)
    [script] = directory.glob("*.py")
    return subprocess.check_output(
        [sys.executable, "-I", "-X", "utf8", script], cwd=directory, encoding="utf-8"
    )


def test_excel_file_works_in_knn_workbench_and_scripts(page, other_page, server_url, excel_file, tmp_path):
    upload_file(open_url(page, f"{server_url}/knn"), excel_file)
    assert "Zügelpinguin" in page.locator(".st-key-figure").text_content()
    assert "Länge (mm)" in page.locator(".st-key-figure").text_content()
    assert get_query_params(page)["use"] == "2-4"
    shipped = get_metric_texts(open_url(other_page, f"{server_url}/knn?data=penguins"))
    assert get_metric_texts(page)[2] == shipped[2]
    printed = run_downloaded_script(page, tmp_path / "script")
    assert [line.split()[-1] for line in printed.splitlines()[:3]] == get_metric_texts(page)

    page.get_by_text("Your turn", exact=True).first.click()
    page.get_by_role("menuitem", name="Workbench").click()
    page.get_by_text("Art is a class").wait_for()
    assert "Zügelpinguin" in wait_until_idle(page).locator(".st-key-figure").text_content()
    seen = get_labeled_metrics(page)
    for step in navigation.get_view_ids("workbench")[1:]:
        page.get_by_role("button", name="Next").click()
        page.wait_for_url(f"**view={step}**")
        seen |= get_labeled_metrics(wait_until_idle(page))
    page.get_by_role("button", name="Evaluate on the test set").click()
    page.get_by_text("This was your first evaluation").wait_for()
    seen |= get_labeled_metrics(wait_until_idle(page))
    printed = run_downloaded_script(page, tmp_path / "project")
    assert len(seen) > 12
    assert {f"{label}: {value}" for label, value in seen.items()} <= set(printed.splitlines())


@pytest.mark.thorough
def test_invalid_file_keeps_previous_upload(page, server_url, excel_file, tmp_path):
    before = get_metric_texts(upload_file(open_url(page, f"{server_url}/knn"), excel_file))
    page.screenshot(path=tmp_path / "picture.png")
    choose_file(page, (tmp_path / "picture.png").rename(tmp_path / "picture.csv")).get_by_text(
        "not a text file"
    ).wait_for()
    page.keyboard.press("Escape")
    assert get_metric_texts(wait_until_idle(page)) == before


@pytest.mark.thorough
def test_other_session_needs_file_and_then_matches(page, other_page, server_url, excel_file):
    upload_file(open_url(page, f"{server_url}/knn"), excel_file).locator(SLIDER).press("ArrowRight")
    page.wait_for_url("**k=6**")
    open_url(other_page, page.url)
    assert other_page.get_by_text("bring the same file").is_visible()
    assert not any(word in other_page.content() for word in ("Zügelpinguin", "Pinguine.csv", "Länge"))
    assert get_metric_texts(upload_file(other_page, excel_file)) == get_metric_texts(wait_until_idle(page))


@pytest.mark.thorough
def test_pasted_cells_can_be_corrected_used_and_removed(page, server_url):
    cells = (
        "".join(f"{i % 7 + 1}.{i + 100}\t{i * 37 % 11}\t{'ab'[i % 2]}\n" for i in range(30)) + "1\t1\tslip"
    )
    open_url(page, f"{server_url}/knn").get_by_role("button", name="Own table").click()
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("textbox").fill(cells)
    dialog.get_by_role("textbox").blur()
    dialog.get_by_text("with a thousands separator").click()
    dialog.get_by_role("cell", name="1100", exact=True).wait_for()
    dialog.get_by_text("The class slip has a single row, in line 31").wait_for()
    dialog.get_by_text("Change how it is read").click()
    wait_until_idle(page).get_by_role("textbox", name="Leave out lines").fill("2")
    page.keyboard.press("Enter")
    dialog.get_by_text("Line 2: left out").wait_for()
    dialog.get_by_text("Leave out classes with a single row").click()
    dialog.get_by_role("button", name="Use this table").click()
    page.get_by_text("20 training and 9 validation rows").wait_for()
    assert (get_query_params(wait_until_idle(page))["decimal"], get_query_params(page)["drop_lone"]) == (
        ",",
        "1",
    )

    page.get_by_role("button", name="Own table").click()
    dialog.get_by_role("button", name="Remove my table").click()
    page.get_by_text("124 training").wait_for()
    assert get_query_params(wait_until_idle(page)) == {}


LIST_STORED_CHUNKS = """async () => {
  const toPromise = (request) => new Promise((resolve) => (request.onsuccess = resolve));
  const chunks = [];
  for (const { name } of await indexedDB.databases()) {
    const database = (await toPromise(indexedDB.open(name))).target.result;
    for (const store of database.objectStoreNames) {
      const event = await toPromise(database.transaction(store).objectStore(store).getAll());
      chunks.push(...event.target.result);
    }
    database.close();
  }
  return chunks;
}"""
RECORD_ALERTS = """window.alerts = new Set();
new MutationObserver(() => {
  for (const element of document.querySelectorAll("[role=alert]")) alerts.add(element.textContent);
}).observe(document, { subtree: true, childList: true, characterData: true });"""


def wait_for_chunk_count(page, count):
    """Return the chunks of all files in the IndexedDB of `page`, once there are `count` of them."""
    deadline = time.monotonic() + TIMEOUT_MS / 1000
    while len(chunks := page.evaluate(LIST_STORED_CHUNKS)) != count:
        assert time.monotonic() < deadline, f"{len(chunks)} chunks are stored, expected {count}"
        page.wait_for_timeout(50)
    return chunks


@pytest.fixture
def tab(browser):
    """A tab in a context of its own, in which more tabs can be opened."""
    with browser.new_context(locale="en-GB") as context:
        context.set_default_timeout(TIMEOUT_MS)
        yield context.new_page()


@pytest.mark.thorough
def test_upload_survives_reload_in_its_own_tab_until_removed(tab, server_url, excel_file):
    errors = collect_console_errors(tab)
    expected = get_metric_texts(upload_file(open_url(tab, f"{server_url}/knn"), excel_file)), tab.url
    [chunk] = wait_for_chunk_count(tab, 1)
    with pytest.raises(zstd.ZstdError):  # it is encrypted
        zstd.decompress(b64decode(chunk))

    tab.add_init_script(RECORD_ALERTS)
    tab.reload()
    tab.locator(".st-key-sentence").wait_for()
    assert (get_metric_texts(wait_until_idle(tab)), tab.url) == expected
    assert "Zügelpinguin" in tab.locator(".st-key-figure").text_content()
    assert set(tab.evaluate("[...alerts]")) <= {"Loading the table …"}

    new_tab = tab.context.new_page()
    new_tab.goto(tab.url)
    new_tab.get_by_text("bring the same file").wait_for()

    tab.get_by_role("button", name="Own table").click()
    tab.get_by_role("button", name="Remove my table").click()
    wait_for_chunk_count(tab, 0)
    assert not tab.evaluate("Object.keys(sessionStorage).filter((key) => key.startsWith('lab/file'))")
    assert errors == []


@pytest.mark.thorough
def test_upload_survives_restart_and_reload_on_another_page(tab, tmp_path):
    frame = pd.DataFrame(np.random.default_rng(0).normal(size=(9000, 12))).add_prefix("x")  # two chunks
    frame.assign(kind=np.where(frame["x0"] > frame["x1"], "yes", "no")).to_csv(
        path := tmp_path / "a.csv", index=False
    )
    with serve_app() as server_url:
        expected = get_metric_texts(upload_file(open_url(tab, f"{server_url}/knn"), path)), tab.url
        wait_for_chunk_count(tab, 2)
    dismiss_connection_dialog(tab)
    tab.locator(SLIDER).press("ArrowRight")
    with serve_app(port=urlsplit(server_url).port):
        tab.wait_for_url("**k=6**")
        tab.locator(SLIDER).press("ArrowLeft")
        tab.wait_for_url("**k=5**")
        assert get_metric_texts(wait_until_idle(tab)) == expected[0]

        open_url(tab, server_url).locator("a[href$='knn']").last.click()
        tab.locator(".st-key-sentence").wait_for()
        assert (get_metric_texts(wait_until_idle(tab)), tab.url) == expected


@pytest.mark.thorough
def test_replaced_file_and_file_of_closed_tab_are_deleted(tab, server_url, excel_file):
    [first_chunk] = wait_for_chunk_count(upload_file(open_url(tab, f"{server_url}/knn"), excel_file), 1)
    excel_file.write_bytes(excel_file.read_bytes().replace(b"Masse", b"Gewicht"))
    assert wait_for_chunk_count(upload_file(tab, excel_file), 1) != [first_chunk]

    def open_tab_two_minutes_later():
        later_tab = tab.context.new_page()
        later_tab.add_init_script("{ const now = Date.now; Date.now = () => now() + 120_000; }")
        return open_url(later_tab, server_url)

    with tab.expect_popup() as duplicate:  # it gets a copy of the tab's storage
        tab.evaluate("open(location.href)")
    duplicate.value.locator(".st-key-sentence").wait_for()
    duplicate.value.goto("about:blank")
    assert len(open_tab_two_minutes_later().evaluate(LIST_STORED_CHUNKS)) == 1
    tab.close()
    wait_for_chunk_count(open_tab_two_minutes_later(), 0)


@pytest.mark.thorough
@pytest.mark.parametrize("name", ["indexedDB", "sessionStorage"])
def test_upload_works_with_blocked_storage_and_says_so(tab, server_url, excel_file, name):
    tab.add_init_script(
        f"Object.defineProperty(window, '{name}', {{ get() {{ throw new Error('blocked'); }} }})"
    )
    upload_file(open_url(tab, f"{server_url}/knn"), excel_file).get_by_text("a reload will lose").wait_for()
    assert get_metric_texts(tab)
    tab.reload()
    tab.get_by_text("bring the same file").wait_for()
