"""One exercise: its statement on the left, and its steps on the right."""

from pathlib import Path

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.practice.exercise import Exercise
from core.practice.lesson_links import get_general_lesson_url
from core.practice.progress import Attempt
from pages.i18n.markdown import format_table
from pages.i18n.translator import Translator
from pages.lessons.practice.labels import TranslatedExercise, translate_exercise
from pages.lessons.practice.sheets.plot import render_svg
from pages.lessons.practice.views.steps import ActionRecorder, render_steps
from pages.ui import page_links
from pages.ui.components.mounting import mount_component
from pages.ui.page_links import Link


def render_statement(t: Translator, translation: TranslatedExercise) -> None:
    """Render the statement, the plot and the table of `translation`."""
    st.markdown(translation.statement)
    if translation.plot:
        svg = render_svg(t.lang, translation.plot, translation.alt_text)
        st.markdown(f"<div>{svg}</div>", unsafe_allow_html=True)
    if translation.table:
        st.markdown(format_table(translation.table, left_column_count=1))


def scroll_to_top(screen_id: str) -> None:
    """Scroll the page to its top whenever `screen_id` changes."""
    mount_component(Path(__file__).with_stem("scroll_to_top"), key="scroll-to-top", data=screen_id)


def render_exercise(
    t: Translator, exercise: Exercise, attempt: Attempt, record_action: ActionRecorder
) -> DeltaGenerator:
    """Render `exercise` as far as `attempt` has come, and return the column of its steps.

    `t` has the texts of Practice, and `record_action` receives the pupil's actions.
    """
    translation = translate_exercise(t.lang, exercise)
    with st.container(key="exercise"):
        statement_column, steps_column = st.columns([5, 6], gap="medium")
        with statement_column.container(key="statement"):
            render_statement(t, translation)
        with steps_column:
            render_steps(t, exercise, translation, attempt, record_action)
    scroll_to_top(f"{exercise.kind} {exercise.seed}")
    mount_component(Path(__file__).with_stem("ignore_repeats"), key="ignore-repeats", data=None)
    return steps_column


def render_lesson_link(t: Translator, exercise: Exercise, *, is_finished: bool) -> None:
    """Render the link to the view that teaches `exercise`, with its numbers only if it `is_finished`."""
    link = Link.parse(exercise.lesson_url if is_finished else get_general_lesson_url(exercise))
    page_links.render_link(link, t("lesson", name=t.for_lesson(link.page_id)("name")))
