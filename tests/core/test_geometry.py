import numpy as np
import pytest
from matplotlib.path import Path

from core.geometry import ASPECT_RATIO, GRID_COLUMNS, GRID_ROWS, BoundingBox, fit_bounding_box, trace_contours

POINTS = np.array([[0.0, 0.0], [4.0, 200.0]])


def test_box_is_to_scale_up_to_max_stretch():
    box = fit_bounding_box(POINTS, np.array([1.0, 50.0]))
    assert box.is_to_scale
    assert np.ptp(box.x) / (np.ptp(box.y) / 50) == pytest.approx(ASPECT_RATIO)
    assert not fit_bounding_box(POINTS, np.ones(2)).is_to_scale


def test_constant_feature_gets_nonempty_range():
    assert np.ptp(fit_bounding_box(np.array([[1.0, 2.0], [1.0, 3.0]])).x) > 0


def test_contours_enclose_mask_with_holes():
    cells = BoundingBox((0, GRID_COLUMNS), (GRID_ROWS, 0)).create_grid()
    radius = np.hypot(*(cells - (60, 50)).T)
    mask = (radius > 15) & (radius < 40)
    contours = trace_contours([mask])
    polygons = np.split(contours.vertices, np.cumsum(contours.sizes)[:-1])
    crossings = sum(Path(polygon).contains_points(cells).astype(int) for polygon in polygons)
    is_unambiguous = np.minimum(abs(radius - 15), abs(radius - 40)) > 0.5
    assert np.array_equal((crossings % 2 == 1)[is_unambiguous], mask[is_unambiguous])
