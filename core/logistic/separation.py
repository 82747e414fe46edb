"""Complete and quasi-complete separation, under which the maximum-likelihood weights do not exist.

Give each row (1, x) the sign of its class. A direction w separates if no row has a negative margin
±(1, x) · w and at least one has a positive margin: moving the weights along w then always lowers the loss.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import linprog

from core.exceptions import DataError

MARGIN_TOLERANCE = 1e-8  # a smaller margin counts as 0; rows and directions have a maximum norm of 1
CONSTRAINT_BATCH_SIZE = 300


@dataclass(frozen=True)
class Separation:
    """The rows whose loss approaches 0 as the weights grow, and the columns whose weights have no optimum."""

    row_count: int
    is_complete: bool  # every row is separated
    columns: tuple[str, ...]


def find_separation(X: pd.DataFrame, is_positive: pd.Series) -> Separation | None:
    """Return the separation of the rows of `X` by the classes `is_positive`, or None if they overlap."""
    rows = _build_signed_rows(X, is_positive)
    is_overlapping = np.ones(len(rows), dtype=bool)
    # A later direction may ignore separated rows, since adding a multiple of an earlier one restores them.
    while is_overlapping.any() and (is_separated := _find_separated_rows(rows[is_overlapping])).any():
        is_overlapping[is_overlapping] = ~is_separated
    if is_overlapping.all():
        return None
    # The separating directions span what all rows determine and the overlapping rows do not.
    projection = _project_onto_row_space(rows) - _project_onto_row_space(rows[is_overlapping])
    columns = X.columns[projection.diagonal()[1:] > MARGIN_TOLERANCE]
    return Separation(int(np.sum(~is_overlapping)), not is_overlapping.any(), tuple(columns))


def _build_signed_rows(X: pd.DataFrame, is_positive: pd.Series) -> np.ndarray:
    """Return ±(1, x) for each row of `X`, scaled by medians so that an outlier shrinks no other row."""
    centered = X - X.median()
    scales = centered.abs().where(centered != 0).median().fillna(1)
    rows = np.c_[np.ones(len(X)), centered / scales]
    return rows * (np.where(is_positive, 1, -1) / np.abs(rows).max(axis=1))[:, None]


def _find_separated_rows(rows: np.ndarray) -> np.ndarray:
    """Return which of `rows` have a positive margin where the sum of margins is largest and none is negative.

    The linear program gains only the distinct rows that its last solution violates most, so it stays small.
    """
    objective, is_constraint = -rows.sum(axis=0), np.zeros(len(rows), dtype=bool)
    while True:
        constraints = rows[is_constraint]
        solution = linprog(
            objective / max(1, np.abs(objective).max()),
            A_ub=-constraints,
            b_ub=np.zeros(len(constraints)),
            bounds=(-1, 1),
            options={"primal_feasibility_tolerance": MARGIN_TOLERANCE / 10},
        )
        if not solution.success:
            raise DataError("not_converged")
        margins = rows @ solution.x
        violated = np.flatnonzero((margins < -MARGIN_TOLERANCE) & ~is_constraint)
        if not len(violated):
            return margins > MARGIN_TOLERANCE
        # Equal rows have equal margins, so one row for each margin skips the duplicates.
        _, first_indices = np.unique(margins[violated], return_index=True)
        is_constraint[violated[first_indices[:CONSTRAINT_BATCH_SIZE]]] = True


def _project_onto_row_space(rows: np.ndarray) -> np.ndarray:
    """Return the matrix of the orthogonal projection onto the span of `rows`."""
    triangle = np.linalg.qr(rows, mode="r")
    return np.linalg.pinv(triangle, rtol=MARGIN_TOLERANCE / 100) @ triangle
