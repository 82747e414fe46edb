"""The lesson's charts: galleries of small pictures, and the confusion matrix whose cells can be selected.

A gallery's spec is the same for every picture, so a new stroke updates it in place. Its title is the entry
`frame` of the live signal `titles`.
"""

from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

import altair as alt
import numpy as np
import pandas as pd

from core.digits.classifiers import ForwardPass, Layer, Vote
from core.digits.errors import Cell, Evaluation
from core.digits.pictures import DIGITS, PictureSet
from pages.charts import style
from pages.charts.spec import ChartSpec, build_chart, create_layer, create_single_mark
from pages.i18n.translator import Translator
from pages.lessons.digits import images

TITLES_SIGNAL = "titles"
CAPTION_HEIGHT, TILE_GAP = 24, 10
NEIGHBOR_GRID, CLASS_GRID, SQUARE_GRID = (3, 3), (4, 3), (4, 4)  # columns and rows
FADED_OPACITY = 0.4


class Tile(NamedTuple):
    """A picture of a gallery. It is shown while the gallery's live signal equals `frame`."""

    position: int
    url: str
    caption: str
    is_marked: bool = False
    is_faded: bool = False
    frame: int = 0


def _encode_expressions(**expressions: str) -> dict[str, Any]:
    return {channel: alt.value(alt.ExprRef(expression)) for channel, expression in expressions.items()}


@cache
def _build_empty_gallery(t: Translator, grid: tuple[int, int], alt_key: str, signal: str) -> ChartSpec:
    column_count, row_count = grid
    tiles = create_layer("tiles").transform_filter("datum.frame == frame")
    left = f"datum.position % {column_count} * tile_width + (tile_width - side) / 2"
    top = f"floor(datum.position / {column_count}) * (side + {CAPTION_HEIGHT})"
    box = _encode_expressions(x=left, x2=f"{left} + side", y=top, y2=f"{top} + side")
    opacity = alt.ExprRef(f"datum.is_faded ? {FADED_OPACITY} : 1")
    pictures = tiles.mark_image(smooth=False, aspect=False, opacity=opacity).encode(url="url:N", **box)
    outlines = tiles.mark_rect(
        filled=False,
        stroke=alt.ExprRef(f"datum.is_marked ? ink : '{style.GRAY}'"),
        strokeWidth=alt.ExprRef("datum.is_marked ? 2.5 : 0.7"),
        opacity=opacity,
    )
    captions = tiles.mark_text(
        baseline="top",
        limit=alt.ExprRef("tile_width"),
        fontWeight=alt.ExprRef("datum.is_marked ? 700 : 400"),
        opacity=alt.ExprRef("datum.is_faded ? 0.65 : 1"),
    ).encode(text="caption:N", **_encode_expressions(x=f"{left} + side / 2", y=f"{top} + side + 4"))
    title = alt.TitleParams(
        alt.ExprRef(f"{TITLES_SIGNAL} && {TITLES_SIGNAL}[frame] || ' '"),
        limit=alt.ExprRef("containerSize()[0] - 10"),
    )
    layers = (
        pictures.properties(name="pictures") + outlines.encode(**box) + captions.properties(name="captions")
    )
    return build_chart(
        t,
        layers.properties(title=title),
        {},
        alt=t.format_plain(alt_key),
        live_signals=[TITLES_SIGNAL, *filter(None, [signal])],
        derived_signals={
            "frame": signal or "0",
            "tile_width": f"width / {column_count}",
            "side": f"max(0, min(tile_width - {TILE_GAP}, height / {row_count} - {CAPTION_HEIGHT}))",
        },
    )


def _build_gallery(
    t: Translator, tiles: Iterable[Tile], grid: tuple[int, int], alt_key: str, signal: str = ""
) -> ChartSpec:
    table = pd.DataFrame(list(tiles), columns=Tile._fields)
    return _build_empty_gallery(t, grid, alt_key, signal).with_data({"tiles": table})


def build_neighbor_chart(
    t: Translator, training_set: PictureSet, votes: Mapping[int, Vote], class_names: Sequence[str]
) -> ChartSpec:
    """Return the nearest pictures of `training_set`, with `class_names`, for `votes` at the live k.

    Those that vote for the winner are marked, and those beyond k are faded.
    """
    widest = votes[max(votes)]
    contents = {
        index: (
            images.encode_pixels(training_set.get_pixels(index)),
            t.format_plain("tiles.neighbor", label=class_names[label], distance=distance),
        )
        for vote in votes.values()
        for index, label, distance in zip(vote.indices, vote.labels, vote.distances, strict=True)
    }
    tiles = []
    for k, vote in votes.items():
        indices, winner = list(dict.fromkeys([*vote.indices, *widest.indices]))[: len(votes)], vote.label
        tiles += [
            Tile(
                position, *contents[index], position < k and training_set.y[index] == winner, position >= k, k
            )
            for position, index in enumerate(indices)
        ]
    return _build_gallery(t, tiles, NEIGHBOR_GRID, "alt.neighbors", "k")


def _encode_layer(layer: Layer) -> list[str]:
    limit = float(np.abs(layer.weights).max())
    return [images.encode_weights(tuple(weights), limit) for weights in layer.weights.tolist()]


def build_weight_chart(t: Translator, forward_pass: ForwardPass) -> ChartSpec:
    """Return the weights on the pixels in `forward_pass`: of each class, or else of each hidden neuron."""
    output, hidden = forward_pass.output, forward_pass.hidden
    if hidden is None:
        tiles = (
            Tile(digit, url, t.format_plain("tiles.sum", digit=digit, z=z), digit == forward_pass.label)
            for digit, url, z in zip(DIGITS, _encode_layer(output), output.sums, strict=True)
        )
        return _build_gallery(t, tiles, CLASS_GRID, "alt.weights")
    tiles = (
        Tile(i, url, t.format_plain("tiles.activation", a=a), i == forward_pass.strongest_neuron, a == 0)
        for i, (url, a) in enumerate(zip(_encode_layer(hidden), output.inputs, strict=True))
    )
    return _build_gallery(t, tiles, SQUARE_GRID, "alt.neurons")


def build_cell_chart(t: Translator, evaluation: Evaluation, cell: Cell) -> ChartSpec:
    """Return the first pictures in `cell` of `evaluation`, followed by other misread ones, faded."""
    tiles = []
    for position, index in enumerate(evaluation.list_indices(cell)[: SQUARE_GRID[0] * SQUARE_GRID[1]]):
        actual, predicted = evaluation.pictures.y[index], evaluation.predicted[index]
        url, is_in_cell = (
            images.encode_pixels(evaluation.pictures.get_pixels(index)),
            (actual, predicted) == cell,
        )
        tiles.append(Tile(position, url, f"{actual} → {predicted}", is_in_cell, not is_in_cell))
    return _build_gallery(t, tiles, SQUARE_GRID, "alt.cell")


def build_matrix_chart(t: Translator, evaluations: Sequence[Evaluation]) -> ChartSpec:
    """Return the confusion matrix of the one of `evaluations` at the live `shift`. A click selects a cell."""
    cells = pd.DataFrame(
        [
            (shift, actual, predicted, count)
            for shift, evaluation in enumerate(evaluations)
            for (actual, predicted), count in np.ndenumerate(evaluation.matrix)
            if count
        ],
        columns=["shift", "actual", "predicted", "n"],
    )
    last, scale = DIGITS[-1], alt.Scale(domain=list(DIGITS), padding=0)
    x_axis, y_axis = (
        alt.Axis(
            title=t.format_plain(key),
            labelAngle=0,
            labelOverlap=False,
            ticks=False,
            grid=True,
            tickBand="extent",
        )
        for key in ("matrix.predicted", "matrix.actual")
    )
    current = create_layer("cells").transform_filter("datum.shift == shift")
    current = current.encode(
        alt.X("predicted:O", scale=scale, axis=x_axis), alt.Y("actual:O", scale=scale, axis=y_axis)
    )
    rectangles = current.mark_rect(
        fill=alt.ExprRef(f"datum.actual == datum.predicted ? '{style.GREEN}' : '{style.RED}'"),
        fillOpacity=alt.ExprRef("min(0.6, 0.25 + datum.n / 150)"),
    )
    selection = create_single_mark().mark_rect(filled=False, stroke=style.TEXT_COLOR, strokeWidth=3)
    column, row = f"width / {len(DIGITS)}", f"height / {len(DIGITS)}"
    selection = selection.encode(
        **_encode_expressions(
            x=f"cell_x * {column}",
            x2=f"(cell_x + 1) * {column}",
            y=f"({last} - cell_y) * {row}",
            y2=f"({last + 1} - cell_y) * {row}",
        )
    )
    layers = (
        rectangles.properties(name="cells") + current.mark_text(fontWeight=600).encode(text="n:Q") + selection
    )
    return build_chart(
        t,
        layers.properties(title=t.format_plain("matrix.title", rows=len(evaluations[0].pictures))),
        {"cells": cells},
        alt=t.format_plain("alt.matrix"),
        live_signals=["shift", "cell_x", "cell_y"],
        on_drag={"cell_x": f"floor(x() / ({column}))", "cell_y": f"{last} - floor(y() / ({row}))"},
    )
