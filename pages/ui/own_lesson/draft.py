"""The lesson that a teacher is building in this browser, and the bar that adds the present screen to it."""

from contextlib import suppress

import streamlit as st

from core.exceptions import DataError
from pages.i18n.translator import Translator
from pages.runtime import browser_storage, query_state, run_context
from pages.runtime.browser_storage import Store
from pages.runtime.links import parse_query
from pages.ui import display_mode, page_links
from pages.ui.course import CourseView
from pages.ui.own_lesson import record, slideshow
from pages.ui.own_lesson.record import OwnLesson
from pages.ui.page_links import Link
from pages.ui.room import screens

# The entry `DRAFT_ENTRY` is an encoded lesson. `ADDING_ENTRY` exists while the bar is shown.
STORE, DRAFT_ENTRY, ADDING_ENTRY = Store("browser", "lab/own-lesson/1/"), "draft", "adding"
BUILDER_LINK = Link("teacher", {query_state.VIEW: "builder"})
SENTENCE_KEY = "own-lesson-sentence"
LOCAL_DATASET_IDS = {
    "upload",
    screens.CLASS_TABLE,
    screens.COMPETITION_TABLE,
}  # their rows are not in the link


def get_plan_id() -> str:
    """Return the stored draft as it is encoded, or "" if there is none."""
    return browser_storage.get_entries(STORE).get(DRAFT_ENTRY, "")


def load_draft() -> OwnLesson:
    """Return the stored draft, or an empty lesson."""
    with suppress(DataError):
        return record.decode_lesson(get_plan_id())
    return OwnLesson()


def save_draft(t: Translator, lesson: OwnLesson) -> bool:
    """In a callback, store `lesson` and return True, or else report the exceeded limit with `t`."""
    try:
        browser_storage.update_entries(STORE, {DRAFT_ENTRY: record.encode_lesson(lesson)})
    except DataError as error:
        run_context.enqueue_toast(slideshow.format_error(t, error))
        return False
    return True


def set_adding(*, is_adding: bool) -> None:
    """Show the bar in every tab of this browser if `is_adding`, and otherwise hide it."""
    browser_storage.update_entries(STORE, {ADDING_ENTRY: "1" if is_adding else None})


def _add_screen(t: Translator, view: CourseView) -> None:
    query_state.keep_params()
    params, lesson = query_state.get_raw_params(), load_draft()
    if LOCAL_DATASET_IDS & {
        params.get("data"),
        parse_query(params.get(query_state.PIN.name, "")).get("data"),
    }:
        run_context.enqueue_toast(t("errors.local_data"))
        return
    sentence = st.session_state.get(SENTENCE_KEY, "")[: record.MAX_SENTENCE_LENGTH]
    count = len(lesson.screens)
    if save_draft(t, lesson.with_screens(count, count, record.create_screen(view, params, sentence))):
        st.session_state[SENTENCE_KEY] = ""


def _stop_adding() -> None:
    query_state.keep_params()
    set_adding(is_adding=False)


def render_bar(t: Translator, view: CourseView) -> None:
    """Render the bar that adds this screen of `view` to the draft, if the teacher is adding screens."""
    if ADDING_ENTRY not in browser_storage.get_entries(STORE) or not record.is_allowed_view(view):
        return
    if display_mode.is_projector_mode() or slideshow.find_own_plan_id():
        return
    t = t.for_lesson(slideshow.TEXTS)
    with (
        st.form("own-lesson-bar", border=False),
        st.container(key="own-lesson-row", horizontal=True, vertical_alignment="center", gap="xsmall"),
    ):
        st.text_input(
            t("bar.sentence"),
            key=SENTENCE_KEY,
            max_chars=record.MAX_SENTENCE_LENGTH,
            placeholder=t.format_plain("bar.sentence"),
            label_visibility="collapsed",
            autocomplete="off",
        )
        st.form_submit_button(
            t("bar.add"), key="action-add-screen", on_click=_add_screen, args=(t, view), type="primary"
        )
        page_links.render_link(
            BUILDER_LINK, t("bar.open", count=len(load_draft().screens)), key="link-own-lesson"
        )
        st.form_submit_button(t("bar.close"), key="toggle-adding", on_click=_stop_adding, type="tertiary")
