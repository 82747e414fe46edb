"""Whose progress it is, the progress by topic, the result sheet, and the dialog that deletes it all."""

from datetime import date
from functools import partial

import streamlit as st

from core.practice.answer_parser import clean_text
from core.practice.catalog import KINDS, generate_exercise
from core.practice.homework.hand_in import format_file_stem
from core.practice.homework.marking import mark_exercise
from core.practice.progress import Progress, count_solved_by_topic, get_solved_kinds
from pages.i18n.translator import Translator
from pages.lessons.practice.labels import get_topic_label
from pages.lessons.practice.mistakes import list_mistakes
from pages.lessons.practice.sheets.result import ResultRow, render_result_sheet
from pages.lessons.practice.views import progress_store, revision_store, steps
from pages.runtime import browser_storage

NAME_STATE_KEY = "pupil_name_state"  # the revision of the name input, and the name that it shows
IS_DIALOG_OPEN_KEY = "is_start_afresh_open"  # stored, so that a write in another tab does not close it


def _export_result_sheet(t: Translator, pupil_name: str, progress: Progress) -> str:
    rows = []
    for (kind, seed), attempt in progress.items():
        exercise = generate_exercise(kind, seed)
        outcome_label = t.format_plain(f"outcomes.{attempt.get_outcome(exercise) or 'unfinished'}")
        points = (
            attempt.count_earned_points(exercise),
            exercise.points,
            attempt.count_first_try_points(exercise),
        )
        mistakes = list_mistakes([mark_exercise(exercise, attempt.log)])
        mistake_names = [mistake.format_name(t.lang) for mistake in mistakes]
        rows.append(ResultRow(kind, seed, outcome_label, *points, mistake_names))
    return render_result_sheet(t.lang, pupil_name, date.today(), count_solved_by_topic(progress), rows)


def _render_download_button(t: Translator, progress: Progress, key: str) -> None:
    pupil_name = progress_store.get_pupil_name()
    file_stem = format_file_stem(t.format_plain("file_name"), clean_text(pupil_name, len(pupil_name)))
    st.download_button(
        t("download"),
        partial(_export_result_sheet, t, pupil_name, progress),
        f"{file_stem}.html",
        "text/html",
        key=key,
        on_click="ignore",
        disabled=not progress,
    )


def _format_summary(t: Translator, progress: Progress) -> str:
    name = progress_store.get_pupil_name().strip()
    counts = {"solved_count": len(get_solved_kinds(progress)), "kind_count": len(KINDS)}
    return t("summary.named" if name else "summary.unnamed", name=name, **counts)


def _set_dialog_open(is_open: bool) -> None:
    st.session_state[IS_DIALOG_OPEN_KEY] = is_open


def _start_afresh() -> None:
    _set_dialog_open(False)
    progress_store.delete_progress()
    revision_store.delete_entries()
    steps.clear_submission()


def _render_confirmation(t: Translator, progress: Progress) -> None:
    st.markdown(f"{_format_summary(t, progress)}\n\n{t('start_afresh.warning')}")
    _render_download_button(t, progress, "last-result")
    with st.container(horizontal=True):
        is_cancelled = st.button(
            t("start_afresh.cancel"), key="keep-progress", on_click=_set_dialog_open, args=(False,)
        )
        is_confirmed = st.button(
            t("start_afresh.confirm"), key="delete-progress", type="primary", on_click=_start_afresh
        )
    if is_cancelled or is_confirmed:
        st.rerun()


def render_summary(t: Translator, progress: Progress) -> None:
    """Render whose `progress` it is, with the button that starts afresh."""
    with st.container(key="summary", horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        if browser_storage.has_failed():
            st.markdown(t("summary.not_stored"))
        else:
            st.markdown(_format_summary(t, progress))
        is_empty = not (revision_store.has_entries() or progress or progress_store.get_pupil_name())
        st.button(
            t("start_afresh.label"),
            key="start-afresh",
            on_click=_set_dialog_open,
            args=(True,),
            disabled=is_empty,
        )
    if st.session_state.get(IS_DIALOG_OPEN_KEY):
        dialog = st.dialog(t("start_afresh.title"), on_dismiss=partial(_set_dialog_open, False))
        dialog(_render_confirmation)(t, progress)


def _render_name_input(t: Translator) -> None:
    """Render the input for the name, as a new widget whenever the name was changed elsewhere.

    The browser may still resend the old widget's text, which must not restore a deleted name.
    """
    name = progress_store.get_pupil_name()
    revision, shown_name = st.session_state.get(NAME_STATE_KEY, (0, ""))
    revision += name != shown_name
    st.session_state[NAME_STATE_KEY], key = (revision, name), f"pupil-name-{revision}"

    def save_name() -> None:
        if st.session_state[NAME_STATE_KEY][0] == revision:
            st.session_state[NAME_STATE_KEY] = revision, st.session_state[key]
            progress_store.save_pupil_name(st.session_state[key])

    st.text_input(
        t("name_label"),
        name,
        key=key,
        on_change=save_name,
        max_chars=progress_store.MAX_NAME_LENGTH,
        width=280,
        live=True,
        autocomplete="off",
    )


def render_progress(t: Translator, progress: Progress) -> None:
    """Render `progress` by topic, with the input for the pupil's name and the result sheet."""
    with st.container(key="topic-progress"):
        st.subheader(t("progress"), anchor=False)
        grid = st.grid(3, min_column_width=150, gap="small")
        for topic, (solved_count, kind_count) in count_solved_by_topic(progress).items():
            label = f"{get_topic_label(t.lang, topic)} **{solved_count}/{kind_count}**"
            grid.progress(solved_count / kind_count, label)
        storage_note = t("storage_note.failed" if browser_storage.has_failed() else "storage_note.working")
        st.markdown(f"{t('progress_note')} {storage_note}")
        with st.container(horizontal=True, vertical_alignment="bottom"):
            _render_name_input(t)
            _render_download_button(t, progress, "result")
