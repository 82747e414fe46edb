"""A line, its residuals as squares, and their mean. The browser recomputes them during a drag."""

import altair as alt
import pandas as pd

from core.regression.manual_line import LineSetup
from pages.charts import feature_plane, style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.line_styles import DASHED, SOLID
from pages.charts.scatter import FITTED_COLOR, MANUAL_COLOR
from pages.charts.spec import (
    POINTER_X,
    POINTER_Y,
    ChartSpec,
    build_chart,
    create_layer,
    create_single_mark,
    draw_metric_text,
    to_expression_refs,
)
from pages.i18n.translator import Translator

LIVE_SIGNALS = ("slope", "intercept", "ox", "oy", "best")  # `best` is the least-squares line, if revealed
HANDLE_POSITIONS = (0.15, 0.85)  # as fractions of the chart's width
# A drag that starts within this fraction of the width from the center translates the line. Others rotate it.
TRANSLATION_RADIUS = 0.14


def _build_tables(setup: LineSetup, has_outlier: bool) -> dict[str, pd.DataFrame]:
    """Return the chart points of `setup`, and a placeholder row for the outlier if `has_outlier`."""
    sample = setup.chart_points
    points = sample.with_point(0, 0) if has_outlier else sample
    table = pd.DataFrame({"x0": points.x, "y0": points.y})
    return {"rows": table.assign(extra=table.index >= len(sample.x))}


def _format_mean(setup: LineSetup, has_outlier: bool, mean: str, outlier_value: str) -> str:
    """Return a Vega expression for the `mean` of `setup`'s points, and `outlier_value` if `has_outlier`."""
    row_count = len(setup.points.x)
    return f"(({row_count} * ({mean}) + {outlier_value}) / {row_count + 1})" if has_outlier else f"({mean})"


def _format_mean_y(setup: LineSetup, has_outlier: bool) -> str:
    return _format_mean(setup, has_outlier, str(setup.points.y.mean()), "oy")


def _format_mse(setup: LineSetup, has_outlier: bool, slope: str, intercept: str) -> str:
    """Return a Vega expression for the MSE of the line `slope`, `intercept` on all points of `setup`.

    It is the minimum plus the squared slope error and height error, so it needs no point but the outlier.
    """
    points, best_line = setup.points, setup.points.least_squares_line
    slope_error = f"({slope} - ({best_line.slope})) * {points.x.std()}"
    height_error = f"{points.y.mean()} - {slope} * ({points.x.mean()}) - {intercept}"
    mse = f"{float(points.compute_metrics(best_line).mse)} + pow({slope_error}, 2) + pow({height_error}, 2)"
    return _format_mean(setup, has_outlier, mse, f"pow(oy - {slope} * ox - {intercept}, 2)")


def _create_point_layer() -> alt.Chart:
    """Return a layer on the points, with the outlier at its live position."""
    return create_layer("rows").transform_calculate(
        x="datum.extra ? ox : datum.x0", y="datum.extra ? oy : datum.y0"
    )


def _interpolate_x(setup: LineSetup, fraction: float) -> float:
    return setup.box.x[0] + fraction * (setup.box.x[1] - setup.box.x[0])


def _draw_squares(setup: LineSetup, points: alt.Chart, is_rising: str, color: str) -> alt.Chart:
    """Return a square from each of `points` to its prediction y2, on the side away from the line if it fits.

    `is_rising` is a Vega expression for whether the line's slope is positive.
    """
    (left, right), (bottom, top) = setup.box.x, setup.box.y
    side_length = f"(datum.y - datum.y2) * {(right - left) / (top - bottom)} * height / max(width, 1)"
    opacity = min(1.0, (20 / len(setup.chart_points.x)) ** 0.5)
    return (
        points.transform_calculate(away=f"datum.x + ({is_rising} ? -1 : 1) * {side_length}")
        .transform_calculate(
            x2=f"inrange(datum.away, [{left}, {right}]) ? datum.away : 2 * datum.x - datum.away"
        )
        .mark_rect(
            fill=color, fillOpacity=0.2 * opacity, stroke=color, strokeOpacity=0.9 * opacity, clip=True
        )
        .encode(x2="x2:Q", y2="y2:Q", strokeWidth=alt.value(1))
    )


def _create_line_layer(setup: LineSetup, slope: str, intercept: str) -> alt.Chart:
    """Return a layer with the end points of the line whose `slope` and `intercept` are Vega expressions."""
    left, right = setup.box.x
    start = feature_plane.create_mark_at(str(left), f"{slope} * {left} + {intercept}")
    return start.transform_calculate(x2=str(right), y2=f"{slope} * {right} + {intercept}").encode(
        x2="x2:Q", y2="y2:Q"
    )


def _draw_points(setup: LineSetup, max_size: float) -> alt.Chart:
    size = max_size * min(1.0, (30 / len(setup.chart_points.x)) ** 0.5)
    return _create_point_layer().mark_point(
        size=size, fill=style.TEXT_COLOR, stroke=style.BACKGROUND_COLOR, strokeWidth=1, opacity=1
    )


def _build_drag_signals(setup: LineSetup, has_outlier: bool) -> tuple[dict[str, str], dict[str, str]]:
    """Return `on_drag_start` and `on_drag`. A drag near one end rotates the line about the other handle."""
    is_on_outlier = "hypot(x() - scale('x', ox), y() - scale('y', oy)) < 24" if has_outlier else "false"
    left_handle, right_handle = (_interpolate_x(setup, fraction) for fraction in HANDLE_POSITIONS)
    pivot = f"(x() < width / 2 ? {right_handle} : {left_handle})"
    drag_state = (
        f"{{outlier: {is_on_outlier}, lift: abs(x() / width - 0.5) < {TRANSLATION_RADIUS}, x: {POINTER_X}, "
        f"slope: slope, px: {pivot}, py: slope * {pivot} + intercept}}"
    )
    min_slope, max_slope = setup.slope_parameter.low, setup.slope_parameter.high
    rotated_slope = f"clamp(({POINTER_Y} - held.py) / (held.x - held.px), {min_slope}, {max_slope})"
    rotated_intercept = f"held.py - {rotated_slope} * held.px"
    translated_intercept = f"{POINTER_Y} - held.slope * held.x"
    on_drag = {
        "slope": f"held.outlier || held.lift ? null : {rotated_slope}",
        "intercept": f"held.outlier ? null : held.lift ? {translated_intercept} : {rotated_intercept}",
        "ox": f"held.outlier ? {POINTER_X} : null",
        "oy": f"held.outlier ? {POINTER_Y} : null",
    }
    return {"held": drag_state}, on_drag


def build_line_chart(t: Translator, setup: LineSetup, has_outlier: bool, is_revealed: bool) -> ChartSpec:
    """Return the points of `setup` with the draggable line and its squared residuals.

    `has_outlier` adds a draggable point, and `is_revealed` the least-squares line.
    """
    dataset, (bottom, top) = setup.split.dataset, setup.box.y
    predictions = _create_point_layer().transform_calculate(y2="slope * datum.x + intercept")
    handle_positions = (HANDLE_POSITIONS[0], 0.5, HANDLE_POSITIONS[1])
    handles = (
        create_single_mark()
        .transform_calculate(x=str([_interpolate_x(setup, fraction) for fraction in handle_positions]))
        .transform_flatten(["x"])
        .transform_calculate(y="slope * datum.x + intercept")
        .transform_filter(f"inrange(datum.y, [{bottom}, {top}])")
    )
    layers = [
        _draw_squares(setup, predictions, "slope > 0", MANUAL_COLOR).properties(name="squares"),
        _create_line_layer(setup, "slope", "intercept").mark_rule(
            **SOLID.get_mark_properties(MANUAL_COLOR, 3.5)
        ),
        _draw_points(setup, 70),
        handles.mark_point(
            size=210, fill=style.BACKGROUND_COLOR, stroke=MANUAL_COLOR, strokeWidth=3, opacity=1
        ).properties(name="handles"),
    ]
    legend_entries = [
        SOLID.to_legend_entry(t.format_plain("line.manual"), MANUAL_COLOR),
        LegendEntry(t.format_plain("line.squared_residual"), MANUAL_COLOR, f"{MANUAL_COLOR}40", "square"),
    ]
    if is_revealed:
        best_line = _create_line_layer(setup, "(best ? best.slope : 0)", "(best ? best.intercept : 0)")
        layers.insert(2, best_line.mark_rule(**DASHED.get_mark_properties(FITTED_COLOR)))
        legend_entries.append(DASHED.to_legend_entry(t.format_plain("line.least_squares"), FITTED_COLOR))
    if has_outlier:
        outlier = feature_plane.create_mark_at("ox", "oy").transform_filter("isValid(ox)")
        ring = outlier.mark_point(size=330, stroke=style.RED, strokeWidth=3, opacity=1)
        layers += [
            ring.properties(name="outlier"),
            outlier.mark_text(text=t.format_plain("line.outlier"), dy=-21),
        ]
    x_title = t.get_column_label(dataset, setup.split.features[0])
    y_title = t.get_column_label(dataset, dataset.target)
    axes = feature_plane.create_axes(setup.box, x_title, y_title, keep_aspect=False)
    on_drag_start, on_drag = _build_drag_signals(setup, has_outlier)
    return build_chart(
        t,
        alt.layer(*layers).encode(*axes) + draw_legend(legend_entries),
        _build_tables(setup, has_outlier),
        alt=t.format_plain("alt.line", x=x_title, y=y_title),
        live_signals=LIVE_SIGNALS,
        on_drag_start=on_drag_start,
        on_drag=on_drag,
    )


def build_baseline_chart(t: Translator, setup: LineSetup, has_outlier: bool) -> ChartSpec:
    """Return the points of `setup`, and the outlier if `has_outlier`, with their squares about the mean."""
    mean_y = _format_mean_y(setup, has_outlier)
    predictions = _create_point_layer().transform_calculate(y2=mean_y)
    mean_line = create_single_mark().transform_calculate(y=mean_y).mark_rule(stroke=style.GRAY, strokeWidth=3)
    x, y = (axis.axis(None) for axis in feature_plane.create_axes(setup.box, "", "", keep_aspect=False))
    squares = _draw_squares(setup, predictions, "false", style.GRAY) + _draw_points(setup, 36)
    chart = alt.layer(mean_line.encode(y), squares.encode(x, y)).properties(
        title=t.format_plain("line.baseline_title")
    )
    tables = _build_tables(setup, has_outlier)
    return build_chart(t, chart, tables, alt=t.format_plain("alt.baseline"), live_signals=("ox", "oy"))


def build_mse_chart(t: Translator, setup: LineSetup, has_outlier: bool, is_revealed: bool) -> ChartSpec:
    """Return a bar for each line's MSE on `setup`. R² is the relative reduction from the baseline's bar.

    `has_outlier` includes the outlier, and `is_revealed` adds a bar for least squares.
    """
    mse_layer = create_single_mark().transform_calculate(
        baseline=_format_mse(setup, has_outlier, "0", _format_mean_y(setup, has_outlier)),
        yours=_format_mse(setup, has_outlier, "slope", "intercept"),
        best=f"best ? {_format_mse(setup, has_outlier, 'best.slope', 'best.intercept')} : 0",
    )
    baseline_length, layers = "(0.92 * width)", []
    bars = [("baseline", "line.baseline", style.GRAY), ("yours", "line.manual", MANUAL_COLOR)]
    if is_revealed:
        bars.append(("best", "line.least_squares", FITTED_COLOR))
    for index, (field, label_key, color) in enumerate(bars):
        top, length = 20 + 44 * index, f"min(width, {baseline_length} * datum.{field} / datum.baseline)"
        value_text = f"'MSE ' + format(datum.{field}, datum.{field} < 1e4 ? '.4r' : ',.0f')"
        layers += [
            mse_layer.mark_rect(x=0, x2=alt.ExprRef(length), y=top, y2=top + 18, fill=color, cornerRadius=3),
            mse_layer.mark_text(x=0, y=top - 10, align="left", text=t.format_plain(label_key)),
            mse_layer.mark_text(
                x=alt.ExprRef(baseline_length), y=top - 10, align="right", text=alt.ExprRef(value_text)
            ).properties(name=field),
        ]
    manual_length = f"{baseline_length} * min(1, datum.yours / datum.baseline)"
    has_space = (
        f"{baseline_length} - {manual_length} > 80"  # for R² after the bar; otherwise it is on the bar
    )
    label_properties = to_expression_refs(
        x=f"({has_space} ? {baseline_length} : {manual_length}) - 5", fill=f"{has_space} ? ink : 'black'"
    )
    r2_text = alt.ExprRef("'R² = ' + format(1 - datum.yours / datum.baseline, '.3f')")
    layers += [
        mse_layer.mark_rect(
            x=alt.ExprRef(manual_length),
            x2=alt.ExprRef(baseline_length),
            y=64.5,
            y2=81.5,
            fill=style.TRANSPARENT,
            stroke=style.GRAY,
            strokeDash=[3, 3],
        ),
        mse_layer.mark_text(y=74, align="right", fontWeight=700, text=r2_text, **label_properties),
        draw_metric_text(mse_layer, "manual_mse", "datum.yours"),
        draw_metric_text(mse_layer, "baseline_mse", "datum.baseline"),
        draw_metric_text(mse_layer, "r2", "1 - datum.yours / datum.baseline", ".3f"),
    ]
    return build_chart(t, alt.layer(*layers), {}, alt=t.format_plain("alt.mse"), live_signals=LIVE_SIGNALS)
