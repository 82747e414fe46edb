"""Charts of a coefficient path: the fitted curve, the weights as bars and as lines, and the errors.

In every table, the column "stop" is the slider value that a row belongs to.
"""

import json
import math

import altair as alt
import numpy as np
import pandas as pd

from core.geometry import fit_bounding_box
from core.regularization.alpha_selection import AlphaSearch
from core.regularization.coefficient_path import CoefficientPath
from core.rounding import get_exponent
from pages.charts import feature_plane, scatter, style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.line_styles import DASHED, DOTTED, SOLID
from pages.charts.spec import ChartSpec, build_chart, create_layer, create_single_mark, to_expression_refs
from pages.i18n.translator import Translator
from pages.lessons.regularization.labels import format_power_of_ten, get_weight_labels

CURVE_POINT_COUNT = 161
MAX_LABELED_PATHS = 12
# Five colors and three dash patterns, so that no two labeled paths share both.
PALETTE = (style.BLUE, style.ORANGE, style.GREEN, style.PINK, style.SKY)
DASH_PATTERNS = [list(line_style.dashes) for line_style in (SOLID, DASHED, DOTTED)]
# The stroke, fill and shape of each error curve. The keys are also text keys.
ERROR_STYLES = {
    "training": (style.TRAINING, style.TRAINING, "circle"),
    "validation": (style.VALIDATION, style.TRANSPARENT, "circle"),
    "cross_validation": (style.GREEN, style.TRANSPARENT, "square"),
}


def _list_powers_of_ten(low: float, high: float, max_count: int) -> list[float]:
    """Return up to `max_count` evenly spaced powers of ten in [`low`, `high`], including 1 if in range."""
    exponents = range(math.ceil(math.log10(low)), get_exponent(high) + 1)
    stride = math.ceil(len(exponents) / max_count) or 1
    return [float(f"1e{exponent}") for exponent in exponents if exponent % stride == 0]


def _get_tick_options(t: Translator, values: list[float]) -> dict[str, object]:
    """Return axis options for ticks at `values`, which are 0 or ± powers of ten. Short ones are in full."""

    def format_tick(value: float) -> str:
        if not value or 0.001 <= abs(value) <= 1000:
            return t.format_number(value)
        sign = "−" if value < 0 else ""
        return sign + format_power_of_ten(round(np.log10(abs(value))))

    labels = json.dumps([format_tick(value) for value in values], ensure_ascii=False)
    return {"values": values, "labelExpr": f"{labels}[indexof({values}, datum.value)]"}


def _create_parameter_axis(t: Translator, path: CoefficientPath, range_start: str = "0") -> alt.X:
    parameter = path.parameter
    pixel_range = [alt.ExprRef(range_start), alt.ExprRef("width")]
    scale = alt.Scale(type="log", domain=(parameter.low, parameter.high), nice=False, range=pixel_range)
    tick_options = _get_tick_options(t, _list_powers_of_ten(parameter.low, parameter.high, 6))
    title = t.format_plain(f"parameters.{parameter.name}.axis")
    return alt.X("stop:Q", scale=scale, axis={"title": title, **tick_options})


def _create_current_layer(path: CoefficientPath, table_name: str) -> alt.Chart:
    return create_layer(table_name).transform_filter(f"datum.stop == {path.parameter.name}")


def _build_long_table(path: CoefficientPath, values: np.ndarray, **attributes: object) -> pd.DataFrame:
    """Return `values`, which has a row for each slider value of `path`, in long format.

    Each of `attributes` has an item for each column of `values`.
    """
    slider_values = path.parameter.slider_values
    columns = {name: np.tile(np.asarray(items), len(slider_values)) for name, items in attributes.items()}
    return pd.DataFrame({"stop": np.repeat(slider_values, values.shape[1]), "y": values.ravel(), **columns})


def build_curve_chart(
    t: Translator, path: CoefficientPath, label: str, ridge_path: CoefficientPath | None = None
) -> ChartSpec:
    """Return the rows and the fitted curve of `path`, named `label`. `ridge_path` adds a dashed curve."""
    split = path.design.split.chart_sample
    points = pd.DataFrame({"x": split.X.iloc[:, 0], "y": split.y, "held": scatter.get_validation_mask(split)})
    padding = 0.15 * np.ptp(points.y)
    corners = np.array(
        [[points.x.min(), points.y.min() - padding], [points.x.max(), points.y.max() + padding]]
    )
    box = fit_bounding_box(corners, fixed_box=split.dataset.fixed_box)
    x_values, clip_margin = np.linspace(points.x.min(), points.x.max(), CURVE_POINT_COUNT), 20 * np.ptp(box.y)

    def build_curve_table(source_path: CoefficientPath, x: np.ndarray) -> pd.DataFrame:
        y = source_path.design.predict(source_path.weights, pd.DataFrame({split.X_train.columns[0]: x}))
        return _build_long_table(source_path, np.clip(y, box.y[0] - clip_margin, box.y[1] + clip_margin), x=x)

    curve = _create_current_layer(path, "curves").mark_line(
        strokeJoin="round", **SOLID.get_mark_properties(scatter.FITTED_COLOR)
    )
    layers = [scatter.draw_scatter(split), curve]
    tables = {"rows": points, "curves": build_curve_table(path, x_values)}
    entries = [*scatter.get_scatter_entries(t, split), SOLID.to_legend_entry(label, scatter.FITTED_COLOR)]
    if ridge_path:
        ridge_properties = DASHED.get_mark_properties(style.ORANGE, 2)
        layers.append(_create_current_layer(path, "beside").mark_line(**ridge_properties))
        tables["beside"] = build_curve_table(ridge_path, x_values[::2])
        entries.append(DASHED.to_legend_entry(t.format_plain("chart.equivalent_ridge"), style.ORANGE))
    titles = (t.get_column_label(split.dataset, name) for name in (split.features[0], split.dataset.target))
    axes = feature_plane.create_axes(box, *titles, keep_aspect=False)
    chart = alt.layer(*layers).encode(*axes) + draw_legend(entries)
    return build_chart(t, chart, tables, alt=t.format_plain("alt.curve"), live_signals=[path.parameter.name])


def build_weight_chart(t: Translator, path: CoefficientPath) -> ChartSpec:
    """Return the live weights of `path` as bars. They span many powers of ten, so the scale is symlog."""
    linear_threshold = path.design.y.std() / 20
    limit = max(np.abs(path.weights).max(), 100 * linear_threshold)
    powers = _list_powers_of_ten(5 * linear_threshold, limit, 2)
    tick_options = _get_tick_options(t, [*(-power for power in powers), 0.0, *powers])
    y_scale = alt.Scale(type="symlog", constant=linear_threshold, domain=(-limit, limit), nice=False)
    y_axis = {"title": t.format_plain("chart.weight"), "grid": True, "minExtent": 38, **tick_options}
    y = alt.Y("y:Q", scale=y_scale, axis=y_axis)
    labels = get_weight_labels(t, path.design)
    x_axis = alt.Axis(title=None, labelAngle=0, ticks=False, domain=False, labelOverlap="parity")
    x = alt.X("name:N", scale=alt.Scale(domain=labels, paddingInner=0.25), axis=x_axis)
    current = _create_current_layer(path, "weights")
    color = alt.ExprRef(f"datum.y < 0 ? '{style.RED}' : '{scatter.FITTED_COLOR}'")
    zero_labels = current.transform_filter("datum.y == 0").mark_text(text="0", fontWeight=600)
    chart = alt.layer(current.mark_bar(fill=color).properties(name="bars"), zero_labels).encode(x, y)
    tables = {"weights": _build_long_table(path, path.weights, name=labels)}
    return build_chart(t, chart, tables, alt=t.format_plain("alt.bars"), live_signals=[path.parameter.name])


def _draw_reference_line(x: alt.X, path: CoefficientPath, value: float, label: str) -> alt.LayerChart:
    """Return a dashed line at `value`, with `label` on the side that has more space."""
    is_in_right_half = value**2 > path.parameter.low * path.parameter.high
    anchor = create_single_mark().transform_calculate(stop=repr(value)).encode(x)
    text = anchor.mark_text(
        text=label,
        baseline="top",
        y=2,
        align="right" if is_in_right_half else "left",
        dx=-5 if is_in_right_half else 5,
    )
    return anchor.mark_rule(stroke=style.GRAY, strokeDash=[4, 4]) + text


def build_error_chart(t: Translator, path: CoefficientPath, search: AlphaSearch | None = None) -> ChartSpec:
    """Return the RMSE along `path`, clipped far above the baseline. `search` adds its RMSE over the folds."""
    slider_values = path.parameter.slider_values
    curves = {
        "training": [path.get_training_rmse(value) for value in slider_values],
        "validation": [path.get_validation_rmse(value) for value in slider_values],
    }
    if search:
        curves["cross_validation"] = list(search.errors)
    entries = [LegendEntry(t.format_plain(f"scores.{name}"), *ERROR_STYLES[name]) for name in curves]
    errors = np.transpose([*curves.values()])
    baseline_error = max(float(path.scores[slider_values[0]].baseline.rmse), path.design.y.std())
    y_limit = 1.15 * min(errors.max(), 1.6 * baseline_error)
    y_scale = alt.Scale(domain=(0.85 * errors.min() if search else 0, y_limit), nice=False)
    x = _create_parameter_axis(t, path)
    y = alt.Y("y:Q", scale=y_scale, axis=alt.Axis(title="RMSE", tickCount=4, grid=True, minExtent=38))
    styles = {"colour": [entry.stroke for entry in entries], "shape": [entry.shape for entry in entries]}
    table = _build_long_table(path, np.minimum(errors, 20 * y_limit), **styles)
    training_width, validation_width = style.LINE_WIDTHS.values()
    stroke_properties = to_expression_refs(
        strokeWidth=f"datum.colour == '{style.TRAINING}' ? {training_width} : {validation_width}",
        strokeDash=f"datum.shape == 'square' ? {list(DASHED.dashes)} : []",
    )
    lines = create_layer("errors").mark_line(strokeJoin="round", clip=True, **stroke_properties)
    fill = alt.ExprRef(f"datum.colour == '{style.TRAINING}' ? datum.colour : paper")
    current = _create_current_layer(path, "errors")
    points = current.transform_filter(f"datum.y <= {y_limit}").mark_point(
        size=100, opacity=1, strokeWidth=2.5, fill=fill
    )
    best_value, label_key = (
        (search.best_alpha, "chart.selected") if search else (path.best_value, "chart.best")
    )
    chart = alt.layer(
        _draw_reference_line(x, path, best_value, t.format_plain(label_key)),
        current.mark_rule(stroke=style.TEXT_COLOR, strokeWidth=1.5).encode(x),
        lines.encode(x, y, feature_plane.STROKE, detail="colour:N"),
        points.encode(x, y, feature_plane.STROKE, feature_plane.SHAPE),
        draw_legend(entries),
    )
    return build_chart(
        t, chart, {"errors": table}, alt=t.format_plain("alt.errors"), live_signals=[path.parameter.name]
    )


def _resolve_overlaps(positions: np.ndarray, min_gap: float) -> np.ndarray:
    """Return the ascending `positions` in [0, 1], shifted until they are `min_gap` apart."""
    offsets = min_gap * np.arange(len(positions))
    shifted_up = np.maximum.accumulate(positions - offsets)
    shifted_down = np.minimum.accumulate((positions - offsets)[::-1])[::-1]
    return np.clip((shifted_up + shifted_down) / 2, min_gap / 2, 1 - min_gap / 2 - offsets[-1]) + offsets


def _build_path_table(
    path: CoefficientPath, labels: tuple[str, ...], low: float, high: float
) -> pd.DataFrame:
    """Return the weights of `path` with their `labels`, styles and label positions between `low` and `high`.

    All but the `MAX_LABELED_PATHS` largest are gray, and have the label position −1.
    """
    weights, weight_count = path.weights, path.weights.shape[1]
    largest_indices = np.argsort(-np.abs(weights).max(axis=0), kind="stable")[:MAX_LABELED_PATHS]
    labeled_indices = largest_indices[np.argsort(weights[0, largest_indices], kind="stable")]
    colors, positions = np.full(weight_count, style.GRAY), np.full(weight_count, -1.0)
    colors[labeled_indices] = [PALETTE[i % len(PALETTE)] for i in range(len(labeled_indices))]
    start_positions = (weights[0, labeled_indices] - low) / (high - low)
    positions[labeled_indices] = _resolve_overlaps(start_positions, min_gap=0.058)
    ranks = np.zeros(weight_count, dtype=int)
    ranks[labeled_indices] = range(len(labeled_indices))
    return _build_long_table(
        path, weights, name=labels, colour=colors, rank=ranks, start=weights[0], height=positions
    )


def build_path_chart(
    t: Translator, path: CoefficientPath, labels: tuple[str, ...], has_selected_alpha: bool = False
) -> ChartSpec:
    """Return each weight of `path` over α, with `labels` at the left that fade while their weight is 0.

    `has_selected_alpha` marks the default α as the one that cross-validation selected.
    """
    low, high = min(path.weights.min(), 0), max(path.weights.max(), 0)
    padding = 0.08 * (high - low or 1)
    low, high = low - padding, high + padding
    dashes = alt.ExprRef(f"{DASH_PATTERNS}[datum.rank % {len(DASH_PATTERNS)}]")
    plot_left = f"min({7 * max(map(len, labels)) + 40}, 0.48 * width)"
    x = _create_parameter_axis(t, path, plot_left)
    y_axis = alt.Axis(title=t.format_plain("chart.weight_per_std"), orient="right", tickCount=6, minExtent=30)
    y = alt.Y("y:Q", scale=alt.Scale(domain=(low, high), nice=False), axis=y_axis)
    current = _create_current_layer(path, "paths")
    labeled = current.transform_filter("datum.height >= 0")
    label_x, label_y = alt.ExprRef(f"{plot_left} - 30"), alt.ExprRef("height * (1 - datum.height)")
    label_opacity = alt.ExprRef("datum.y == 0 ? 0.6 : 1")
    leader_lines = (
        labeled.transform_calculate(stop=repr(path.parameter.low), y="datum.start")
        .mark_rule(strokeWidth=1, strokeDash=dashes)
        .encode(x2=alt.value(alt.ExprRef(f"{plot_left} - 26")), y2=alt.value(label_y))
    )
    zero_line = (
        create_single_mark()
        .transform_calculate(y="0")
        .mark_rule(x=alt.ExprRef(plot_left), x2="width", stroke=style.GRAY)
    )
    layers: list[alt.Chart | alt.LayerChart] = [zero_line.encode(y)]
    if has_selected_alpha:
        layers.append(_draw_reference_line(x, path, path.parameter.default, t.format_plain("chart.selected")))
    layers += [
        create_layer("paths")
        .mark_line(strokeWidth=2.2, strokeDash=dashes)
        .encode(x, y, feature_plane.STROKE, detail="name:N"),
        create_single_mark()
        .transform_calculate(stop=f"alpha || {path.parameter.low}")
        .mark_rule(stroke=style.TEXT_COLOR, strokeWidth=1.5, clip=True)
        .encode(x),
        leader_lines.encode(x, y, feature_plane.STROKE),
        labeled.mark_text(x=label_x, y=label_y, align="right", limit=label_x, opacity=label_opacity).encode(
            text="name:N"
        ),
        current.mark_point(size=70, opacity=1, fill=alt.ExprRef("datum.y == 0 ? paper : datum.colour"))
        .encode(x, y, feature_plane.STROKE)
        .properties(name="dots"),
    ]
    tables = {"paths": _build_path_table(path, labels, low, high)}
    return build_chart(t, alt.layer(*layers), tables, alt=t.format_plain("alt.paths"), live_signals=["alpha"])
