"""A run on a quadratic loss: its path on the contours, its line on the data, and its loss by step."""

import altair as alt
import numpy as np
import pandas as pd

from core.descent.optimizer import STEP_COUNT, DescentRun
from core.descent.quadratic_loss import ASPECT_RATIO, QuadraticLoss
from core.geometry import fit_bounding_box
from pages.charts import feature_plane, style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.line_styles import DASHED, SOLID
from pages.charts.spec import (
    POINTER_X,
    POINTER_Y,
    ChartSpec,
    build_chart,
    create_layer,
    create_single_mark,
    draw_halo_label,
)
from pages.i18n.translator import Translator
from pages.lessons.descent.charts import trace_layers
from pages.lessons.descent.charts.trace_layers import MINIMUM_COLOR, TRACE_COLOR

CONTOUR_LEVELS = [2.0**power for power in range(-4, 7)]  # above the minimum, in multiples of the baseline MSE
MAX_NUMBERED_STEPS = 4
MAX_DISTANCE = 200  # in half widths of the box: a browser draws lines to more distant points incorrectly
IS_VISIBLE = "isValid(datum.x) && inrange(datum.x, domain('x')) && inrange(datum.y, domain('y'))"


def _build_weight_table(run: DescentRun) -> pd.DataFrame:
    """Return the slope x and intercept y at each step of `run`, clamped radially to `MAX_DISTANCE`."""
    box = np.array([run.loss_function.box.x, run.loss_function.box.y])
    center, half_size = box.mean(axis=1), np.ptp(box, axis=1) / 2
    offsets = np.array([(step.line.slope, step.line.intercept) for step in run.trace]) - center
    distances = np.abs(offsets / half_size).max(axis=1, keepdims=True)
    table = pd.DataFrame(center + offsets / np.maximum(1, distances / MAX_DISTANCE), columns=["x", "y"])
    return table.assign(step=table.index)


def _build_contour_table(loss_function: QuadraticLoss) -> pd.DataFrame:
    vertices = [
        (level_index, vertex_index, line.slope, line.intercept)
        for level_index, level in enumerate(CONTOUR_LEVELS[:8] if loss_function.is_scaled else CONTOUR_LEVELS)
        for vertex_index, line in enumerate(
            loss_function.compute_contour(level * loss_function.baseline_loss)
        )
    ]
    return pd.DataFrame(vertices, columns=["ring", "corner", "x", "y"])


def _create_axis(title: str) -> alt.Axis:
    return alt.Axis(title=title, tickCount=5)


def build_contour_chart(t: Translator, run: DescentRun, title: str, color: str = TRACE_COLOR) -> ChartSpec:
    """Return the contour plot of the loss under `title`, with the path of `run` in `color`."""
    loss_function, best_line = run.loss_function, run.loss_function.best_line
    contours = create_layer("contours").mark_line(
        interpolate="linear-closed",
        fill=style.SKY,
        fillOpacity=0.07,
        stroke=MINIMUM_COLOR,
        strokeOpacity=0.35,
        strokeWidth=1,
        clip=True,
    )
    minimum = feature_plane.create_mark_at(str(best_line.slope), str(best_line.intercept))
    start = feature_plane.create_mark_at("w0", "b0").transform_filter(IS_VISIBLE)
    *path_layers, current_marker = trace_layers.draw_trace(color)
    layers = [
        contours.encode(detail="ring:N", order="corner:Q"),
        *path_layers,
        trace_layers.draw_minimum(minimum),
        draw_halo_label(minimum, text=t.format_plain("chart.minimum"), align="right", dx=-7, dy=-14),
        *trace_layers.draw_start_handle(start, t.format_plain("chart.start")),
        current_marker,
    ]
    is_overshooting = run.method == "batch" and run.learning_rate > loss_function.max_learning_rate / 2
    if loss_function.is_scaled and is_overshooting:
        # The segments overlap, so the first steps are numbered.
        first_steps = create_layer("trace").transform_filter(
            f"datum.step > 0 && datum.step <= min(now, {MAX_NUMBERED_STEPS})"
        )
        layers.append(first_steps.mark_text(dx=8, dy=14, fontWeight=600, clip=True).encode(text="step:Q"))
    x_scale, y_scale = feature_plane.create_equal_aspect_scales(loss_function.box, ASPECT_RATIO)
    scaling = "scaled" if loss_function.is_scaled else "unscaled"
    x = alt.X("x:Q", scale=x_scale, axis=_create_axis(t.format_plain(f"axes.w_{scaling}")))
    y = alt.Y("y:Q", scale=y_scale, axis=_create_axis(t.format_plain(f"axes.b_{scaling}")))
    out_of_bounds_notice = (
        trace_layers.create_current_step_layer()
        .transform_filter(f"!({IS_VISIBLE})")
        .mark_text(text=t.format_plain("chart.out_of_bounds"), x=6, y=12, align="left", fontWeight=600)
    )
    return build_chart(
        t,
        alt.layer(alt.layer(*layers).encode(x, y), out_of_bounds_notice).properties(title=title),
        {"contours": _build_contour_table(loss_function), "trace": _build_weight_table(run)},
        alt=t.format_plain("alt.contours"),
        live_signals=("step", "w0", "b0"),
        derived_signals=trace_layers.build_step_signals(run.last_index),
        on_drag={"w0": POINTER_X, "b0": POINTER_Y},
    )


def build_fit_chart(t: Translator, run: DescentRun) -> ChartSpec:
    """Return the training points with the line of `run` at the live step, and the least-squares line."""
    loss_function, weights = run.loss_function, _build_weight_table(run)
    split, best_line = loss_function.split.chart_sample, loss_function.best_line
    points = pd.DataFrame({"x": split.X_train.iloc[:, 0].to_numpy(), "y": split.y_train.to_numpy(float)})
    box = fit_bounding_box(points.to_numpy(), fixed_box=split.dataset.fixed_box)
    left, right = ((edge - loss_function.feature_mean) / loss_function.feature_std for edge in box.x)

    def create_line_layer(slope: str, intercept: str, source: alt.Chart) -> alt.Chart:
        y_expressions = {"y": f"{slope} * {left} + {intercept}", "y2": f"{slope} * {right} + {intercept}"}
        end_points = source.transform_calculate(x=str(box.x[0]), x2=str(box.x[1]), **y_expressions)
        return end_points.encode(x2="x2:Q", y2="y2:Q")

    point_size = 0.45 * feature_plane.get_point_size(split)
    best_layer = create_line_layer(str(best_line.slope), str(best_line.intercept), create_single_mark())
    current_layer = create_line_layer("datum.w", "datum.b", trace_layers.create_current_step_layer())
    layers = [
        create_layer("points").mark_point(size=point_size, fill=style.TRAINING, strokeWidth=0, opacity=0.8),
        best_layer.mark_rule(**DASHED.get_mark_properties(MINIMUM_COLOR, 2)),
        current_layer.mark_rule(**SOLID.get_mark_properties(TRACE_COLOR)),
    ]
    legend_entries = [
        SOLID.to_legend_entry(t.format_plain("chart.current_line"), TRACE_COLOR),
        DASHED.to_legend_entry(t.format_plain("chart.best_line"), MINIMUM_COLOR),
    ]
    tables = {"points": points, "trace": weights.rename(columns={"x": "w", "y": "b"})}
    if run.method != "batch":
        step_indices = np.repeat(weights.step.to_numpy(), len(run.trace[0].batch_indices))
        row_indices = np.concatenate([step.batch_indices for step in run.trace])
        tables["batch"] = points.iloc[row_indices].assign(step=step_indices)
        batch = create_layer("batch").transform_filter("datum.step == now")
        layers.append(batch.mark_point(size=110, stroke=style.TEXT_COLOR, strokeWidth=2, opacity=1))
        legend_entries.append(LegendEntry(t.format_plain("chart.batch"), style.TEXT_COLOR))
    x_title = t.get_column_label(split.dataset, split.features[0])
    y_title = t.get_column_label(split.dataset, split.dataset.target)
    axes = feature_plane.create_axes(box, x_title, y_title, keep_aspect=False)
    return build_chart(
        t,
        alt.layer(*layers).encode(*axes) + draw_legend(legend_entries),
        tables,
        alt=t.format_plain("alt.fit", x=x_title, y=y_title),
        live_signals=["step"],
        derived_signals=trace_layers.build_step_signals(run.last_index),
    )


def build_loss_chart(
    t: Translator, run: DescentRun, color: str = TRACE_COLOR, max_loss_factor: float | None = None
) -> ChartSpec:
    """Return the loss of `run` by step, in `color` and on a log scale.

    The axis ends at `max_loss_factor` times the first loss or, if that is None, above the run's maximum.
    """
    baseline_loss, losses = run.loss_function.baseline_loss, np.array([step.loss for step in run.trace])
    min_loss, first_loss = (
        max(run.loss_function.min_loss, 1e-4 * baseline_loss),
        max(losses[0], baseline_loss),
    )
    if max_loss_factor is None:
        max_y = 1.5 * float(np.clip(losses.max(), first_loss, 1000 * first_loss))
    else:
        max_y = max_loss_factor * first_loss
    table = pd.DataFrame({"x": range(len(losses)), "y": np.maximum(losses, min_loss)})
    minimum = feature_plane.create_mark_at(str(STEP_COUNT), str(min_loss))
    ticks = 10.0 ** np.arange(np.ceil(np.log10(min_loss / 3)), np.log10(max_y))
    x = alt.X(
        "x:Q",
        scale=alt.Scale(domain=(-1, STEP_COUNT + 2), nice=False),
        axis=_create_axis(t.format_plain("parameters.step.label")),
    )
    y = alt.Y(
        "y:Q",
        scale=alt.Scale(type="log", domain=(min_loss / 3, max_y), nice=False),
        axis=alt.Axis(title=t.format_plain("axes.loss"), values=ticks.tolist(), format=",~g", grid=True),
    )
    chart = alt.layer(
        minimum.mark_rule(**DASHED.get_mark_properties(MINIMUM_COLOR, 1.5)).encode(y),
        alt.layer(*trace_layers.draw_trace(color, has_step_markers=False)).encode(x, y),
    )
    return build_chart(
        t,
        chart,
        {"trace": table.assign(step=table.x)},
        alt=t.format_plain("alt.loss"),
        live_signals=["step"],
        derived_signals=trace_layers.build_step_signals(run.last_index),
    )
