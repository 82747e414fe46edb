"""Sums over 64 pixels, written so that they can be checked by hand: one row in full, then the row sums."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import batched

import numpy as np

from core.digits.raster import SIDE, Pixels
from core.expressions import Calculation, Expression, apply_operation, make_variable, sum_expressions

MAX_WEIGHT_DECIMALS = 10  # the weight of a pixel that is always empty decays to about 1e-30


@dataclass(frozen=True)
class PixelSum:
    """A `total` over all pixels, and the `row_sum` of the pixel row `row_number` that adds the most to it."""

    row_number: int
    row_sum: Calculation
    total: Calculation


def _sum_by_rows(
    symbol: str, terms: Sequence[Expression], general_term: str, number_format: str, *constants: Expression
) -> PixelSum:
    row_sums = [
        Calculation(f"s_{number}", sum_expressions(row), number_format, rf"\sum_j {general_term}")
        for number, row in enumerate(batched(terms, SIDE, strict=True), start=1)
    ]
    index = max(range(SIDE), key=lambda i: abs(float(row_sums[i])))
    total = sum_expressions([*constants, *(row_sum.result for row_sum in row_sums)])
    formula = " + ".join([*(constant.symbol for constant in constants), rf"s_1 + \dots + s_{SIDE}"])
    return PixelSum(index + 1, row_sums[index], Calculation(symbol, total, number_format, formula))


def explain_distance(query: Pixels, neighbor: Pixels) -> tuple[PixelSum, Calculation]:
    """Return the squared Euclidean distance from `query` to `neighbor`, and the distance."""
    terms = [
        (make_variable("q", q) - make_variable("x", x)) ** 2 for q, x in zip(query, neighbor, strict=True)
    ]
    squared_distance = _sum_by_rows("d^2", terms, "(q_j - x_j)^2", ".0f")
    return squared_distance, Calculation("d", apply_operation("sqrt", squared_distance.total.result), ".1f")


def explain_weighted_sum(symbol: str, weights: np.ndarray, bias: float, pixels: Pixels) -> PixelSum:
    """Return `symbol` as `bias` plus the products of `weights` and `pixels`."""
    pairs = zip(weights.round(MAX_WEIGHT_DECIMALS), pixels, strict=True)
    terms = [make_variable("w", w) * make_variable("x", x) for w, x in pairs]
    return _sum_by_rows(symbol, terms, "w_j x_j", ".1f", make_variable("b", bias))


def explain_output_sum(weights: np.ndarray, bias: float, activations: np.ndarray) -> Calculation:
    """Return `bias` plus the products of `weights` and `activations`, without those that are 0."""
    terms = (
        make_variable("v", v) * make_variable("a", a) for v, a in zip(weights, activations, strict=True) if a
    )
    return Calculation("z", sum_expressions([make_variable("b", bias), *terms]), ".1f", r"b + \sum_i v_i a_i")


def explain_softmax(logits: np.ndarray) -> tuple[Calculation, Calculation]:
    """Return the softmax's denominator for the largest of `logits`, and that class's probability.

    Each exponent is relative to the largest logit, so that nothing overflows.
    """
    largest = make_variable("z", logits.max())
    terms = (apply_operation("exp", make_variable("z_c", z) - largest) for z in logits)
    denominator = Calculation("S", sum_expressions(terms), formula=r"\sum_c e^{z_c - z}")
    return denominator, Calculation("p", 1 / denominator.result, ".1%")
