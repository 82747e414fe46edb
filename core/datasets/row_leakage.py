"""Two traits of a table's rows that make a random split flatter a model: copies, and order in time."""

import math
import re
from dataclasses import dataclass

import numpy as np
import pandas as pd

from core.tables import Table

MIN_COPY_FRACTION = 0.01  # fewer copies cannot move a score by more than a point
CHANCE_FACTOR = 5  # times as many equal pairs as chance explains, for the rows to count as copies
MIN_ORDERED_ROWS = 20
TIME_NAME_PATTERN = re.compile(r"(?i)(?:^|[\W_])(?:year|jahr|date|datum|time|timestamp|zeit)(?:$|[\W_])")


def _count_equal_pairs(keys: np.ndarray) -> int:
    counts = pd.Series(keys).value_counts().to_numpy()
    return int((counts * (counts - 1) // 2).sum())


def find_copied_rows(frame: pd.DataFrame, target: str) -> pd.Series:
    """Return which rows of `frame` repeat an earlier one, unless chance explains the repeats.

    Chance is the larger of two estimates of the number of equal pairs: from independent features, and from
    the pairs that differ in exactly one column, which abound where repeats do. `target` is no feature.
    """
    is_repeat = frame.duplicated()
    if is_repeat.sum() < max(2, MIN_COPY_FRACTION * len(frame)):
        return is_repeat & False
    hashes = {
        name: pd.util.hash_array(pd.factorize(column)[0] * frame.shape[1] + i)
        for i, (name, column) in enumerate(frame.items())
    }
    row_hashes = np.sum(list(hashes.values()), axis=0)
    pair_count, equal_count = math.comb(len(frame), 2), _count_equal_pairs(row_hashes)
    match_rates = {name: _count_equal_pairs(keys) / pair_count for name, keys in hashes.items()}
    estimates = [pair_count * math.prod(rate for name, rate in match_rates.items() if name != target)]
    for name, rate in match_rates.items():
        if rate < 1:
            estimates.append(
                (_count_equal_pairs(row_hashes - hashes[name]) - equal_count) * rate / (1 - rate)
            )
    return is_repeat & (equal_count > CHANCE_FACTOR * max(estimates))


@dataclass(frozen=True)
class TimeOrder:
    """The rows are sorted by the date or time in `column`, which need not be a feature."""

    column: str
    is_ascending: bool


def find_time_order(table: Table) -> TimeOrder | None:
    """Return the first column of dates, or of numbers named like a time, by which `table` is sorted."""
    for name, column_type in table.column_types.items():
        if column_type == "date" or (column_type != "text" and TIME_NAME_PATTERN.search(name)):
            times = table.frame[name].dropna()
            is_sorted = times.is_monotonic_increasing or times.is_monotonic_decreasing
            if is_sorted and len(times) >= MIN_ORDERED_ROWS and times.nunique() > 2:
                return TimeOrder(name, times.is_monotonic_increasing)
    return None
