"""Pasted predictions: a confusion matrix for class labels, and the residuals for numbers."""

import altair as alt

from core.metrics.pasted_values import PastedValues
from core.metrics.report import ClassificationReport
from core.metrics.residuals import build_residual_table
from pages.charts import confusion_matrix, style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.line_styles import DASHED
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator

VERTICAL_LINE_PATH = "M0,-1.3V1.3"


def build_confusion_chart(t: Translator, report: ClassificationReport) -> ChartSpec:
    """Return the confusion matrix of `report`."""
    return confusion_matrix.build_matrix_chart(
        t, report.classes, {0: report.matrix}, "", t.format_plain("chart.matrix", row_count=report.row_count)
    )


def build_residual_chart(t: Translator, values: PastedValues) -> ChartSpec:
    """Return each row's actual and predicted number in `values`, joined by its residual."""
    table = build_residual_table(values)[["actual", "predicted"]]
    table = table.assign(row=table.index + 1, mean=table["actual"].mean())
    x_scale = alt.Scale(domain=(0.5, len(table) + 0.5), nice=False, zero=False)
    ticks = list(range(1, len(table) + 1)) if len(table) <= 12 else alt.Undefined
    x = alt.X(
        "row:Q", scale=x_scale, axis=alt.Axis(title=t.format_plain("table.row"), format="d", values=ticks)
    )

    def create_y_axis(field: str) -> alt.Y:
        axis = alt.Axis(title=t.format_plain("chart.value"), tickCount=6, grid=True)
        return alt.Y(f"{field}:Q", scale=alt.Scale(zero=False, padding=16), axis=axis)

    point_size, stroke_width = (130, 2.5) if len(table) <= 40 else (24, 1)
    rows = create_layer("rows")
    predicted = rows.mark_point(size=point_size, opacity=1, shape="diamond", fill=style.ORANGE, strokeWidth=0)
    legend_entries = [
        LegendEntry(t.format_plain("matrix.actual"), style.BLUE, style.BLUE),
        LegendEntry(t.format_plain("matrix.predicted"), style.ORANGE, style.ORANGE, "diamond"),
        LegendEntry(t.format_plain("chart.residual"), style.RED, shape=VERTICAL_LINE_PATH),
        DASHED.to_legend_entry(t.format_plain("chart.mean"), style.GRAY),
    ]
    chart = alt.layer(
        create_layer("first")
        .mark_rule(**DASHED.get_mark_properties(style.GRAY, 2))
        .encode(create_y_axis("mean")),
        rows.mark_rule(stroke=style.RED, strokeWidth=stroke_width).encode(
            x, create_y_axis("actual"), y2="predicted:Q"
        ),
        rows.mark_point(size=point_size, opacity=1, fill=style.BLUE, strokeWidth=0).encode(
            x, create_y_axis("actual")
        ),
        predicted.encode(x, create_y_axis("predicted")),
        draw_legend(legend_entries),
    )
    return build_chart(t, chart, {"rows": table, "first": table[:1]}, alt=t.format_plain("alt.residuals"))
