"""Applies each message of a component once and in order, although runs are interrupted and sessions end.

The browser side is outbox.js. It repeats a message until this module acknowledges it.
"""

from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import streamlit as st

from pages.runtime import query_state, session
from pages.runtime.session import SessionLocal
from pages.ui.components.mounting import mount_component

_acknowledged = SessionLocal("acknowledged_sequences", Counter[str])  # by component key


def mount_with_outbox(
    path: Path,
    *,
    key: str,
    data: Mapping[str, Any],
    apply_message: Callable[[Mapping[str, Any]], None],
    prelude_paths: Sequence[Path] = (),
) -> None:
    """Render the component at `path` with `data`, and pass each message that it sends to `apply_message`."""
    token, screen_id, acknowledged = (
        session.get_session_token(),
        query_state.get_screen_id(),
        _acknowledged.get(),
    )

    def get_new_messages() -> list[Mapping[str, Any]]:
        outbox = st.session_state.get(key, {}).get("outbox") or {}
        messages = outbox["messages"] if outbox.get("session") == token else ()
        return [message for message in messages if message["sequence"] > acknowledged[key]]

    def apply_new_messages() -> None:
        query_state.keep_params()
        for message in get_new_messages():
            acknowledged[key] = message["sequence"]
            if message["screen"] == screen_id == query_state.get_screen_id():
                apply_message(message)

    if get_new_messages():  # a newer run has interrupted the callback
        apply_new_messages()
        st.rerun()
    status = {"key": key, "session": token, "screen": screen_id, "acknowledged": acknowledged[key]}
    mount_component(
        path,
        key=key,
        data={**data, "outbox": status},
        prelude_paths=[Path(__file__).with_suffix(".js"), *prelude_paths],
        on_outbox_change=apply_new_messages,
    )
