"""A ranking: a row for each name, with a hollow mark for one score and a filled mark for another."""

from collections.abc import Sequence
from dataclasses import dataclass

import altair as alt
import numpy as np
import pandas as pd

from pages.charts import style
from pages.charts.feature_plane import FILL, SHAPE
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.line_styles import DASHED
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator

MAX_ROW_COUNT = 12  # what fits on a projector above a long sentence
ALL_ROWS = slice(None)
VALUE_WIDTH = 62  # pixels


@dataclass(frozen=True)
class RankingRow:
    """`score` is the one that is ranked, and `earlier_score` one that was ranked before it."""

    label: str
    score: float | None
    earlier_score: float | None = None
    is_marked: bool = False


@dataclass(frozen=True)
class RankingLabels:
    axis: str
    number_format: str
    score: str
    earlier_score: str = ""
    reference: str = ""
    marked: str = ""


def select_rows(
    rows: Sequence[RankingRow], required_indices: Sequence[int] = (), limit: int = MAX_ROW_COUNT
) -> list[RankingRow]:
    """Return the first of `rows` and those at `required_indices`, at most `limit`, in their order."""
    indices = list(dict.fromkeys([*required_indices[: limit // 2], *range(len(rows))]))
    return [rows[index] for index in sorted(indices[:limit])]


def build_ranking_chart(
    t: Translator,
    rows: Sequence[RankingRow],
    labels: RankingLabels,
    reference: float | None,
    color: str,
    part: slice = ALL_ROWS,
) -> ChartSpec:
    """Return `rows` from top to bottom with `labels`, their scores in `color`, and a rule at `reference`.

    Only `part` of them is drawn, on the scale of all.
    """
    table = pd.DataFrame(
        {
            "label": pd.Series([row.label for row in rows], dtype=object),
            "score": np.array([row.score for row in rows], dtype=float),
            "earlier": np.array([row.earlier_score for row in rows], dtype=float),
            "text": pd.Series([t.format_number(r.score, labels.number_format) for r in rows], dtype=object),
            "colour": pd.Series([style.RED if row.is_marked else color for row in rows], dtype=object),
            "shape": pd.Series(["diamond" if row.is_marked else "circle" for row in rows], dtype=object),
        }
    )
    values = pd.Series([*table["score"], *table["earlier"], reference], dtype=float).dropna()
    domain = [float(values.min()), float(values.max())] if len(values) else [0, 1]
    table = table[part]
    scale = alt.Scale(
        domain=domain, zero=False, nice=False, range=[10, alt.ExprRef(f"width - {VALUE_WIDTH + 10}")]
    )
    tick_format = ".0%" if labels.number_format.endswith("%") else alt.Undefined
    x = alt.X("score:Q", scale=scale, axis=alt.Axis(title=labels.axis, tickCount=4, format=tick_format))
    y_axis = alt.Axis(
        title=None, domain=False, ticks=False, grid=True, labelLimit=260, labelOverlap=False, labelFlush=False
    )
    y = alt.Y("label:N", scale=alt.Scale(domain=list(table["label"])), axis=y_axis)
    base = create_layer("rows")
    has_earlier = base.transform_filter("isValid(datum.earlier) && isValid(datum.score)")
    layers = [
        create_layer("reference").mark_rule(**DASHED.get_mark_properties(style.GRAY, 2)).encode(x),
        has_earlier.mark_rule(stroke=style.GRAY, strokeWidth=2).encode(x, y, x2="earlier:Q"),
        has_earlier.mark_point(size=90, stroke=style.GRAY, fill=style.BACKGROUND_COLOR, opacity=1).encode(
            y, x="earlier:Q"
        ),
        base.mark_point(size=130, opacity=1, strokeWidth=0)
        .encode(x, y, FILL, SHAPE)
        .properties(name="ranked"),
        base.mark_text(x="width", align="right", fontWeight=600).encode(y, text="text:N"),
    ]
    entries = [
        LegendEntry(labels.score, color, color),
        LegendEntry(labels.earlier_score, style.GRAY),
        LegendEntry(
            labels.marked if table["shape"].eq("diamond").any() else "", style.RED, style.RED, "diamond"
        ),
        DASHED.to_legend_entry(labels.reference, style.GRAY),
    ]
    tables = {"rows": table, "reference": pd.DataFrame({"score": [reference]}, dtype=float).dropna()}
    chart = alt.layer(*layers, draw_legend([entry for entry in entries if entry.label]))
    alt_text = "; ".join([labels.axis, *(table["label"] + ": " + table["text"])])
    return build_chart(t, chart, tables, alt=alt_text)
