"""Conversions and checks between a split and a drawing, in which each point has its own role."""

import numpy as np

from core.datasets.drawing import CANVAS, LABELS, Drawing, make_point
from core.exceptions import DataError
from core.model_selection.splits import Split

MAX_COPIED_POINTS = 300


def convert_split_to_drawing(split: Split) -> Drawing:
    """Return the rows of `split` as points centered on the canvas. Classification keeps the aspect ratio."""
    classes, y = split.dataset.classes, split.y.sort_index()[:MAX_COPIED_POINTS]
    positions = split.X.loc[y.index].to_numpy() if classes else np.c_[split.X.loc[y.index], y]
    size = np.array([CANVAS.x[1], CANVAS.y[1]])
    scale = 0.85 * size / np.ptp(positions, axis=0)
    centered = positions - (positions.min(axis=0) + positions.max(axis=0)) / 2
    transformed = size / 2 + centered * (scale.min() if classes else scale)
    return tuple(
        make_point(position, LABELS[classes.index(target) if classes else 0], row in split.y_valid.index)
        for position, (row, target) in zip(transformed, y.items(), strict=True)
    )


def require_fittable(split: Split, *, is_binary: bool) -> None:
    """Raise a DataError that says what to draw next, unless a model can be fitted on `split`."""
    if split.dataset.classes:
        if is_binary and len(split.dataset.classes) > 2:
            raise DataError("draw_only_two")
        if split.y_train.nunique() < 2:
            raise DataError("draw_classes")
    elif min(split.y_train.nunique(), *split.X_train.nunique()) < 2:
        raise DataError("draw_spread")
    if split.options.holdout_percent and split.y_valid.empty:
        raise DataError("draw_held")
