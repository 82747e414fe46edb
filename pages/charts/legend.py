"""An explicit legend, which can explain several kinds of mark in one row."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import altair as alt

from core.datasets.catalog import Dataset
from pages.charts import style
from pages.i18n.translator import Translator


@dataclass(frozen=True)
class LegendEntry:
    label: str
    stroke: Any
    fill: Any = style.TRANSPARENT
    shape: str = "circle"  # "stroke" is a line


def get_class_entries(t: Translator, dataset: Dataset) -> list[LegendEntry]:
    """Return a legend entry for each class of `dataset`."""
    return [
        LegendEntry(
            t.get_value_label(dataset, name), style.get_color(i), style.get_color(i), style.get_shape(i)
        )
        for i, name in enumerate(dataset.classes)
    ]


def draw_legend(entries: Sequence[LegendEntry]) -> alt.Chart:
    """Return a top-level layer with the legend of `entries`. Other layers need `scale=None` for shape."""

    def select_color(colors: list[Any]) -> alt.ExprRef:
        expressions = (color.expr if isinstance(color, alt.ExprRef) else f"'{color}'" for color in colors)
        return alt.ExprRef(f"[{', '.join(expressions)}][indexof(domain('shape'), datum.value)]")

    widths = [30 + 6.6 * min(len(entry.label), 32) for entry in entries]
    max_width = "(containerSize()[0] - 50)"
    legend = alt.Legend(
        title=None,
        columns=alt.ExprRef(
            f"{max_width} > {sum(widths):.0f} ? 0 : max(1, floor({max_width} / {max(widths):.0f}))"
        ),
        symbolSize=90,
        symbolStrokeWidth=1.8,
        symbolOpacity=1,
    )
    scale = alt.Scale(domain=[entry.label for entry in entries], range=[entry.shape for entry in entries])
    fills, strokes = (
        select_color([entry.fill for entry in entries]),
        select_color([entry.stroke for entry in entries]),
    )
    empty_layer = alt.Chart(alt.sequence(0, 0)).mark_point(fill=fills, stroke=strokes)
    return empty_layer.encode(alt.Shape("label:N", scale=scale, legend=legend))
