"""The downloaded worksheets in a browser."""

import re

import pytest

from core.practice.catalog import KINDS
from core.practice.worksheet import Worksheet, generate_variants
from pages.i18n.translator import LANGUAGES
from pages.lessons.practice.sheets.worksheet import render_document
from tools.browser import collect_console_errors, create_page, open_url, wait_until_idle


@pytest.mark.thorough
def test_downloaded_sheets_open_offline(page, browser, server_url, tmp_path):
    open_url(page, f"{server_url}/practice?view=worksheets&kinds=vote&count=3&variants=3")
    page.get_by_label("Title").fill("<b>Test</b>")
    page.keyboard.press("Enter")
    open_url(page, wait_until_idle(page).url)
    preview = page.frame_locator(".st-key-worksheet-preview iframe")
    assert preview.locator("h1").inner_text() == "<b>Test</b>"
    assert page.locator(".st-key-worksheet-preview iframe").bounding_box()["height"] >= 480
    with page.expect_download() as download:
        page.get_by_role("button", name="pupils’ sheets").click()
    path = tmp_path / download.value.suggested_filename
    download.value.save_as(path)

    offline_page, requests = create_page(browser, offline=True, java_script_enabled=False), []
    console_errors = collect_console_errors(offline_page)
    offline_page.on("request", lambda request: requests.append(request.url))
    offline_page.goto(path.as_uri())
    assert (requests, console_errors) == ([path.as_uri()], [])
    assert offline_page.locator("article").first.text_content() == preview.locator("article").text_content()
    assert offline_page.locator("svg").count() == 3 * 3
    offline_page.close()


def count_pages(page, html):
    page.set_content(html)
    return len(re.findall(rb"/MediaBox \[0 0 594\S* 841", page.pdf(prefer_css_page_size=True)))  # A4


@pytest.mark.thorough
@pytest.mark.parametrize("lang", LANGUAGES)
def test_four_exercises_of_any_kind_fit_on_one_sheet(browser, lang):
    variants = [generate_variants(Worksheet("0" * 32, (kind,), 4), 1)[0] for kind in KINDS]
    html = render_document("sheets", lang, "", "MARK", variants, len(variants), is_duplex=False)
    with create_page(browser) as page:
        assert count_pages(page, html) <= 2 * len(KINDS)


@pytest.mark.thorough
@pytest.mark.parametrize("document_id", ["sheets", "key"])
def test_duplex_gives_each_variant_an_even_page_count(browser, document_id):
    [exercises] = generate_variants(Worksheet("0" * 32, tuple(KINDS), 12), 1)
    variants = [exercises[:count] for count in range(1, 13)]
    with create_page(browser) as page:
        page_counts = [
            count_pages(page, render_document(document_id, "de", "", "MARK", [variant], 12, is_duplex=False))
            for variant in variants
        ]
        duplex_count = count_pages(page, render_document(document_id, "de", "", "MARK", variants, 12))
    assert {1, 2, 3} <= set(page_counts)
    assert duplex_count == sum(count + count % 2 for count in page_counts)
