"""Charts of supervised, unsupervised and reinforcement learning at the live signal `step`."""

from collections.abc import Callable, Mapping, Sequence

import altair as alt
import numpy as np
import pandas as pd

from core.basics.centroids import CentroidStep, CentroidTrace, compute_voronoi_edges
from core.basics.q_learning import ACTIONS, MAZE, REWARDS, Episode
from core.model_selection.splits import Split
from pages.charts import feature_plane, style
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator

ARROW_PATH = "M0,-1L0.7,0.6L0,0.2L-0.7,0.6Z"
CELL_SIZE = f"min(width / {len(MAZE[0])}, (height - 20) / {len(MAZE)})"  # a Vega expression, in pixels
CELL_COLORS = {"G": style.GREEN, "X": style.RED, "#": f"{style.GRAY}70"}


def _create_step_layer(table_name: str) -> alt.Chart:
    """Return a layer on the rows of the table `table_name` that belong to the current step."""
    return create_layer(table_name).transform_filter("datum.step == step")


def _build_titled_chart(
    t: Translator, paradigm: str, chart: alt.LayerChart, tables: Mapping[str, pd.DataFrame]
) -> ChartSpec:
    title = alt.Title(
        t.format_plain(f"kinds.{paradigm}.name"),
        subtitle=t.format_plain(f"kinds.{paradigm}.subtitle"),
        subtitleColor=style.TEXT_COLOR,
        subtitleFontSize=style.FONT_SIZE,
        frame="bounds",
        limit=alt.ExprRef("containerSize()[0] - 4"),
    )
    alt_text = t.format_plain(f"alt.{paradigm}")
    return build_chart(t, chart.properties(title=title), tables, alt=alt_text, live_signals=["step"])


def _build_centroid_tables(
    trace: CentroidTrace, get_centroids: Callable[[CentroidStep], np.ndarray], styles: pd.DataFrame
) -> dict[str, pd.DataFrame]:
    """Return the centroids and Voronoi edges of every step. `styles` has each centroid's color and shape."""
    centroid_rows, edge_rows = [], []
    for number, step in trace.steps.items():
        centroids = get_centroids(step)
        centroid_rows += [(number, i, *point) for i, point in enumerate(trace.to_original_units(centroids))]
        edges = trace.to_original_units(compute_voronoi_edges(centroids))
        edge_rows += [(number, *endpoints.ravel()) for endpoints in edges]
    return {
        "centres": pd.DataFrame(centroid_rows, columns=["step", "group", "x", "y"]).join(styles, on="group"),
        "borders": pd.DataFrame(edge_rows, columns=["step", "x", "y", "x2", "y2"], dtype=float),
    }


def _draw_centroids(t: Translator, trace: CentroidTrace, *point_layers: alt.Chart) -> alt.LayerChart:
    """Return `point_layers` under the current step's edges and centroids, on the feature axes of `trace`."""
    edges = _create_step_layer("borders").mark_rule(
        stroke=style.TEXT_COLOR, strokeWidth=1.3, opacity=0.6, clip=True
    )
    centroids = _create_step_layer("centres").mark_point(
        size=330, opacity=1, stroke=style.TEXT_COLOR, strokeWidth=2.2
    )
    layers = [
        *point_layers,
        edges.encode(x2="x2:Q", y2="y2:Q"),
        centroids.encode(feature_plane.FILL, feature_plane.SHAPE),
    ]
    return alt.layer(*layers).encode(
        *feature_plane.create_feature_axes(t, trace.split, trace.box, keep_aspect=False)
    )


def _get_point_size(trace: CentroidTrace) -> float:
    return 0.65 * feature_plane.get_point_size(trace.split)


def _build_example_table(t: Translator, split: Split, step_count: int) -> pd.DataFrame:
    """Return the training points of `split`, each with its index within its class as `turn`.

    The classifier uses the first `step_count` rows of each class, so a sampled chart draws those first.
    """
    table = feature_plane.build_point_table(t, split.dataset, split.X_train, split.y_train)
    table["turn"] = table.groupby("label").cumcount()
    class_fractions = table["turn"] / table.groupby("label")["turn"].transform("size")
    priorities = class_fractions.where(table["turn"] >= step_count, -1)
    return table.loc[priorities.nsmallest(len(split.chart_sample.y_train)).index].sort_index()


def build_supervised_chart(t: Translator, trace: CentroidTrace) -> ChartSpec:
    """Return the chart of the labeled points and the class centroids of `trace`."""
    split, size = trace.split, _get_point_size(trace)
    tables = feature_plane.build_point_tables(t, split) | {
        "training": _build_example_table(t, split, len(trace.steps))
    }
    styles = feature_plane.get_class_styles(t, split.dataset, np.unique(split.y_train))[["colour", "shape"]]
    opacity = alt.ExprRef("datum.turn < step ? 0.95 : 0.12")
    training_points = create_layer("training").mark_point(size=size, opacity=opacity, strokeWidth=0)
    validation_points = create_layer("validation").mark_point(
        size=size, opacity=1, fill=style.BACKGROUND_COLOR, strokeWidth=1.4
    )
    point_layers = (
        training_points.encode(feature_plane.FILL, feature_plane.SHAPE),
        validation_points.encode(feature_plane.STROKE, feature_plane.SHAPE),
    )
    tables |= _build_centroid_tables(trace, lambda step: step.class_centroids, styles)
    return _build_titled_chart(t, "supervised", _draw_centroids(t, trace, *point_layers), tables)


def build_unsupervised_chart(t: Translator, trace: CentroidTrace) -> ChartSpec:
    """Return the chart of the clusters of `trace`. They are not classes: other colors, and a single shape."""
    X_sample = trace.split.chart_sample.X_train
    row_indices = trace.split.X_train.index.get_indexer(X_sample.index)
    X, cluster_count = X_sample.to_numpy(), len(trace.steps[1].cluster_centroids)
    class_count = len(trace.split.dataset.classes)
    colors = [style.get_color(class_count + cluster) for cluster in range(cluster_count)]
    styles = pd.DataFrame({"colour": colors, "shape": "circle"})
    labels_by_step = np.array([step.cluster_labels[row_indices] for step in trace.steps.values()])
    color_sequences = list(map(" ".join, styles["colour"].to_numpy()[labels_by_step.T]))
    tables = {"points": pd.DataFrame({"x": X[:, 0], "y": X[:, 1], "colours": color_sequences})}
    fill = alt.ExprRef("split(datum.colours, ' ')[step - 1]")
    points = create_layer("points").mark_point(
        size=_get_point_size(trace), opacity=0.9, fill=fill, strokeWidth=0
    )
    tables |= _build_centroid_tables(trace, lambda step: step.cluster_centroids, styles)
    return _build_titled_chart(t, "unsupervised", _draw_centroids(t, trace, points), tables)


def _build_maze_tables(t: Translator, episodes: Sequence[Episode]) -> dict[str, pd.DataFrame]:
    cell_types = {
        (row, column): cell_type for row, line in enumerate(MAZE) for column, cell_type in enumerate(line)
    }
    reward_labels = {cell_type: t.format_number(REWARDS[cell_type], "+.0f") for cell_type in "GX"}
    cell_rows = [
        (
            *cell,
            CELL_COLORS.get(cell_type, style.TRANSPARENT),
            reward_labels.get(cell_type, ""),
            t.format_plain("kinds.start") if cell_type == "S" else "",
        )
        for cell, cell_type in cell_types.items()
    ]
    arrow_rows = [
        (*cell, number, 360 / len(ACTIONS) * q_values.argmax())
        for number, episode in enumerate(episodes, start=1)
        for cell, cell_type in cell_types.items()
        if cell_type not in CELL_COLORS and np.ptp(q_values := episode.q[cell])
    ]
    path_rows = [
        (*cell, number, order)
        for number, episode in enumerate(episodes, start=1)
        for order, cell in enumerate(episode.path)
    ]
    return {
        "cells": pd.DataFrame(cell_rows, columns=["y", "x", "colour", "reward", "name"]),
        "arrows": pd.DataFrame(arrow_rows, columns=["y", "x", "step", "angle"]),
        "walks": pd.DataFrame(path_rows, columns=["y", "x", "step", "order"]),
    }


def build_reinforcement_chart(t: Translator, episodes: Sequence[Episode]) -> ChartSpec:
    """Return the chart of the maze, with the path and the greedy policy of the current one of `episodes`."""

    def create_scale(cell_count: int) -> alt.Scale:
        pixel_range = [alt.ExprRef("0"), alt.ExprRef(f"{cell_count} * {CELL_SIZE}")]
        return alt.Scale(domain=(-0.5, cell_count - 0.5), range=pixel_range, nice=False, zero=False)

    squares = create_layer("cells").mark_point(
        shape="square",
        size=alt.ExprRef(f"pow({CELL_SIZE}, 2)"),
        opacity=1,
        stroke=style.GRAY,
        strokeWidth=0.6,
    )
    path = _create_step_layer("walks").mark_line(
        stroke=style.SKY, strokeWidth=12, strokeJoin="round", strokeCap="round", opacity=0.6
    )
    arrows = _create_step_layer("arrows").mark_point(
        shape=ARROW_PATH, size=260, fill=style.TEXT_COLOR, strokeWidth=0, opacity=0.8
    )
    reward_labels = create_layer("cells").mark_text(color="white", fontSize=17, fontWeight=700)
    start_label = create_layer("cells").mark_text(dy=alt.ExprRef(f"{CELL_SIZE} / 2 + 11"), fontWeight=600)
    chart = alt.layer(
        squares.encode(feature_plane.FILL),
        path.encode(order="order:Q"),
        arrows.encode(alt.Angle("angle:Q", scale=None)),
        reward_labels.encode(text="reward:N"),
        start_label.encode(text="name:N"),
    ).encode(
        alt.X("x:Q", scale=create_scale(len(MAZE[0])), axis=None),
        alt.Y("y:Q", scale=create_scale(len(MAZE)), axis=None),
    )
    return _build_titled_chart(t, "reinforcement", chart, _build_maze_tables(t, episodes))
