"""The path and the double lessons in a real browser: a phone, the clicker, Back, and browser storage."""

import pytest
from playwright.sync_api import expect

from pages.i18n.translator import LANGUAGES, Translator
from pages.ui import course, lesson_plans
from tests.helpers.browser_page import get_query_params
from tools.browser import SLIDER, create_page, open_url, wait_until_idle

NEXT = ".st-key-link-primary-next a"
BLOCK_STORAGE_SCRIPT = """for (const name of ["localStorage", "sessionStorage"]) {
  Object.defineProperty(window, name, { get() { throw new DOMException("blocked", "SecurityError"); } });
}"""


def create_phone(browser, lang):
    return create_page(browser, 390, 800, has_touch=True, is_mobile=True, locale=lang)


def assert_shows_view(page, view, lang):
    """Assert that `page` shows the top of `view`, with its task and without a problem."""
    t = Translator(lang, view.lesson)
    expect(page.locator("h1")).to_have_text(t.format_plain(f"views.{view.view_id}.title"))
    expect(wait_until_idle(page).locator("h1")).to_be_in_viewport()
    if "task" in view.texts:
        expect(page.locator(".st-key-task")).to_be_in_viewport(ratio=1)
    assert not page.locator("[data-testid=stException], [data-testid=stToast]").count()
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def start_course(page, server_url):
    open_url(page, server_url)
    expect(start := page.locator(".st-key-link-primary-start a")).to_be_in_viewport()
    start.tap()


def open_exercise(page):
    page.locator(".st-key-link-practice a").tap()
    page.locator(".st-key-exercise").wait_for()
    wait_until_idle(page)


@pytest.mark.thorough
def test_phone_follows_path_through_exercise_and_back(browser, server_url):
    first, second, third = course.get_path()[:3]
    with create_phone(browser, "en") as page:
        start_course(page, server_url)
        assert_shows_view(page, first, "en")
        page.locator(NEXT).tap()
        assert_shows_view(page, second, "en")
        open_exercise(page)
        page.locator(NEXT).tap()
        assert_shows_view(page, third, "en")
        for title in (None, second.texts["title"]["en"], first.texts["title"]["en"], "Supervised Lab"):
            page.go_back()
            expect(
                page.locator("h1", has_text=title) if title else page.locator(".st-key-exercise")
            ).to_be_visible()
            wait_until_idle(page)
        expect(page.locator(".st-key-start")).to_contain_text("3 of")


@pytest.mark.thorough
@pytest.mark.parametrize("lang", LANGUAGES)
def test_phone_follows_path_through_two_double_lessons(browser, server_url, lang):
    views = course.get_views_by_plan()["1"] + course.get_views_by_plan()["2"]
    with create_phone(browser, lang) as page:
        start_course(page, server_url)
        for index, view in enumerate(views):
            assert_shows_view(page, view, lang)
            if index % 3 == 2:
                open_exercise(page)
            page.locator(NEXT).tap()
        assert_shows_view(page, course.get_path()[len(views)], lang)


@pytest.mark.thorough
@pytest.mark.parametrize("lang", LANGUAGES)
def test_phone_plays_two_double_lessons(browser, server_url, lang):
    with create_phone(browser, lang) as page:
        open_url(page, f"{server_url}/course")
        for plan_id in ("1", "2"):
            page.locator(".st-key-link-primary-start a").tap()
            slide_count = len(lesson_plans.build_slideshow(lang, plan_id).slides)
            for number in range(1, slide_count + 1):
                expect(page.locator(".st-key-slide-number a:visible")).to_have_text(f"{number}/{slide_count}")
                expect(wait_until_idle(page).locator(".st-key-player")).to_be_in_viewport(ratio=1)
                assert not page.get_by_test_id("stException").count()
                page.locator(NEXT if number < slide_count else ".st-key-link-primary-next-plan a").tap()
            expect(page.locator(".st-key-player")).to_have_count(0)
            wait_until_idle(page)
        assert get_query_params(page)["view"] == "3"


def open_slide(page, server_url, plan_id, view_id):
    """Open the first slide of `plan_id` that shows `view_id` on a projector, and return its number."""
    slides = lesson_plans.build_slideshow("en", plan_id).slides
    number, link = next((n, s.link) for n, s in enumerate(slides, 1) if s.link.params["view"] == view_id)
    query = "&".join(f"{name}={text}" for name, text in link.params.items())
    open_url(page, f"{server_url}/{link.page_id}?{query}&plan={plan_id}&slide={number}&projector=1")
    return number


def press_key(page, key, name, expected):
    """Press `key`, and wait until the query parameter `name` is `expected`."""
    page.keyboard.press(key)
    page.wait_for_function(
        "([name, text]) => new URLSearchParams(location.search).get(name) === text", arg=[name, str(expected)]
    )
    wait_until_idle(page)


@pytest.mark.thorough
def test_clicker_moves_through_steps_and_then_to_next_slide(page, server_url):
    number = open_slide(page, server_url, "1", "split")
    for step in (1, 2, 3, 5, 10, 20):
        press_key(page, "PageDown", "step", step)
    press_key(page, "ArrowLeft", "step", 10)
    press_key(page, "ArrowRight", "step", 20)
    press_key(page, "PageDown", "slide", number + 1)
    assert page.locator(SLIDER).input_value() == "0"
    page.reload()
    expect(wait_until_idle(page).locator(".st-key-slide-number a:visible")).to_contain_text(f"{number + 1}/")
    page.go_back()
    expect(page.locator(SLIDER)).to_have_value("20")
    page.go_forward()
    expect(page.locator(SLIDER)).to_have_value("0")
    press_key(wait_until_idle(page), "PageUp", "slide", number)


@pytest.mark.thorough
def test_clicker_leaves_other_sliders_and_live_question_alone(page, server_url):
    number = open_slide(page, server_url, "6", "lift")
    press_key(page, "PageDown", "slide", number + 1)
    assert page.locator(SLIDER).first.input_value() == "100"
    number = open_slide(page, server_url, "2", "map")
    page.locator(SLIDER).focus()
    press_key(page, "ArrowRight", "k", 4)
    press_key(page, "PageDown", "slide", number + 1)
    assert page.locator(SLIDER).input_value() == "25"


@pytest.mark.thorough
def test_visits_reach_other_tabs_and_stay_cleared(browser, server_url):
    with browser.new_context(locale="en-GB") as context:
        lesson, home = open_url(context.new_page(), f"{server_url}/knn"), context.new_page()
        expect(open_url(home, server_url).locator(".st-key-view-links-knn-map a").first).to_contain_text("✓")
        home.get_by_role("button", name="Clear").click()
        expect(home.locator(".st-key-home")).not_to_contain_text("✓")
        wait_until_idle(lesson).get_by_role("button", name="Reset").click()
        assert (
            wait_until_idle(lesson).evaluate(
                "Object.keys(localStorage).filter(key => key.includes('visited'))"
            )
            == []
        )


@pytest.mark.thorough
def test_path_works_with_blocked_storage(browser, server_url):
    with create_phone(browser, "en") as page:
        page.add_init_script(BLOCK_STORAGE_SCRIPT)
        start_course(page, server_url)
        assert_shows_view(page, course.get_path()[0], "en")
        page.go_back()
        expect(page.locator(".st-key-start")).to_contain_text("1 of")
        expect(page.locator(".st-key-start")).to_contain_text("does not store")


@pytest.mark.thorough
def test_embedded_view_has_no_task_or_links(page, server_url):
    open_url(page, f"{server_url}/knn?embed=true&plan=2&slide=1")
    assert not page.locator(".st-key-task, .st-key-next-links").count()
