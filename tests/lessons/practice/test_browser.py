"""Practice on a phone."""

from pathlib import Path

import pytest
from playwright.sync_api import expect

from tests.helpers.browser_page import get_query_params
from tools.browser import open_url, wait_until_idle

# Resending a submit's message equals a second Enter that is pressed before the response has arrived.
RECORD_MESSAGE_SCRIPT = """() => {
  const { send } = WebSocket.prototype;
  WebSocket.prototype.send = function (message) {
    const copy = message.slice();
    window.resendMessage = () => this.send(copy);
    WebSocket.prototype.send = send;
    this.send(message);
  };
}"""


def open_second_tab(page):
    """Returns a tab with the URL and the localStorage of `page`, and a sessionStorage of its own."""
    with page.context.expect_page() as opened:
        page.evaluate("open(location.href, '_blank', 'noopener')")
    return opened.value


@pytest.mark.thorough
def test_exercise_on_phone_ignores_double_submits_and_shares_progress_with_second_tab(page, server_url):
    page.set_viewport_size({"width": 390, "height": 800})
    open_url(page, f"{server_url}/practice?kind=matrix&seed=1&lang=de")  # TP 28, FP 40, FN 12, TN 80
    step, answer_input = page.locator(".st-key-step"), page.get_by_label("Deine Antwort")

    def submit_answer(text, expected_text):
        page.keyboard.press("ControlOrMeta+a")  # the input keeps the focus from step to step
        page.keyboard.type(text)
        page.keyboard.press("Enter")
        expect(page.locator(".st-key-exercise")).to_contain_text(expected_text)
        wait_until_idle(page)

    answer_input.tap()
    page.evaluate(RECORD_MESSAGE_SCRIPT)
    submit_answer("67,5 %", "Schritt 2 von 4")
    page.keyboard.press("Enter")  # not submitted, because nothing was typed for this step
    wait_until_idle(page)
    expect(step).not_to_contain_text("Gib zuerst eine Zahl ein")
    page.evaluate("resendMessage()")
    wait_until_idle(page)
    assert page.evaluate("JSON.parse(localStorage['lab/practice/2/matrix.1']).state") == "f0"  # no wrong try
    expect(answer_input).to_have_value("")
    submit_answer("0,7", "Das ist der Recall.")
    submit_answer("0,7", "Das ist der Recall.")
    expect(step).not_to_contain_text("Tipp:")
    submit_answer("![x](y)", "„![x](y)“ lässt sich nicht")
    submit_answer("28/68", "Schritt 3 von 4")
    assert page.locator(".stMain").evaluate("main => main.scrollWidth <= main.clientWidth")

    page.get_by_label("Dein Name").fill("Zoë <b>")
    expect(page.locator(".st-key-summary")).to_contain_text("Zoë <b>: 0 von")
    wait_until_idle(page)

    second_tab = open_second_tab(page)
    expect(second_tab.locator(".st-key-step")).to_contain_text("Schritt 3 von 4")
    expect(second_tab.get_by_label("Dein Name")).to_have_value("Zoë <b>")
    page.bring_to_front()
    answer_input.tap()
    submit_answer(".7", "Schritt 4 von 4")
    submit_answer("0,52", "Metriken: 1 von 2")

    expect(second_tab.locator(".st-key-summary")).to_contain_text("Zoë <b>: 1 von")
    with page.expect_download() as download:
        page.locator(".st-key-result button").tap()
    result_html = Path(download.value.path()).read_text(encoding="utf-8")
    assert download.value.suggested_filename == "meine-ergebnisse_Zoë-b.html"
    assert "Zoë &lt;b&gt;" in result_html
    assert "verwechselt Präzision und Recall" in result_html
    assert "richtig nach Tipp oder weiterem Versuch" in result_html

    page.get_by_role("button", name="Nächste Aufgabe").dblclick()
    expect(step).to_contain_text("Auf welche Metrik")
    assert get_query_params(wait_until_idle(page)) == {"kind": "harm", "seed": "2", "lang": "de"}
    expect(page.locator(".st-key-statement p").first).to_be_in_viewport()

    second_tab.get_by_role("button", name="Neu anfangen").click()
    second_tab.get_by_role("button", name="Löschen").click()
    expect(page.locator(".st-key-summary")).to_contain_text("Ohne Namen: 0 von")
    assert page.evaluate("Object.keys(localStorage).filter(key => key.startsWith('lab/practice'))") == []
    second_tab.close()
