"""Each patch works, and is still needed."""

import asyncio
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from types import SimpleNamespace

import pytest
from starlette.datastructures import Headers
from starlette.formparsers import MultiPartParser
from streamlit import config
from streamlit.components.v2.bidi_component import main as bidi_component
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.runtime import app_session, forward_msg_queue
from streamlit.runtime.media_file_manager import MediaFileManager
from streamlit.runtime.memory_media_file_storage import MemoryMediaFileStorage
from streamlit.runtime.memory_uploaded_file_manager import MemoryUploadedFileManager
from streamlit.runtime.uploaded_file_manager import UploadedFileRec

from core.tables.size_limits import MAX_BYTES
from pages.runtime import streamlit_patches
from tools.browser import ROOT


def flush_after_rerun(fragment_ids):
    """Return the types of the messages that survive a rerun: a container and a cached element in it."""
    queue = forward_msg_queue.ForwardMsgQueue()
    queue.enqueue(ForwardMsg(delta={"add_block": {}, "fragment_id": "view"}, metadata={"delta_path": [0, 1]}))
    queue.enqueue(ForwardMsg(ref_hash="cached", metadata={"delta_path": [0, 1, 0]}))
    queue.clear(retain_lifecycle_msgs=True, fragment_ids_this_run=fragment_ids)
    return [message.WhichOneof("type") for message in queue.flush()]


@pytest.mark.parametrize(("fragment_ids", "expected"), [(["view"], ["delta", "ref_hash"]), (None, [])])
def test_cached_element_is_never_sent_without_its_container(fragment_ids, expected):
    assert flush_after_rerun(fragment_ids) == expected


def test_message_queue_patch_is_still_needed(monkeypatch):
    monkeypatch.setattr(
        forward_msg_queue, "_is_retained_on_clear", streamlit_patches._is_retained_by_streamlit
    )
    assert flush_after_rerun(["view"]) == ["ref_hash"]


@pytest.mark.parametrize("is_patched", [True, False])
def test_download_outlasts_two_runs_only_with_patch(is_patched, monkeypatch):
    monkeypatch.setattr(streamlit_patches, "FILE_CLEANUP_SECONDS", 3600)
    manager = MediaFileManager(storage := MemoryMediaFileStorage("/media"))
    manager.execute_deferred(manager.add_deferred(lambda: b"a", "text/csv", "button"))
    for _ in range(2):
        (
            MediaFileManager.remove_orphaned_files
            if is_patched
            else streamlit_patches._remove_files_by_streamlit
        )(manager)
    assert bool(storage._files_by_id) == is_patched


@pytest.mark.parametrize("section", ["theme", "theme.dark", "theme.dark.sidebar"])
def test_theme_is_unchanged_and_read_once_only_with_patch(section, monkeypatch):
    expected, actual, sections = ForwardMsg(), ForwardMsg(), []
    app_session._populate_theme_msg(ForwardMsg().new_session.custom_theme, section)
    get_options = config.get_options_for_section
    monkeypatch.setattr(
        config, "get_options_for_section", lambda name: sections.append(name) or get_options(name)
    )
    app_session._populate_theme_msg(actual.new_session.custom_theme, section)
    assert not sections
    for _ in range(2):
        expected.Clear()
        streamlit_patches._populate_theme_by_streamlit(expected.new_session.custom_theme, section)
    assert sections == [section] * 2
    assert actual == expected


@pytest.mark.parametrize("events", [None, [{"event": "reply", "value": 2}]])
def test_component_state_is_unchanged_and_needs_no_class_without_event(events):
    class WidgetStates(dict):
        widget_metadata = {"events": SimpleNamespace(value_type="json_trigger_value")}  # noqa: RUF012

    state = SimpleNamespace(_new_widget_state=WidgetStates(events=events))
    actual, expected = (
        make_presenter("events", "component", None)({"outbox": 1}, state)
        for make_presenter in (
            bidi_component.make_bidi_component_presenter,
            streamlit_patches._make_presenter_by_streamlit,
        )
    )
    assert actual == expected == {"outbox": 1} | ({"reply": 2} if events else {})
    assert (type(actual) is dict) == (not events)
    assert "<locals>" in type(expected).__qualname__


def test_server_keeps_large_upload_in_memory():
    async def iter_body():
        yield b'--x\r\nContent-Disposition: form-data; name="f"; filename="a.csv"\r\n\r\n'
        yield b"1" * MAX_BYTES + b"\r\n--x--\r\n"

    parser = MultiPartParser(Headers({"content-type": "multipart/form-data; boundary=x"}), iter_body())
    with ThreadPoolExecutor(1) as executor:  # a browser test may hold this thread's event loop
        form = executor.submit(asyncio.run, parser.parse()).result()
    with form["f"].file as file:
        assert file.name is None


def test_patches_are_not_applied_at_import_and_spool_patch_is_still_needed():
    code = (
        "from pages.runtime import process; print(process.streamlit_patches.MultiPartParser.spool_max_size)"
    )
    assert int(subprocess.check_output([sys.executable, "-c", code], cwd=ROOT)) < MAX_BYTES


def test_released_upload_leaves_file_manager(monkeypatch):
    manager = MemoryUploadedFileManager("/upload")
    for file_id in ("released", "kept"):
        manager.add_file("session", UploadedFileRec(file_id, "a.csv", "text/csv", b"x,y"))
    context = SimpleNamespace(uploaded_file_mgr=manager, session_id="session")
    monkeypatch.setattr(streamlit_patches, "get_script_run_ctx", lambda: context)
    streamlit_patches.release_uploaded_file("released")
    assert [file.file_id for file in manager.get_files("session", ["released", "kept"])] == ["kept"]
