"""Every view in a real browser."""

from itertools import cycle

import pytest

from pages.i18n.translator import LANGUAGES, Translator
from pages.ui import navigation
from pages.ui.tabs import TAB
from tests.helpers.app import VIEWS, sample_cases
from tests.helpers.browser_page import get_metric_texts, get_query_params
from tools.browser import CHART, SLIDER, create_page, open_url, serve_app, wait_until_idle

# Records the metrics in the first frame after a move, before Python hears of it. A dimmed one is null.
RECORD_METRICS_SCRIPT = """() => addEventListener("input", () => requestAnimationFrame(() => {
  const metrics = [...document.querySelectorAll(".st-key-footer [data-testid=stMetricValue] p")];
  const texts = metrics.map((metric) => (metric.hasAttribute("data-outdated") ? null : metric.innerText));
  window.recorded = [texts, +getComputedStyle(document.querySelector(".st-key-sentence")).opacity];
}), {once: true})"""


@pytest.mark.parametrize("lang", sample_cases(LANGUAGES[::-1], 2))  # German has the longer texts
@pytest.mark.parametrize("view", VIEWS)
def test_first_screen_has_figure_control_and_metrics(show_link, view, lang):
    page = show_link(f"{view}&lang={lang}")
    lesson, _, view_id = view.partition("?view=")
    assert page.locator("h1").inner_text() == Translator(lang, lesson).format_plain(f"views.{view_id}.title")
    figure, sentence = (page.locator(f".st-key-{key}").bounding_box() for key in ("figure", "sentence"))
    assert figure["y"] + figure["height"] <= 600
    area = page.locator(".st-key-area-0").bounding_box()
    assert area["y"] + area["height"] - figure["y"] >= 380  # with a row of buttons above the charts, if any
    assert sentence["y"] + sentence["height"] <= 720
    assert page.locator(".st-key-figure").get_by_test_id("stMetric").count()
    assert not page.locator(".katex-error, [data-testid=stException]").count()
    labels = page.get_by_test_id("stVegaLiteChart").evaluate_all("all => all.map(chart => chart.ariaLabel)")
    assert min(map(len, labels)) > 20
    if page.locator(SLIDER).count():
        slider, charts = page.locator(SLIDER).first, page.locator(f".st-key-figure {CHART}")
        before = [chart.inner_html() for chart in charts.all()]
        page.evaluate(RECORD_METRICS_SCRIPT)
        slider.press("Home" if slider.input_value() == slider.get_attribute("max") else "End")
        page.wait_for_url(f"**{slider.get_attribute('name')}=**")
        page.locator(".is-pending").wait_for(state="detached")
        assert [chart.inner_html() for chart in charts.all()] != before
        live_texts, sentence_opacity = page.evaluate("window.recorded")
        assert sentence_opacity < 1 and any(live_texts)
        assert [text for text in live_texts if text and text not in get_metric_texts(page)] == []


@pytest.mark.parametrize(
    ("name", "tab"), sample_cases(list(zip(("", *navigation.get_page_ids()), cycle(TAB.options))), 7)
)
def test_page_requests_no_other_origin(show_link, name, tab):
    assert (
        not show_link(f"{name}?tab={tab}").get_by_test_id("stException").count()
    )  # the fixture checks requests


def test_new_seed_updates_charts_in_place(show_link):
    page = show_link("knn?view=map&seed=1")
    charts = page.locator(f".st-key-figure {CHART}")
    charts.evaluate_all("all => all.forEach(chart => chart.dataset.original = '')")
    page.locator(".st-key-details summary").click()
    page.locator(".st-key-new-sample button").click()
    page.wait_for_url("**seed=2**")
    assert wait_until_idle(page).locator("svg[data-original]").count() == charts.count() == 3
    updated = (
        charts.first.screenshot(),
        page.get_by_test_id("stVegaLiteChart").last.get_attribute("aria-label"),
    )
    show_link("tree")
    show_link("knn?view=map&seed=2")
    assert (
        charts.first.screenshot(),
        page.get_by_test_id("stVegaLiteChart").last.get_attribute("aria-label"),
    ) == updated


@pytest.mark.thorough
def test_deep_link_works_on_cold_server(page):
    with serve_app() as cold_url:
        open_url(page, f"{cold_url}/knn?k=17&data=penguins&lang=de&tab=code")
        assert page.locator(SLIDER).input_value() == "17"
        assert page.get_by_text("Modelle", exact=True).first.is_visible()
        assert "n_neighbors=17" in page.get_by_test_id("stCode").inner_text()
        assert get_query_params(page) == {"k": "17", "data": "penguins", "lang": "de", "tab": "code"}
        page.goto("about:blank")  # before the server goes, which the page would complain of


@pytest.mark.thorough
def test_home_page_uses_browser_language_and_links_to_lessons(browser, server_url):
    page = open_url(create_page(browser, locale="de-AT"), server_url)
    assert page.locator("[class*=st-key-card-]").count() == len(navigation.get_page_ids())
    assert all(page.locator(f".st-key-card-{lesson} img").count() for lesson in navigation.get_lesson_ids())
    page.locator(".st-key-card-knn").click()
    page.wait_for_url("**/knn")
    assert "Nachbarn" in wait_until_idle(page).locator("h1").inner_text()
    page.close()
