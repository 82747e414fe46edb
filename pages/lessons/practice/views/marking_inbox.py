"""The files that the teacher has dropped. They are parsed at once, and last as long as the session."""

from dataclasses import dataclass, field
from pathlib import Path

import streamlit as st

from core.practice.answer_parser import clean_text
from core.practice.homework.hand_in import HandIn
from core.practice.homework.inbox import MAX_FILE_COUNT, MAX_PATH_LENGTH, InboxItem, Notice, read_upload
from core.practice.homework.marking import MarkedHandIn
from core.tables.size_limits import MAX_BYTES
from pages.i18n.translator import Translator
from pages.runtime import streamlit_patches
from pages.runtime.session import SessionLocal
from pages.ui.components.mounting import mount_component

WATCHER_KEY = "oversized-files"


@dataclass
class Inbox:
    items: list[InboxItem] = field(default_factory=list)
    marked_hand_ins: dict[HandIn, MarkedHandIn] = field(default_factory=dict)  # so that each is marked once
    omitted_count: int = 0  # of the files beyond `MAX_FILE_COUNT`
    uploader_version: int = 0  # in the uploader's key, so that a new version is empty

    def add_items(self, items: list[InboxItem]) -> None:
        """Append as many of `items` as the limit allows, and count the others."""
        free_count = MAX_FILE_COUNT - len(self.items)
        self.items += items[:free_count]
        self.omitted_count += len(items[free_count:])

    def clear(self) -> None:
        """Remove all files and their marks."""
        self.items, self.marked_hand_ins, self.omitted_count = [], {}, 0
        self.uploader_version += 1


_inbox = SessionLocal("marking_inbox", Inbox)


def _get_uploader_key(inbox: Inbox) -> str:
    return f"hand-in-files-{inbox.uploader_version}"


def _consume_uploads(inbox: Inbox) -> None:
    """Add the files in the uploader to `inbox`, free them, and empty the uploader."""
    if files := st.session_state.get(_get_uploader_key(inbox)):
        for file in files:
            inbox.add_items(read_upload(file.name, file.getvalue()))
            streamlit_patches.release_uploaded_file(file.file_id)
        inbox.uploader_version += 1


def render_uploader(t: Translator) -> Inbox:
    """Render the uploader, and return the session's inbox with all that was dropped so far."""
    inbox, limit = _inbox.get(), MAX_BYTES // 2**20  # `server.maxUploadSize`, in MB

    def report_oversized_files() -> None:
        names = st.session_state[WATCHER_KEY].get("names")
        for name in names[:MAX_FILE_COUNT] if isinstance(names, list) else ():
            path = clean_text(str(name), MAX_PATH_LENGTH)
            inbox.add_items([Notice(path, "oversized_upload", {"limit": limit})])

    _consume_uploads(inbox)
    with st.container(key="hand-in-drop", gap=None):
        st.file_uploader(t("files"), accept_multiple_files=True, key=_get_uploader_key(inbox))
        mount_component(
            Path(__file__), key=WATCHER_KEY, data=limit * 10**6, on_names_change=report_oversized_files
        )
    return inbox
