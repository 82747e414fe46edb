"""The mapped points, their surface and the plane, scaled into a 3D box that a chart can rotate.

Scene coordinates are (u, v, w). The box spans [−1, 1] in u and v, and the unmapped points lie at w = 0.
"""

from dataclasses import dataclass
from itertools import combinations, product

import numpy as np
from sklearn.pipeline import Pipeline

from core.geometry import GRID_COLUMNS, GRID_ROWS, fit_bounding_box
from core.kernels.feature_map import FeatureMapFit
from core.kernels.margins import trace_level_lines

BOX_HEIGHT = 1.7  # the extent of the box in w
MESH_LINE_COUNT = 9  # in each direction
MESH_VERTEX_COUNT = 29  # on each line


@dataclass(frozen=True, eq=False)
class Scene:
    """The geometry of a fit, in scene coordinates."""

    points: np.ndarray  # the chart sample's training rows, then its validation rows
    surface_mesh: list[np.ndarray]  # grid lines of the feature plane, after the feature map
    plane_polygon: np.ndarray  # its vertices, in order
    plane_boundary: list[np.ndarray]  # where the plane intersects the surface
    line_boundary: list[np.ndarray]  # the boundary without the third feature
    normal: np.ndarray
    offset: float  # the plane is where position · normal + offset = 0
    min_w: float

    @property
    def sides(self) -> np.ndarray:
        """1 for each point on the plane's positive side, and else −1."""
        return np.where(self.points @ self.normal + self.offset > 0, 1, -1)


def compute_cross_section(normal: np.ndarray, offset: float, min_w: float) -> np.ndarray:
    """Return where the plane with `normal` and `offset` intersects the edges of the box above `min_w`.

    The points are sorted by their angle around their centroid.
    """
    corners = np.array(list(product((-1, 1), (-1, 1), (min_w, min_w + BOX_HEIGHT))))
    corner_values = zip(corners, corners @ normal + offset, strict=True)
    intersections = [
        p + (q - p) * p_value / (p_value - q_value)
        for (p, p_value), (q, q_value) in combinations(corner_values, 2)
        if (p != q).sum() == 1 and (p_value > 0) != (q_value > 0)
    ]
    if not intersections:
        return np.empty((0, 3))
    projected = np.delete(intersections - np.mean(intersections, axis=0), abs(normal).argmax(), axis=1)
    return np.array(intersections)[np.argsort(np.arctan2(*projected.T))]


def build_scene(fit: FeatureMapFit) -> Scene:
    """Return the points, the surface, the plane and the boundaries of `fit` in scene coordinates."""
    X = fit.split.X.to_numpy()
    box = fit_bounding_box(X)
    center, half_extent = np.mean([box.x, box.y], axis=1), np.ptp([box.x, box.y], axis=1) / 2
    x3_values = np.append(fit.map_features(X)[:, 2], 0)
    w_scale = BOX_HEIGHT / (np.ptp(x3_values) or 1)
    min_w = float(x3_values.min() * w_scale)

    def map_to_surface(uv: np.ndarray) -> np.ndarray:
        return np.c_[uv, w_scale * fit.map_features(center + half_extent * uv)[:, 2]]

    def map_and_clip_lines(lines: list[np.ndarray]) -> list[np.ndarray]:
        """Return the segments of `lines` on the surface that are inside the box."""
        segments = []
        for line in map(map_to_surface, lines):
            is_inside = abs(line[:, 2] - min_w - BOX_HEIGHT / 2) <= BOX_HEIGHT / 2
            first_inside = 0 if is_inside[0] else 1
            segments += np.split(line, np.flatnonzero(np.diff(is_inside)) + 1)[first_inside::2]
        return segments

    def trace_boundary(model: Pipeline) -> list[np.ndarray]:
        """Return the decision boundary of `model` as lines in (u, v)."""
        decisions = model.decision_function(box.create_grid())
        lines = (np.vstack([line[:-1:4], line[-1]]) for line in trace_level_lines(decisions, 0))
        return [line / (GRID_COLUMNS / 2, -GRID_ROWS / 2) + (-1, 1) for line in lines]

    # The weighted sum is linear in scene coordinates too, so the origin and the unit points determine it.
    classifier = fit.plane[-1]
    origin, *unit_points = fit.map_features(center + half_extent * [(0, 0), (1, 0), (0, 1)])
    normal = classifier.coef_[0] * (*np.diag(unit_points - origin), 1 / w_scale)
    offset = float(classifier.coef_[0, :2] @ origin[:2] + classifier.intercept_[0])
    mesh_lines = [
        np.c_[np.full(MESH_VERTEX_COUNT, u), np.linspace(-1, 1, MESH_VERTEX_COUNT)]
        for u in np.linspace(-1, 1, MESH_LINE_COUNT)
    ]
    return Scene(
        points=map_to_surface((fit.split.chart_sample.X.to_numpy() - center) / half_extent),
        surface_mesh=map_and_clip_lines([*mesh_lines, *map(np.fliplr, mesh_lines)]),
        plane_polygon=compute_cross_section(normal, offset, min_w),
        plane_boundary=map_and_clip_lines(trace_boundary(fit.plane)),
        line_boundary=[map_to_surface(line) for line in trace_boundary(fit.line)],
        normal=normal,
        offset=offset,
        min_w=min_w,
    )
