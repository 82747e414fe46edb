"""What app.py calls around every page. Outside a room, it adds nothing to the page."""

import streamlit as st

from core.exceptions import DataError
from core.room.records import Competition
from pages.i18n.translator import Translator
from pages.runtime import room_session, run_context
from pages.runtime.process import lock_lesson_imports
from pages.runtime.rooms import Room
from pages.ui import display_mode
from pages.ui.room import actions, collection, host_panel, member_bar, polling, screens
from pages.ui.stylesheets import STYLES_DIRECTORY, inject_stylesheets


def _is_embedded() -> bool:
    return display_mode.is_focus_mode() or bool(st.context.is_embedded)


def _attach_tables(t: Translator, room: Room) -> None:
    if room.attachments or room.state.settings.table_query or room.state.find_active(Competition):
        with lock_lesson_imports():
            from pages.ui.room import tables  # deferred: the home page must not wait for pandas
        try:
            tables.attach_tables(room)
        except DataError as error:
            run_context.enqueue_toast(actions.format_error(t, error))


def prepare_page(t: Translator) -> None:
    """Before the page runs, restore the browser's room and open the screen that it calls for.

    A refusal is in the language of `t`.
    """
    if _is_embedded() and screens.get_page_id() != screens.PAGE_ID:
        return
    for key in (collection.OFFER_KEY, collection.WATCH_KEY):
        st.session_state.pop(key, None)
    room_session.connect_browser()
    screens.open_requested_link()
    if room := room_session.get_hosted_room():
        _attach_tables(t, room)
    if membership := room_session.get_membership():
        st.session_state[polling.INPUTS_KEY] = polling.get_page_inputs()
        member_bar.follow_host(membership)


def render_controls(t: Translator) -> None:
    """Render the host's panel or the member's bar in the language of `t`. Call it after the page."""
    t, is_room_page = t.for_lesson(screens.PAGE_ID), screens.get_page_id() == screens.PAGE_ID
    membership, room = room_session.get_membership(), room_session.get_hosted_room()
    if is_room_page or not (_is_embedded() or not (membership or room or actions.is_panel_open())):
        inject_stylesheets(STYLES_DIRECTORY / "room.css")
        if membership and not is_room_page:
            member_bar.submit_requested_work(t, membership)
            member_bar.render_bar(t, membership)
        elif not membership and (room or not is_room_page):
            host_panel.render_panel(t, room)
    st.session_state.pop(collection.OFFER_KEY, None)
