"""The marking page: the class's points by exercise, its typical mistakes, and each pupil's answers."""

from collections.abc import Sequence
from functools import partial
from zlib import crc32

import streamlit as st

from core.practice.homework.assignment import Assignment
from core.practice.homework.hand_in import format_file_stem
from core.practice.homework.inbox import MAX_FILE_COUNT, HandInFile, Notice, count_assignments, select_files
from core.practice.homework.marking import MarkedExercise, mark_hand_in
from pages.i18n.markdown import Markdown, escape_markdown
from pages.i18n.translator import Translator
from pages.lessons.practice.homework import class_table
from pages.lessons.practice.homework.class_table import PupilRow
from pages.lessons.practice.homework.transcript import format_title, transcribe_exercise
from pages.lessons.practice.labels import get_kind_label
from pages.lessons.practice.views.marking_inbox import Inbox, render_uploader
from pages.ui import page_links
from pages.ui.page_links import Link
from pages.ui.stylesheets import inject_lesson_stylesheet

MAX_VISIBLE_NOTICE_COUNT = 7  # more of them scroll, so that the table stays in view


def _format_assignment(t: Translator, assignment: Assignment) -> str:
    """Return the title of `assignment` with its id, since two assignments can have the same title."""
    return f"{assignment.title} ({assignment.id})" if assignment.title else format_title(t.lang, assignment)


def _select_assignment(t: Translator, inbox: Inbox) -> Assignment | None:
    """Return the assignment to mark. Of several in `inbox`, the teacher selects one."""
    assignments = list(count_assignments(inbox.items))
    if len(assignments) < 2:
        return next(iter(assignments), None)
    labels = {assignment.text: _format_assignment(t, assignment) for assignment in assignments}
    key = f"assignment-{crc32(repr(labels).encode())}"
    text = st.selectbox(
        t("assignment"),
        list(labels),
        format_func=labels.__getitem__,
        key=key,
        persist_state="session",
        width=400,
    )
    return assignments[list(labels).index(text)]


def _render_notices(t: Translator, notices: Sequence[Notice], omitted_count: int) -> None:
    homework_texts, lines = t.for_lesson("homework"), []
    for notice in notices:
        values = {
            name: _format_assignment(t, value) if isinstance(value, Assignment) else value
            for name, value in notice.values.items()
        }
        text = homework_texts(f"errors.{notice.key}", **values)
        lines.append(homework_texts("notice", path=notice.path, text=text))
    if omitted_count:
        lines.append(t("omitted", n=omitted_count, limit=MAX_FILE_COUNT))
    if lines:
        is_long = len(lines) > MAX_VISIBLE_NOTICE_COUNT
        container = st.container(key="notices", height=220 if is_long else "content", border=False)
        container.warning("\n".join(f"- {line}" for line in lines))


def _mark_files(t: Translator, inbox: Inbox, files: Sequence[HandInFile]) -> list[PupilRow]:
    """Return the rows of `files`. Those that `inbox` has no marks for are marked under a progress bar."""
    unmarked = [file.hand_in for file in files if file.hand_in not in inbox.marked_hand_ins]
    progress_slot = st.empty()
    for index, hand_in in enumerate(unmarked):
        progress_slot.progress(index / len(unmarked), t("progress", number=index + 1, count=len(unmarked)))
        inbox.marked_hand_ins[hand_in] = mark_hand_in(hand_in)
    progress_slot.empty()
    return class_table.build_rows((file.path, inbox.marked_hand_ins[file.hand_in]) for file in files)


def _render_mistakes(t: Translator, rows: Sequence[PupilRow]) -> None:
    st.subheader(t("mistakes"), anchor=False)
    groups = class_table.group_by_mistake(rows)
    if not groups:
        st.markdown(t("no_mistakes"))
    for index, (mistake, labels) in enumerate(groups):
        with st.container(key=f"mistake-{index}", gap=None):
            name, link = mistake.format_name(t.lang, len(labels)), Link.parse(mistake.lesson_url)
            st.markdown(f"**{len(labels)} {name}**")
            st.text(", ".join(labels))
            page_links.render_link(link, f"{link.view.format_full_name(t)} →")


def _format_transcript(t: Translator, number: int, exercise: MarkedExercise) -> Markdown:
    lines = [f"**{number}. {get_kind_label(t.lang, exercise.kind)}**", ""]
    for step in transcribe_exercise(t.lang, exercise):
        lines.append(f"- {step.prompt}")
        lines += (
            f"  - {escape_markdown(line.answer)}{': ' if line.answer else ''}{line.remark}"
            for line in step.lines
        )
    return Markdown("\n".join(lines if exercise.entries else [*lines, t("not_begun")]))


def _render_answers(t: Translator, rows: Sequence[PupilRow]) -> None:
    st.subheader(t("answers"), anchor=False)
    labels = [row.label for row in rows]
    row_index = st.selectbox(
        t("pupil"),
        range(len(rows)),
        index=None,
        format_func=labels.__getitem__,
        key=f"pupil-{crc32(repr(labels).encode())}",
        placeholder=t.format_plain("pupil"),
        label_visibility="collapsed",
        width=400,
    )
    if row_index is not None:
        with st.container(key="transcript"):
            st.markdown(t("source", path=rows[row_index].path))
            for number, exercise in enumerate(rows[row_index].marked.exercises, 1):
                st.markdown(_format_transcript(t, number, exercise))


def _render_results(t: Translator, assignment: Assignment, rows: Sequence[PupilRow]) -> None:
    title = format_title(t.lang, assignment)
    table_column, mistakes_column = st.container(key="class-results").columns([2, 1], gap="medium")
    with table_column:
        with st.container(horizontal=True, vertical_alignment="center"):
            st.subheader(t("heading", title=title, n=len(rows)), anchor=False)
            st.download_button(
                t("download"),
                partial(class_table.export_gradebook, t, rows),
                f"{format_file_stem(t.format_plain('file_name'), title)}.csv",
                "text/csv",
                key="gradebook",
                on_click="ignore",
                type="primary",
            )
        titles = (f"**{i}**\xa0{get_kind_label(t.lang, kind)}" for i, kind in enumerate(assignment.kinds, 1))
        st.markdown(f"{' · '.join(titles)}\n\n{t('legend')}")
        st.html(class_table.format_class_table(t, rows))
        _render_answers(t, rows)
    with mistakes_column.container(key="mistakes"):
        _render_mistakes(t, rows)


def render_view(t: Translator) -> None:
    """Render the uploader, a line for each file with a problem, and the results of the others."""
    t = t.for_lesson("marking")
    inject_lesson_stylesheet("practice")
    st.sidebar.markdown(t("mark_help"))
    with st.container(horizontal=True, vertical_alignment="bottom"):
        inbox = render_uploader(t)
        assignment = _select_assignment(t, inbox)
        if inbox.items:
            st.button(t("clear"), key="clear-inbox", on_click=inbox.clear)
    files, notices = select_files(inbox.items, assignment)
    with st.container():
        _render_notices(t, notices, inbox.omitted_count)
    if assignment:
        _render_results(t, assignment, _mark_files(t, inbox, files))
    st.markdown(f"{t('not_an_exam')}\n\n{t('not_stored')}")
