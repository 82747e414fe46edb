"""Text entries that the browser stores, so that they outlast the session. They are untrusted input.

This module holds the session's copy. ui/components/storage_bridge.py exchanges it with the browser.
"""

import math
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

from pages.runtime.session import SessionLocal


@dataclass(frozen=True)
class Store:
    """The entries whose keys start with `prefix`, which includes the version of their format.

    The scope "tab" lasts until the tab is closed. The scope "browser" is shared by all tabs and persists.
    """

    scope: Literal["tab", "browser"]
    prefix: str

    @property
    def id(self) -> str:
        return f"{self.scope}:{self.prefix}"


@dataclass
class _StorageState:
    entries: dict[str, str] = field(default_factory=dict)  # by store id and entry name, concatenated
    used_store_ids: set[str] = field(default_factory=set)
    awaited_store_ids: set[str] = field(default_factory=set)
    loaded_store_ids: set[str] = field(default_factory=set)
    # The last write of each key, with its sequence number, until the browser acknowledges it.
    writes: dict[str, tuple[int, str | None]] = field(default_factory=dict)
    sequence: int = 0
    write_time: float = -math.inf  # of the last write
    has_failed: bool = False


_state = SessionLocal("browser_storage", _StorageState)


def get_entries(store: Store) -> dict[str, str]:
    """Return the known entries of `store` by name. The page reruns if the browser reports others."""
    state = _state.get()
    state.used_store_ids.add(store.id)
    keys = (key for key in state.entries if key.startswith(store.id))
    return {key.removeprefix(store.id): state.entries[key] for key in keys}


def is_loaded(store: Store) -> bool:
    """Return whether the browser has reported `store`. If not, the page reruns once it has, even if empty."""
    state = _state.get()
    state.used_store_ids.add(store.id)
    state.awaited_store_ids.add(store.id)
    return store.id in state.loaded_store_ids


def has_failed() -> bool:
    """Return whether the browser has reported that its storage is blocked or full."""
    return _state.get().has_failed


def update_entries(store: Store, texts: Mapping[str, str | None]) -> None:
    """Write `texts` by name to `store` at the end of the next full run. None deletes an entry."""
    state = _state.get()
    state.used_store_ids.add(store.id)
    for name, text in texts.items():
        key = store.id + name
        if state.entries.get(key) != text:
            state.sequence, state.write_time = state.sequence + 1, time.monotonic()
            state.writes[key] = state.sequence, text
            _set_entry(key, text)


def _set_entry(key: str, text: str | None) -> None:
    entries = _state.get().entries
    if text is None:
        entries.pop(key, None)
    else:
        entries[key] = text


def build_request() -> dict[str, Any]:
    """Return the stores that the browser is to report, and the writes that it is to apply."""
    state = _state.get()
    is_awaited = bool(state.awaited_store_ids - state.loaded_store_ids)
    return {"storeIds": sorted(state.used_store_ids), "isAwaited": is_awaited, "writes": state.writes}


def get_writes() -> Mapping[str, tuple[int, str | None]]:
    """Return the writes that the browser has not acknowledged, each with its sequence number."""
    return _state.get().writes


def get_write_age() -> float:
    """Return the seconds since the last write."""
    return time.monotonic() - _state.get().write_time


def acknowledge_writes(applied: Any) -> None:
    """Stop sending the writes up to the sequence number `applied`, which the browser has stored."""
    if isinstance(applied, int):
        state = _state.get()
        state.writes = {key: write for key, write in state.writes.items() if write[0] > applied}


def apply_report(report: Any) -> None:
    """Take over the entries in the browser's `report`, except those that the session has written since."""
    state = _state.get()
    match report:
        case {"storeIds": [*ids], "entries": {**entries}, "applied": int(applied), "hasFailed": has_failed}:
            state.loaded_store_ids |= {id_ for id_ in state.used_store_ids if id_ in ids}
            state.has_failed = bool(has_failed)
            # After a failed write, the session's copy is the only one.
            acknowledge_writes(0 if has_failed else applied)
            state.entries = {str(key): text for key, text in entries.items() if isinstance(text, str)}
            for key, (_, text) in state.writes.items():
                _set_entry(key, text)
