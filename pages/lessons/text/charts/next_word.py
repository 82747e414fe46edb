"""The probabilities of the next word, and the text that has been drawn so far."""

import textwrap

import altair as alt
import numpy as np
import pandas as pd

from core.text.ngrams import STEP, TEMPERATURE, Continuations, Draw, join_tokens
from pages.charts import style
from pages.charts.spec import ChartSpec, build_chart, create_layer, create_single_mark, to_expression_refs
from pages.i18n.translator import Translator

BAR_COUNT = 8
LINE_LENGTH, MAX_PROMPT_LINE_COUNT = 36, 2
TITLE_HEIGHT, LABEL_WIDTH, VALUE_WIDTH = 30, 128, 72  # pixels
ROW_HEIGHT = f"(height - {TITLE_HEIGHT}) / {BAR_COUNT}"
ROW_CENTER = f"{TITLE_HEIGHT} + (datum.row + 0.5) * {ROW_HEIGHT}"
BAR_END = f"{LABEL_WIDTH} + datum.p * (width - {LABEL_WIDTH + VALUE_WIDTH})"
IS_CURRENT = "datum.temperature == temperature && datum.step == step"
LIVE_SIGNALS = (STEP.name, TEMPERATURE.name)
LARGE_FONT_SIZE = style.FONT_SIZE + 2


def _list_bars(t: Translator, draw: Draw) -> list[tuple[str, float]]:
    """Return the most probable words of `draw` with their probabilities. The last bar may sum the others."""
    words, probabilities = draw.followers.words, draw.probabilities
    if len(words) <= BAR_COUNT:
        return list(zip(words, probabilities, strict=True))
    last = BAR_COUNT - 1
    rest = t.format_plain("next.other_words", n=len(words) - last), probabilities[last:].sum()
    return [*zip(words[:last], probabilities[:last], strict=True), rest]


def build_probabilities_chart(t: Translator, continuations: Continuations) -> ChartSpec:
    """Return the next word's probabilities in `continuations`, at the live step and temperature."""
    bars, titles = [], []
    for temperature, draws in continuations.draws.items():
        for step, draw in enumerate(draws):
            drawn_row, context = min(draw.index, BAR_COUNT - 1), join_tokens(draw.followers.context)
            bars += [
                (temperature, step, row, *bar, row == drawn_row)
                for row, bar in enumerate(_list_bars(t, draw))
            ]
            titles.append(
                (
                    temperature,
                    step,
                    t.format_plain(f"next.{'title' if context else 'no_context'}", context=context),
                )
            )
    current = create_layer("bars").transform_filter(IS_CURRENT)
    rectangles = to_expression_refs(
        x2=BAR_END,
        y=f"{ROW_CENTER} - 0.38 * {ROW_HEIGHT}",
        y2=f"{ROW_CENTER} + 0.38 * {ROW_HEIGHT}",
        fill=f"datum.isDrawn ? '{style.ORANGE}' : '{style.BLUE}'",
    )
    text_style = to_expression_refs(y=ROW_CENTER, fontWeight="datum.isDrawn ? 700 : 400")
    values = to_expression_refs(
        x=f"{BAR_END} + 6", text="format(datum.p, '.1%') + (datum.isDrawn ? ' ←' : '')"
    )
    title = to_expression_refs(text="datum.text", limit="width")
    chart = alt.layer(
        current.mark_rect(x=LABEL_WIDTH, cornerRadius=2, **rectangles),
        current.mark_text(
            x=LABEL_WIDTH - 8, align="right", limit=LABEL_WIDTH - 8, fontSize=LARGE_FONT_SIZE, **text_style
        ).encode(text="word:N"),
        current.mark_text(align="left", **text_style, **values),
        create_layer("titles")
        .transform_filter(IS_CURRENT)
        .mark_text(x=0, y=12, align="left", fontSize=LARGE_FONT_SIZE, fontWeight=700, **title),
    )
    bar_table = pd.DataFrame(bars, columns=["temperature", "step", "row", "word", "p", "isDrawn"])
    tables = {
        "bars": bar_table.astype({"step": np.int8, "row": np.int8}),
        "titles": pd.DataFrame(titles, columns=["temperature", "step", "text"]),
    }
    return build_chart(t, chart, tables, alt=t.format_plain("alt.probabilities"), live_signals=LIVE_SIGNALS)


def _list_lines(continuations: Continuations, temperature: float) -> list[tuple[int, int, str]]:
    """Return the step, the row and the text of each state that a line has while the text grows."""
    prompt_lines = textwrap.wrap(join_tokens(continuations.prompt), LINE_LENGTH)[-MAX_PROMPT_LINE_COUNT:]
    lines = [(0, row, text) for row, text in enumerate(prompt_lines or [""])]
    for step, draw in enumerate(continuations.draws[temperature][:-1], start=1):
        _, row, text = lines[-1]
        longer = join_tokens([text, draw.word]).lstrip()
        does_fit = len(longer) <= LINE_LENGTH or len(draw.word) == 1
        lines.append((step, row, longer) if does_fit else (step, row + 1, draw.word))
    return lines


def build_text_chart(t: Translator, continuations: Continuations) -> ChartSpec:
    """Return the text of `continuations` up to the live step, at the live temperature."""
    table = pd.DataFrame(
        [(value, *line) for value in continuations.draws for line in _list_lines(continuations, value)],
        columns=["temperature", "step", "row", "text"],
    )
    # A state lasts until the next one of its line. A line is the last until the text's next state.
    table["replacedAt"] = table.groupby(["temperature", "row"]).step.shift(-1, fill_value=STEP.high + 1)
    table["lastUntil"] = table.groupby("temperature").step.shift(-1, fill_value=STEP.high + 1)
    table["rowCount"] = table.row.max() + 1
    lines = to_expression_refs(
        y=f"{TITLE_HEIGHT} + (datum.row + 0.5) * min(34, (height - {TITLE_HEIGHT}) / datum.rowCount)",
        text="datum.text + (step < datum.lastUntil ? ' ___' : '')",
        fontSize=f"clamp(width / 20, {style.FONT_SIZE}, 24)",
        limit="width",
    )
    chart = alt.layer(
        create_layer("lines")
        .transform_filter("datum.temperature == temperature && datum.step <= step && step < datum.replacedAt")
        .mark_text(x=0, align="left", **lines),
        create_single_mark().mark_text(
            x=0,
            y=12,
            align="left",
            fontSize=LARGE_FONT_SIZE,
            fontWeight=700,
            text=t.format_plain("next.text"),
        ),
    )
    return build_chart(t, chart, {"lines": table}, alt=t.format_plain("alt.text"), live_signals=LIVE_SIGNALS)
