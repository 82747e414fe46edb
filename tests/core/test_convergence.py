import warnings
from threading import Event, Thread

from sklearn.exceptions import ConvergenceWarning

from core.convergence import capture_fit_warnings, install_warning_hook


def test_capture_ignores_other_threads(recwarn):
    with capture_fit_warnings() as captured:
        other_thread = Thread(target=warnings.warn, args=("theirs", ConvergenceWarning))
        other_thread.start()
        other_thread.join()
        warnings.warn("ours", ConvergenceWarning, stacklevel=1)
    assert [str(warning) for warning in captured] == ["ours"]
    assert [str(warning.message) for warning in recwarn] == ["theirs"]


def test_capture_survives_end_of_concurrent_capture():
    has_started, may_finish = Event(), Event()

    def run_other_fit():
        with capture_fit_warnings():
            has_started.set()
            may_finish.wait()

    install_warning_hook()  # pytest replaces the hook for each test
    warnings.simplefilter("default")
    other_thread = Thread(target=run_other_fit)
    other_thread.start()
    has_started.wait()
    with capture_fit_warnings() as captured:
        may_finish.set()
        other_thread.join()
        warnings.warn("ours", ConvergenceWarning, stacklevel=1)
    assert [str(warning) for warning in captured] == ["ours"]
