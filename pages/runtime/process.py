"""Process-wide set-up, and the import of lesson modules."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from pkgutil import walk_packages
from threading import Lock, Timer

from core.convergence import install_warning_hook
from pages.runtime import memory, static_files, streamlit_patches, upload_throttle

PRELOAD_DELAY_SECONDS = 0.5

_import_lock = Lock()


@cache
def configure_process() -> None:
    """Apply the process-wide settings, once. It must run before scikit-learn and pyarrow are imported."""
    # With small tables and many sessions, native thread pools only compete for the core.
    os.environ.setdefault("OMP_NUM_THREADS", "1")
    os.environ.setdefault("ARROW_DEFAULT_MEMORY_POOL", "system")  # Arrow's own pool retains memory per thread
    memory.limit_malloc_arenas()
    memory.delay_garbage_collection()
    streamlit_patches.apply_patches()
    static_files.install_compression()
    upload_throttle.install_throttle()
    install_warning_hook()


@contextmanager
def lock_lesson_imports() -> Iterator[None]:
    """Configure the process, and hold a lock while the block imports lesson modules.

    Two threads that import scikit-learn concurrently can each see it partially initialized.
    """
    configure_process()  # a deep link on a cold server runs an entry script before app.py
    with _import_lock:
        # Deferred, because the home page must not wait for Altair and pandas.
        from pages.charts.spec import disable_schema_validation

        disable_schema_validation()
        yield


def _import_modules(package: str) -> None:
    for module in walk_packages(import_module(package).__path__, f"{package}."):
        with lock_lesson_imports():
            import_module(module.name)


@cache
def preload_modules(package: str) -> None:
    """Import all modules of `package` in a background thread, once, so that no later page waits for them."""
    timer = Timer(PRELOAD_DELAY_SECONDS, _import_modules, [package])
    timer.daemon = True
    timer.start()
