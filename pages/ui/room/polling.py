"""Polls the room, since a session cannot be told of another's change. Nothing polls outside a room."""

from collections.abc import Callable

import streamlit as st

from core.room.records import Activity, Settings, Submission
from core.room.state import RoomState
from pages.runtime import query_state, room_session, run_context
from pages.ui.components import storage_bridge
from pages.ui.room import screens
from pages.ui.room.collection import WATCH_KEY

VOTE_SECONDS, DEFAULT_SECONDS = 0.2, 1.5
MAX_POLLS_PER_SECOND = 85  # of a room's members together, which take about half a core
INPUTS_KEY = "room_page_inputs"  # the result of `get_page_inputs` before the page ran


def get_member_interval() -> float:
    """Return the seconds between a member's polls. It grows by doubling, since a change reruns each page."""
    room, seconds = room_session.get_room(), DEFAULT_SECONDS
    while room and len(room.state.members) > MAX_POLLS_PER_SECOND * seconds:
        seconds *= 2
    return seconds


def _select_groups(state: RoomState, *prefixes: str) -> dict[str, object]:
    return {name: group for name, group in state.groups.items() if name.startswith(prefixes)}


def get_page_inputs() -> object:
    """Return what any page shows of the room: its activities and its tables."""
    room = room_session.get_room()
    return room and (_select_groups(room.state, Activity.GROUP, Settings.GROUP), set(room.attachments))


def _have_watched_submissions_changed() -> bool:
    room, shown_state = room_session.get_room(), st.session_state.get(WATCH_KEY)
    if not (room and shown_state):
        return False
    return _select_groups(room.state, Submission.GROUP) != _select_groups(shown_state, Submission.GROUP)


def poll_room(
    seconds: float, render_content: Callable[[], None], is_page_stale: Callable[[], bool] = lambda: False
) -> None:
    """Call `render_content` now and every `seconds`, and keep the browser's copy of the room up to date.

    The whole page reruns if `is_page_stale`, if submissions on it change, or if the room ends.
    """

    def render_fragment() -> None:
        room_session.sync_browser()
        is_poll = not run_context.is_full_run()
        if is_poll:
            screens.confirm_arrival()
        is_in_room = room_session.get_membership() or room_session.get_hosted_room()
        if is_poll and (not is_in_room or is_page_stale() or _have_watched_submissions_changed()):
            query_state.keep_params()
            st.rerun()
        render_content()
        if is_poll:
            storage_bridge.render_writer()
            run_context.finish_run()

    st.fragment(render_fragment, run_every=seconds)()
