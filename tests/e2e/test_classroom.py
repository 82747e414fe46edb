"""The projector, the phone, the bare figure and the pin, in a real browser."""

import pytest
from playwright.sync_api import expect

from pages.i18n.translator import LANGUAGES, load_texts
from tests.helpers.app import VIEWS, sample_cases
from tests.helpers.browser_page import find_marks, get_metric_texts, get_query_params
from tools.browser import CHART, SLIDER, create_page, open_url, wait_until_idle

PROJECTORS = ((1024, 768), (1280, 720), (1920, 1080))
# Each visible text with the size at which it is drawn. A formula's indices may be smaller than its body.
TEXT_SIZES_SCRIPT = """() => {
  const walker = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
  while (walker.nextNode()) {
    const {data, parentElement: element} = walker.currentNode, text = data.replace('\\u200b', '').trim();
    const shown = element.checkVisibility({opacityProperty: true, visibilityProperty: true});
    const hidden = '[data-collapsed=true][data-testid=stSidebar], .katex-mathml, .katex .mtight';
    if (!text || !shown || element.closest(hidden)) continue;
    const {a, b} = element.getScreenCTM?.() ?? {a: 1, b: 0};
    found.push([text, parseFloat(getComputedStyle(element).fontSize) * Math.hypot(a, b)]);
  }
  return found;
}"""
# How far the page, and anything that can scroll in the figure, reaches beyond its room.
OVERFLOW_SCRIPT = """() => {
  const main = document.querySelector('[data-testid=stMain]');
  const scrolls = (element) => getComputedStyle(element).overflowY == 'auto';
  const all = [main, ...[...main.querySelectorAll('.st-key-figure *')].filter(scrolls)];
  const beyond = (side) => Math.max(...all.map(e => e[`scroll${side}`] - e[`client${side}`]));
  return {x: beyond('Width'), y: beyond('Height')};
}"""
LOCALIZED_VIEWS = [f"{view}&lang={lang}" for view in VIEWS for lang in LANGUAGES]


@pytest.mark.parametrize("view", sample_cases(LOCALIZED_VIEWS, 59, 17))
def test_projector_shows_large_text_without_scrolling(show_link, view):
    page = show_link(f"{view}&projector=1")
    for width, height in PROJECTORS:
        page.set_viewport_size({"width": width, "height": height})
        wait_until_idle(page)
        assert [text for text, size in page.evaluate(TEXT_SIZES_SCRIPT) if size < 17.95] == [], width
        assert max(page.evaluate(OVERFLOW_SCRIPT).values()) <= 2, width
        assert page.locator(".st-key-area-0").bounding_box()["height"] > 0.5 * height
        for part in ("task", "footer", "sentence", "formula"):
            assert page.locator(f".st-key-{part}").count(), part
            box = page.locator(f".st-key-{part}").bounding_box()
            assert box["y"] + box["height"] <= height
        assert not page.locator(".katex-error").count()


@pytest.mark.parametrize("view", sample_cases(LOCALIZED_VIEWS, 59, 16))
def test_phone_shows_chart_and_touch_control_together(browser, server_url, view):
    with create_page(browser, 390, 800, has_touch=True, is_mobile=True) as page:
        open_url(page, f"{server_url}/{view}")
        assert page.evaluate(OVERFLOW_SCRIPT)["x"] <= 1
        assert page.evaluate("document.documentElement.scrollWidth") == 390
        expect(page.locator(".st-key-task")).to_be_in_viewport(ratio=1)
        if page.locator(SLIDER).count():
            slider, chart = (
                page.locator(SLIDER).first,
                page.locator(f".st-key-figure :is({CHART}, .pad-surface)").first,
            )
            box, chart_box = slider.bounding_box(), chart.bounding_box()
            assert chart_box["y"] + min(chart_box["height"], 250) <= box["y"] <= 800 - box["height"]
            assert box["width"] >= 90
            low = float(slider.input_value()) - float(slider.get_attribute("min"))
            far_end = low < float(slider.get_attribute("max")) - float(slider.input_value())
            page.touchscreen.tap(
                box["x"] + (box["width"] - 4 if far_end else 4), box["y"] + box["height"] / 2
            )
            page.wait_for_url(f"**{slider.get_attribute('name')}=**")


@pytest.mark.thorough
def test_clicker_steps_main_control_only_on_projector(page, server_url):
    open_url(page, f"{server_url}/knn").keyboard.press("PageDown")
    assert wait_until_idle(page).locator(SLIDER).input_value() == "5"
    page.get_by_test_id("stSidebar").hover()
    for arrow in ("stSidebarCollapseButton", "stExpandSidebarButton"):  # Streamlit remembers this
        wait_until_idle(page).get_by_test_id(arrow).click()
    page.locator(".st-key-toggle-projector button").click()
    assert wait_until_idle(page).get_by_test_id("stSidebar").get_attribute("data-collapsed") == "true"
    for key in ("PageDown", "PageDown", "PageDown", "PageUp"):
        page.keyboard.press(key)
    page.wait_for_url("**k=7**")
    page.locator(SLIDER).press("PageUp")  # a slider's own answer would be a tenth of its range
    page.wait_for_url("**k=6**")
    page.get_by_text("Models", exact=True).first.click()
    page.get_by_text("Decision trees").click()
    page.wait_for_url("**/tree?projector=1")


@pytest.mark.thorough
def test_drag_follows_pointer_on_zoomed_chart(page, server_url):
    open_url(page, f"{server_url}/knn?projector=1")
    page.mouse.move(200, 200)
    page.mouse.down()
    page.mouse.move(420, 380, steps=4)
    page.mouse.up()
    box = wait_until_idle(page).locator(".st-key-draggable text", has_text="?").first.bounding_box()
    assert (box["x"] + box["width"] / 2, box["y"] + box["height"] / 2) == pytest.approx((420, 380), abs=6)


@pytest.mark.thorough
def test_projector_hides_outcome_until_revealed(page, server_url):
    experiment_id, experiment = next(iter(load_texts("knn")["experiments"].items()))
    open_url(page, f"{server_url}/knn?projector=1").locator(".st-key-toggle-tabs button").click()
    assert dict(wait_until_idle(page).evaluate(TEXT_SIZES_SCRIPT))[experiment["question"]["en"]] > 30
    page.locator(f".st-key-run-{experiment_id} button").click()
    correct_text = experiment["choices"]["en"][experiment["correct_choice"] - 1]
    assert correct_text not in wait_until_idle(page).inner_text("body")
    assert page.locator(SLIDER).input_value() == "1"
    assert not page.locator(".st-key-sentence").is_visible()
    page.locator(".st-key-reveal button").click()
    assert correct_text in wait_until_idle(page).inner_text(".st-key-outcome")
    assert max(page.evaluate(OVERFLOW_SCRIPT).values()) <= 2


@pytest.mark.thorough
def test_shortcut_hides_results_until_pressed_again(page, server_url):
    open_url(page, f"{server_url}/metrics?projector=1&tab=work")
    precision, recall = "91.30", "87.50"  # 105 / 115 and 105 / 120, which are also the inputs of F1

    def read_visible_text():
        texts = wait_until_idle(page).evaluate(TEXT_SIZES_SCRIPT)
        return "".join(text for text, _ in texts)

    shown_text = read_visible_text()
    assert precision in shown_text and recall in shown_text
    page.keyboard.press("h")
    page.locator(".st-key-results-notice").wait_for()
    hidden_text = read_visible_text()
    equations = page.locator(".st-key-overlay .katex:visible annotation").all_text_contents()
    assert any(r"\frac{105}{105 + 10} = \boxed{?}" in equation for equation in equations)
    assert not any(digits in hidden_text for digits in ("91.3", "87.5", "0.913", "0.875"))
    assert not page.locator(".st-key-sentence p").is_visible()
    page.keyboard.press("h")
    page.locator(".st-key-results-notice").wait_for(state="detached")
    assert read_visible_text() == shown_text


@pytest.mark.thorough
def test_hidden_results_survive_slider_move_and_end_with_projector_mode(page, server_url):
    open_url(page, f"{server_url}/knn?projector=1").locator(SLIDER).press("h")
    page.locator(".st-key-results-notice").wait_for()
    page.locator(SLIDER).press("ArrowRight")
    page.wait_for_url("**k=6**")
    metric_value = wait_until_idle(page).get_by_test_id("stMetricValue").first
    expect(metric_value).to_be_hidden()
    page.locator(".st-key-toggle-projector button").click()
    expect(metric_value).to_be_visible()


@pytest.mark.thorough
def test_pin_stays_frozen_and_survives_reload(page, server_url):
    open_url(page, f"{server_url}/knn?k=1")
    page.locator(".st-key-toggle-pin button").click()
    wait_until_idle(page).locator(SLIDER).fill("25")
    page.wait_for_url("**k=25**")

    def read_comparison():
        wait_until_idle(page)
        titles = page.locator("[class*=st-key-pin-title]").all_inner_texts()
        changes = page.get_by_test_id("stMetricDelta").all_inner_texts()
        return titles, get_metric_texts(page), changes, find_marks(page, "lines").count()

    before = read_comparison()
    assert before[0] == ["Pinned · Neighbours k: 1", "Now · Neighbours k: 25"]
    assert before[3] == 1 + 25
    assert get_query_params(page) == {"k": "25", "pin": "k=1"}
    page.reload()
    assert read_comparison() == before
    page.locator(".st-key-toggle-pin button").click()
    assert read_comparison()[0] == []
    assert get_query_params(page) == {"k": "25"}


@pytest.mark.thorough
def test_focus_mode_shows_only_figure(page, server_url):
    open_url(page, f"{server_url}/knn?focus=1&embed=true")
    shown = page.locator(
        "h1, [data-testid=stSidebar], [data-testid=stTabs], button, .st-key-sentence, .st-key-task"
    )
    beside = shown.evaluate_all("all => all.filter(e => e.checkVisibility() && !e.closest('.st-key-figure'))")
    assert beside == []
    assert page.locator(".st-key-figure").bounding_box()["height"] > 680
    page.locator(SLIDER).press("ArrowRight")
    page.wait_for_url("**k=6**")
    assert get_query_params(page)["focus"] == "1"
