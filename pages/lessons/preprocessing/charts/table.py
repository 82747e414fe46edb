"""A small table, drawn as a chart so that its content can depend on a live signal."""

import textwrap
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise
from typing import Any

import altair as alt
import pandas as pd

from core.datasets.catalog import Dataset
from pages.charts import style
from pages.charts.spec import ChartSpec, build_chart, create_layer, create_single_mark
from pages.i18n.translator import Translator

TITLE_HEIGHT, HEADER_HEIGHT, CHARACTER_WIDTH = 22, 38, 7.2  # in pixels
BODY_TOP = TITLE_HEIGHT + HEADER_HEIGHT
MAX_COLUMN_CHARACTERS = 16  # longer text does not widen its column


@dataclass(frozen=True)
class Column:
    """A column of formatted `cells`."""

    name: str
    cells: Sequence[str]
    fills: Sequence[str] = ()  # each cell's background color
    category: str = ""  # set for a one-hot column; those of one feature share `name` as a spanning header

    @property
    def header_lines(self) -> list[str]:
        """The header's one or two lines, without a spanning header."""
        if self.category:
            return [self.category]
        first_line, *other_lines = textwrap.wrap(self.name, 10, break_long_words=False) or [""]
        return [first_line, " ".join(other_lines)] if other_lines else [first_line]

    @property
    def width(self) -> float:
        """The width in pixels."""
        max_length = max(4, *map(len, [*self.header_lines, *self.cells]))
        return 6 + CHARACTER_WIDTH * min(MAX_COLUMN_CHARACTERS, max_length)


@dataclass(frozen=True)
class Table:
    """`titles` maps a column index to the title that starts above it. Column 0 holds the row numbers."""

    titles: Mapping[int, str]
    row_indices: Sequence[int]
    columns: Sequence[Column]


def format_cell(t: Translator, dataset: Dataset, value: float | str) -> str:
    """Return the text of `value`, which is a number, a category of `dataset`, or missing."""
    if pd.isna(value):
        return t.format_plain("missing")
    return t.get_value_label(dataset, value) if isinstance(value, str) else t.format_number(value)


def _get_all_columns(t: Translator, table: Table) -> list[Column]:
    row_numbers = Column(t.format_plain("row"), [str(index + 1) for index in table.row_indices])
    return [row_numbers, *table.columns]


def compute_table_width(t: Translator, table: Table) -> float:
    """Return the width in pixels at which no text of `table` is truncated."""
    return sum(column.width for column in _get_all_columns(t, table))


def _build_marks(t: Translator, table: Table) -> list[dict]:
    """Return the marks of `table`. x is a fraction of the chart's width, and a header's `line` counts up."""
    columns, table_width = _get_all_columns(t, table), compute_table_width(t, table)
    edges = [edge / table_width for edge in accumulate((column.width for column in columns), initial=0.0)]
    x_ranges = [{"left": left, "right": right} for left, right in pairwise(edges)]
    marks: list[dict] = [
        {"kind": "title", "left": edges[i], "right": 1, "text": text} for i, text in table.titles.items()
    ]
    for column, x_range in zip(columns, x_ranges, strict=True):
        for line_index, text in enumerate(reversed(column.header_lines)):
            marks.append(x_range | {"kind": "head", "text": text, "line": line_index})
        row_height = 1 / len(column.cells)
        for i, text in enumerate(column.cells):
            fill = column.fills[i] if column.fills else style.TRANSPARENT
            y_range = {"top": i * row_height, "tall": row_height}
            marks.append(x_range | {"kind": "cell", "text": text, "tint": fill} | y_range)
    one_hot_indices = (i for i, column in enumerate(columns) if column.category)
    for name, group in groupby(one_hot_indices, lambda i: columns[i].name):
        column_indices = list(group)
        span = {"left": edges[column_indices[0]], "right": edges[column_indices[-1] + 1]}
        marks += [span | {"kind": "head", "text": name, "line": 1}, span | {"kind": "brace"}]
    return marks


def build_table_chart(
    t: Translator, tables: Sequence[Table], table_index: str = "0", live_signals: Sequence[str] = ()
) -> ChartSpec:
    """Return a chart of the one of `tables` at `table_index`, a Vega expression in `live_signals`."""
    marks = pd.DataFrame(
        [mark | {"sheet": i} for i, table in enumerate(tables) for mark in _build_marks(t, table)]
    )

    def filter_marks(kind: str) -> alt.Chart:
        return create_layer("marks").transform_filter(f"datum.kind == '{kind}' && datum.sheet == sheet")

    def to_body_y(fraction: str) -> alt.ExprRef:
        return alt.ExprRef(f"{BODY_TOP} + ({fraction}) * (height - {BODY_TOP + 6})")

    left, right = alt.ExprRef("datum.left * width"), alt.ExprRef("datum.right * width")
    top, bottom = to_body_y("datum.top"), to_body_y("datum.top + datum.tall")
    max_text_width = alt.ExprRef("(datum.right - datum.left) * width - 3")
    centered: dict[str, Any] = {
        "x": alt.ExprRef("(datum.left + datum.right) / 2 * width"),
        "limit": max_text_width,
    }
    header_y = alt.ExprRef(f"{BODY_TOP - 9} - 18 * datum.line")
    text_layers = [
        filter_marks("title").mark_text(
            x=left, y=10, limit=max_text_width, align="left", fontSize=15, fontWeight=600
        ),
        filter_marks("head").mark_text(y=header_y, fontWeight=600, **centered),
        filter_marks("cell").mark_text(y=to_body_y("datum.top + datum.tall / 2"), **centered),
    ]
    inset: dict[str, Any] = {
        "x": alt.ExprRef("datum.left * width + 4"),
        "x2": alt.ExprRef("datum.right * width - 4"),
    }
    backgrounds = filter_marks("cell").mark_rect(x=left, x2=right, y=top, y2=bottom, opacity=0.28)
    chart = alt.layer(
        create_single_mark().mark_rect(
            x=0, x2=alt.ExprRef("width"), y=TITLE_HEIGHT, y2=BODY_TOP, fill=style.GRAY, opacity=0.16
        ),
        filter_marks("brace").mark_rect(
            y=TITLE_HEIGHT + HEADER_HEIGHT / 2, height=1, fill=style.GRAY, **inset
        ),
        backgrounds.encode(alt.Fill("tint:N", scale=None)),
        filter_marks("cell").mark_rect(x=left, x2=right, y=bottom, height=1, fill=style.GRAY, opacity=0.3),
        *(layer.encode(text="text:N") for layer in text_layers),
    )
    column_names = ", ".join(column.name for column in tables[0].columns)
    return build_chart(
        t,
        chart,
        {"marks": marks},
        alt=t.format_plain("alt.table", column_names=column_names),
        live_signals=live_signals,
        derived_signals={"sheet": table_index},
    )
