"""A teacher's own lesson as a slideshow for the player."""

from core.exceptions import DataError
from pages.i18n.markdown import Markdown, escape_markdown
from pages.i18n.translator import Translator
from pages.runtime import query_state, run_context
from pages.ui import course, lesson_plans
from pages.ui.own_lesson.record import PREFIX, OwnLesson, decode_lesson
from pages.ui.page_links import Link
from pages.ui.player import PLAN, SLIDE_NAME, Slide, Slideshow

TEXTS = "own_lesson"


def find_own_plan_id() -> str | None:
    """Return the URL's `plan` if it claims to be an own lesson."""
    plan_id = query_state.get_raw_params().get(PLAN.name, "")
    return plan_id if plan_id.startswith(PREFIX) else None


def format_error(t: Translator, error: DataError) -> Markdown:
    """Return the message of `error` about an own lesson, in the language of `t`."""
    return t.for_lesson(TEXTS)(f"errors.{error.key}", **error.values)


def build_overview_link(plan_id: str) -> Link:
    """Return the link to the list of slides of the encoded lesson `plan_id`."""
    return Link(course.PAGE_ID, {PLAN.name: plan_id})


def build_slideshow(t: Translator, lesson: OwnLesson, plan_id: str) -> Slideshow:
    """Return the slides of `lesson`, which is encoded as `plan_id`. Raise DataError if it has none.

    A screen without a sentence gets its view's name in the language of `t`.
    """
    if not lesson.screens:
        raise DataError("no_screens")
    slides = [
        Slide(
            screen.link,
            escape_markdown(screen.sentence) or screen.link.view.format_full_name(t),
            is_fixed=True,
        )
        for screen in lesson.screens
    ]
    return Slideshow(plan_id, slides, build_overview_link(plan_id))


def find_slideshow(t: Translator, plan_id: str) -> Slideshow | None:
    """Return the own or built-in lesson `plan_id`, or None. A damaged one is reported with `t`."""
    if not plan_id.startswith(PREFIX):
        return lesson_plans.find_slideshow(t.lang, plan_id)
    try:
        return build_slideshow(t, decode_lesson(plan_id), plan_id)
    except DataError as error:
        run_context.enqueue_toast(format_error(t, error))
        query_state.sync_params({PLAN.name: None, SLIDE_NAME: None})
        return None
