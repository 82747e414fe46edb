"""Log odds as bars to either side of zero: of a message's words, and of the filter's strongest words."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import altair as alt
import pandas as pd

from core.text import naive_bayes
from core.text.naive_bayes import ALPHA, AlphaRange, Prediction
from core.text.word_counts import count_message_words
from pages.charts import style
from pages.charts.spec import ChartSpec, build_chart, create_layer, to_expression_refs
from pages.i18n.translator import Translator
from pages.lessons.text import labels

MAX_WORD_ROW_COUNT, EXTREME_WORD_COUNT = 10, 6
HEADER_HEIGHT, VALUE_WIDTH, MAX_ROW_HEIGHT = 44, 48, 34  # pixels
ROW_HEIGHT = f"min({MAX_ROW_HEIGHT}, (height - {HEADER_HEIGHT}) / datum.rowCount)"
ROW_CENTER = f"{HEADER_HEIGHT} + (datum.row + 0.5) * {ROW_HEIGHT}"
SIDE = "(datum.end < 0 ? -1 : 1)"


class Bar(NamedTuple):
    label: str
    value: float | None  # None for an unknown word
    earlier_value: float | None = None  # without the user's examples


def _to_pixels(fraction: str) -> str:
    return f"width / 2 + {fraction} * (width / 2 - {VALUE_WIDTH})"


def _build_bar_table(t: Translator, frames: Mapping[float, Sequence[Bar]]) -> pd.DataFrame:
    """Return the bars of all `frames`, with lengths in [-1, 1]. All frames share one scale."""
    values = [value for bars in frames.values() for bar in bars for value in bar[1:] if value]
    scale, unknown = max(map(abs, values), default=1), t.format_plain("filter.unknown_word")
    rows = [
        (
            *(alpha, row, len(bars), label, (value or 0) / scale),
            unknown if value is None else t.format_number(value, "+.2f"),
            float("nan") if earlier_value is None else earlier_value / scale,
        )
        for alpha, bars in frames.items()
        for row, (label, value, earlier_value) in enumerate(bars)
    ]
    return pd.DataFrame(rows, columns=["alpha", "row", "rowCount", "label", "end", "text", "earlier"])


def _build_bar_chart(
    t: Translator,
    frames: Mapping[float, Sequence[Bar]],
    class_labels: Sequence[str],
    name: str,
    titles: Mapping[float, str],
) -> ChartSpec:
    """Return the bars in `frames` under the one of `titles` at the live alpha. `name` keys the alt text."""
    bars = create_layer("bars").transform_filter("datum.alpha == alpha")
    rectangles = to_expression_refs(
        x="width / 2",
        x2=_to_pixels("datum.end"),
        y=f"{ROW_CENTER} - 0.38 * {ROW_HEIGHT}",
        y2=f"{ROW_CENTER} + 0.38 * {ROW_HEIGHT}",
        fill=f"datum.end < 0 ? '{style.get_color(0)}' : '{style.get_color(1)}'",
    )
    words = to_expression_refs(
        x=f"width / 2 - 6 * {SIDE}",
        y=ROW_CENTER,
        align="datum.end < 0 ? 'left' : 'right'",
        text="datum.label",
        limit="width / 2 - 8",
    )
    values = to_expression_refs(
        x=f"{_to_pixels('datum.end')} + 6 * {SIDE}",
        y=ROW_CENTER,
        align="datum.end < 0 ? 'right' : 'left'",
        text="datum.text",
    )
    earlier = to_expression_refs(x=_to_pixels("datum.earlier"), y=f"{ROW_CENTER} + 0.4 * {ROW_HEIGHT}")
    headings = to_expression_refs(
        x="datum.side * width", align="datum.side ? 'right' : 'left'", text="datum.text", limit="width / 2"
    )
    title = to_expression_refs(text="datum.text", limit="width")
    chart = alt.layer(
        bars.mark_rect(cornerRadius=2, **rectangles),
        bars.mark_text(fontWeight=600, **words),
        bars.mark_text(**values),
        bars.transform_filter("isValid(datum.earlier)").mark_point(
            shape="triangle-up", size=70, opacity=1, fill=style.TEXT_COLOR, strokeWidth=0, **earlier
        ),
        create_layer("headings").mark_text(y=HEADER_HEIGHT - 11, **headings),
        create_layer("titles")
        .transform_filter("datum.alpha == alpha")
        .mark_text(x=0, y=10, align="left", fontSize=style.FONT_SIZE + 2, fontWeight=700, **title),
    )
    tables = {
        "bars": _build_bar_table(t, frames),
        "headings": pd.DataFrame({"side": [0, 1], "text": [f"← {class_labels[0]}", f"{class_labels[1]} →"]}),
        "titles": pd.DataFrame({"alpha": list(titles), "text": list(titles.values())}),
    }
    return build_chart(t, chart, tables, alt=t.format_plain(f"alt.{name}"), live_signals=[ALPHA.name])


def build_message_chart(t: Translator, fits: AlphaRange, earlier: AlphaRange, message: str) -> ChartSpec:
    """Return the terms of the log odds of `message` in `fits`. Triangles mark those in `earlier`."""
    counts, predictions = count_message_words(message), fits.predict(message)
    compared = [predictions, earlier.predict(message)] if fits.corpus.added else [predictions]
    contributions = predictions[ALPHA.default].contributions
    ranked_words = sorted(counts, key=lambda word: -abs(contributions.get(word, 0)))
    other_words = ranked_words[MAX_WORD_ROW_COUNT - 1 :] if len(counts) > MAX_WORD_ROW_COUNT else []
    words = [word for word in counts if word not in other_words]
    row_labels = [
        t.format_plain("filter.prior"),
        *(word if counts[word] == 1 else f"{counts[word]} × {word}" for word in words),
        *([t.format_plain("filter.other_words", n=len(other_words))] if other_words else []),
    ]

    def list_values(prediction: Prediction) -> list[float | None]:
        rest = sum(prediction.contributions.get(word, 0) for word in other_words)
        return [prediction.prior, *map(prediction.contributions.get, words), rest][: len(row_labels)]

    frames, titles, class_labels = {}, {}, labels.format_classes(t, fits.corpus)
    for alpha, prediction in predictions.items():
        columns = (list_values(by_alpha[alpha]) for by_alpha in compared)
        frames[alpha] = [Bar(*cells) for cells in zip(row_labels, *columns, strict=True)]
        titles[alpha] = t.format_plain(
            "filter.sum", z=prediction.log_odds, label=class_labels[prediction.class_index]
        )
    return _build_bar_chart(t, frames, class_labels, "message", titles)


def build_extreme_words_chart(t: Translator, fits: AlphaRange) -> ChartSpec:
    """Return the words to which `fits` give the highest and the lowest weights."""
    frames = {
        alpha: [Bar(*item) for item in naive_bayes.find_extreme_words(classifier, EXTREME_WORD_COUNT).items()]
        for alpha, classifier in fits.classifiers.items()
    }
    class_labels = labels.format_classes(t, fits.corpus)
    titles = dict.fromkeys(frames, t.format_plain("filter.extreme_words"))
    return _build_bar_chart(t, frames, class_labels, "extreme_words", titles)
