"""A pupil's assignment: its exercises one at a time, and the file to hand in."""

from functools import partial

import streamlit as st

from core.exceptions import DataError
from core.parameters import IntParameter
from core.practice.homework.assignment import Assignment, parse_assignment
from core.practice.homework.hand_in import HandIn
from core.practice.homework.marking import MarkedHandIn, mark_hand_in
from pages.i18n.translator import Translator
from pages.lessons.practice.homework.transcript import export_hand_in, format_file_name, format_title
from pages.lessons.practice.views import homework_store, steps
from pages.lessons.practice.views.exercise_layout import render_exercise, render_lesson_link
from pages.lessons.practice.views.homework_start import ASSIGNMENT, EXERCISE_PARAM, render_start
from pages.runtime import browser_storage, query_state
from pages.ui import controls
from pages.ui.stylesheets import inject_lesson_stylesheet


def _read_assignment(t: Translator) -> Assignment | None:
    """Return the assignment in the URL, if any. Render the reason if it is invalid."""
    text = query_state.get_param(ASSIGNMENT)
    try:
        return parse_assignment(text) if text else None
    except DataError as error:
        st.warning(t(f"errors.{error.key}"))
        return None


def _find_unfinished_number(marked: MarkedHandIn, after: int = 0) -> int | None:
    """Return the first number past `after` of an unfinished exercise of `marked`, wrapping around."""
    numbers = [number for number, exercise in enumerate(marked.exercises, 1) if not exercise.is_finished]
    return min(numbers, key=lambda number: number <= after, default=None)


def _render_download_button(
    t: Translator, marked: MarkedHandIn, key: str, *, is_primary: bool = False
) -> None:
    st.download_button(
        t("download"),
        partial(export_hand_in, t.lang, marked),
        format_file_name(t.lang, marked),
        "text/plain",
        key=key,
        on_click="ignore",
        type="primary" if is_primary else "secondary",
        icon=":material/download:",
    )


def _select_number(t: Translator, marked: MarkedHandIn) -> int:
    """Render a button for each exercise of `marked`, and return the number of the selected one.

    The number is always in the URL, so that a finished exercise stays on screen.
    """
    parameter = IntParameter(EXERCISE_PARAM, _find_unfinished_number(marked) or 1, 1, len(marked.exercises))
    labels = {
        number: f"{number} ✓" if exercise.is_finished else str(number)
        for number, exercise in enumerate(marked.exercises, 1)
    }
    buttons = partial(st.segmented_control, options=list(labels), format_func=labels.get, required=True)
    # `option_labels` are part of the widget's key, so that a new check mark does not reset the selection.
    number = controls.render_control(
        t,
        parameter,
        widget=buttons,
        option_labels={str(number): label for number, label in labels.items()},
        label_visibility="collapsed",
    )
    query_state.sync_params({parameter.name: str(number)})
    return number


def _render_navigation(t: Translator, marked: MarkedHandIn, number: int) -> None:
    """Render the points of the exercise `number` if it is finished, and the way on."""
    current, next_number = marked.exercises[number - 1], _find_unfinished_number(marked, number)
    if current.is_finished:
        scores = current if next_number else marked
        points = {"first_try": scores.first_try_points, "final": scores.final_points, "n": scores.max_points}
        st.container(key="finished").markdown(t(f"finished.{'exercise' if next_number else 'all'}", **points))
    with st.container(horizontal=True, vertical_alignment="center"):
        if next_number is None:
            _render_download_button(t, marked, "hand-in-finished", is_primary=True)
        elif next_number != number:
            st.button(
                t.for_lesson("practice")("next"),
                key=f"next-{current.kind}-{number}",
                on_click=query_state.update_params,
                args=({EXERCISE_PARAM: str(next_number)},),
                type="primary" if current.is_finished else "secondary",
            )
        render_lesson_link(t.for_lesson("practice"), current.exercise, is_finished=current.is_finished)


def _render_footer(t: Translator, hand_in: HandIn) -> None:
    def leave_homework(*, is_deleted: bool) -> None:
        (homework_store.delete_hand_in if is_deleted else homework_store.close_hand_in)(hand_in)
        steps.clear_submission()
        query_state.update_params({EXERCISE_PARAM: None})

    with st.container(key="homework-footer"):
        st.markdown(t("storage_note"))
        with st.container(horizontal=True, gap="xsmall"):
            st.button(t("close"), key="close-homework", on_click=partial(leave_homework, is_deleted=False))
            with st.popover(t("delete.label")):
                st.markdown(t("delete.warning", name=hand_in.name))
                delete = partial(leave_homework, is_deleted=True)
                st.button(t("delete.confirm"), key="delete-homework", type="primary", on_click=delete)


def _render_hand_in(t: Translator, hand_in: HandIn) -> None:
    marked, practice_texts = mark_hand_in(hand_in), t.for_lesson("practice")
    st.sidebar.markdown(practice_texts("input_help"))
    with st.container(key="homework-bar", horizontal=True, vertical_alignment="center", gap="xsmall"):
        status = t(
            "status",
            title=format_title(t.lang, hand_in.assignment),
            name=hand_in.name,
            finished_count=marked.finished_count,
            exercise_count=len(marked.exercises),
        )
        st.container(key="homework-status").markdown(status)
        number = _select_number(t, marked)
        _render_download_button(t, marked, "hand-in")
    current = marked.exercises[number - 1]
    record_action = partial(homework_store.record_action, hand_in)
    with render_exercise(practice_texts, current.exercise, current.attempt, record_action):
        _render_navigation(t, marked, number)
    _render_footer(t, hand_in)


def render_view(t: Translator) -> None:
    """Render the assignment in the URL for the pupil who has it open, or else its first screen."""
    t = t.for_lesson("homework")
    inject_lesson_stylesheet("practice")
    assignment = _read_assignment(t)
    if not homework_store.is_loaded():
        st.markdown(t("loading"))
        return
    if browser_storage.has_failed():
        st.warning(t("not_stored"))
    if assignment and (hand_in := homework_store.load_open_hand_in(assignment)):
        _render_hand_in(t, hand_in)
    else:
        render_start(t, assignment)
