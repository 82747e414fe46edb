"""Training and validation score against a parameter, with the live value marked."""

from collections.abc import Mapping

import altair as alt
import pandas as pd

from core.model_selection.validation_curve import ValidationCurve
from core.parameters import LogScaleParameter
from pages.charts import style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator


def build_score_chart(
    t: Translator,
    signal: str,
    scores: pd.DataFrame,
    x: alt.X,
    y: alt.Y,
    *,
    reference_lines: Mapping[str, float] | None = None,
    alt_text: str,
) -> ChartSpec:
    """Return both curves of `scores`, which has the columns x, training and validation, marked at `signal`.

    `x` and `y` encode the fields x and y. `reference_lines` maps labels to x values.
    """
    current = create_layer("scores").transform_filter(f"datum.x == {signal}")
    reference_layer = create_layer("landmarks").encode(x)
    layers = [
        current.mark_rule(stroke=style.TEXT_COLOR, strokeWidth=1.5).encode(x),
        reference_layer.mark_rule(stroke=style.GRAY, strokeDash=[4, 4]),
        reference_layer.mark_text(align="left", baseline="bottom", dx=4, dy=-4, y="height").encode(
            text="label:N"
        ),
    ]
    for name, color, fill in (
        ("training", style.TRAINING, style.TRAINING),
        ("validation", style.VALIDATION, style.BACKGROUND_COLOR),
    ):
        line = create_layer("scores").mark_line(
            stroke=color, strokeWidth=style.LINE_WIDTHS[color], strokeJoin="round", clip=True
        )
        dot = current.mark_point(size=110, opacity=1, stroke=color, strokeWidth=2.5, fill=fill)
        layers += [mark.transform_calculate(y=f"datum.{name}").encode(x, y) for mark in (line, dot)]
    entries = [
        LegendEntry(t.format_plain("scores.training"), style.TRAINING, style.TRAINING),
        LegendEntry(t.format_plain("scores.validation"), style.VALIDATION),
    ][: 1 + scores["validation"].notna().any()]
    reference_table = pd.DataFrame(list((reference_lines or {}).items()), columns=["label", "x"])
    data = {"scores": scores, "landmarks": reference_table}
    return build_chart(t, alt.layer(*layers, draw_legend(entries)), data, alt=alt_text, live_signals=[signal])


def build_validation_curve_chart(
    t: Translator,
    curve: ValidationCurve,
    signal: str,
    reference_lines: Mapping[str, float] | None = None,
    log_parameter: LogScaleParameter | None = None,
) -> ChartSpec:
    """Return the accuracy or R² of `curve` against the live `signal`. `log_parameter` sets a log axis."""
    metric, axis_format = ("accuracy", ".0%") if curve.split.dataset.classes else ("r2", ".2~f")
    scores = pd.DataFrame(
        [(value, fit.training.value, fit.validation.value) for value, fit in curve.fits.items()],
        columns=["x", "training", "validation"],
    ).astype({"training": float, "validation": float})
    title, lowest = (
        t.format_plain(f"parameters.{signal}.axis"),
        scores[["training", "validation"]].min(axis=None),
    )
    x_scale = alt.Scale(domain=(min(curve.fits), max(curve.fits)), nice=False)
    y_scale = alt.Scale(domain=(max(0 if lowest >= 0 else -1, min(0.8, lowest - 0.05)), 1), nice=False)
    x = alt.X("x:Q", scale=x_scale, axis=alt.Axis(title=title, tickCount=6, tickMinStep=1, format="d"))
    if log_parameter:
        log_axis = alt.Axis(
            title=title, values=log_parameter.slider_values[:: len(log_parameter.mantissas)], format="~f"
        )
        x = x.scale(type="log", domain=(log_parameter.low, log_parameter.high), nice=False).axis(log_axis)
    y_axis = alt.Axis(
        title=t.format_plain(f"legend.{metric}"), format=axis_format, tickCount=4, tickMinStep=0.01, grid=True
    )
    alt_fields = {"setting": title, "best": curve.best_value, "score": curve.get_score(curve.best_value)}
    y = alt.Y("y:Q", scale=y_scale, axis=y_axis)
    alt_text = t.format_plain(f"alt.{metric}", **alt_fields)
    return build_score_chart(t, signal, scores, x, y, reference_lines=reference_lines, alt_text=alt_text)
