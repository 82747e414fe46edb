"""The sigmoid over one feature, and each row's loss. The browser evaluates both from the sliders."""

import altair as alt
import pandas as pd

from core.geometry import BoundingBox
from core.logistic.binary import WeightedSum
from core.logistic.quadrature import compress_rows
from core.logistic.sigmoid_curve import CurveData
from core.model_selection.splits import MAX_CHART_ROWS
from pages.charts import feature_plane, style
from pages.charts.legend import draw_legend
from pages.charts.line_styles import DASHED, DOTTED, SOLID
from pages.charts.spec import POINTER_X, ChartSpec, build_chart, create_layer, draw_metric_text
from pages.i18n.translator import Translator
from pages.lessons.logistic.charts.class_legend import get_binary_entries
from pages.lessons.logistic.charts.probability_curves import (
    create_probability_axis,
    format_sigmoid,
    sample_function,
)

LIVE_SIGNALS = ("slope", "middle")
MANUAL_Z = "slope * (datum.x - middle)"
SAMPLE_STRIDE = 3  # thins the chart sample, because each drawn row has three marks that follow a drag
MAX_LOSS = 4  # the limit of the y axis, at which larger losses are clipped
MANUAL_COLOR, BEST_COLOR, LINE_COLOR = style.PINK, style.GREEN, style.RED


def _build_tables(t: Translator, curve_data: CurveData) -> dict[str, pd.DataFrame]:
    class_styles = pd.DataFrame(
        [(entry.fill, entry.shape) for entry in get_binary_entries(t, curve_data.best_fit)],
        columns=["colour", "shape"],
    )
    split = curve_data.best_fit.split
    stride = SAMPLE_STRIDE if split.row_count > MAX_CHART_ROWS else 1
    is_drawn = split.y_train.index.isin(split.chart_sample.y_train.index[::stride])
    x, y = curve_data.x[is_drawn], curve_data.y[is_drawn]
    return {"points": class_styles.iloc[y.astype(int)].assign(x=x, y=y)}


def _create_x_axis(t: Translator, curve_data: CurveData) -> alt.X:
    split = curve_data.best_fit.split
    return feature_plane.create_axes(
        BoundingBox(curve_data.x_range, (0, 1)),
        t.get_feature_label(split, split.features[0]),
        "",
        keep_aspect=False,
    )[0]


def _format_weighted_sum(weighted_sum: WeightedSum) -> str:
    return f"{weighted_sum.intercept} + {weighted_sum.weights[0]} * datum.x"


def build_curve_chart(t: Translator, curve_data: CurveData, has_best_fit: bool, has_line: bool) -> ChartSpec:
    """Return the rows of `curve_data` with the user's sigmoid.

    `has_best_fit` adds the fitted sigmoid, and `has_line` the least-squares line.
    """
    negative, positive = get_binary_entries(t, curve_data.best_fit)
    curves = [("manual", SOLID, MANUAL_COLOR, format_sigmoid(MANUAL_Z))]
    if has_best_fit:
        best_z = _format_weighted_sum(curve_data.best_fit.weighted_sum)
        curves.append(("best", DASHED, BEST_COLOR, format_sigmoid(best_z)))
    if has_line:
        curves.append(("line", DOTTED, LINE_COLOR, _format_weighted_sum(curve_data.least_squares_line)))
    residuals = (
        create_layer("points")
        .transform_calculate(y2=format_sigmoid(MANUAL_Z))
        .mark_rule(strokeWidth=1.5, opacity=0.55)
    )
    layers = [residuals.encode(feature_plane.STROKE, y2="y2:Q")]
    if has_line:
        for edge, end in ((0, -0.3), (1, 1.3)):
            band = feature_plane.create_mark_at(str(curve_data.x_range[0]), str(edge)).transform_calculate(
                x2=str(curve_data.x_range[1]), y2=str(end)
            )
            label = feature_plane.create_mark_at(
                str(sum(curve_data.x_range) / 2), str(0.25 * edge + 0.75 * end)
            )
            layers += [
                band.mark_rect(fill=LINE_COLOR, opacity=0.1).encode(x2="x2:Q", y2="y2:Q"),
                label.mark_text(text=t.format_plain("out_of_range")),
            ]
    layers += [
        sample_function(*curve_data.x_range, y).mark_line(**line_style.get_mark_properties(color))
        for _, line_style, color, y in curves
    ]
    points = create_layer("points").mark_point(
        size=style.POINT_SIZE, opacity=0.9, stroke=style.BACKGROUND_COLOR, strokeWidth=0.6
    )
    handle = feature_plane.create_mark_at("middle", "0.5").mark_point(
        size=220, opacity=1, fill=style.BACKGROUND_COLOR, stroke=MANUAL_COLOR, strokeWidth=3
    )
    chart = alt.layer(*layers, points.encode(feature_plane.FILL, feature_plane.SHAPE), handle).encode(
        _create_x_axis(t, curve_data), create_probability_axis(t, positive.label, 0.3 if has_line else 0.05)
    )
    curve_entries = [
        line_style.to_legend_entry(t.format_plain(f"curves.{name}"), color)
        for name, line_style, color, _ in curves
    ]
    return build_chart(
        t,
        chart + draw_legend([negative, positive, *curve_entries]),
        _build_tables(t, curve_data),
        alt=t.format_plain("alt.curve"),
        live_signals=LIVE_SIGNALS,
        on_drag={"middle": POINTER_X},
    )


def _create_loss_layer(table_name: str) -> alt.Chart:
    """Return a layer on `table_name` whose field `loss` is each row's loss under the user's sigmoid."""
    return (
        create_layer(table_name)
        .transform_calculate(wrong=f"(1 - 2 * datum.y) * {MANUAL_Z}")
        .transform_calculate(loss="max(datum.wrong, 0) + log(1 + exp(-abs(datum.wrong)))")
    )


def build_loss_chart(t: Translator, curve_data: CurveData) -> ChartSpec:
    """Return a stem plot of the drawn rows' losses, with the mean loss of all rows of `curve_data`."""
    stems = _create_loss_layer("points").transform_calculate(y=f"min(datum.loss, {MAX_LOSS})", y2="0")
    markers = stems.transform_filter(f"datum.loss <= {MAX_LOSS}")
    mean = (
        _create_loss_layer("nodes")
        .transform_calculate(term="datum.weight * datum.loss")
        .transform_aggregate(mean="sum(term)")
        .transform_calculate(
            x=str(curve_data.x_range[1]),
            x2=str(curve_data.x_range[0]),
            y=f"min(datum.mean, {MAX_LOSS})",
            text=f"'{t.format_plain('mean')} ' + format(datum.mean, '.3f')",
        )
    )
    y = alt.Y(
        "y:Q",
        scale=alt.Scale(domain=(0, MAX_LOSS)),
        axis=alt.Axis(title=t.format_plain("axis.loss"), tickCount=4),
    )
    chart = alt.layer(
        stems.mark_rule(strokeWidth=1.5, opacity=0.7).encode(feature_plane.STROKE, y2="y2:Q"),
        markers.mark_point(size=50, opacity=1, strokeWidth=0).encode(feature_plane.FILL, feature_plane.SHAPE),
        mean.mark_rule(stroke=MANUAL_COLOR, strokeWidth=2.5).encode(x2="x2:Q"),
        mean.mark_text(align="right", dy=-11, fontWeight=600).encode(text="text:N").properties(name="mean"),
        draw_metric_text(mean, "manual_loss", "datum.mean", ".3f"),
    ).encode(_create_x_axis(t, curve_data), y)
    chart = chart.properties(title=t.format_plain("titles.losses"))
    tables = _build_tables(t, curve_data) | {"nodes": compress_rows(curve_data.x, curve_data.y)}
    return build_chart(t, chart, tables, alt=t.format_plain("alt.losses"), live_signals=LIVE_SIGNALS)
