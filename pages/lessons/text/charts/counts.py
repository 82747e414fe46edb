"""The user's message and a few training messages, as rows of word counts."""

import altair as alt
import pandas as pd

from core.text.word_counts import Corpus, count_message_words, find_similar_examples
from pages.charts import style
from pages.charts.spec import ChartSpec, build_chart, create_layer, to_expression_refs
from pages.i18n.translator import Translator
from pages.lessons.text import labels

COLUMN_COUNT, MAX_OWN_COLUMN_COUNT = 14, 11
EXAMPLES_PER_CLASS = 2
MAX_CAPTION_LENGTH = 140
HEADER_HEIGHT, CAPTION_HEIGHT, RIGHT_MARGIN = 62, 23, 34  # pixels
LAYOUT_SIGNALS = {
    "cellWidth": f"(width - {RIGHT_MARGIN}) / {COLUMN_COUNT}",
    "rowHeight": f"(height - {HEADER_HEIGHT}) / {1 + 2 * EXAMPLES_PER_CLASS}",
}
ROW_TOP = f"{HEADER_HEIGHT} + datum.row * rowHeight"
CELL_CENTER = "(datum.column + 0.5) * cellWidth"
IS_KEPT = "datum.frequency >= min_df"


def _choose_words(corpus: Corpus, texts: list[str]) -> list[str]:
    """Return the columns to show, sorted: words of the first of `texts`, then of the others."""
    own, *others = (
        [word for word in count_message_words(text) if word in corpus.vocabulary] for text in texts
    )
    in_turn = (words[index] for index in range(COLUMN_COUNT) for words in others if index < len(words))
    return sorted(list(dict.fromkeys([*own[:MAX_OWN_COLUMN_COUNT], *in_turn]))[:COLUMN_COUNT])


def _build_tables(t: Translator, corpus: Corpus, message: str) -> dict[str, pd.DataFrame]:
    class_labels = labels.format_classes(t, corpus)
    rows = [(t.format_plain("counts.own_row"), message, style.VALIDATION)] + [
        (class_labels[index], text, style.get_color(index))
        for index, text in find_similar_examples(corpus, message, EXAMPLES_PER_CLASS)
    ]
    words = _choose_words(corpus, [text for _, text, _ in rows])
    columns = [(index, word, corpus.get_document_frequency(word)) for index, word in enumerate(words)]
    cells, captions = [], []
    for row, (label, text, color) in enumerate(rows):
        counts = count_message_words(text)
        cells += [(row, index, counts[word], frequency, color) for index, word, frequency in columns]
        captions.append((row, labels.truncate_text(f"{label}: {text}", MAX_CAPTION_LENGTH)))
    return {
        "words": pd.DataFrame(columns, columns=["column", "word", "frequency"]),
        "cells": pd.DataFrame(cells, columns=["row", "column", "n", "frequency", "colour"]),
        "captions": pd.DataFrame(captions, columns=["row", "text"]),
    }


def build_counts_chart(t: Translator, corpus: Corpus, message: str) -> ChartSpec:
    """Return `message` and similar messages of `corpus` as rows. Columns below the live `min_df` fade."""
    cell_bounds = to_expression_refs(
        x="datum.column * cellWidth + 1",
        x2="(datum.column + 1) * cellWidth - 1",
        y=f"{ROW_TOP} + {CAPTION_HEIGHT}",
        y2=f"{ROW_TOP} + rowHeight - 2",
    )
    cell_fill = to_expression_refs(
        fill=f"datum.n ? datum.colour : '{style.GRAY}'",
        fillOpacity=f"{IS_KEPT} ? (datum.n ? min(0.3 + 0.15 * datum.n, 0.6) : 0.12) : 0.03",
    )
    middle = f"{ROW_TOP} + (rowHeight + {CAPTION_HEIGHT}) / 2"
    numbers = to_expression_refs(
        x=CELL_CENTER, y=middle, text=f"{IS_KEPT} ? datum.n : ''", fontWeight="datum.n ? 700 : 400"
    )
    headings = to_expression_refs(
        x=f"{CELL_CENTER} - (cellWidth < 60 ? 4 : 12)",
        angle="cellWidth < 60 ? -50 : -25",
        limit="cellWidth < 60 ? 72 : 110",
        text="datum.word",
        opacity=f"{IS_KEPT} ? 1 : 0.25",
    )
    captions = to_expression_refs(
        y=f"{ROW_TOP} + {CAPTION_HEIGHT / 2 + 1}",
        text="datum.text",
        limit="width",
        fontWeight="datum.row ? 400 : 700",
    )
    ellipses = to_expression_refs(x=f"width - {RIGHT_MARGIN / 2}", y=middle)
    chart = alt.layer(
        create_layer("cells").mark_rect(cornerRadius=4, **cell_bounds, **cell_fill),
        create_layer("cells").mark_text(**numbers),
        create_layer("words").mark_text(y=HEADER_HEIGHT - 5, align="left", fontWeight=600, **headings),
        create_layer("captions").mark_text(x=1, align="left", **captions),
        create_layer("captions").mark_text(text="…", **ellipses),
    )
    tables, alt_text = _build_tables(t, corpus, message), t.format_plain("alt.counts")
    return build_chart(
        t, chart, tables, alt=alt_text, live_signals=["min_df"], derived_signals=LAYOUT_SIGNALS
    )
