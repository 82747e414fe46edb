"""Thread-safe detection of a solver that did not converge, which scikit-learn reports only by a warning."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

# scikit-learn emits this when two concurrent fits interleave in saving and restoring the warning filters.
SPURIOUS_WARNING_PREFIX = "`sklearn.utils.parallel.delayed`"

_captured: ContextVar[list[Warning] | None] = ContextVar("captured_warnings", default=None)
_default_showwarning = warnings.showwarning


def _get_fit_warning_types() -> tuple[type[Warning], ...]:
    from sklearn.exceptions import ConvergenceWarning  # deferred: the home page must not load scikit-learn

    return ConvergenceWarning, RuntimeWarning


def _handle_warning(message: Any, *args: Any, **kwargs: Any) -> None:
    if (captured := _captured.get()) is not None and isinstance(message, _get_fit_warning_types()):
        captured.append(message)
    elif not str(message).startswith(SPURIOUS_WARNING_PREFIX):
        _default_showwarning(message, *args, **kwargs)


def install_warning_hook() -> None:
    """Route all warnings through this module.

    Python has one hook for all threads, and `catch_warnings` in another thread restores the hook that it
    found. A server therefore installs this one at start-up and never removes it.
    """
    warnings.showwarning = _handle_warning


@contextmanager
def capture_fit_warnings() -> Iterator[list[Warning]]:
    """Yield a list that collects the current thread's convergence and runtime warnings."""
    captured: list[Warning] = []
    token = _captured.set(captured)
    try:
        with warnings.catch_warnings():
            install_warning_hook()
            for category in _get_fit_warning_types():
                warnings.simplefilter("always", category)
            yield captured
    finally:
        _captured.reset(token)
