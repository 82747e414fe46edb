"""Least squares by the normal equations, XᵀX w = Xᵀy, as in the course, in extended precision.

Forming XᵀX doubles the number of digits lost to rounding, and a float has only 16. So the sums are
computed exactly, and the equations are solved with 80 digits.
"""

from dataclasses import dataclass
from decimal import Decimal, localcontext

import numpy as np
from numpy.typing import ArrayLike

from core.exceptions import DataError

DECIMAL_PRECISION = 80
# Each number is split into limbs: integers of 20 bits. Products of two limbs, summed over 2¹³ rows, still
# fit the 53-bit significand of a float.
LIMB_BITS, LIMB_COUNT, BLOCK_ROW_COUNT = 20, 4, 2**13
# A column is redundant if the earlier ones determine it to 12 digits. XᵀX holds squares, hence 24.
PIVOT_TOLERANCE = Decimal("1e-24")


@dataclass(frozen=True, eq=False)
class Solution:
    """The `intercept` and the `weights` of a linear model.

    `redundant_columns` has the indices of the columns that are constant or linearly dependent on earlier
    ones. Their weight is 0.
    """

    intercept: float
    weights: np.ndarray
    redundant_columns: tuple[int, ...] = ()

    def predict(self, X: ArrayLike) -> np.ndarray:
        """Return the prediction for each row of `X`."""
        return self.intercept + _to_matrix(X) @ self.weights


def least_squares(X: ArrayLike, y: ArrayLike) -> Solution:
    """Return the solution that minimizes the squared residuals of `y`. `X` has no column of ones.

    Raise DataError if `X` and `y` are empty, differ in length or have a value that is not finite.
    """
    features, target = _to_matrix(X), _to_matrix(y)
    if not len(features) or target.shape != (len(features), 1):
        raise DataError("inconsistent_length", row_count=len(features), target_count=target.size)
    matrix = np.hstack([np.ones_like(target), features, target])
    if not np.isfinite(matrix).all():
        raise DataError("not_finite")
    with localcontext(prec=DECIMAL_PRECISION):
        w, redundant_columns = _solve_system(_compute_exact_gram_matrix(matrix)[:-1])
    return Solution(float(w[0]), w[1:].astype(float), tuple(index - 1 for index in redundant_columns))


def _to_matrix(X: ArrayLike) -> np.ndarray:
    values = np.asarray(X, dtype=float)
    return values[:, None] if values.ndim == 1 else values


def _solve_system(system: np.ndarray) -> tuple[np.ndarray, list[int]]:
    """Return w and the indices of the columns with no pivot, by Gaussian elimination on (XᵀX | Xᵀy)."""
    size, diagonal, pivot_indices = len(system), system.diagonal().copy(), []
    for i in range(size):
        if system[i, i] > PIVOT_TOLERANCE * diagonal[i]:
            pivot_indices.append(i)
            system[i + 1 :, i:] -= np.outer(system[i + 1 :, i] / system[i, i], system[i, i:])
    w = np.full(size, Decimal(0))
    for i in reversed(pivot_indices):
        w[i] = (system[i, -1] - system[i, i:-1] @ w[i:]) / system[i, i]
    return w, [i for i in range(size) if i not in pivot_indices]


def _compute_exact_gram_matrix(matrix: np.ndarray) -> np.ndarray:
    """Return `matrix.T @ matrix` as Decimals. Floats multiply the numbers' limbs without rounding."""
    column_count = matrix.shape[1]
    exponents = np.frexp(np.abs(matrix).max(axis=0))[1]
    limb_sums = np.zeros((LIMB_COUNT * column_count, LIMB_COUNT * column_count), dtype=object)
    for start in range(0, len(matrix), BLOCK_ROW_COUNT):
        remainder, limbs = np.ldexp(matrix[start : start + BLOCK_ROW_COUNT], -exponents), []
        for _ in range(LIMB_COUNT):
            remainder = remainder * 2**LIMB_BITS
            limbs.append(np.rint(remainder))
            remainder -= limbs[-1]
        block = np.hstack(limbs)
        limb_sums += (block.T @ block).astype(np.int64).astype(object)
    limb_scales = np.array([2 ** (LIMB_BITS * i) for i in reversed(range(LIMB_COUNT))], dtype=object)
    partial_sums = limb_scales @ limb_sums.reshape(LIMB_COUNT, -1)
    integer_sums = limb_scales @ partial_sums.reshape(column_count, LIMB_COUNT, column_count)
    column_scales = np.array(
        [Decimal(2) ** (int(exponent) - LIMB_BITS * LIMB_COUNT) for exponent in exponents]
    )
    return integer_sums * np.outer(column_scales, column_scales)
