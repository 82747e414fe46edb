"""Every use of Streamlit's private API. Check this module's tests after each Streamlit upgrade."""

import socket
import time
from functools import cache
from typing import Any

import streamlit as st
from starlette.formparsers import MultiPartParser
from streamlit import net_util, runtime
from streamlit.components.v2.bidi_component import main as bidi_component
from streamlit.components.v2.presentation import make_bidi_component_presenter
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.NewSession_pb2 import CustomThemeConfig
from streamlit.runtime import app_session, forward_msg_queue
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.scriptrunner import get_script_run_ctx
from streamlit.runtime.state.common import WidgetValuePresenter
from streamlit.web.server import server_util
from streamlit.web.server.starlette import starlette_server

FILE_CLEANUP_SECONDS = 5

_is_retained_by_streamlit = forward_msg_queue._is_retained_on_clear
_remove_files_by_streamlit = MediaFileManager.remove_orphaned_files
_populate_theme_by_streamlit = app_session._populate_theme_msg
_make_presenter_by_streamlit = make_bidi_component_presenter
_bind_socket_by_streamlit = starlette_server._bind_socket


def _is_retained_on_clear(msg: ForwardMsg, fragment_ids_this_run: list[str] | None) -> bool:
    """Return whether an unsent `msg` stays queued when a new run starts. In a fragment run, all do.

    Streamlit drops the unsent elements of a fragment's previous run, but keeps references to elements that
    the browser has cached. Such a reference points into a container that was never sent, and the page hangs.
    """
    return bool(fragment_ids_this_run) or _is_retained_by_streamlit(msg, fragment_ids_this_run)


def _remove_orphaned_files(manager: MediaFileManager) -> None:
    """Remove the unused files of `manager`, at most once in `FILE_CLEANUP_SECONDS`.

    Streamlit deletes a generated download once two runs of any session have ended. While a room polls, that
    happens before the browser can fetch the file.
    """
    if time.monotonic() >= vars(manager).get("next_cleanup_time", 0):
        vars(manager)["next_cleanup_time"] = time.monotonic() + FILE_CLEANUP_SECONDS
        _remove_files_by_streamlit(manager)


@cache
def _build_theme(section: str) -> CustomThemeConfig:
    _populate_theme_by_streamlit(theme := CustomThemeConfig(), section)
    return theme


def _populate_theme(msg: CustomThemeConfig, section: str = "theme") -> None:
    """Copy the theme `section` into `msg`. Streamlit would search all options six times in every run."""
    if (theme := _build_theme(section)).ByteSize():
        msg.MergeFrom(theme)


def _make_presenter(trigger_id: str, *args: Any) -> WidgetValuePresenter:
    """Return a presenter that leaves a component's state a plain dict, unless `trigger_id` has an event.

    Streamlit defines a class for each component in each run. Collecting those took a third of a room's CPU.
    """
    present = _make_presenter_by_streamlit(trigger_id, *args)
    return lambda value, state: present(value, state) if state._new_widget_state.get(trigger_id) else value


def apply_patches() -> None:
    """Fix the fragment race and the download race, make each run cheaper, and keep uploads off the disk."""
    bidi_component.make_bidi_component_presenter = _make_presenter  # type: ignore[attr-defined, assignment]
    app_session._populate_theme_msg = _populate_theme
    MediaFileManager.remove_orphaned_files = _remove_orphaned_files  # type: ignore[method-assign, assignment]
    forward_msg_queue._is_retained_on_clear = _is_retained_on_clear
    # By default, the server spools an upload of more than 1 MB to a temporary file.
    MultiPartParser.spool_max_size = 2 * st.get_option("server.maxUploadSize") * 2**20


def release_uploaded_file(file_id: str) -> None:
    """Free Streamlit's copy of the upload `file_id`, which it would keep until the session ends."""
    if context := get_script_run_ctx():
        context.uploaded_file_mgr.remove_file(context.session_id, file_id)  # type: ignore[attr-defined]


def is_history_navigation() -> bool:
    """Return whether the browser's Back or Forward button started this run."""
    context = get_script_run_ctx()
    return bool(context and context.is_history_navigation)


def disable_ip_lookup() -> None:
    """Stop Streamlit from asking an external service for this machine's address on a cross-origin request."""
    net_util.get_external_ip = net_util.get_internal_ip = lambda: None  # type: ignore[assignment]


def _bind_socket(address: str, port: int, backlog: int) -> socket.socket:
    listener = _bind_socket_by_streamlit(address, port, backlog)
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)  # accepted connections inherit it
    return listener


def disable_nagle_algorithm() -> None:
    """Make a new server send at once. Without uvloop, as on Windows, each response would wait 40 ms."""
    starlette_server._bind_socket = _bind_socket


def is_server_started() -> bool:
    """Return whether the server is listening."""
    return runtime.exists() and runtime.get_instance().state != runtime.RuntimeState.INITIAL


def get_server_url(host: str) -> str:
    """Return the URL of the running server at `host`, with its actual port and base path."""
    return server_util.get_url(host)
