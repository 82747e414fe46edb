"""A grouped bar chart of validation scores, with highlighted bars and the baseline."""

from collections.abc import Mapping, Sequence

import altair as alt
import pandas as pd

from core.datasets.catalog import Dataset
from core.expressions import Calculation
from pages.charts import style
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator

LEFT_MARGIN, RIGHT_MARGIN = 96, 54  # for the bars' labels and values, in pixels


def _get_bar_length(score: Calculation) -> float:
    """Return the value of `score`, or 0 if it is negative or undefined."""
    return 0.0 if score.value is None else max(0.0, score.value)


def build_score_bar_chart(
    t: Translator,
    dataset: Dataset,
    groups: Mapping[str, Mapping[str, Calculation]],
    baseline: Calculation,
    highlight_test: str,
    live_signals: Sequence[str] = (),
) -> ChartSpec:
    """Return a bar for each score on `dataset` in `groups` (by title, then by label), and `baseline`.

    `highlight_test` is a Vega expression in `live_signals` and the indices `datum.group` and `datum.bar`.
    """
    bar_rows, title_rows, line_count = [], [], 0.0
    for group_index, (title, scores) in enumerate(groups.items()):
        title_rows.append({"line": line_count + 0.6, "text": title})
        for bar_index, (label, score) in enumerate(scores.items()):
            content = {"label": label, "score": _get_bar_length(score), "text": t.format_number(score)}
            position = {"group": group_index, "bar": bar_index, "line": line_count + bar_index + 1.5}
            bar_rows.append(content | position)
        line_count += len(scores) + 1.15

    def to_x(score: str | float) -> alt.ExprRef:
        return alt.ExprRef(f"{LEFT_MARGIN} + {score} * (width - {LEFT_MARGIN + RIGHT_MARGIN})")

    def to_y(line_offset: float = 0) -> alt.ExprRef:
        return alt.ExprRef(f"22 + (datum.line + {line_offset}) / {line_count} * (height - 40)")

    font_weight = alt.ExprRef(f"{highlight_test} ? 700 : 400")
    fill = alt.ExprRef(f"'{style.VALIDATION}' + ({highlight_test} ? '' : '55')")
    baseline_x = to_x(_get_bar_length(baseline))
    heading_rows = [{"text": t.format_plain("score_bars.accuracy" if dataset.classes else "score_bars.r2")}]
    baseline_rows = [{"text": f"{t.format_plain('scores.baseline')} {t.format_number(baseline)}"}]
    bars = create_layer("bars")
    text_layers = [
        bars.mark_text(x=to_x("datum.score"), dx=5, y=to_y(), align="left", fontWeight=font_weight),
        create_layer("titles").mark_text(
            x=0, y=to_y(), align="left", fontWeight=600, limit=alt.ExprRef("width")
        ),
        create_layer("notes").mark_text(x=0, y=10, align="left", fontSize=15, fontWeight=600),
        create_layer("floor").mark_text(x=baseline_x, y=alt.ExprRef("height - 8")),
    ]
    labels = bars.mark_text(x=LEFT_MARGIN - 6, y=to_y(), align="right", fontWeight=font_weight)
    chart = alt.layer(
        bars.mark_rect(x=LEFT_MARGIN, x2=to_x("datum.score"), y=to_y(-0.38), y2=to_y(0.38), fill=fill),
        bars.mark_rect(x=baseline_x, width=1.5, y=to_y(-0.5), y2=to_y(0.5), fill=style.TEXT_COLOR),
        labels.encode(text="label:N"),
        *(layer.encode(text="text:N") for layer in text_layers),
    )
    rows_by_table = {"bars": bar_rows, "titles": title_rows, "notes": heading_rows, "floor": baseline_rows}
    tables = {name: pd.DataFrame(rows) for name, rows in rows_by_table.items()}
    return build_chart(t, chart, tables, alt=t.format_plain("alt.score_bars"), live_signals=live_signals)
