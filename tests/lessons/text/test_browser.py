"""Typing, adding an example and stepping through a text, in a browser."""

import pytest
from playwright.sync_api import expect

from tests.helpers.browser_page import get_metric_texts, get_query_params, select_view
from tools.browser import CHART, SLIDER, open_url, wait_until_idle


@pytest.mark.thorough
def test_typed_message_is_classified_learned_and_survives_reload(page, server_url):
    open_url(page, f"{server_url}/text?view=filter")
    field, chart = (
        page.get_by_label("Your message", exact=True),
        page.locator(f".st-key-figure {CHART}").first,
    )
    field.fill("Quokka")
    page.wait_for_url("**message=Quokka**")
    field.press_sequentially(" quokka at school", delay=150)  # while the page reruns
    expect(chart).to_contain_text("school")
    expect(chart).to_contain_text("unknown")
    expect(field).to_have_value("Quokka quokka at school")
    page.get_by_role("button", name="Add as spam").click()
    expect(chart).not_to_contain_text("unknown")
    assert get_query_params(wait_until_idle(page))["added"] == "1:Quokka quokka at school"
    metrics = get_metric_texts(page)
    assert get_metric_texts(open_url(page, page.url)) == metrics
    select_view(page, 2).locator(SLIDER).first.fill("3")
    page.wait_for_url("**step=3**")
    expect(chart).to_contain_text(get_metric_texts(wait_until_idle(page))[0])
    expect(page.locator(f".st-key-figure {CHART}").nth(1)).to_contain_text("Alice looked at the window. THAT")
