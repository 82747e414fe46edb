"""A fit on several features: its weights, the actual against the predicted values, and the residuals."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core.geometry import fit_bounding_box
from core.regression.example_cases import get_course_solution
from core.regression.linear_fit import LinearFit
from pages.charts import feature_plane, scatter, style
from pages.charts.legend import draw_legend
from pages.charts.spec import ChartSpec, build_chart, create_layer, create_single_mark
from pages.i18n.translator import Translator

MAX_BAR_COUNT = 14
COLUMN_WIDTH = 76  # pixels for a column of numbers
# The text key of the header of each numeric field.
HEADER_KEYS = {"scaled": "several.per_std", "raw": "several.per_unit", "printed": "several.in_course"}


def build_weight_chart(t: Translator, fit: LinearFit) -> ChartSpec:
    """Return bars for the standardized weights of `fit`, largest first, beside the weights per unit."""
    order = np.argsort(-np.abs(fit.standardized_weights), kind="stable")[:MAX_BAR_COUNT]
    table = pd.DataFrame(
        {
            "name": [t.get_feature_label(fit.split, column) for column in fit.split.X_train],
            "x": fit.standardized_weights,
            "scaled": t.format_numbers(fit.standardized_weights),
            "raw": t.format_numbers(fit.solution.weights),
        }
    )
    if course_solution := get_course_solution(fit.split):
        table["printed"] = t.format_numbers(course_solution.weights)
    table, fields = table.iloc[order], table.columns[2:]
    label_width = f"min({7 * table['name'].str.len().max()}, 190, 0.38 * width)"
    pixel_range = [
        alt.ExprRef(f"{label_width} + 8"),
        alt.ExprRef(f"width - {len(fields) * COLUMN_WIDTH - 12}"),
    ]
    domain = min(0, table["x"].min()), max(0, table["x"].max())
    x = alt.X("x:Q", scale=alt.Scale(domain=domain, range=pixel_range, nice=False), axis=None)
    row_center = f"30 + (datum.place + 0.5) * (height - 30) / {len(order)}"
    weight_layer, y = create_layer("weights"), alt.ExprRef(row_center)
    color = alt.ExprRef(f"datum.x < 0 ? '{style.RED}' : '{scatter.FITTED_COLOR}'")
    bars = weight_layer.transform_calculate(x2="0").mark_rect(
        y=alt.ExprRef(f"{row_center} - 8"), y2=alt.ExprRef(f"{row_center} + 8"), fill=color, cornerRadius=2
    )
    zero_line = (
        create_single_mark().transform_calculate(x="0").mark_rule(y=30, y2="height", stroke=style.GRAY)
    )
    labels = weight_layer.mark_text(
        x=alt.ExprRef(label_width), y=y, align="right", limit=alt.ExprRef(label_width)
    )
    layers = [bars.encode(x, x2="x2:Q"), zero_line.encode(x), labels.encode(text="name:N")]
    for column_number, field in enumerate(fields, start=1):
        text_properties: dict[str, Any] = {
            "x": alt.ExprRef(f"width - {(len(fields) - column_number) * COLUMN_WIDTH}"),
            "align": "right",
            "fontWeight": 600 if field == "scaled" else 400,
        }
        header_lines = t.format_plain(HEADER_KEYS[field]).split("\n")
        layers += [
            weight_layer.mark_text(y=y, **text_properties).encode(text=f"{field}:N"),
            create_single_mark().mark_text(y=4, text=header_lines, **text_properties),
        ]
    title = t.format_plain(
        "several.all_weights" if len(order) == len(fit.solution.weights) else "several.largest_weights",
        target=t.get_column_label(fit.split.dataset, fit.split.dataset.target),
        n=len(order),
    )
    tables = {"weights": table.assign(place=range(len(order)))}
    return build_chart(
        t, alt.layer(*layers).properties(title=title), tables, alt=t.format_plain("alt.weights")
    )


def _draw_against_predictions(
    t: Translator, fit: LinearFit, *, is_residual_plot: bool
) -> tuple[alt.LayerChart, dict[str, pd.DataFrame]]:
    """Return the layers and tables of the residuals or actual values, with the line of zero error."""
    sample = fit.split.chart_sample
    predicted, actual = fit.solution.predict(sample.X), sample.y.to_numpy()
    x_range = np.array([predicted.min(), predicted.max()])
    if is_residual_plot:
        y, y_title = actual - predicted, t.format_plain("several.residual")
        y_limit = max(np.abs(y).max(), 0.05 * np.ptp(actual))
        y_range = [-y_limit, y_limit]
    else:
        y, y_title = actual, t.format_plain("matrix.actual")
        y_range = [min(*x_range, *y), max(*x_range, *y)]
    box, x_title = fit_bounding_box(np.c_[x_range, y_range]), t.format_plain("matrix.predicted")
    x_channel, y_channel = feature_plane.create_axes(box, x_title, y_title, keep_aspect=False)
    x_channel = x_channel.axis(title=x_title if is_residual_plot else None, tickCount=4, labelFlush=True)
    label_width = 7.5 * len(f"{-np.abs(actual).max():,.0f}") + 16  # the same in both charts, to align them
    y_channel = y_channel.axis(title=y_title, tickCount=4, minExtent=label_width)
    ideal_line = create_layer("ideal").mark_line(stroke=scatter.FITTED_COLOR, strokeWidth=2)
    tables = {
        "rows": pd.DataFrame({"x": predicted, "y": y, "held": scatter.get_validation_mask(sample)}),
        "ideal": pd.DataFrame({"x": x_range, "y": 0.0 if is_residual_plot else x_range}),
    }
    return (scatter.draw_scatter(fit.split) + ideal_line).encode(x_channel, y_channel), tables


def build_prediction_chart(t: Translator, fit: LinearFit) -> ChartSpec:
    """Return the scatter plot of the actual values against the predictions of `fit`."""
    chart, tables = _draw_against_predictions(t, fit, is_residual_plot=False)
    legend = draw_legend(scatter.get_scatter_entries(t, fit.split))
    return build_chart(t, chart + legend, tables, alt=t.format_plain("alt.predictions"))


def build_residual_chart(t: Translator, fit: LinearFit) -> ChartSpec:
    """Return the scatter plot of the residuals against the predictions of `fit`."""
    chart, tables = _draw_against_predictions(t, fit, is_residual_plot=True)
    return build_chart(t, chart, tables, alt=t.format_plain("alt.residuals"))
