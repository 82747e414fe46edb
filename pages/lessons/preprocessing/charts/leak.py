"""Charts of the selected noise features, and of the leaky score beside the honest one."""

from collections.abc import Sequence
from itertools import product
from typing import Any

import altair as alt
import pandas as pd

from core.expressions import Calculation
from core.parameters import IntParameter
from core.preprocessing.leakage import SELECTED_COUNT, LeakageResult
from pages.charts import style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.spec import ChartSpec, build_chart, create_layer, create_single_mark
from pages.i18n.translator import Translator

LEAKY_COLOR, HONEST_COLOR = style.RED, style.BLUE
TIMING_COLORS = {"before": LEAKY_COLOR, "inside": HONEST_COLOR}
TIMING_SHAPES = {"before": "triangle-up", "inside": "circle"}


def _get_timing_labels(t: Translator) -> list[str]:
    return [t.format_plain(f"leak.{timing}") for timing in TIMING_COLORS]


def _get_method_entries(labels: Sequence[str]) -> list[LegendEntry]:
    leaky_label, honest_label = labels
    return [
        LegendEntry(leaky_label, LEAKY_COLOR, LEAKY_COLOR, "triangle-up"),
        LegendEntry(honest_label, HONEST_COLOR),
    ]


def build_selection_chart(t: Translator, result: LeakageResult) -> ChartSpec:
    """Return the scatter plot of the features of `result`, with the best `picked` of each timing marked."""
    statistics = result.feature_statistics

    def create_scale(field: str) -> alt.Scale:
        extent = 1.12 * float(statistics[field].abs().max())
        return alt.Scale(domain=(-extent, extent), nice=False)

    x = alt.X("training:Q", scale=create_scale("training"), title=t.format_plain("leak.training"))
    y = alt.Y("validation:Q", scale=create_scale("validation"), title=t.format_plain("leak.validation"))
    x, y = x.axis(tickCount=5), y.axis(tickCount=5)
    center = {"x": alt.ExprRef("width / 2"), "y": alt.ExprRef("height / 2")}
    same_sign_quadrant: dict[str, Any] = {"fill": style.GREEN, "opacity": 0.1, **center}
    layers = [
        create_single_mark().mark_rect(x2=alt.ExprRef("width"), y2=0, **same_sign_quadrant),
        create_single_mark().mark_rect(x2=0, y2=alt.ExprRef("height"), **same_sign_quadrant),
        create_layer("features").mark_circle(size=12, fill=style.GRAY, opacity=0.35).encode(x, y),
    ]
    for is_right, is_bottom in product((False, True), repeat=2):
        corner: dict[str, Any] = {
            "x": alt.ExprRef("width - 6") if is_right else 6,
            "y": alt.ExprRef("height - 12") if is_bottom else 12,
            "align": "right" if is_right else "left",
        }
        label = t.format_plain("leak.same_sign" if is_right != is_bottom else "leak.opposite_sign")
        layers.append(create_single_mark().mark_text(text=label, **corner))
    for timing, color in reversed(TIMING_COLORS.items()):
        mark_properties: dict[str, Any] = (
            {"fill": color, "size": 80, "strokeWidth": 0}
            if timing == "before"
            else {"stroke": color, "strokeWidth": 2, "size": 150}
        )
        selected = create_layer("candidates").transform_filter(f"datum.{timing} <= picked")
        layers.append(
            selected.mark_point(**mark_properties, shape=TIMING_SHAPES[timing], opacity=1).encode(x, y)
        )
    feature_entry = LegendEntry(t.format_plain("leak.feature"), style.TRANSPARENT, style.GRAY)
    chart = alt.layer(*layers, draw_legend([feature_entry, *_get_method_entries(_get_timing_labels(t))]))
    is_selectable = statistics[list(TIMING_COLORS)].min(axis=1) <= SELECTED_COUNT.high
    tables = {"features": statistics, "candidates": statistics[is_selectable]}
    return build_chart(t, chart, tables, alt=t.format_plain("alt.selection"), live_signals=["picked"])


def create_accuracy_axis(t: Translator) -> alt.Y:
    """Return a y channel on `y` from 0 to 100 %, with its title in the language of `t`."""
    y = alt.Y("y:Q", scale=alt.Scale(domain=(0, 1)), title=t.format_plain("leak.accuracy"))
    return y.axis(format=".0%", values=[0, 0.25, 0.5, 0.75, 1], grid=True)


def build_score_chart(
    t: Translator,
    parameter: IntParameter,
    labels: Sequence[str],
    scores: Sequence[Sequence[Calculation]],
    y: alt.Y,
    alt_text: str,
) -> ChartSpec:
    """Return the leaky, the honest and the baseline score as curves over the live `parameter`.

    `scores` has these three for each slider value, `labels` names the first two, and `y` is their channel.
    """
    table = pd.DataFrame(
        [
            (value, curve_index, score.value)
            for value, frame_scores in zip(parameter.slider_values, scores, strict=True)
            for curve_index, score in enumerate(frame_scores)
        ],
        columns=["x", "curve", "y"],
    )
    x_scale = alt.Scale(domain=(parameter.low, parameter.high), nice=False)
    x = alt.X("x:Q", scale=x_scale, title=t.format_plain(f"parameters.{parameter.name}.label"))
    x, entries = x.axis(tickCount=5, format="d"), _get_method_entries(labels)
    all_scores = create_layer("scores")
    current_scores = all_scores.transform_filter(f"datum.x == {parameter.name}")
    baseline = all_scores.transform_filter(f"datum.curve == {len(entries)}")
    layers = [
        baseline.mark_line(stroke=style.TEXT_COLOR, strokeWidth=1.5).encode(x, y),
        current_scores.mark_rule(stroke=style.GRAY).encode(x),
    ]
    for curve_index, entry in enumerate(entries):
        curve_test = f"datum.curve == {curve_index}"
        fill = style.BACKGROUND_COLOR if entry.fill == style.TRANSPARENT else entry.fill
        curve = all_scores.transform_filter(curve_test).mark_line(stroke=entry.stroke, strokeWidth=3)
        marker = current_scores.transform_filter(curve_test).mark_point(
            shape=entry.shape, size=140, stroke=entry.stroke, fill=fill, strokeWidth=2.5, opacity=1
        )
        layers += [curve.encode(x, y), marker.encode(x, y)]
    baseline_entry = LegendEntry(t.format_plain("scores.baseline"), style.TEXT_COLOR, shape="stroke")
    chart = alt.layer(*layers, draw_legend([*entries, baseline_entry]))
    return build_chart(t, chart, {"scores": table}, alt=alt_text, live_signals=[parameter.name])


def build_accuracy_chart(t: Translator, result: LeakageResult) -> ChartSpec:
    """Return the accuracy of `result` by the number of selected features, with one curve for each timing."""
    scores = [
        [*(result.explain_accuracy(timing, k) for timing in TIMING_COLORS), result.baseline]
        for k in SELECTED_COUNT.slider_values
    ]
    alt_text = t.format_plain("alt.accuracy_curves")
    return build_score_chart(
        t, SELECTED_COUNT, _get_timing_labels(t), scores, create_accuracy_axis(t), alt_text
    )
