"""The view `results`: the host removes a submission, downloads the results, and closes the room."""

from functools import partial

import streamlit as st

from core.room.records import Activity, Collection, Question
from core.room.results import build_results
from core.tables.writer import format_csv
from pages.i18n.translator import Translator
from pages.runtime import query_state, rooms
from pages.runtime.cache import clear_session_caches
from pages.runtime.rooms import Room
from pages.ui.room import actions, collection, labels, screens

MAX_QUERY_PREVIEW_LENGTH = 60


def _format_title(t: Translator, activity: Activity) -> str:
    if isinstance(activity, Question):
        return labels.get_question_texts(t, activity).question
    link = screens.parse_link(activity.link)
    return t.for_lesson(link.page_id).format_plain("name")


def _build_csv(t: Translator, room: Room) -> bytes:
    format_name = partial(labels.format_member_name, t, state := room.state)
    return format_csv(build_results(state, partial(_format_title, t), format_name))


def _render_submissions(t: Translator, room: Room, activity: Collection) -> None:
    """Render the choice of one of the submissions to `activity`, and the button that removes it."""
    state = collection.watch_submissions(room)
    submissions = {submission.name: submission for submission in state.list_submissions(activity)}

    def format_option(name: str) -> str:
        submission = submissions[name]
        author = labels.format_member_name(t, state, submission.member_id)
        return f"{author}: {submission.query[:MAX_QUERY_PREVIEW_LENGTH]}"

    with st.container(horizontal=True, vertical_alignment="bottom"):
        name = st.selectbox(
            t("results.submissions", n=len(submissions)),
            list(submissions),
            index=None,
            format_func=format_option,
            placeholder=t.format_plain("choose"),
            key="removed-submission",
        )
        on_click = partial(collection.remove_submission, t, submissions[name]) if name else None
        st.button(t("results.remove"), key="action-room-remove", disabled=not name, on_click=on_click)


def _close_room(room: Room) -> None:
    rooms.close_room(room)
    clear_session_caches()
    actions.set_panel_open(False)
    query_state.replace_params("")


def render_view(t: Translator, room: Room) -> None:
    """Render the submissions to remove, the download of the results of `room`, and its Close button."""
    if activity := room.state.find_active(Collection):
        _render_submissions(t, room, activity)
    st.markdown(t("results.description", hours=rooms.IDLE_SECONDS // 3600))
    with st.container(horizontal=True):
        build_csv = partial(_build_csv, t, room)
        st.download_button(
            t("results.download"), build_csv, "room_results.csv", "text/csv", key="results", on_click="ignore"
        )
        with st.popover(t("results.close"), key="close-room"):
            st.markdown(t("results.close_warning"))
            st.button(
                t("results.confirm"), key="confirm-close", type="primary", on_click=_close_room, args=(room,)
            )
