"""What the quiz and the flash cards share: the choice of lessons, and the note on what is stored."""

from pathlib import Path

import streamlit as st

from core.parameters import MultiChoiceParameter
from pages.i18n.translator import Translator
from pages.lessons.practice.views import revision_store
from pages.runtime import browser_storage, query_state
from pages.ui import controls, navigation, page_links
from pages.ui.page_links import Link
from pages.ui.stylesheets import inject_lesson_stylesheet, inject_stylesheets

TEXTS = "revision"


def prepare_view(t: Translator) -> Translator:
    """Add the style sheets, and return the translator for the texts of revision in the language of `t`."""
    inject_lesson_stylesheet("practice")
    inject_stylesheets(Path(__file__).with_name("revision.css"))
    return t.for_lesson(TEXTS)


def _get_lessons_parameter() -> MultiChoiceParameter:
    return MultiChoiceParameter("lessons", (), navigation.get_lesson_ids())


def get_selected_lessons() -> tuple[str, ...]:
    """Return the lessons in the URL, or else all."""
    parameter = _get_lessons_parameter()
    return query_state.get_param(parameter) or parameter.options


def render_lesson_selector(t: Translator) -> None:
    """Render the control for `get_selected_lessons`."""
    parameter = _get_lessons_parameter()
    labels = {lesson: t.for_lesson(lesson).format_plain("name") for lesson in parameter.options}
    controls.render_control(
        t,
        parameter,
        option_labels=labels,
        placeholder=t.format_plain("all_lessons"),
        filter_mode=None,
        wrap=True,
    )


def render_lesson_link(t: Translator, link: Link) -> None:
    """Render `link` with the name of its lesson."""
    page_links.render_link(link, t.for_lesson("practice")("lesson", name=t.for_lesson(link.page_id)("name")))


def render_storage_note(t: Translator) -> None:
    """Render where the record is stored, with the control that deletes it."""
    with st.container(key="storage-note"):
        st.markdown(t("storage.failed" if browser_storage.has_failed() else "storage.working"))
        if revision_store.has_entries():
            with st.popover(t("storage.delete")):
                st.markdown(t("storage.warning"))
                st.button(
                    t("storage.confirm"),
                    key="delete-revision",
                    type="primary",
                    on_click=revision_store.delete_entries,
                )
