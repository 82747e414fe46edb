"""The score axis that the lesson's charts share."""

from collections.abc import Iterable
from typing import Any

import altair as alt

from pages.i18n.translator import Translator

WIDTH, HEIGHT = alt.ExprRef("width"), alt.ExprRef("height")


def create_score_axis(t: Translator, scores: Iterable[float], is_percent: bool) -> dict[str, Any]:
    """Return `alt.X` or `alt.Y` arguments that span `scores`, which are accuracies if `is_percent`."""
    values = list(scores)
    low, high = min(values), max(values)
    padding = max(0.09 * (high - low), 0.012)
    title = t.format_plain("legend.accuracy" if is_percent else "legend.r2")
    axis = alt.Axis(
        title=title, format=".0%" if is_percent else ".2~f", tickCount=5, tickMinStep=0.01, grid=True
    )
    is_out_of_range = (
        "datum.value > 1.0001 || datum.value < -0.0001" if is_percent else "datum.value > 1.0001"
    )
    axis.labelExpr = f"{is_out_of_range} ? '' : datum.label"
    return {"scale": alt.Scale(domain=(low - padding, high + padding), nice=False, zero=False), "axis": axis}
