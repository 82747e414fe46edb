"""The scores of a grid search as a heatmap, and the bias of selecting a cell on the test rows."""

from typing import Any

import altair as alt
import pandas as pd

from core.validation.grid_search import GridSearchResult
from core.validation.selection_bias import SelectionBias
from pages.charts import style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator
from pages.lessons.validation import labels
from pages.lessons.validation.charts.axes import WIDTH, create_score_axis

# The field, the text key, the color and the shape of each half of the test rows.
HALF_SERIES = (
    ("picking", "selection", style.RED, "triangle-up"),
    ("untouched", "holdout", style.BLUE, "circle"),
)


def build_heatmap_chart(
    t: Translator, grid: GridSearchResult, test_scores: tuple[float, ...] = ()
) -> ChartSpec:
    """Return `test_scores` or else the validation scores of `grid`, with the selected cell outlined."""
    scores = pd.Series(test_scores or [cell.score for cell in grid.cells]).round(12)
    is_percent = grid.project.dataset.task == "classification"
    column_labels, row_labels = labels.format_column_labels(t, grid), labels.format_row_labels(t, grid)
    cells = pd.DataFrame(map(grid.get_position, grid.cells), columns=["level", "line"]).assign(
        x=column_labels * len(row_labels),
        y=[label for label in row_labels for _ in column_labels],
        heat=0.05 + 0.55 * scores.rank(pct=True) ** 2,
        text=t.format_numbers(100 * scores, ".1f") if is_percent else t.format_numbers(scores, ".2f"),
        best=scores.index == scores.idxmax(),
    )
    axis_options: dict[str, Any] = {"domain": False, "ticks": False, "labelAngle": 0}
    x_title = labels.format_parameter(t, grid.main_name)
    y_title = labels.format_parameter(t, grid.second_name) if grid.second_name else ""
    x = alt.X("x:N", scale=alt.Scale(domain=column_labels), title=x_title).axis(**axis_options)
    y = alt.Y("y:N", scale=alt.Scale(domain=row_labels), title=y_title).axis(**axis_options)
    color, base = style.PINK if test_scores else style.VALIDATION, create_layer("cells").encode(x, y)
    layers = [
        base.mark_rect(fill=color, stroke=style.BACKGROUND_COLOR, strokeWidth=2).encode(
            alt.FillOpacity("heat:Q", scale=None)
        ),
        base.mark_text().encode(text="text:N"),
        base.transform_filter("datum.best").mark_point(
            shape="diamond", yOffset=-19, fill=style.TEXT_COLOR, opacity=1, strokeWidth=0, size=110
        ),
    ]
    if not test_scores:
        selected = base.transform_filter("datum.level == (level || 1) && datum.line == (line || 1)")
        layers.append(selected.mark_rect(fill=style.TRANSPARENT, stroke=style.TEXT_COLOR, strokeWidth=2.5))
    metric = t.format_plain("accuracy_percent" if is_percent else "legend.r2")
    title = t.format_plain("tuning.test_grid" if test_scores else "tuning.grid", metric=metric)
    chart = alt.layer(*layers, title=alt.Title(title, frame="bounds"))
    return build_chart(
        t, chart, {"cells": cells}, alt=t.format_plain("alt.grid"), live_signals=["level", "line"]
    )


def build_selection_bias_chart(t: Translator, bias: SelectionBias) -> ChartSpec:
    """Return the best cell's score on both halves of the test rows, for each repeat of `bias`."""
    repeats = pd.DataFrame({"picking": bias.selection_scores.values, "untouched": bias.holdout_scores.values})
    axis = create_score_axis(
        t, [*repeats["picking"], *repeats["untouched"]], bias.selection_scores.is_percent
    )
    scale = alt.Scale(domain=(0, len(repeats) + 1), nice=False)
    x = alt.X("x:Q", scale=scale, title=t.format_plain("tuning.repeat")).axis(tickCount=6)
    base = create_layer("draws").encode(x)
    layers = [base.mark_rule(stroke=style.GRAY).encode(alt.Y("picking:Q", **axis), y2="untouched:Q")]
    entries = []
    for field, text_key, color, shape in HALF_SERIES:
        mean = create_layer("draws").encode(alt.Y(f"mean({field}):Q", **axis))
        point_options: dict[str, Any] = {"shape": shape, "fill": color, "strokeWidth": 0, "opacity": 1}
        layers += [
            mean.mark_rule(stroke=color, strokeWidth=2, strokeDash=[6, 4]),
            mean.mark_point(x=WIDTH, xOffset=8, size=240, **point_options),
            base.mark_point(size=100, **point_options).encode(alt.Y(f"{field}:Q", **axis)),
        ]
        entries.append(LegendEntry(t.format_plain(f"scores.{text_key}"), color, color, shape))
    chart, tables = alt.layer(*layers, draw_legend(entries)), {"draws": repeats.assign(x=repeats.index + 1)}
    return build_chart(t, chart, tables, alt=t.format_plain("alt.selection_bias"))
