"""The decision boundary for two features. Each contour of equal probability is a straight line."""

from typing import Literal

import numpy as np
from scipy.special import logit

from core.expressions import Calculation, apply_operation, make_variable
from core.geometry import BoundingBox, fit_bounding_box
from core.logistic.binary import WeightedSum
from core.model_selection.splits import Split

Side = Literal[-1, 1]  # where the probability is below a contour's, or above it


def compute_bounding_box(split: Split) -> BoundingBox:
    """Return the plotted range of the two features of `split`, which fits its chart sample."""
    return fit_bounding_box(split.chart_sample.X.to_numpy(), fixed_box=split.dataset.fixed_box)


def _trace_perimeter(
    box: BoundingBox, weighted_sum: WeightedSum, probability: float
) -> list[tuple[np.ndarray, float]]:
    """Return, in order, each corner of `box` with its side of the contour, and each intersection with 0."""
    corners = np.array([(box.x[i], box.y[j]) for i, j in ((0, 0), (1, 0), (1, 1), (0, 1))])
    margins, vertices = weighted_sum(corners) - logit(probability), []
    for start, end in ((0, 1), (1, 2), (2, 3), (3, 0)):
        vertices.append((corners[start], np.sign(margins[start])))
        if margins[start] * margins[end] < 0:
            fraction = margins[start] / (margins[start] - margins[end])
            vertices.append((corners[start] + fraction * (corners[end] - corners[start]), 0))
    return vertices


def compute_contour(box: BoundingBox, weighted_sum: WeightedSum, probability: float) -> list[float]:
    """Return the segment of `box` where σ(`weighted_sum`) is `probability`, or [] if there is none.

    The result is x, y, x2, y2, with the upper endpoint first.
    """
    vertices = _trace_perimeter(box, weighted_sum, probability) if 0 < probability < 1 else []
    endpoints = [point for point, side in vertices if side == 0]
    return np.ravel(sorted(endpoints, key=lambda point: -point[1])).tolist() if len(endpoints) == 2 else []


def clip_box(box: BoundingBox, weighted_sum: WeightedSum, probability: float, side: Side) -> list[np.ndarray]:
    """Return the vertices of the part of `box` where σ(`weighted_sum`) is on `side` of `probability`."""
    vertices = _trace_perimeter(box, weighted_sum, probability)
    return [point for point, vertex_side in vertices if vertex_side != -side]


def explain_logit(threshold: float) -> Calculation:
    """Return the calculation of z on the decision boundary for `threshold`."""
    t = make_variable("t", threshold)
    return Calculation("z_t", apply_operation("ln", t / (1 - t)), ".3f")
