"""The plane of two features: a chart's bounding box, a grid over it, and contours on that grid."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

import contourpy
import numpy as np

GRID_COLUMNS, GRID_ROWS = 180, 120
ASPECT_RATIO = GRID_COLUMNS / GRID_ROWS
MAX_STRETCH = 3.0  # beyond this factor, drawing to scale would squeeze the points into a line
MIN_SMOOTHED_VERTICES = 12

Interval = tuple[float, float]

# `contourpy.contour_generator` would rebuild these for each class in each frame.
_MESH_X, _MESH_Y = np.meshgrid(np.arange(GRID_COLUMNS + 7.0), np.arange(GRID_ROWS + 7.0))
_CONTOUR_OPTIONS: dict[str, Any] = {
    "mask": None,
    "corner_mask": False,
    "quad_as_tri": False,
    "line_type": contourpy.LineType.Separate,
    "fill_type": contourpy.FillType.OuterCode,
    "z_interp": contourpy.ZInterp.Linear,
}


@dataclass(frozen=True)
class BoundingBox:
    x: Interval
    y: Interval
    is_to_scale: bool = False

    def create_grid(self) -> np.ndarray:
        """Return evenly spaced points, row by row from the top left."""
        x, y = np.meshgrid(np.linspace(*self.x, GRID_COLUMNS + 1), np.linspace(*self.y, GRID_ROWS + 1)[::-1])
        return np.c_[x.ravel(), y.ravel()]


@dataclass(frozen=True, eq=False)
class Contours:
    """The polygons of several masks, one after the other, so that one array operation serves them all."""

    vertices: np.ndarray  # in cells from the top left
    sizes: np.ndarray  # the vertex count of each polygon
    polygon_counts: list[int]  # of each mask


def fit_bounding_box(
    points: np.ndarray, feature_scales: np.ndarray | None = None, fixed_box: BoundingBox | None = None
) -> BoundingBox:
    """Return a box around `points` with a margin, or the limits of `fixed_box` if that is given.

    With `feature_scales`, the box is widened until both scales are equally long, up to `MAX_STRETCH`.
    """
    if fixed_box:
        if feature_scales is None:
            return replace(fixed_box, is_to_scale=False)
        width, height = np.ptp([fixed_box.x, fixed_box.y], axis=1) / feature_scales
        return replace(fixed_box, is_to_scale=bool(np.isclose(width / height, ASPECT_RATIO, rtol=0.02)))
    low, high = np.min(points, axis=0), np.max(points, axis=0)
    center, size = (low + high) / 2, 1.1 * np.where(high > low, high - low, 1.0)
    is_to_scale = False
    if feature_scales is not None:
        shape = feature_scales * np.array([ASPECT_RATIO, 1.0])
        widened = shape * np.max(size / shape)
        if is_to_scale := bool(np.all(widened <= MAX_STRETCH * size)):
            # Widening must not add negative values to a non-negative feature.
            start = np.where(low < 0, -np.inf, np.minimum(0, center - size / 2))
            center, size = np.maximum(center, start + widened / 2), widened
    (left, bottom), (right, top) = (center - size / 2).tolist(), (center + size / 2).tolist()
    return BoundingBox((left, right), (bottom, top), is_to_scale)


def trace_contours(masks: Iterable[np.ndarray]) -> Contours:
    """Return closed polygons around the grid points where each of `masks` is true."""
    is_inside, point_arrays, polygon_counts = np.zeros(_MESH_X.shape, bool), [np.empty((0, 2))], []
    for mask in masks:
        # Two cells of padding keep the smoothing away from the box's edges and corners.
        is_inside[3:-3, 3:-3] = mask.reshape(GRID_ROWS + 1, GRID_COLUMNS + 1)
        is_inside[1:3], is_inside[-3:-1] = is_inside[3], is_inside[-4]
        is_inside[:, 1:3], is_inside[:, -3:-1] = is_inside[:, 3:4], is_inside[:, -4:-3]
        rows, columns = (np.flatnonzero(is_inside.any(axis=axis)) for axis in (1, 0))
        window = (
            np.s_[rows[0] - 1 : rows[-1] + 2, columns[0] - 1 : columns[-1] + 2]
            if len(rows)
            else np.s_[:2, :2]
        )
        x, y, z = (np.ascontiguousarray(array[window], float) for array in (_MESH_X, _MESH_Y, is_inside))
        polygons = contourpy.SerialContourGenerator(x, y, z, **_CONTOUR_OPTIONS).lines(0.5)
        point_arrays += [np.asarray(polygon)[:-1] for polygon in polygons]
        polygon_counts.append(len(polygons))
    sizes = np.array([len(points) for points in point_arrays[1:]], dtype=int)
    vertices = _apply_smoothing(np.concatenate(point_arrays), sizes) - 3
    return Contours(np.clip(vertices, 0, (GRID_COLUMNS, GRID_ROWS)), sizes, polygon_counts)


def get_next_indices(sizes: np.ndarray) -> np.ndarray:
    """Return the index of each vertex's successor, for consecutive closed polygons of `sizes`."""
    ends = np.cumsum(sizes)
    next_indices = np.arange(1, sizes.sum() + 1)
    next_indices[ends - 1] = ends - sizes
    return next_indices


def _apply_smoothing(vertices: np.ndarray, sizes: np.ndarray) -> np.ndarray:
    """Return a moving average of the polygons of `sizes`. No vertex moves by as much as one cell."""
    following = get_next_indices(sizes)
    preceding = np.empty_like(following)
    preceding[following] = np.arange(len(following))
    before, after = vertices.take(preceding, axis=0), vertices.take(following, axis=0)
    average = (
        before.take(preceding, axis=0) + after.take(following, axis=0) + 2 * (before + vertices + after)
    ) / 8
    return np.where(np.repeat(sizes < MIN_SMOOTHED_VERTICES, sizes)[:, None], vertices, average)
