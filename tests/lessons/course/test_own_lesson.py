"""A teacher's own lesson: its link format, its editor and its slides."""

import random
from urllib.parse import urlencode

import pytest

from core.datasets import catalog
from core.exceptions import DataError
from pages.runtime import links
from pages.ui.course import CourseView
from pages.ui.own_lesson import draft, record
from pages.ui.own_lesson.record import OwnLesson, create_screen, decode_lesson, encode_lesson
from tests.helpers.app import create_upload, find_action, get_page_text, open_page, run_app
from tests.helpers.browser_page import get_metric_texts, get_query_params
from tests.lessons.course.test_page import follow_link, get_links
from tools.browser import open_url, wait_until_idle

MAP_VIEW = CourseView("knn", "map")
LESSON = OwnLesson(
    "Über k",
    (
        create_screen(MAP_VIEW, {"k": "1", "data": "iris"}, "Was fällt auf?"),
        create_screen(CourseView("knn", "all"), {}, ""),
    ),
)
# Version 1 of the format. Teachers keep such links, so it must always decode to `LESSON`.
FROZEN_PLAN_ID = (
    "own1.1.eJwtjLsKgDAMAL8mXTq1FcGhg1T8BeeIFUJjEY2Pz7eK291wJyQcPQQHTRjjppNiysn4lDO4PoHrDNh6QsGCtNFe7KR4F"
    "VtwVRJvMX7AXc_vo62YReMxl_Yb2X_0J8j8JdY_5REmEw"
)
MARKUP = "![x](http://127.0.0.1/x) <b> $x$ :red[y]"


def pack_fields(**fields):
    return f"own1.{links.pack_params({'title': '', **fields})}"


def set_draft(app, lesson):
    """Return `app` after a run in which its browser has reported `lesson`, with the bar shown."""
    storage = app.session_state["browser_storage"]
    storage.loaded_store_ids.add(draft.STORE.id)
    storage.entries |= {f"{draft.STORE.id}draft": encode_lesson(lesson), f"{draft.STORE.id}adding": "1"}
    return run_app(app)


def get_draft(app):
    return decode_lesson(app.session_state["browser_storage"].entries[f"{draft.STORE.id}draft"])


def add_screen(app, sentence):
    app.text_input(key=draft.SENTENCE_KEY).set_value(sentence)
    return run_app(app.button(key="action-add-screen").click())


def test_frozen_link_and_round_trip():
    assert decode_lesson(FROZEN_PLAN_ID) == decode_lesson(encode_lesson(LESSON)) == LESSON


@pytest.mark.parametrize(
    ("plan_id", "expected_key"),
    [
        (FROZEN_PLAN_ID[:-9], "damaged_lesson"),
        (FROZEN_PLAN_ID.replace("own1", "own2"), "damaged_lesson"),
        ("own1.1.ä", "damaged_lesson"),
        (pack_fields(title="x" * 81), "damaged_lesson"),
        (pack_fields(link1="knn?view=map", text1="x" * 201), "damaged_lesson"),
        (pack_fields(link1=f"knn?view=map&k={'1' * 8000}", text1=""), "damaged_lesson"),
        (pack_fields(**{f"link{n}": "knn?view=map" for n in range(1, 99)}), "damaged_lesson"),
        *(
            (pack_fields(link1=url, text1=""), "unknown_screen")
            for url in (
                "",
                "../app?view=map",
                "//127.0.0.1?view=map",
                "knn?view=x",
                "practice?view=x",
                "teacher?view=worksheets",
            )
        ),
    ],
    ids=lambda value: value[:16],
)
def test_invalid_link_is_refused(plan_id, expected_key):
    with pytest.raises(DataError) as raised:
        decode_lesson(plan_id)
    assert raised.value.key == expected_key


def test_slide_cannot_set_viewer_params():
    url = "knn?view=map&k=3&tab=code&Embed=true&plan=2&slide=9&lang=de&focus=1&resume=1"
    [screen] = decode_lesson(pack_fields(link1=url, text1="a\n\n b")).screens
    assert (screen.link.params, screen.sentence) == ({"view": "map", "k": "3", "tab": "code"}, "a b")


def test_longest_lesson_fits_in_url_of_its_longest_slide():
    rng, screens = random.Random(0), []

    def add_screens_without_end():
        while True:
            screen = create_screen(MAP_VIEW, {"points": rng.randbytes(300).hex()}, "x")
            encode_lesson(OwnLesson("", (*screens, screen)))
            screens.append(screen)

    with pytest.raises(DataError, match="lesson_too_long"):
        add_screens_without_end()
    params = {**screens[-1].link.params, "plan": encode_lesson(OwnLesson("", tuple(screens))), "slide": "30"}
    assert 6000 < len(urlencode(params | {"lang": "de", "projector": "1"})) <= links.MAX_QUERY_LENGTH


def test_link_opens_overview_and_plays_exact_screens():
    app = follow_link(open_page(f"course?plan={FROZEN_PLAN_ID}"), "link-primary-start")
    assert app.query_params == {"k": "1", "data": "iris", "view": "map", "plan": FROZEN_PLAN_ID, "slide": "1"}
    assert "Was fällt auf?" in get_page_text(app)
    assert get_links(app, "slide-number") == [("course", {"plan": FROZEN_PLAN_ID})]
    assert get_links(app, "link-primary-next-slide") == [
        ("knn", {"view": "all", "plan": FROZEN_PLAN_ID, "slide": "2"})
    ]


def test_title_and_sentence_stay_text():
    app = open_page(f"course?plan={pack_fields(title=MARKUP, link1='knn?view=map', text1=MARKUP)}")
    assert app.title[0].value == f"`{MARKUP}`"
    assert [element.value for element in app.markdown if "<b>" in element.value] == [f"`{MARKUP}`"]


def test_damaged_link_is_explained():
    assert "cut off" in open_page(f"course?plan={FROZEN_PLAN_ID[:-9]}").warning[0].value
    assert "no slides" in open_page(f"course?plan={pack_fields()}").warning[0].value
    app = open_page(f"knn?plan={FROZEN_PLAN_ID[:-9]}&slide=2")
    assert "cut off" in app.toast[0].value
    assert not {"plan", "slide"} & app.query_params.keys()


def test_bar_adds_present_screen_until_lesson_is_full():
    app = open_page("knn?view=map&k=7&lang=en")
    assert not app.get("form")
    screens = LESSON.screens[:1] * (record.MAX_SCREEN_COUNT - 1)
    app = add_screen(set_draft(app, OwnLesson("", screens)), " Look! ")
    assert get_draft(app).screens == (*screens, create_screen(MAP_VIEW, {"k": "7"}, "Look!"))
    app = add_screen(app, "One more")
    assert "at most 30" in app.toast[0].value
    assert app.text_input(key=draft.SENTENCE_KEY).value == "One more"


def test_screen_of_upload_is_refused():
    upload = create_upload(catalog.load_dataset("iris").frame, "species", "classification")
    app = add_screen(set_draft(open_page("knn?view=map&data=upload", upload), LESSON), "Mine")
    assert "not added" in app.toast[0].value
    assert get_draft(app) == LESSON


def test_editor_reorders_edits_removes_and_undoes():
    first, second = LESSON.screens
    app = run_app(find_action(set_draft(open_page("teacher?view=builder"), LESSON), "down-0").click())
    assert get_draft(app).screens == (second, first)
    app = run_app(app.text_input[1].set_value("New"))
    app = run_app(find_action(app, "remove-1").click())
    assert [(screen.link, screen.sentence) for screen in get_draft(app).screens] == [(second.link, "New")]
    for _ in range(3):
        app = run_app(app.button(key="action-undo").click())
    assert get_draft(app) == LESSON


def test_copy_replaces_draft_only_on_request():
    app = set_draft(open_page(f"teacher?view=builder&source={FROZEN_PLAN_ID}"), OwnLesson("Mine"))
    assert get_draft(app).title == "Mine"
    app = run_app(app.button(key="action-load").click())
    assert get_draft(app) == LESSON
    assert "source" not in app.query_params


@pytest.mark.thorough
def test_teacher_builds_lesson_and_pupil_plays_it(page, other_page, server_url):
    open_url(page, f"{server_url}/teacher?view=builder")
    page.get_by_role("button", name="Add screens").click()
    page.get_by_role("link", name="Your lesson (0)").wait_for()
    wait_until_idle(page)
    for count, (link, sentence) in enumerate([("tree?seed=3", MARKUP), ("knn?view=map&k=8", "Second")], 1):
        open_url(page, f"{server_url}/{link}")
        if count == 2:
            page.locator(".st-key-figure input[type=range]").first.press("ArrowRight")
            page.wait_for_url("**k=9**")
        page.get_by_label("One sentence for this screen").fill(sentence)
        page.keyboard.press("Enter")
        page.get_by_role("link", name=f"Your lesson ({count})").wait_for()
        expected_metrics = get_metric_texts(wait_until_idle(page))
    page.get_by_role("link", name="Your lesson (2)").click()
    page.get_by_label("Title of the lesson").fill("Monday")  # unsaved until the next click
    page.get_by_role("button", name="Move slide 2 up").click()
    page.get_by_role("link", name="Slide 2: Decision").wait_for()
    wait_until_idle(page).reload()
    page.get_by_role("link", name="Open and share").click()
    page.get_by_role("heading", name="Monday").wait_for()
    page.get_by_role("button", name="Share").click()

    open_url(other_page, page.locator(".share input[name=link]").input_value())
    other_page.get_by_role("link", name="Start the lesson").click()
    other_page.locator(".st-key-slide-text", has_text="Second").wait_for()
    assert get_metric_texts(wait_until_idle(other_page)) == expected_metrics
    other_page.keyboard.press("PageDown")
    other_page.locator(".st-key-slide-text", has_text=MARKUP).wait_for()
    assert get_query_params(wait_until_idle(other_page))["seed"] == "3"
