"""Layers for a chart of two features: axes, rows as points, and decision regions."""

from collections.abc import Iterable, Iterator
from itertools import islice, pairwise
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core.datasets.catalog import Dataset
from core.geometry import (
    ASPECT_RATIO,
    GRID_COLUMNS,
    BoundingBox,
    Contours,
    Interval,
    get_next_indices,
    trace_contours,
)
from core.model_selection.progress import track_progress
from core.model_selection.splits import Split
from core.model_selection.validation_curve import ValidationCurve
from pages.charts import style
from pages.charts.legend import LegendEntry, draw_legend, get_class_entries
from pages.charts.spec import create_layer, create_single_mark
from pages.i18n.translator import Translator

MAX_STEP = 4 * GRID_COLUMNS  # of a path, in quarter cells
STEP_TEXTS = np.array([f"{step: d}" for step in range(-MAX_STEP, MAX_STEP + 1)], dtype=object)
CROSS = "M-1,-1L1,1M-1,1L1,-1"
FILL, STROKE, SHAPE = (
    alt.Fill("colour:N", scale=None, legend=None),
    alt.Stroke("colour:N", scale=None, legend=None),
    alt.Shape("shape:N", scale=None, legend=None),
)
# The box's size in pixels, which keeps its aspect ratio in any window.
BOX_WIDTH, BOX_HEIGHT = f"min(width, height * {ASPECT_RATIO})", f"min(height, width / {ASPECT_RATIO})"


def create_axes(
    box: BoundingBox, x_title: str, y_title: str, *, keep_aspect: bool = True
) -> tuple[alt.X, alt.Y]:
    """Return the encodings of the fields x and y over `box`. Decision regions need `keep_aspect`."""
    width, height = (BOX_WIDTH, BOX_HEIGHT) if keep_aspect else ("width", "height")

    def get_channel_options(title: str, domain: tuple[float, float], start: str, end: str) -> dict[str, Any]:
        pixels = [alt.ExprRef(start), alt.ExprRef(end)]
        scale = alt.Scale(domain=domain, nice=False, zero=False, range=pixels)
        omit_grouping = 100 < max(map(abs, domain)) < 10_000  # a year is not 1,970
        axis = alt.Axis(title=title, tickCount=6, format="~f" if omit_grouping else alt.Undefined)
        return {"scale": scale, "axis": axis}

    return (
        alt.X("x:Q", **get_channel_options(x_title, box.x, "0", width)),
        alt.Y("y:Q", **get_channel_options(y_title, box.y, "height", f"height - {height}")),
    )


def create_equal_aspect_scales(box: BoundingBox, aspect: float) -> tuple[alt.Scale, alt.Scale]:
    """Return scales that widen `box`, whose aspect ratio is `aspect`, to fill the chart undistorted."""

    def widen_scale(interval: Interval, factor: str) -> alt.Scale:
        center, half_width = (interval[0] + interval[1]) / 2, (interval[1] - interval[0]) / 2
        ends = [alt.ExprRef(f"{center} {sign} {half_width} * max(1, {factor})") for sign in "-+"]
        return alt.Scale(domain=ends, nice=False, zero=False)

    width_ratio = f"(max(width, 1) / max(height, 1) / {aspect})"
    return widen_scale(box.x, width_ratio), widen_scale(box.y, f"1 / {width_ratio}")


def create_feature_axes(
    t: Translator, split: Split, box: BoundingBox, *, keep_aspect: bool = True
) -> tuple[alt.X, alt.Y]:
    """Return `create_axes` over `box`, titled with the two features of `split`."""
    return create_axes(
        box, *(t.get_feature_label(split, column) for column in split.X_train), keep_aspect=keep_aspect
    )


def get_class_styles(t: Translator, dataset: Dataset, labels: Iterable[str]) -> pd.DataFrame:
    """Return the class index, name, color and shape for each of `labels` of `dataset`."""
    entries = get_class_entries(t, dataset)
    classes = pd.DataFrame(
        [(i, s.label, s.fill, s.shape) for i, s in enumerate(entries)],
        columns=["label", "name", "colour", "shape"],
        index=dataset.classes,
    )
    return classes.loc[list(labels)].reset_index(drop=True)


def build_point_table(t: Translator, dataset: Dataset, X: pd.DataFrame, y: pd.Series) -> pd.DataFrame:
    """Return the position, style and index of each row of `X` with the labels `y`."""
    return get_class_styles(t, dataset, y).assign(
        x=X.iloc[:, 0].to_numpy(), y=X.iloc[:, 1].to_numpy(), row=X.index
    )


def build_point_tables(t: Translator, split: Split) -> dict[str, pd.DataFrame]:
    """Return the tables of the chart sample of `split`, which `draw_points` shows."""
    split = split.chart_sample
    return {
        "training": build_point_table(t, split.dataset, split.X_train, split.y_train),
        "validation": build_point_table(t, split.dataset, split.X_valid, split.y_valid),
    }


def get_point_size(split: Split) -> float:
    """Return the area of a point, which shrinks as `split` grows beyond 250 rows."""
    return style.POINT_SIZE * min(1.0, (250 / split.chart_sample.row_count) ** 0.7)


def draw_points(split: Split) -> alt.LayerChart:
    """Return the layers for `build_point_tables`: training rows filled, validation rows hollow."""
    size = get_point_size(split)
    filled = create_layer("training").mark_point(
        size=size, opacity=0.95, stroke=style.BACKGROUND_COLOR, strokeWidth=0.6
    )
    hollow = create_layer("validation").mark_point(
        size=size, opacity=1, fill=style.BACKGROUND_COLOR, strokeWidth=1.6
    )
    return filled.encode(FILL, SHAPE) + hollow.encode(STROKE, SHAPE)


def build_misclassified_table(curve: ValidationCurve) -> pd.DataFrame:
    """Return the validation rows that each fit of `curve` misclassifies."""
    X, y = curve.split.X_valid.to_numpy(), curve.split.y_valid.to_numpy()
    is_drawn = curve.split.y_valid.index.isin(curve.split.chart_sample.y_valid.index)
    fit, row = np.nonzero([(fit.predicted != y) & is_drawn for fit in curve.fits.values()])
    return pd.DataFrame({"frame": np.array(list(curve.fits))[fit], "x": X[row, 0], "y": X[row, 1]})


def draw_misclassified(split: Split, signal: str) -> alt.Chart:
    """Return a cross on each row of the table "mistakes" whose frame equals the live `signal`."""
    crosses = create_layer("mistakes").transform_filter(f"datum.frame == {signal}")
    size = 1.7 * get_point_size(split)
    return crosses.mark_point(shape=CROSS, size=size, stroke=style.TEXT_COLOR, strokeWidth=1.4, opacity=0.9)


def draw_point_legend(t: Translator, split: Split, *extra_entries: LegendEntry) -> alt.Chart:
    """Return the legend for the classes of `split`, its validation marker if any, and `extra_entries`."""
    hollow = (
        [LegendEntry(t.format_plain("legend.validation"), style.GRAY)]
        if split.options.holdout_percent
        else []
    )
    misclassified = LegendEntry(t.format_plain("legend.wrong"), style.TEXT_COLOR, shape=CROSS)
    return draw_legend([*get_class_entries(t, split.dataset), *hollow, misclassified, *extra_entries])


def build_region_table(frames: Iterable[float], class_grids: Iterable[np.ndarray]) -> pd.DataFrame:
    """Return an SVG path for each class in each of `frames`. `class_grids` hold class indices on the grid."""
    keys = []

    def iter_masks() -> Iterator[np.ndarray]:
        for frame, grid in zip(track_progress(list(frames)), class_grids, strict=True):
            for label in range(int(grid.max()) + 1):
                if (mask := grid == label).any():
                    keys.append((frame, style.get_color(label)))
                    yield mask

    paths = format_svg_paths(trace_contours(iter_masks()))
    return pd.DataFrame(
        [(*key, path) for key, path in zip(keys, paths, strict=True)], columns=["frame", "colour", "shape"]
    )


def format_svg_paths(contours: Contours) -> list[str]:
    """Return a compact path for each mask of `contours`: in quarter cells, and without collinear vertices."""
    corners, starts = np.rint(4 * contours.vertices).astype(int), np.cumsum(contours.sizes) - contours.sizes
    steps = corners.take(get_next_indices(contours.sizes), axis=0) - corners
    is_turn = np.ones(len(steps), bool)
    is_turn[1:] = (steps[1:, 0] != steps[:-1, 0]) | (steps[1:, 1] != steps[:-1, 1])
    is_turn[starts] = True
    turns = np.flatnonzero(is_turn)
    moves = STEP_TEXTS[np.add.reduceat(steps, turns).ravel() + MAX_STEP].tolist()
    bounds = pairwise([*(2 * np.searchsorted(turns, starts)).tolist(), len(moves)])
    polygons = (
        f"M{x} {y}l{''.join(moves[start:end]).lstrip()}z"
        for (x, y), (start, end) in zip(corners[starts].tolist(), bounds, strict=True)
    )
    return ["".join(islice(polygons, count)) for count in contours.polygon_counts]


def draw_regions(box: BoundingBox, signal: str) -> alt.Chart:
    """Return the table "regions" at the live `signal`, as shapes anchored at the top left of `box`."""
    return (
        create_layer("regions")
        .transform_filter(f"datum.frame == {signal}")
        .transform_calculate(x=str(box.x[0]), y=str(box.y[1]))
        .mark_point(
            size=alt.ExprRef(f"pow({BOX_WIDTH} / {2 * GRID_COLUMNS}, 2)"),  # Vega scales a shape by √size / 2
            opacity=1,
            fillOpacity=style.REGION_OPACITY,
            stroke=style.TEXT_COLOR,
            strokeOpacity=0.22,
            strokeWidth=1,
            strokeJoin="round",
        )
        .encode(FILL, SHAPE)
    )


def create_mark_at(x: str, y: str) -> alt.Chart:
    """Return a layer with one mark at the Vega expressions `x` and `y`."""
    return create_single_mark().transform_calculate(x=x, y=y)
