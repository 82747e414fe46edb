"""A single case: a waterfall chart of the terms of z, and z on the sigmoid."""

import altair as alt
import numpy as np
import pandas as pd

from core.logistic.binary import BinaryFit
from core.parameters import FloatParameter
from pages.charts import feature_plane, style
from pages.charts.spec import ChartSpec, build_chart, create_layer, draw_metric_text
from pages.i18n.translator import Translator
from pages.lessons.logistic.charts.class_legend import get_binary_entries
from pages.lessons.logistic.charts.probability_curves import (
    create_probability_axis,
    format_sigmoid,
    sample_function,
)

MAX_BAR_COUNT = 7  # the remaining terms are summed into one bar
MAX_Z = 8  # the sigmoid is plotted for z in [−MAX_Z, MAX_Z]


def _build_z_signal(
    fit: BinaryFit, base_row: tuple[float, ...], slider_index: int, slider: FloatParameter
) -> dict[str, str]:
    return {"z": f"{fit.weighted_sum(base_row)} + {fit.weighted_sum.weights[slider_index]} * {slider.name}"}


def build_terms_chart(
    t: Translator, fit: BinaryFit, base_row: tuple[float, ...], slider_index: int, slider: FloatParameter
) -> ChartSpec:
    """Return a waterfall chart of the terms of z under `fit`. The term of `slider` is last.

    `base_row` is the encoded case, with 0 in the column at `slider_index`.
    """
    feature_labels = [t.get_feature_label(fit.split, column) for column in fit.split.X_train]
    term_values = fit.weighted_sum.weights * base_row
    ranking = [j for j in np.argsort(-abs(term_values), kind="stable") if j != slider_index]
    bar_count = min(MAX_BAR_COUNT, int(np.count_nonzero(term_values)))  # a term of 0 gets no bar
    bars = [
        (t.format_plain("intercept"), fit.weighted_sum.intercept),
        *(
            (f"{feature_labels[j]}: {t.format_exact(base_row[j])}", term_values[j])
            for j in sorted(ranking[:bar_count])
        ),
    ]
    if other_indices := ranking[bar_count:]:
        bars.append(
            (t.format_plain("other_terms", term_count=len(other_indices)), term_values[other_indices].sum())
        )
    partial_sums = np.cumsum([term_value for _, term_value in bars])
    table = pd.DataFrame(
        {
            "name": [
                *(name for name, _ in bars),
                t.format_plain("case.slider_term", feature=feature_labels[slider_index]),
                t.format_plain("sum"),
            ],
            "x": [0, *partial_sums, 0],
            "end": [*partial_sums, 0, 0],
            "live": [False] * len(bars) + [True, True],
        }
    )
    x_values = [
        0,
        *partial_sums,
        *(partial_sums[-1] + fit.weighted_sum.weights[slider_index] * np.array([slider.low, slider.high])),
    ]
    padding = 0.3 * (np.ptp(x_values) or 1)
    scale = alt.Scale(domain=(min(x_values) - padding / 4, max(x_values) + padding), nice=False)
    negative, positive = get_binary_entries(t, fit)
    x = alt.X(
        "x:Q", scale=scale, axis=alt.Axis(title=t.format_plain("axis.z", name=positive.label), tickCount=6)
    )
    # A long label is truncated in the middle, because its category and value come last.
    label_expression = "truncate(datum.label, floor(containerSize()[0] / 14), 'center')"
    axis = alt.Axis(
        title=None, ticks=False, domain=False, labelExpr=label_expression, labelLimit=0, labelOverlap=False
    )
    y = alt.Y("name:N", scale=alt.Scale(domain=list(table["name"]), paddingInner=0.25), axis=axis)
    waterfall = create_layer("terms").transform_calculate(x2="datum.live ? z : datum.end")
    fill = alt.ExprRef(f"datum.x2 > datum.x ? '{positive.fill}' : '{negative.fill}'")
    labels = waterfall.transform_calculate(
        text="format(datum.x2 - datum.x, '+.3f')", x="max(datum.x, datum.x2, 0)"
    )
    chart = alt.layer(
        feature_plane.create_mark_at("0", "0").mark_rule(stroke=style.GRAY).encode(x),
        waterfall.mark_rect(fill=fill, cornerRadius=3, opacity=alt.ExprRef("datum.live ? 1 : 0.6")).encode(
            x, y, x2="x2:Q"
        ),
        labels.mark_text(align="left", dx=5).encode(x, y, text="text:N").properties(name="terms"),
    ).properties(title=t.format_plain("titles.terms"))
    derived_signals = _build_z_signal(fit, base_row, slider_index, slider)
    return build_chart(
        t,
        chart,
        {"terms": table},
        alt=t.format_plain("alt.terms"),
        live_signals=[slider.name],
        derived_signals=derived_signals,
    )


def build_sigmoid_chart(
    t: Translator, fit: BinaryFit, base_row: tuple[float, ...], slider_index: int, slider: FloatParameter
) -> ChartSpec:
    """Return the sigmoid with a mark at the z of `fit` for `base_row`, with `slider` at `slider_index`."""
    negative, positive = get_binary_entries(t, fit)
    point = feature_plane.create_mark_at(f"clamp(z, {-MAX_Z}, {MAX_Z})", format_sigmoid("z"))
    guide_style = {"stroke": style.TEXT_COLOR, "strokeDash": [4, 4]}
    fill = alt.ExprRef(f"z > 0 ? '{positive.fill}' : '{negative.fill}'")
    label = point.transform_calculate(text="format(datum.y, '.1%')").mark_text(
        fontSize=18,
        fontWeight=700,
        align=alt.ExprRef("z > -4 ? 'right' : z > -7 ? 'center' : 'left'"),
        dx=alt.ExprRef("z > -4 ? -12 : 0"),
        dy=alt.ExprRef("z > -4 ? -14 : -22"),
    )
    x = alt.X(
        "x:Q", scale=alt.Scale(domain=(-MAX_Z, MAX_Z), nice=False), axis=alt.Axis(title="z", tickCount=5)
    )
    chart = alt.layer(
        sample_function(-MAX_Z, 0, format_sigmoid("datum.x")).mark_line(stroke=negative.fill, strokeWidth=3),
        sample_function(0, MAX_Z, format_sigmoid("datum.x")).mark_line(stroke=positive.fill, strokeWidth=3),
        point.mark_rule(**guide_style).encode(y2=alt.datum(-0.08)),  # type: ignore[arg-type]
        point.mark_rule(**guide_style).encode(x2=alt.datum(-MAX_Z)),  # type: ignore[arg-type]
        point.mark_point(size=240, opacity=1, fill=fill, stroke=style.TEXT_COLOR, strokeWidth=2),
        label.encode(text="text:N").properties(name="probability"),
        draw_metric_text(point, "sum", "z", ".3f"),
    ).encode(x, create_probability_axis(t, positive.label, 0.08))
    chart = chart.properties(title=t.format_plain("titles.sigmoid"))
    return build_chart(
        t,
        chart,
        {},
        alt=t.format_plain("alt.sigmoid"),
        live_signals=[slider.name],
        derived_signals=_build_z_signal(fit, base_row, slider_index, slider),
    )
