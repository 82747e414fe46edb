"""Training and validation scores, over the training size or over a model's main parameter."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import pandas as pd

from core.model_selection.fold_scores import FoldScores, get_score_format
from core.validation.grid_search import GridSearchResult
from core.validation.learning_curve import LearningCurve
from pages.charts import style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.spec import ChartSpec, build_chart, create_layer, create_single_mark
from pages.i18n.translator import Translator
from pages.lessons.validation import labels
from pages.lessons.validation.charts.axes import WIDTH, create_score_axis

SERIES_COLORS: dict[str, tuple[str, Any]] = {  # stroke and fill
    "training": (style.TRAINING, style.TRAINING),
    "validation": (style.VALIDATION, style.BACKGROUND_COLOR),
}
MIN_PLOTTED_SCORE = -1.0  # a very negative R² would compress all other scores


def _summarize_point(t: Translator, training: FoldScores, validation: FoldScores) -> dict[str, float | str]:
    training_mean, validation_mean = float(training.mean), float(validation.mean)
    std = float(validation.compute_std())
    scores = {
        "training": training_mean,
        "validation": validation_mean,
        "low": validation_mean - std,
        "high": min(1, validation_mean + std),
    }
    gap = t.format_number(training_mean - validation_mean, get_score_format(training.is_percent))
    clamped = {name: max(MIN_PLOTTED_SCORE, score) for name, score in scores.items()}
    return clamped | {"gap": t.format_plain("gap", gap=gap)}


def _build_curves_chart(
    t: Translator,
    points: Sequence[dict],
    x: alt.X,
    baseline: FoldScores,
    point_filter: str,
    live_signals: Sequence[str],
    alt_key: str,
) -> ChartSpec:
    """Return the `points` that pass `point_filter`. The first of `live_signals` selects one by its number."""
    table, baseline_score = pd.DataFrame(points), max(MIN_PLOTTED_SCORE, float(baseline.mean))
    scores = [*table["training"], *table["low"], *table["high"]]
    # A baseline far below the curves would flatten them.
    is_baseline_visible = min(scores) - baseline_score < (max(scores) - min(scores)) / 2
    axis = create_score_axis(
        t, [*scores, baseline_score] if is_baseline_visible else scores, baseline.is_percent
    )
    is_selected, has_left_space = f"datum.number == {live_signals[0]}", "scale('x', datum.x) > 110"
    visible = create_layer("points").transform_filter(point_filter)
    selected = visible.transform_filter(is_selected)
    layers = [
        visible.mark_area(fill=style.VALIDATION, opacity=0.15).encode(x, alt.Y("low:Q", **axis), y2="high:Q"),
        selected.mark_rule(stroke=style.RED, strokeWidth=2.5).encode(
            x, alt.Y("training:Q", **axis), y2="validation:Q"
        ),
    ]
    for name, (stroke, fill) in SERIES_COLORS.items():
        y, size = alt.Y(f"{name}:Q", **axis), alt.ExprRef(f"{is_selected} ? 190 : 45")
        layers += [
            visible.mark_line(stroke=stroke, strokeWidth=style.LINE_WIDTHS[stroke]).encode(x, y),
            visible.mark_point(size=size, stroke=stroke, fill=fill, strokeWidth=2.5, opacity=1).encode(x, y),
        ]
    label = selected.mark_text(
        y=alt.ExprRef("max(8, scale('y', max(datum.training, datum.validation)) - 20)"),
        align=alt.ExprRef(f"{has_left_space} ? 'right' : 'left'"),
        dx=alt.ExprRef(f"{has_left_space} ? -10 : 10"),
        fontWeight=600,
    )
    entries = [
        LegendEntry(t.format_plain(f"curves.{name}"), *colors) for name, colors in SERIES_COLORS.items()
    ]
    if is_baseline_visible:
        baseline_y = alt.ExprRef(f"scale('y', {baseline_score})")
        layers.insert(
            0, create_single_mark().mark_rect(x=0, x2=WIDTH, y=baseline_y, height=1.5, fill=style.TEXT_COLOR)
        )
        entries.append(LegendEntry(t.format_plain("scores.baseline"), style.TEXT_COLOR, shape="stroke"))
    chart = alt.layer(*layers, label.encode(x, text="gap:N"), draw_legend(entries))
    return build_chart(
        t, chart, {"points": table}, alt=t.format_plain(f"alt.{alt_key}"), live_signals=live_signals
    )


def build_learning_curve_chart(t: Translator, curve: LearningCurve) -> ChartSpec:
    """Return the points of `curve` up to the live signal `size`."""
    points = [
        {"number": number, "x": point.training_size}
        | _summarize_point(t, point.training_scores, point.validation_scores)
        for number, point in enumerate(curve.points, start=1)
    ]
    scale = alt.Scale(domain=(0, 1.03 * curve.points[-1].training_size), nice=False)
    axis = alt.Axis(title=t.format_plain("parameters.size.axis"), tickCount=6, format="d")
    x = alt.X("x:Q", scale=scale, axis=axis)
    return _build_curves_chart(
        t, points, x, curve.baseline_scores, "datum.number <= size", ["size"], "learning"
    )


def build_validation_curve_chart(t: Translator, grid: GridSearchResult, baseline: FoldScores) -> ChartSpec:
    """Return the curve of `grid` that the live signal `line` selects, with the mean of `baseline`."""
    points = [
        {"number": column, "x": column, "line": row}
        | _summarize_point(t, cell.training_scores, cell.validation_scores)
        for row, curve in enumerate(grid.curves, start=1)
        for column, cell in enumerate(curve, start=1)
    ]
    tick_labels = labels.format_column_labels(t, grid)
    axis = alt.Axis(
        title=t.format_plain("tuning.axis", parameter=labels.format_parameter(t, grid.main_name)),
        values=list(range(1, len(tick_labels) + 1)),
        labelExpr=f"{tick_labels}[datum.value - 1]",
    )
    x = alt.X("x:Q", scale=alt.Scale(domain=(0.6, len(tick_labels) + 0.4), nice=False, zero=False), axis=axis)
    point_filter = "datum.line == line" if len(grid.curves) > 1 else "true"
    return _build_curves_chart(t, points, x, baseline, point_filter, ["level", "line"], "validation")
