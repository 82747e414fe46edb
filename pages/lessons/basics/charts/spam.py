"""Charts of the emails with the manual rule's decision boundary, and of the four filters' accuracies."""

import altair as alt
import numpy as np
import pandas as pd

from core.basics.spam_filters import THRESHOLD_PARAMETERS, FilterComparison
from pages.charts import feature_plane, style
from pages.charts.legend import LegendEntry, draw_legend, get_class_entries
from pages.charts.line_styles import DASHED
from pages.charts.spec import ChartSpec, build_chart, create_layer, create_single_mark, draw_halo_label
from pages.i18n.translator import Translator

MAX_PLOTTED_EMAILS = 500
# Most values are small, so both axes have a square-root scale. Zeros are jittered in a band below position 0.
AXIS_TICKS = ((0, 0.1, 0.5, 1, 2, 3), (0, 0.05, 0.2, 0.5, 1))
ZERO_BAND_WIDTH, MAX_POSITION = 0.2, 1.04  # the last tick is at position 1
TRAINING_FILL = f"{style.TRAINING}60"  # translucent, so that training and validation differ in grayscale too
FEATURES = [parameter.name for parameter in THRESHOLD_PARAMETERS]  # also the names of the live signals


def _compute_positions(values: pd.Series, max_value: float, rng: np.random.Generator) -> np.ndarray:
    jitter = -ZERO_BAND_WIDTH * rng.uniform(0.15, 0.9, len(values))
    return np.where(values > 0, np.sqrt(np.minimum(values / max_value, 1)), jitter)


def _build_channel_options(t: Translator, title: str, ticks: tuple[float, ...]) -> dict:
    positions = [(tick / ticks[-1]) ** 0.5 if tick > 0 else -ZERO_BAND_WIDTH / 2 for tick in ticks]
    labels = [*t.format_numbers(ticks[:-1]), f"≥ {ticks[-1]}"]
    axis = alt.Axis(title=title, values=positions, labelExpr=f"{labels}[indexof({positions}, datum.value)]")
    return {"scale": alt.Scale(domain=(-ZERO_BAND_WIDTH, MAX_POSITION), nice=False), "axis": axis}


def _format_corner(thresholds: list[str]) -> tuple[str, str]:
    """Return the x and y position of the corner of the rule with `thresholds`, all as Vega expressions."""
    x, y = (
        f"sqrt({threshold} / {ticks[-1]})" for threshold, ticks in zip(thresholds, AXIS_TICKS, strict=True)
    )
    return x, y


def _draw_boundary(thresholds: list[str], **stroke: object) -> alt.Chart:
    """Return the decision boundary of the rule with the Vega expressions `thresholds`."""
    x, y = _format_corner(thresholds)
    vertices = alt.Chart(alt.sequence(0, 3)).transform_calculate(
        x=f"datum.data == 0 ? {-ZERO_BAND_WIDTH} : {x}", y=f"datum.data == 2 ? {-ZERO_BAND_WIDTH} : {y}"
    )
    return vertices.mark_line(strokeWidth=2.5, **stroke).encode(order="data:Q")  # type: ignore[arg-type]


def _draw_region(class_index: int, x_range: tuple[str, str], y_range: tuple[str, str]) -> alt.Chart:
    region = create_single_mark().transform_calculate(
        x=x_range[0], x2=x_range[1], y=y_range[0], y2=y_range[1]
    )
    rectangle = region.mark_rect(fill=style.get_color(class_index), opacity=style.REGION_OPACITY)
    return rectangle.encode(x2="x2:Q", y2="y2:Q")


def build_email_chart(t: Translator, comparison: FilterComparison, is_learned_visible: bool) -> ChartSpec:
    """Return the scatter plot of the training emails of `comparison`, with the manual rule's boundary.

    If `is_learned_visible`, it also has the boundary of the learned rule.
    """
    split, rng = comparison.split, np.random.default_rng(0)
    X, y = split.X_train[FEATURES][:MAX_PLOTTED_EMAILS], split.y_train[:MAX_PLOTTED_EMAILS]
    feature_ticks = dict(zip(FEATURES, AXIS_TICKS, strict=True))
    positions = {name: _compute_positions(X[name], ticks[-1], rng) for name, ticks in feature_ticks.items()}
    x_options, y_options = (
        _build_channel_options(t, t.get_column_label(split.dataset, name), ticks)
        for name, ticks in feature_ticks.items()
    )
    corner_x, corner_y = _format_corner(FEATURES)
    start, end = str(-ZERO_BAND_WIDTH), str(MAX_POSITION)
    points = create_layer("emails").mark_point(
        size=62, opacity=0.9, stroke=style.BACKGROUND_COLOR, strokeWidth=0.5
    )
    label_anchor = feature_plane.create_mark_at("1.02", "0.93")
    layers = [
        _draw_region(0, (start, corner_x), (start, corner_y)),
        _draw_region(1, (corner_x, end), (start, corner_y)),
        _draw_region(1, (start, end), (corner_y, end)),
        points.encode(feature_plane.FILL, feature_plane.SHAPE),
        _draw_boundary(FEATURES, stroke=style.TEXT_COLOR).properties(name="border"),
        draw_halo_label(label_anchor, text=t.format_plain("rules.spam_region"), align="right"),
    ]
    legend_entries = [
        *get_class_entries(t, split.dataset),
        LegendEntry(t.format_plain("metrics.manual"), style.TEXT_COLOR, shape="stroke"),
    ]
    if is_learned_visible:
        learned_thresholds = list(map(str, comparison.learned_thresholds))
        layers.append(_draw_boundary(learned_thresholds, stroke=style.GREEN, strokeDash=[7, 4]))
        legend_entries.append(DASHED.to_legend_entry(t.format_plain("rules.names.learned"), style.GREEN))
    plot = alt.layer(*layers).encode(alt.X("x:Q", **x_options), alt.Y("y:Q", **y_options))
    chart = alt.layer(plot, draw_legend(legend_entries))
    tables = {"emails": feature_plane.build_point_table(t, split.dataset, pd.DataFrame(positions), y)}
    return build_chart(t, chart, tables, alt=t.format_plain("alt.emails"), live_signals=FEATURES)


def _draw_accuracy_bars(source: alt.Chart) -> list[alt.Chart]:
    """Return a labeled bar for the training and for the validation accuracy of each row of `source`."""
    scores = source.transform_fold(["training", "validation"], as_=["rows", "x"]).transform_calculate(
        y="datum.place + (datum.rows == 'training' ? 0.45 : 0.74)",
        colour=f"datum.rows == 'training' ? '{TRAINING_FILL}' : '{style.VALIDATION}'",
    )
    label_color = alt.ExprRef("datum.rows == 'training' ? ink : 'white'")
    labels = scores.mark_text(align="right", dx=-5, color=label_color, fontWeight=600)
    bars = scores.mark_bar(height=alt.ExprRef("height / 15"), orient="horizontal", cornerRadiusEnd=3)
    return [bars.encode(feature_plane.FILL, x2=alt.datum(0)), labels.encode(alt.Text("x:Q", format=".1%"))]


def build_accuracy_chart(t: Translator, comparison: FilterComparison) -> ChartSpec:
    """Return the bar chart of the training and validation accuracy of each filter in `comparison`."""
    rule_scores = pd.DataFrame(list(comparison.training_accuracies), columns=["first", "second"]).assign(
        training=list(comparison.training_accuracies.values()),
        validation=list(comparison.validation_accuracies.values()),
        place=0,
    )
    indexed_fits = enumerate(comparison.fits.values(), start=1)
    fit_scores = pd.DataFrame(
        [(index, fit.training.value, fit.validation.value) for index, fit in indexed_fits],
        columns=["place", "training", "validation"],
    )
    names = [
        t.format_plain(f"rules.names.{filter_id}", feature_count=len(comparison.split.features))
        for filter_id in ("manual", *comparison.fits)
    ]
    headings = pd.DataFrame({"name": names, "x": 0, "y": np.arange(len(names)) + 0.13})
    is_selected = f"abs(datum.first - {FEATURES[0]}) + abs(datum.second - {FEATURES[1]}) < 1e-6"
    baseline = create_single_mark().transform_calculate(
        x=str(comparison.baseline.value), y="0.3", end=str(len(names))
    )
    layers = [
        baseline.mark_rule(stroke=style.TEXT_COLOR, strokeDash=[4, 4], opacity=0.6).encode(y2="end:Q"),
        *_draw_accuracy_bars(create_layer("rules").transform_filter(is_selected)),
        *_draw_accuracy_bars(create_layer("rivals")),
        create_layer("headings").mark_text(align="left", fontWeight=600).encode(text="name:N"),
    ]
    axis = alt.Axis(title=t.format_plain("legend.accuracy"), format=".0%", tickCount=4)
    x = alt.X("x:Q", scale=alt.Scale(domain=(0, 1)), axis=axis, stack=None)
    y = alt.Y("y:Q", scale=alt.Scale(domain=(len(names), 0), nice=False), axis=None)
    legend_entries = [
        LegendEntry(t.format_plain("scores.training"), TRAINING_FILL, TRAINING_FILL, "square"),
        LegendEntry(t.format_plain("scores.validation"), style.VALIDATION, style.VALIDATION, "square"),
        DASHED.to_legend_entry(t.format_plain("scores.baseline"), style.TEXT_COLOR),
    ]
    chart = alt.layer(alt.layer(*layers).encode(x, y), draw_legend(legend_entries))
    tables = {"rules": rule_scores, "rivals": fit_scores, "headings": headings}
    return build_chart(t, chart, tables, alt=t.format_plain("alt.filter_accuracies"), live_signals=FEATURES)
