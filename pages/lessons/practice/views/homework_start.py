"""The first screen of an assignment: a pupil types a name, or continues stored work or a file."""

from collections.abc import Sequence

import streamlit as st

from core.exceptions import DataError
from core.parameters import StringParameter
from core.practice.answer_parser import clean_text
from core.practice.homework.assignment import MAX_TEXT_LENGTH, Assignment
from core.practice.homework.hand_in import MAX_NAME_LENGTH, HandIn, create_hand_in, parse_hand_in
from pages.i18n.markdown import Markdown
from pages.i18n.translator import Translator
from pages.lessons.practice.homework.transcript import format_title
from pages.lessons.practice.labels import get_kind_label
from pages.lessons.practice.views import homework_store
from pages.runtime import query_state, run_context

ASSIGNMENT = StringParameter("assignment", max_length=MAX_TEXT_LENGTH)
EXERCISE_PARAM = "exercise"
NAME_KEY, FILE_KEY, FILE_ERROR_KEY = "homework-name", "homework-file", "homework_file_error"


def _open_hand_in(hand_in: HandIn) -> None:
    homework_store.open_hand_in(hand_in)
    query_state.update_params({ASSIGNMENT.name: hand_in.assignment.text, EXERCISE_PARAM: None})


def _render_name_form(t: Translator, assignment: Assignment, hand_ins: Sequence[HandIn]) -> None:
    def start_homework() -> None:
        name = clean_text(st.session_state[NAME_KEY], MAX_NAME_LENGTH)
        if not name:
            run_context.enqueue_toast(t("start.no_name"))
            return
        stored = homework_store.list_hand_ins(assignment)
        same_name = (hand_in for hand_in in stored if hand_in.name.casefold() == name.casefold())
        _open_hand_in(next(same_name, None) or create_hand_in(assignment, name))

    with st.form("homework-start", border=False):
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall", wrap=False):
            st.text_input(t("start.name"), key=NAME_KEY, max_chars=MAX_NAME_LENGTH, autocomplete="off")
            st.form_submit_button(
                t("start.button"),
                key="start-homework",
                on_click=start_homework,
                type="secondary" if hand_ins else "primary",
            )
        st.markdown(t("start.name_note"))


def _render_stored_buttons(t: Translator, assignment: Assignment | None, hand_ins: Sequence[HandIn]) -> None:
    with st.container(horizontal=True, gap="xsmall"):
        for index, hand_in in enumerate(hand_ins):
            st.button(
                t(
                    "start.resume" if assignment else "start.resume_titled",
                    name=hand_in.name,
                    title=format_title(t.lang, hand_in.assignment),
                ),
                key=f"resume-{index}-{hand_in.token}",
                on_click=_open_hand_in,
                args=(hand_in,),
                type="primary" if len(hand_ins) == 1 else "secondary",
            )


def _render_file_input(t: Translator) -> None:
    def open_file() -> None:
        st.session_state[FILE_ERROR_KEY] = None
        if file := st.session_state[FILE_KEY]:
            try:
                hand_in = parse_hand_in(file.getvalue())
                if hand_in.is_edited:
                    raise DataError("edited_own_file")
            except DataError as error:
                st.session_state[FILE_ERROR_KEY] = error.key, error.values
            else:
                _open_hand_in(hand_in)

    with st.expander(t("start.from_file")):
        file = st.file_uploader(t("start.file"), key=FILE_KEY, on_change=open_file, max_upload_size=1)
        if file and (error := st.session_state.get(FILE_ERROR_KEY)):
            key, values = error
            st.warning(t("notice", path=file.name, text=t(f"errors.{key}", **values)))


def render_start(t: Translator, assignment: Assignment | None) -> None:
    """Render the ways to start or continue `assignment`, or to continue any assignment if it is None."""
    with st.container(key="homework-start"):
        if assignment:
            st.subheader(t("start.title", title=format_title(t.lang, assignment)), anchor=False)
            titles = Markdown(" · ".join(get_kind_label(t.lang, kind) for kind in assignment.kinds))
            st.markdown(t("start.exercises", n=len(assignment.kinds), titles=titles))
        else:
            st.markdown(t("start.no_assignment"))
        hand_ins = homework_store.list_hand_ins(assignment)
        _render_stored_buttons(t, assignment, hand_ins)
        if assignment:
            _render_name_form(t, assignment, hand_ins)
            st.markdown(t("start.rules"))
        _render_file_input(t)
