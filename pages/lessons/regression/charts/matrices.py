"""The normal equations as matrices of numbers. The entries that the copy in inches adds are highlighted."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import altair as alt
import numpy as np
import pandas as pd

from core.regression.normal_equations import NormalEquations
from core.rounding import count_decimals
from pages.charts import style
from pages.charts.scatter import DUPLICATE_COLOR, FITTED_COLOR, format_subscript
from pages.charts.spec import ChartSpec, build_chart, create_layer, to_expression_refs
from pages.i18n.translator import Translator

MAX_VISIBLE_ROWS = 5  # of X
MATRIX_GAP = 0.4  # in columns
DIGIT_WIDTH = 0.52  # as a fraction of the font size
MAX_FONT_SIZE = 19
FALLBACK_PRECISIONS = (3, 2, 1)  # significant digits for a number that does not fit its cell


@dataclass(frozen=True)
class MatrixBlock:
    """A matrix and its position, in columns and rows. NaN marks omitted rows or undetermined weights."""

    title: str
    values: np.ndarray
    left: float
    top: float

    @property
    def bounds(self) -> tuple[float, float, float, float]:
        """The left, top, right and bottom edge."""
        row_count, column_count = self.values.shape
        return self.left, self.top, self.left + column_count, self.top + row_count


def _build_blocks(system: NormalEquations) -> list[MatrixBlock]:
    weight_count, rows = len(system.w), np.c_[system.X, system.y][: MAX_VISIBLE_ROWS + 1]
    rows[MAX_VISIBLE_ROWS:] = np.nan
    w = np.full(weight_count, np.nan) if system.is_singular else system.w
    target_left, equations_top = weight_count + 1 + 2 * MATRIX_GAP, len(rows) + 3.5
    return [
        MatrixBlock("X", rows[:, :-1], 0, 2),
        MatrixBlock("y", rows[:, -1:], target_left, 2),
        MatrixBlock("XᵀX", system.XtX, 0, equations_top),
        MatrixBlock("w", w[:, None], weight_count + MATRIX_GAP, equations_top),
        MatrixBlock("Xᵀy", system.Xty[:, None], target_left, equations_top),
    ]


def _format_variants(t: Translator, value: float) -> str:
    """Return `value` to six significant digits and to each of `FALLBACK_PRECISIONS`, joined by "|"."""

    def format_shortest(digits: int) -> str:
        fixed_point = t.format_number(value, f".{min(count_decimals(value, digits), 15)}f")
        scientific = re.sub(r"e\+?(−?)0?", r"e\1", t.format_number(value, f".{digits - 1}e"))
        return min(fixed_point, scientific, key=len)

    return "|".join([t.format_number(value, ".6g"), *map(format_shortest, FALLBACK_PRECISIONS)])


def _iter_texts(t: Translator, blocks: Sequence[MatrixBlock]) -> Iterator[tuple[float, float, str, bool]]:
    """Yield x, y, the text and whether it is bold, for each title, entry and operator of `blocks`."""
    X, _, _, w, _ = blocks
    for block in blocks:
        left, top, right, _ = block.bounds
        yield (left + right) / 2, top - (1.5 if block.top == X.top else 0.5), block.title, True
        placeholder = "?" if block is w else "⋮"
        for (i, j), value in np.ndenumerate(block.values):
            text = placeholder if np.isnan(value) else _format_variants(t, value)
            yield left + j + 0.5, top + i + 0.5, text, block is w
    for j in range(1, X.values.shape[1]):
        yield j + 0.5, X.top - 0.5, format_subscript("x", j), False
    left, top, right, bottom = w.bounds
    for x, operator in ((left - MATRIX_GAP / 2, "·"), (right + MATRIX_GAP / 2, "=")):
        yield x, (top + bottom) / 2, operator, True


def _iter_brackets(blocks: Sequence[MatrixBlock]) -> Iterator[tuple[float, float, float, float]]:
    """Yield x, y, x2 and y2 of each line segment of the brackets around `blocks`."""
    for left, top, right, bottom in (block.bounds for block in blocks):
        for edge, tip in ((left, left + 0.08), (right, right - 0.08)):
            yield from ((edge, top, edge, bottom), (edge, top, tip, top), (edge, bottom, tip, bottom))


def _iter_highlights(
    blocks: Sequence[MatrixBlock], has_copy: bool
) -> Iterator[tuple[float, float, float, float, str]]:
    """Yield the bounds and color behind the weights and, if `has_copy`, the copy's column and equation."""
    X, _, XtX, w, Xty = blocks
    yield *w.bounds, FITTED_COLOR
    if has_copy:
        for _, top, right, bottom in (X.bounds, XtX.bounds):
            yield right - 1, top, right, bottom, DUPLICATE_COLOR
        left, _, right, bottom = XtX.bounds
        yield left, bottom - 1, right - 1, bottom, DUPLICATE_COLOR
        yield Xty.left, bottom - 1, Xty.left + 1, bottom, DUPLICATE_COLOR


def _build_table(frames: Sequence[Iterator[tuple]], *columns: str) -> pd.DataFrame:
    """Return the records of all `frames` with their frame's index. Each has x, y and then `columns`."""
    records = [(index, *record) for index, frame in enumerate(frames) for record in frame]
    return pd.DataFrame(records, columns=["frame", "x", "y", *columns])


def build_matrix_chart(t: Translator, systems: Sequence[NormalEquations]) -> ChartSpec:
    """Return the matrices of the one of `systems` that the live value of `inches` selects."""
    frames = [_build_blocks(system) for system in systems]
    highlight_frames = [_iter_highlights(blocks, has_copy=i > 0) for i, blocks in enumerate(frames)]
    tables = {
        "texts": _build_table([_iter_texts(t, blocks) for blocks in frames], "text", "bold"),
        "brackets": _build_table([_iter_brackets(blocks) for blocks in frames], "x2", "y2"),
        "bands": _build_table(highlight_frames, "x2", "y2", "colour"),
    }
    texts, brackets, highlights = (
        create_layer(name).transform_filter("datum.frame == inches") for name in tables
    )
    texts = texts.transform_calculate(spellings="split(datum.text, '|')")
    position = to_expression_refs(x="datum.x * cell", y="datum.y * line")
    bounds = position | to_expression_refs(x2="datum.x2 * cell", y2="datum.y2 * line")
    variants = (f"datum.spellings[{i}]" for i in range(len(FALLBACK_PRECISIONS)))
    first_fitting_variant = "".join(
        f"{DIGIT_WIDTH} * font * length({variant}) < cell - 4 ? {variant} : " for variant in variants
    )
    text_properties = to_expression_refs(
        text=f"{first_fitting_variant}peek(datum.spellings)",
        fontSize="font",
        fontWeight="datum.bold ? 700 : 400",
        limit="cell",
    )
    segment_channels = {name: alt.value(expression) for name, expression in bounds.items()}
    chart = alt.layer(
        highlights.mark_rect(fill=alt.ExprRef("datum.colour"), fillOpacity=style.REGION_OPACITY, **bounds),
        brackets.mark_rule(stroke=style.TEXT_COLOR, strokeWidth=1.5, strokeCap="square").encode(
            **segment_channels
        ),
        texts.mark_text(**position, **text_properties).properties(name="numbers"),
    )
    widths, heights = ([blocks[-1].bounds[edge] for blocks in frames] for edge in (2, 3))
    max_text_width = DIGIT_WIDTH * max(len(text.split("|")[0]) for text in tables["texts"]["text"])
    derived_signals = {
        "cell": f"width / {widths}[inches || 0]",
        "line": f"height / {max(heights) + 0.1}",
        "font": f"clamp(min((cell - 6) / {max_text_width}, 0.8 * line), {style.FONT_SIZE}, {MAX_FONT_SIZE})",
    }
    return build_chart(
        t,
        chart,
        tables,
        alt=t.format_plain("alt.matrices"),
        live_signals=["inches"],
        derived_signals=derived_signals,
    )
