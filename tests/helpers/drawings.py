"""Sample drawings for the views that accept drawn points."""

from core.datasets.drawing import DrawingParameter, add_points

MINIMAL_DRAWING = add_points(add_points((), [(1, 1)], "A"), [(9, 4), (9, 4), (5, 8)], "C")
LARGE_DRAWING = add_points(
    add_points((), [(x / 2, x % 7) for x in range(1, 20)], "B"), [(x, 9 - x % 4) for x in range(4, 15)], "D"
)
COINCIDENT_DRAWING = add_points(add_points((), [(3, 3)] * 3, "A"), [(3, 3)] * 3, "B")


def build_drawing_link(view, points):
    return f"{view}&data=drawn&points={DrawingParameter().serialize(points)}"
