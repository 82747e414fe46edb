"""Waiting for a job in the queue, with its position and progress over the old figure."""

from collections.abc import Callable, Sequence

from streamlit.delta_generator import DeltaGenerator

from core.exceptions import DataError
from core.model_selection.work_estimate import Work, is_over_limit, sum_work
from pages.i18n.translator import Translator
from pages.runtime import job_queue, run_context, table_budget
from pages.runtime.cache import call_cached, call_upload_cached
from pages.runtime.job_queue import DeferredCall, JobStatus

MIN_QUEUED_SECONDS = 0.5


def _is_short(work: Work) -> bool:
    return max(work.seconds, work.step_seconds) < MIN_QUEUED_SECONDS


def run_calls[R](
    t: Translator, slot: DeltaGenerator, calls: Sequence[DeferredCall[R]], labels: Sequence[str] = ()
) -> tuple[R, ...]:
    """Return the results of `calls`, with a progress bar in `slot` and the `labels` of the calls on it.

    Raise DataError if the work exceeds the limit, or the queue is full.
    """
    dataset = run_context.get_dataset()
    if dataset and is_over_limit(sum_work(call.work for call in calls), dataset):
        raise DataError("too_much_work")

    def render_status(status: JobStatus) -> None:
        # Streamlit raises here once the run has been replaced or its browser has disconnected.
        if status.ahead_count:
            slot.progress(status.fraction, t("queue.waiting", n=status.ahead_count))
        else:
            slot.progress(status.fraction, labels[status.call_index] if labels else t("queue.running"))

    if not all(call.is_done for call in calls):
        table_budget.release_work_lock()
    try:
        return job_queue.shared_queue.wait_for_results(calls, render_status)
    finally:
        slot.empty()


def call_queued[**P, R](
    t: Translator,
    slot: DeltaGenerator,
    work: Work,
    function: Callable[P, R],
    /,
    *args: P.args,
    **kwargs: P.kwargs,
) -> R:
    """Return the cached result of `function`, which takes `work`, as `run_calls` does with `slot`.

    Work of less than `MIN_QUEUED_SECONDS` is done at once, so that a full queue does not block a lesson.
    """
    if _is_short(work):
        return call_cached(function, *args, **kwargs)
    return run_calls(t, slot, [job_queue.defer_call(work, function, *args, **kwargs)])[0]


def call_upload_queued[R](
    t: Translator, slot: DeltaGenerator, label: str, work: Work, function: Callable[..., R], *args: object
) -> R:
    """Return `function` of `args` as `call_queued` does with `slot` and `work`, and `label` on its bar.

    The result is derived from a user's file, so only the session caches it, whichever dataset is selected.
    """
    if _is_short(work):
        return call_upload_cached(function, *args)
    return run_calls(t, slot, [call_upload_cached(job_queue.create_call, work, function, *args)], [label])[0]
