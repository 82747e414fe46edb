"""The maps of a training run over the plane of its two features, as one SVG path for each epoch.

Weighted sums are smooth, so contours that are interpolated on a coarse grid suffice.
"""

import math
from itertools import pairwise
from typing import Any

import contourpy
import numpy as np

from core.geometry import ASPECT_RATIO, BoundingBox
from core.neural_network.network import run_forward_pass
from core.neural_network.training import TrainingRun

UNITS_PER_CELL = 8
REGION_COLUMNS, NEURON_COLUMNS = 45, 12  # cells across the box
# A class's weighted sum minus the highest other one. With two classes, these are 50 % and 90 %.
REGION_LEVELS = (0.0, math.log(9))
RELU_LEVELS, SYMMETRIC_LEVELS = (0.0, 1.0, 2.0), (-1.0, 0.0, 1.0)  # of a neuron's weighted sum
EMPTY_PATH = "M0 0"
_OUTSIDE = -1e300  # so low that a contour which reaches the edge follows it exactly


def trace_paths(fields: np.ndarray, level: float) -> list[str]:
    """Return for each grid in `fields` the SVG path around its values above `level`.

    The origin is at the top left, and a cell is `UNITS_PER_CELL` wide. All grids are traced in one call.
    """
    padded = np.pad(fields, [(0, 0), (1, 1), (1, 1)], constant_values=_OUTSIDE)
    generator = contourpy.contour_generator(
        z=padded.reshape(-1, padded.shape[-1]), line_type="ChunkCombinedOffset"
    )
    lines: Any = generator.lines(level)
    [points], [offsets] = lines
    if points is None:
        return [EMPTY_PATH] * len(fields)
    polygon_indices = np.repeat(np.arange(len(offsets) - 1), np.diff(offsets))
    # Drop each vertex that repeats its predecessor, then each that lies on a straight line.
    is_kept = np.r_[True, np.abs(np.diff(points, axis=0)).sum(axis=1) > 1e-9]
    points, polygon_indices = points[is_kept], polygon_indices[is_kept]
    (dx, dy), is_last = np.diff(points, axis=0).T, np.diff(polygon_indices) > 0
    is_turn = np.abs(dx[:-1] * dy[1:] - dy[:-1] * dx[1:]) > 1e-9 * np.hypot(dx, dy)[1:]
    is_kept = np.r_[True, is_turn | is_last[:-1] | is_last[1:], True]
    corners, polygon_indices = np.rint(UNITS_PER_CELL * points[is_kept]).astype(int), polygon_indices[is_kept]

    starts = np.flatnonzero(np.diff(polygon_indices, prepend=-1)).tolist()
    moves = list(map(str, np.diff(corners, axis=0).ravel().tolist()))
    paths, field_height = [""] * len(fields), UNITS_PER_CELL * padded.shape[1]
    for (start, end), (x, y) in zip(pairwise([*starts, len(corners)]), corners[starts].tolist(), strict=True):
        if end - start > 2:
            index, top = divmod(y, field_height)
            steps = " ".join(moves[2 * start : 2 * end - 2]).replace(" -", "-")
            paths[index] += f"M{x - UNITS_PER_CELL} {top - UNITS_PER_CELL}l{steps}z"
    return [path or EMPTY_PATH for path in paths]


def _compute_sums(run: TrainingRun, box: BoundingBox, column_count: int, layers: slice) -> np.ndarray:
    """Return the weighted sums in `layers`, by neuron, epoch, row and column of a grid over `box`."""
    row_count = round(column_count / ASPECT_RATIO)
    x, y = np.meshgrid(np.linspace(*box.x, column_count + 1), np.linspace(*box.y, row_count + 1)[::-1])
    grid = run.standardize_rows(np.c_[x.ravel(), y.ravel()])
    sums = [np.hstack(run_forward_pass(epoch.network, grid)[1][layers]).T for epoch in run.epochs.values()]
    return np.stack(sums, axis=1).reshape(-1, len(sums), *x.shape)


def trace_regions(run: TrainingRun, box: BoundingBox) -> list[tuple[str, float, list[str]]]:
    """Return each class of `run` with each of `REGION_LEVELS`, and its path in `box` in each epoch."""
    z = _compute_sums(run, box, REGION_COLUMNS, slice(-1, None))
    if len(z) == 1:
        margins = np.concatenate([-z, z])
    else:
        second, first = np.partition(z, -2, axis=0)[-2:]
        margins = z - np.where(z == first, second, first)
    return [
        (label, level, trace_paths(fields, level))
        for label, fields in zip(run.classes, margins, strict=True)
        for level in REGION_LEVELS
    ]


def trace_neurons(run: TrainingRun, box: BoundingBox) -> list[tuple[int, list[str]]]:
    """Return the index of each hidden neuron of `run`, once for each level, and its path in each epoch.

    The paths surround the parts of `box` where its output is high. The indices go layer by layer.
    """
    if not run.config["layers"]:
        return []
    levels = RELU_LEVELS if run.config["activation"] == "relu" else SYMMETRIC_LEVELS
    z = _compute_sums(run, box, NEURON_COLUMNS, slice(-1))
    return [(index, trace_paths(fields, level)) for index, fields in enumerate(z) for level in levels]
