"""Fold scores that the user types in, and the rows that such folds would contain."""

import math
import re

from core.exceptions import DataError
from core.model_selection.fold_scores import FoldScores
from core.numbers import find_unit, list_readings
from core.parameters import IntParameter, StringParameter
from core.validation.resampling import MAX_FOLD_COUNT

SCORES_TEXT = StringParameter("scores", "85 88 82 90 85")
TOTAL_ROWS = IntParameter("total", 500, 10, 1_000_000)


def _parse_percentage(token: str) -> float:
    """Return the value of `token`, or NaN. No percentage has a thousands mark, so 85,125 is below 100."""
    return math.nan if find_unit(token) else min(list_readings(token).values(), default=math.nan)


def parse_scores(text: str) -> FoldScores:
    """Return the percentages in `text`. A comma in a number is decimal, unless it is the only separator."""
    tokens = re.split(r"[,;]?\s+|;", text.replace("%", "").strip(" ,;"))
    tokens = tokens if len(tokens) > 1 else tokens[0].split(",")
    values = [_parse_percentage(token) for token in tokens if token]
    if not 2 <= len(values) <= MAX_FOLD_COUNT or not all(0 <= value <= 100 for value in values):
        raise DataError("invalid_scores", max_count=MAX_FOLD_COUNT)
    return FoldScores(tuple(value / 100 for value in values), is_percent=True)


def compute_fold_ranges(row_count: int, fold_count: int) -> list[range]:
    """Return `fold_count` consecutive ranges of `row_count` rows. The first ones get the remainder."""
    size, remainder = divmod(row_count, fold_count)
    return [
        range(i * size + min(i, remainder), (i + 1) * size + min(i + 1, remainder)) for i in range(fold_count)
    ]
