"""State of the current script run that is not part of the URL."""

from collections.abc import Iterable
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from typing import TYPE_CHECKING

import streamlit as st

from pages.runtime.session import SessionLocal

if TYPE_CHECKING:  # the home page must not wait for pandas
    from core.datasets.catalog import Dataset


@dataclass
class _RunContext:
    is_full_run: bool = False
    dataset: Dataset | None = None
    descriptions: dict[str, str] | None = None
    live_names: frozenset[str] = frozenset()
    # These two outlast a run that a newer one interrupts.
    toasts: list[str] = field(default_factory=list)
    unsent_widget_keys: set[str] = field(default_factory=set)


_context = SessionLocal("run_context", _RunContext)


def begin_run() -> None:
    """Start a run of the whole page."""
    context = _context.get()
    context.is_full_run, context.dataset, context.descriptions = True, None, None


def finish_run() -> None:
    """End a full or a fragment run, and show the queued toasts."""
    context = _context.get()
    for message in context.toasts:
        st.toast(message, duration="long")
    context.is_full_run, context.toasts, context.unsent_widget_keys = False, [], set()


def isolate_run() -> AbstractContextManager[None]:
    """Return a context manager within which changes to the run context are discarded."""
    return _context.override_with(_RunContext())


def is_full_run() -> bool:
    """Return whether app.py started this run, as opposed to a fragment or a deep link on a cold server."""
    return _context.get().is_full_run


def enqueue_toast(message: str) -> None:
    """Show `message` at the end of the run. Callbacks use this, because they cannot render."""
    _context.get().toasts.append(message)


def set_widget_value(key: str, value: object) -> None:
    """Make the widget `key` show `value`.

    The value is set again until a run finishes, because an interrupted run may never reach the browser.
    """
    unsent_keys = _context.get().unsent_widget_keys
    if key in unsent_keys or key not in st.session_state or st.session_state[key] != value:
        st.session_state[key] = value
        unsent_keys.add(key)


def set_dataset(dataset: Dataset) -> None:
    """Record that the view shows `dataset`."""
    _context.get().dataset = dataset


def get_dataset() -> Dataset | None:
    """Return the dataset that the view has selected in this run, if any."""
    return _context.get().dataset


def set_live_names(names: Iterable[str]) -> None:
    """Record the `names` of the parameters whose changes the browser draws by itself."""
    _context.get().live_names = frozenset(names)


def get_live_names() -> frozenset[str]:
    """Return the names of the last `set_live_names`."""
    return _context.get().live_names


def start_descriptions() -> None:
    """Collect a description of each parameter from now on, for the titles of a comparison."""
    _context.get().descriptions = {}


def is_collecting_descriptions() -> bool:
    """Return whether `start_descriptions` was called in this run."""
    return _context.get().descriptions is not None


def add_description(name: str, description: str) -> None:
    """Record `description` for the parameter `name`, if descriptions are being collected."""
    if (descriptions := _context.get().descriptions) is not None:
        descriptions[name] = description


def get_descriptions() -> dict[str, str]:
    """Return the collected descriptions by parameter name."""
    return dict(_context.get().descriptions or {})
