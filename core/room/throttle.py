"""Limits the rate of wrong join codes."""

from dataclasses import dataclass, replace
from typing import Self


@dataclass(frozen=True)
class Throttle:
    """Allows `burst_count` failures at once, and then one every `interval_seconds` (a leaky bucket)."""

    burst_count: int
    interval_seconds: float
    drain_time: float = 0  # when the failures so far no longer count

    def get_wait_seconds(self, now: float) -> float:
        """Return how long after the time `now` the next attempt is allowed."""
        return max(0, self.drain_time - now - (self.burst_count - 1) * self.interval_seconds)

    def add_failure(self, now: float) -> Self:
        """Return a copy that has counted a failure at the time `now`."""
        return replace(self, drain_time=max(self.drain_time, now) + self.interval_seconds)
