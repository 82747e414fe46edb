"""Converting strokes to 8 × 8 pixels in the way that the scanned digits were made.

A drawing becomes a bitmap of 32 × 32 cells, and each pixel counts the inked cells of one 4 × 4 block.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

SIDE, BLOCK_SIDE = 8, 4
BITMAP_SIDE = SIDE * BLOCK_SIDE
PIXEL_COUNT, MAX_INK = SIDE**2, BLOCK_SIDE**2
PAD_SIDE = 64  # a stroke's coordinates are integers below this, and y points down
PEN_RADIUS = 2.4  # in cells
NORMALIZED_HEIGHT = 27  # in cells; the pen's width fills the rest

type Pixels = tuple[int, ...]  # row by row, each in [0, MAX_INK]


@dataclass(frozen=True)
class Normalization:
    """A drawing is scaled to `NORMALIZED_HEIGHT`, widened by `stretch` and limited to `max_width` cells.

    One that is more than `max_aspect_ratio` times as wide as high stays lower.
    """

    max_width: float
    stretch: float
    max_aspect_ratio: float


DIGIT_NORMALIZATION = Normalization(max_width=18, stretch=1.3, max_aspect_ratio=2)  # like the scans
SHAPE_NORMALIZATION = Normalization(max_width=NORMALIZED_HEIGHT, stretch=1, max_aspect_ratio=1)


def _convert_to_cells(strokes: list[np.ndarray], normalization: Normalization | None) -> list[np.ndarray]:
    if normalization is None:
        return [(stroke + 0.5) * BITMAP_SIDE / PAD_SIDE for stroke in strokes]
    points = np.concatenate(strokes)
    low, high = points.min(axis=0), points.max(axis=0)
    width, height = np.maximum(high - low, 1e-9)
    y_scale = NORMALIZED_HEIGHT / max(height, width / normalization.max_aspect_ratio)
    x_scale = min(y_scale * normalization.stretch, normalization.max_width / width)
    return [(stroke - (low + high) / 2) * (x_scale, y_scale) + BITMAP_SIDE / 2 for stroke in strokes]


def rasterize_strokes(strokes: Sequence[ArrayLike], normalization: Normalization | None) -> Pixels:
    """Return the pixels of `strokes`, each a list of (x, y) points, after `normalization` if there is one."""
    if not strokes:
        return (0,) * PIXEL_COUNT
    paths = _convert_to_cells([np.asarray(stroke, dtype=float) for stroke in strokes], normalization)
    # A segment leads from each point to the next. The last one has length 0, so a single point is a dot.
    start_x, start_y = np.concatenate(paths).T
    step_x, step_y = np.concatenate([np.diff(path, axis=0, append=path[-1:]) for path in paths]).T
    centers = np.arange(BITMAP_SIDE) + 0.5
    dx, dy = centers[None, :, None] - start_x, centers[:, None, None] - start_y
    fractions = np.clip((dx * step_x + dy * step_y) / np.maximum(step_x**2 + step_y**2, 1e-9), 0, 1)
    squared_distances = (dx - fractions * step_x) ** 2 + (dy - fractions * step_y) ** 2
    bitmap = squared_distances.min(axis=2) <= PEN_RADIUS**2
    return tuple(bitmap.reshape(SIDE, BLOCK_SIDE, SIDE, BLOCK_SIDE).sum(axis=(1, 3)).ravel().tolist())


def shift_pictures(X: np.ndarray, offset: int) -> np.ndarray:
    """Return the pictures in the rows of `X`, moved `offset` pixels to the right."""
    padded = np.pad(X.reshape(-1, SIDE, SIDE), ((0, 0), (0, 0), (offset, 0)))
    return padded[:, :, :SIDE].reshape(-1, PIXEL_COUNT)
