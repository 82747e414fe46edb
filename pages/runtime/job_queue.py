"""One bounded queue for the long computations of all sessions.

Each job has a thread, and one job runs at a time. At each progress report, it yields to a job with an earlier
deadline, and pauses if nobody waits for it.
"""

from collections.abc import Callable, Sequence
from concurrent import futures
from dataclasses import dataclass, field
from functools import cached_property, partial
from threading import Condition, Thread
from time import monotonic
from typing import Any

from core.exceptions import DataError
from core.model_selection.progress import listen_to_progress
from core.model_selection.work_estimate import Work
from pages.runtime.cache import call_cached

MAX_JOB_COUNT = 60  # two classes
POLL_SECONDS = 0.25
# A job without waiters is kept this long, because the run that replaces an interrupted one often needs it.
RETENTION_SECONDS = 5.0
# A job's deadline is its arrival plus this multiple of its estimated time. Equal jobs are served in order, a
# short one overtakes long ones, and a long one eventually precedes every new arrival.
DEADLINE_FACTOR = 30


@dataclass(eq=False)
class DeferredCall[R]:
    """A computation with its estimated `work`. The first access to `result` runs it."""

    work: Work
    compute: Callable[[], R]

    @cached_property
    def result(self) -> R:
        return self.compute()

    @property
    def is_done(self) -> bool:
        return "result" in vars(self)


def create_call(work: Work, function: Callable[..., Any], /, *args: Any, **kwargs: Any) -> DeferredCall:
    """Return the uncached call of `function` with `args` and `kwargs`, which takes `work`."""
    return DeferredCall(work, partial(function, *args, **kwargs))


def defer_call[**P, R](
    work: Work, function: Callable[P, R], /, *args: P.args, **kwargs: P.kwargs
) -> DeferredCall[R]:
    """Return the call of `function`, which takes `work`. It is shared, or private, as in `call_cached`."""
    return call_cached(create_call, work, function, *args, **kwargs)


@dataclass(frozen=True)
class JobStatus:
    ahead_count: int  # of jobs in the queue; 0 while this one runs
    call_index: int
    fraction: float


@dataclass(eq=False)
class _Job:
    calls: tuple[DeferredCall, ...]
    deadline: float
    future: futures.Future[None] = field(default_factory=futures.Future)
    waiter_count: int = 0
    expiry_time: float = 0.0  # applies while there is no waiter
    call_index: int = 0
    call_fraction: float = 0.0

    @property
    def fraction(self) -> float:
        """The completed fraction of the estimated time."""
        seconds = [call.work.seconds for call in self.calls]
        completed = sum(seconds[: self.call_index]) + self.call_fraction * seconds[self.call_index]
        return min(1.0, completed / sum(seconds))


class JobQueue:
    """Serves at most `max_size` jobs that have waiters. A job is a sequence of calls."""

    def __init__(self, max_size: int) -> None:
        self._max_size, self._condition = max_size, Condition()
        self._jobs: dict[tuple[DeferredCall, ...], _Job] = {}
        self._running_job: _Job | None = None

    def wait_for_results[R](
        self, calls: Sequence[DeferredCall[R]], on_status: Callable[[JobStatus], object]
    ) -> tuple[R, ...]:
        """Return the results of `calls`, or raise their exception. Waiters for the same calls share a job.

        `on_status` is called every `POLL_SECONDS`, and ends the wait by raising. Raise DataError if the queue
        is full.
        """
        if not all(call.is_done for call in calls):
            job = self._add_waiter(tuple(calls))
            try:
                while not futures.wait([job.future], POLL_SECONDS).done:
                    on_status(self._get_status(job))
            finally:
                self._remove_waiter(job)
            job.future.result()
        return tuple(call.result for call in calls)

    def _list_active_jobs(self) -> list[_Job]:
        """Return the jobs that have waiters, in the order of service."""
        return sorted((job for job in self._jobs.values() if job.waiter_count), key=lambda job: job.deadline)

    def _get_status(self, job: _Job) -> JobStatus:
        with self._condition:
            ahead_count = sum(other.deadline < job.deadline for other in self._list_active_jobs())
            return JobStatus(ahead_count, job.call_index, job.fraction)

    def _add_waiter(self, calls: tuple[DeferredCall, ...]) -> _Job:
        with self._condition:
            if not (job := self._jobs.get(calls)):
                if len(self._list_active_jobs()) >= self._max_size:
                    raise DataError("queue_full", n=self._max_size)
                seconds = sum(call.work.seconds for call in calls if not call.is_done)
                job = self._jobs[calls] = _Job(calls, monotonic() + DEADLINE_FACTOR * seconds)
                Thread(target=self._run_job, args=[job], name="job", daemon=True).start()
            job.waiter_count += 1
            self._condition.notify_all()
            return job

    def _remove_waiter(self, job: _Job) -> None:
        with self._condition:
            job.waiter_count -= 1
            job.expiry_time = monotonic() + RETENTION_SECONDS
            self._condition.notify_all()

    def _run_job(self, job: _Job) -> None:
        try:
            for index, call in enumerate(job.calls):
                report = partial(self._record_progress, job, index)
                report(0.0)
                with listen_to_progress(report):
                    _ = call.result
        except Exception as error:
            self._remove_job(job)
            job.future.set_exception(error)
        else:
            self._remove_job(job)
            job.future.set_result(None)

    def _remove_job(self, job: _Job) -> None:
        with self._condition:
            if self._jobs.get(job.calls) is job:
                del self._jobs[job.calls]
            self._stop_running(job)

    def _stop_running(self, job: _Job) -> None:
        if self._running_job is job:
            self._running_job = None
            self._condition.notify_all()

    def _record_progress(self, job: _Job, call_index: int, call_fraction: float) -> None:
        """Record the progress of `job`, and block until it may run. Raise CancelledError once it expires."""
        with self._condition:
            job.call_index, job.call_fraction = call_index, call_fraction
            while self._running_job not in (None, job) or job not in self._list_active_jobs()[:1]:
                self._stop_running(job)
                timeout = None if job.waiter_count else job.expiry_time - monotonic()
                if timeout is not None and timeout <= 0:
                    self._remove_job(job)  # under the lock, so that no new waiter joins it
                    raise futures.CancelledError
                self._condition.wait(timeout)
            self._running_job = job


shared_queue = JobQueue(MAX_JOB_COUNT)
