"""The one component that reads and writes browser storage, for browser_storage.py and browser_file.py."""

from pathlib import Path
from secrets import token_hex

import streamlit as st

from pages.runtime import browser_file, browser_storage, query_state, session, table_budget
from pages.ui.components.mounting import mount_component

KEY, TRANSFER_KEY, WRITER_KEY = "storage-bridge", "storage-transfer", "storage-writer"
MAX_UNACKNOWLEDGED_COUNT, REPEAT_SECONDS = 30, 2


def render_bridge() -> None:
    """Send this run's requests and writes to the browser. Call it after the page."""

    def apply_report() -> None:
        query_state.keep_params()
        browser_storage.apply_report(st.session_state[KEY].get("report"))

    table_budget.watch_connection()
    browser_file.start_download()
    mount_component(
        Path(__file__),
        key=KEY,
        data={"session": session.get_session_token(), **browser_storage.build_request()},
        on_report_change=apply_report,
    )
    if browser_file.is_transferring():
        _render_transfer(token_hex(4))


def render_writer() -> None:
    """In a fragment's run, send the pending writes, which would otherwise wait for the next full run.

    An acknowledgement costs a run. So a few writes are only repeated for a while, and then in each full run.
    """
    writes = browser_storage.get_writes()
    is_awaited = len(writes) > MAX_UNACKNOWLEDGED_COUNT
    if (is_awaited or browser_storage.get_write_age() < REPEAT_SECONDS) and not browser_storage.has_failed():
        mount_component(
            Path(__file__),
            key=WRITER_KEY,
            data={"session": session.get_session_token(), "writes": writes, "isAwaited": is_awaited},
            on_applied_change=lambda: browser_storage.acknowledge_writes(
                st.session_state.get(WRITER_KEY, {}).get("applied")
            ),
        )


@st.fragment
def _render_transfer(run_token: str) -> None:
    """Exchange one chunk of the file in each run, and rerun the page if the end of the transfer changes it.

    A new `run_token` makes the browser reply again, since a run of the whole page may have dropped its reply.
    """
    if browser_file.consume_page_change():
        query_state.keep_params()
        st.rerun()
    if request := browser_file.build_request():
        mount_component(
            Path(__file__),
            key=TRANSFER_KEY,
            data={"transfer": request, "runToken": run_token},
            on_reply_change=lambda: browser_file.apply_reply(st.session_state[TRANSFER_KEY].get("reply")),
        )
