"""A random number generator whose output is the same on every device and in every version of Python."""

import random
from collections.abc import Iterable, Sequence


class StableRandom:
    """Python guarantees a stable sequence only for `random()`, so every method is built on that."""

    def __init__(self, seed: str) -> None:
        self._random = random.Random(seed).random

    def sample_item[T](self, items: Sequence[T]) -> T:
        """Return a random one of `items`."""
        return items[int(self._random() * len(items))]

    def sample_int(self, low: int, high: int, step: int = 1) -> int:
        """Return a random integer from `low` to `high` inclusive, in increments of `step`."""
        return self.sample_item(range(low, high + 1, step))

    def sample_ints(self, count: int, low: int, high: int, step: int = 1) -> list[int]:
        """Return `count` independent results of `sample_int` for `low`, `high` and `step`."""
        return [self.sample_int(low, high, step) for _ in range(count)]

    def permute_items[T](self, items: Iterable[T]) -> list[T]:
        """Return `items` in random order."""
        return sorted(items, key=lambda _: self._random())
