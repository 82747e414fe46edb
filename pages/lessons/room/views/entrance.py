"""What the room's page shows to a visitor who is in no room."""

from collections.abc import Callable

import streamlit as st

from pages.i18n.translator import Translator
from pages.lessons.room.views import member
from pages.runtime import room_session
from pages.runtime.rooms import Room
from pages.ui.room import actions


def render_host_view(render_view: Callable[[Translator, Room], None], t: Translator) -> None:
    """Call `render_view` with `t` and the hosted room or, without one, render the ways into a room."""
    if room := room_session.get_hosted_room():
        render_view(t, room)
        return
    if error := room_session.get_host_error():
        st.warning(t("entrance.not_restored", reason=actions.format_error(t, error)))
    pupil_column, teacher_column = st.container(key="room-entrance").columns(2, gap="large")
    with pupil_column:
        st.subheader(t("entrance.pupils"), anchor=False)
        member.render_join_form(t)
    with teacher_column:
        st.subheader(t("entrance.teachers"), anchor=False)
        st.markdown(t("entrance.description"))
        st.button(t("open"), key="action-room-open", on_click=actions.open_room, args=(t,))
