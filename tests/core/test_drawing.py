"""The link format of drawn points, and what each tool does to them."""

import numpy as np
import pytest

from core.datasets import catalog, drawing
from core.datasets.drawing import MAX_POINTS, DrawingParameter, Point, add_points, erase_points, move_point
from core.model_selection import drawn_splits
from core.model_selection.splits import SplitOptions, split_dataset

RADIUS = (0.5, 0.25)
POINT_ROW = add_points((), [(x, 5) for x in range(1, 8)], "A")


def test_stored_encoding_is_stable():
    assert DrawingParameter().parse("bAooAlbH") == (
        Point(5, 40, "B", is_validation=True),
        Point(299, 199, "A"),
    )
    assert DrawingParameter().parse("bAoo")[0].position == (0.25, 2)


def test_drawing_round_trips_through_url():
    rng, points = np.random.default_rng(0), ()
    for label in drawing.LABELS:
        points = add_points(points, rng.uniform(-2, 17, (120, 2)), label)
    text = DrawingParameter().serialize(points)
    assert (len(points), len(text)) == (MAX_POINTS, 4 * MAX_POINTS)
    assert DrawingParameter().parse(text) == points


@pytest.mark.parametrize("text", ["b", "bAo", "bAooA", "ZAoo", "bA o", "bAAA", "b___", "bAoo" * 401])
def test_parse_rejects_invalid_text(text):
    with pytest.raises(ValueError):
        DrawingParameter().parse(text)


def test_every_third_point_is_validation_by_default():
    assert [point.is_validation for point in POINT_ROW] == [False, False, True, False, False, True, False]
    assert [point.is_validation for point in add_points(POINT_ROW, [(1, 1)] * 3, "B")[7:]] == [
        False,
        False,
        True,
    ]
    assert all(point.is_validation for point in add_points((), [(1, 1)] * 3, "B", is_validation=True))


def test_edit_leaves_other_points_unchanged():
    assert move_point(POINT_ROW, (3.2, 5.1), (4.2, 7.1), RADIUS) == (
        *POINT_ROW[:2],
        Point(80, 140, "A", is_validation=True),
        *POINT_ROW[3:],
    )
    assert erase_points(POINT_ROW, [(2.4, 5), (5, 5.2), (7, 5.3)], RADIUS) == (
        POINT_ROW[0],
        *POINT_ROW[2:4],
        *POINT_ROW[5:],
    )
    assert move_point(POINT_ROW, (3, 5.3), (9, 9), RADIUS) == POINT_ROW
    assert move_point((), (1, 1), (2, 2), RADIUS) == erase_points((), [(1, 1)], RADIUS) == ()


def test_empty_classes_keep_their_index():
    assert drawing.build_dataset(add_points(POINT_ROW, [(1, 1)], "C"), "classification").classes == (
        "A",
        "B",
        "C",
    )


@pytest.mark.parametrize(
    "dataset_id", [dataset_id for dataset_id, entry in catalog.load_catalog().items() if entry.is_generated]
)
def test_converted_split_keeps_pattern_and_roles(dataset_id):
    dataset = catalog.load_dataset(dataset_id)
    before = split_dataset(dataset, dataset.features, SplitOptions())
    copy = drawing.build_dataset(drawn_splits.convert_split_to_drawing(before), dataset.task)
    after = split_dataset(copy, copy.features, SplitOptions(seed=7))
    assert list(after.y_valid.index) == sorted(before.y_valid.index)
    for column in range(2):
        assert np.corrcoef(copy.frame.iloc[:, column], dataset.frame.iloc[:, column])[0, 1] > 0.999
    assert not dataset.classes or list(copy.frame["label"]) == list(dataset.frame["label"])
