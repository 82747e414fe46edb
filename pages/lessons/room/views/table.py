"""The view `table`: the host gives her upload to the class."""

import streamlit as st

from core.room import commands
from pages.i18n.translator import Translator
from pages.runtime.rooms import Room
from pages.ui import upload, upload_dialog
from pages.ui.room import actions, tables
from pages.ui.upload import Upload


def render_upload_button(t: Translator) -> None:
    """Render the button that opens the upload dialog, in the language of `t`."""
    with st.container(key="room-upload", width="content"):
        upload_dialog.render_button(t)


def _set_table(t: Translator, room: Room, table_query: str) -> None:
    with actions.report_refusal(t):
        room.apply_command(commands.set_table, table_query)


def _describe_upload(t: Translator, key: str, table: Upload) -> str:
    dataset = table.dataset
    sizes = {"rows": len(dataset.frame), "features": len(dataset.features)}
    return t(f"table.{key}", name=table.file.name, target=dataset.target, **sizes)


def render_view(t: Translator, room: Room) -> None:
    """Render the table that the class of `room` has, and the steps to give it one."""
    own, table_query = upload.get_upload(), room.state.settings.table_query
    if table_query:
        given = tables.get_given_upload(room)
        st.markdown(_describe_upload(t, "given", given) if given else t("table.missing"))
        st.button(t("table.withdraw"), key="action-room-withdraw", on_click=_set_table, args=(t, room, ""))
    if not own:
        st.markdown(t("table.introduction"))
    render_upload_button(t)
    if own and own.query != table_query:
        st.markdown(_describe_upload(t, "own", own))
        is_confirmed = st.checkbox(t("table.confirm"), key=f"confirm-table-{own.file.digest}")
        st.button(
            t("table.give"),
            key="action-room-give",
            type="primary",
            disabled=not is_confirmed,
            on_click=_set_table,
            args=(t, room, own.query),
        )
