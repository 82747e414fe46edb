"""The callbacks of the room's buttons."""

from collections.abc import Iterator
from contextlib import contextmanager

import streamlit as st

from core.exceptions import DataError
from core.room import commands
from core.room.commands import Step
from core.room.records import Activity, Broadcast, Collection, Competition, Question
from pages.i18n.translator import Translator
from pages.runtime import query_state, room_session, run_context
from pages.runtime.rooms import Room
from pages.ui.room import screens

PANEL_KEY = "is_room_panel_open"


def format_error(t: Translator, error: DataError) -> str:
    """Return the message for `error` in the language of `t`."""
    return t.for_lesson(screens.PAGE_ID)(f"errors.{error.key}", **error.values)


@contextmanager
def report_refusal(t: Translator) -> Iterator[None]:
    """Keep the screen's parameters, and show a DataError of the block as a toast in the language of `t`."""
    query_state.keep_params()
    try:
        yield
    except DataError as error:
        run_context.enqueue_toast(format_error(t, error))


def set_panel_open(is_open: bool) -> None:
    """Open or close the host's panel, as `is_open` says."""
    query_state.keep_params()
    st.session_state[PANEL_KEY] = is_open


def is_panel_open() -> bool:
    """Return whether the host's panel is open. After a reload, it is if it has an activity to show."""
    if PANEL_KEY in st.session_state:
        return st.session_state[PANEL_KEY]
    room = room_session.get_hosted_room()
    return bool(room and find_panel_activity(room))


def find_panel_activity(room: Room) -> Activity | None:
    """Return the activity of `room` that the panel and the clicker control on this screen."""
    state, is_leaderboard = room.state, query_state.get_screen_id() == f"{screens.PAGE_ID}/competition"
    return state.find_active(Question) or state.find_active(Competition if is_leaderboard else Collection)


def open_room(t: Translator) -> None:
    """Open a room if there is none, and show it. A refusal is in the language of `t`."""
    with report_refusal(t):
        room_session.ensure_hosted_room()
        set_panel_open(True)


def start_activity(activity: Activity) -> None:
    """Start `activity` in the host's room, which is opened if there is none. Raise DataError if refused."""
    room_session.ensure_hosted_room().apply_command(commands.start_activity, activity)
    set_panel_open(True)


def send_screen(t: Translator) -> None:
    """Send this screen to every member, and confirm it in the language of `t`."""
    with report_refusal(t):
        if link := screens.find_shareable_link():
            start_activity(Broadcast(link=screens.format_link(screens.replace_upload(link))))
            run_context.enqueue_toast(t("panel.sent"))


def apply_step(t: Translator, room: Room, activity: Activity, step: Step) -> None:
    """Apply `step` to `activity` of `room`, and open the screen that shows its result."""
    with report_refusal(t):
        is_current = room.state.find_record(activity) == activity
        room.apply_command(commands.apply_step, activity, step)
        if is_current and activity.link and step in (Step.SETTLE, Step.REVEAL):
            screens.request_link(screens.parse_link(activity.link))
        if step == Step.END and isinstance(activity, Question | Collection):
            set_panel_open(False)
