"""Memory management that keeps a class within Community Cloud's 690 MB, with room to read a large file."""

import ctypes
import gc
import platform
import time
from functools import cache

import psutil

LOW_MEMORY_RSS_BYTES = 400e6
RELEASE_INTERVAL_SECONDS = 10
YOUNG_OBJECT_COUNT = 10_000
M_ARENA_MAX = -8  # from glibc's malloc.h

_next_release_time = 0.0


@cache
def _load_glibc() -> ctypes.CDLL | None:
    return ctypes.CDLL(None) if platform.system() == "Linux" and platform.libc_ver()[0] == "glibc" else None


def limit_malloc_arenas() -> None:
    """Make all threads share one heap. Each script run has its own thread, and would get its own arena."""
    if glibc := _load_glibc():
        glibc.mallopt(M_ARENA_MAX, 1)


def delay_garbage_collection() -> None:
    """Let a run's objects die before they count as old. A full collection stalls every session."""
    gc.set_threshold(YOUNG_OBJECT_COUNT)


def _get_rss_bytes() -> int:
    return psutil.Process().memory_info().rss


def is_memory_low() -> bool:
    """Return whether the resident set size exceeds `LOW_MEMORY_RSS_BYTES`."""
    return _get_rss_bytes() > LOW_MEMORY_RSS_BYTES


def has_room(size: float, limit: float) -> bool:
    """Return whether `size` more bytes keep the resident set size within `limit`, after trimming the heap."""
    if _get_rss_bytes() + size > limit:
        trim_heap()
    return _get_rss_bytes() + size <= limit


def trim_heap() -> None:
    """Return free heap pages to the system."""
    if glibc := _load_glibc():
        glibc.malloc_trim(0)


def release_memory() -> None:
    """Collect garbage and trim the heap, once per `RELEASE_INTERVAL_SECONDS`."""
    global _next_release_time
    if time.monotonic() > _next_release_time:
        _next_release_time = time.monotonic() + RELEASE_INTERVAL_SECONDS
        gc.collect()
        trim_heap()
