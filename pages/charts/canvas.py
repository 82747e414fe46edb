"""The drawing canvas: as an outline in a lesson's chart, and as a chart of its own."""

from dataclasses import replace
from typing import Any

import altair as alt
import pandas as pd

from core.datasets.catalog import Dataset
from core.datasets.drawing import CANVAS
from pages.charts import feature_plane, style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.spec import ChartSpec, build_chart, create_layer, serialize_chart
from pages.i18n.translator import Translator


def add_canvas_outline(chart: ChartSpec) -> ChartSpec:
    """Return `chart` with the outline that drawing_tool.js measures to convert pixels to coordinates."""
    corners = {"x": CANVAS.x[0], "x2": CANVAS.x[1], "y": CANVAS.y[0], "y2": CANVAS.y[1]}
    pixels: dict[str, Any] = {
        name: alt.ExprRef(f"scale('{name[0]}', {coordinate})") for name, coordinate in corners.items()
    }
    outline = feature_plane.create_mark_at(str(CANVAS.x[0]), str(CANVAS.y[0])).mark_rect(
        fill=style.TRANSPARENT, stroke=style.GRAY, strokeOpacity=0.6, **pixels
    )
    layer = serialize_chart(outline.properties(name="sheet"))
    return replace(chart, spec=chart.spec | {"layer": [*chart.spec["layer"], layer]})


def build_unfitted_chart(t: Translator, dataset: Dataset) -> ChartSpec:
    """Return a chart of the points of `dataset` alone, for when they are too few to fit a model."""
    x, y = dataset.frame.columns[:2]
    styles = (
        feature_plane.get_class_styles(t, dataset, dataset.frame[dataset.target]) if dataset.classes else None
    )
    points = pd.DataFrame({"x": dataset.frame[x], "y": dataset.frame[y], "held": dataset.validation_mask})
    points["colour"] = style.GRAY if styles is None else styles["colour"]
    points["shape"] = style.get_shape(0) if styles is None else styles["shape"]
    point_layer = create_layer("points").transform_calculate(
        inside="datum.held ? 'transparent' : datum.colour"
    )
    marks = point_layer.mark_point(size=style.POINT_SIZE, opacity=1, strokeWidth=1.6).encode(
        feature_plane.STROKE, feature_plane.SHAPE, alt.Fill("inside:N", scale=None, legend=None)
    )
    prompt = (
        feature_plane.create_mark_at(str(sum(CANVAS.x) / 2), str(sum(CANVAS.y) / 2))
        .transform_filter("!length(data('points'))")
        .mark_text(text=t.format_plain("invitation"), fontSize=20, opacity=0.6)
    )
    axes = feature_plane.create_axes(
        CANVAS,
        t.get_column_label(dataset, x),
        t.get_column_label(dataset, y),
        keep_aspect=bool(dataset.classes),
    )
    legend_entries = [
        LegendEntry(t.format_plain("scores.training"), style.GRAY, style.GRAY),
        LegendEntry(t.format_plain("scores.validation"), style.GRAY),
    ]
    chart = alt.layer(marks, prompt).encode(*axes) + draw_legend(legend_entries)
    return build_chart(t, chart, {"points": points}, alt=t.format_plain("alt.sheet"))
