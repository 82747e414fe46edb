"""What both diagrams of a network share: their plane, and the lines that stand for weights."""

from typing import Any

import altair as alt

from pages.charts import style
from pages.charts.legend import LegendEntry, draw_legend
from pages.i18n.translator import Translator

POSITIVE_COLOR, NEGATIVE_COLOR = style.GREEN, style.PINK
# Both run from 0 to 1, from the top left.
X = alt.X("x:Q", scale=alt.Scale(domain=(0, 1)), axis=None)
Y = alt.Y("y:Q", scale=alt.Scale(domain=(1, 0)), axis=None)


def draw_weights(edges: alt.Chart, half_width_weight: float, **mark_properties: Any) -> alt.Chart:
    """Return a line from (x, y) to (x2, y2) for each row of `edges`, styled by its field `weight`.

    The width levels off as the weight grows, and is half its maximum at `half_width_weight`.
    """
    return (
        edges.mark_rule(
            stroke=alt.ExprRef(f"datum.weight < 0 ? '{NEGATIVE_COLOR}' : '{POSITIVE_COLOR}'"),
            strokeDash=alt.ExprRef("datum.weight < 0 ? [7, 3] : [1, 0]"),
            strokeWidth=alt.ExprRef(
                f"0.2 + 7 * abs(datum.weight) / (abs(datum.weight) + {half_width_weight})"
            ),
            **mark_properties,
        )
        .encode(X, Y, alt.X2("x2:Q"), alt.Y2("y2:Q"))
        .properties(name="weights")
    )


def draw_weight_legend(t: Translator, *extra_entries: LegendEntry) -> alt.Chart:
    """Return the legend for the lines of `draw_weights`, and `extra_entries`."""
    positive = LegendEntry(t.format_plain("legend.positive"), POSITIVE_COLOR, shape="M-1.4,0H1.4")
    negative = LegendEntry(t.format_plain("legend.negative"), NEGATIVE_COLOR, shape="M-1.4,0h1.1M.3,0h1.1")
    return draw_legend([positive, negative, *extra_entries])
