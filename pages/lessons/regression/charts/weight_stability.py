"""The sensitivity of each weight to leaving out one training row."""

from collections.abc import Sequence
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core.regression.normal_equations import NormalEquations
from core.rounding import floor_to_power_of_ten, get_exponent
from pages.charts import style
from pages.charts.scatter import DUPLICATE_COLOR, FITTED_COLOR, format_subscript
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator

# In pixels for each weight. On a phone, the footer covers the lower part of the chart.
MAX_ROW_HEIGHT = "windowSize()[0] <= 640 ? 85 : height"


def _get_placeholder(t: Translator, system: NormalEquations, index: int) -> str:
    """Return the text that replaces the weight at `index` if `system` has none, or else an empty string."""
    if index == len(system.fit.solution.weights):
        return t.format_plain("exact.copy_hint")
    return t.format_plain("exact.no_unique_solution") if system.is_singular else ""


def build_stability_chart(
    t: Translator, systems: Sequence[NormalEquations], labels: tuple[str, ...]
) -> ChartSpec:
    """Return each weight among its leave-one-out values, for the one of `systems` that `inches` selects.

    `labels` name the features and then the copy.
    """
    weight_table = pd.DataFrame(
        [
            (frame, index, weight, fit_index == 0, t.format_number(weight))
            for frame, system in enumerate(systems)
            if not system.is_singular
            for (fit_index, index), weight in np.ndenumerate(
                np.vstack([system.w[1:], system.leave_one_out_weights])
            )
        ],
        columns=["frame", "place", "x", "whole", "text"],
    )
    label_table = pd.DataFrame(
        [
            (frame, index, f"{format_subscript('w', index + 1)}  {label}", _get_placeholder(t, system, index))
            for frame, system in enumerate(systems)
            for index, label in enumerate(labels)
        ],
        columns=["frame", "place", "name", "note"],
    )
    linear_threshold = floor_to_power_of_ten(np.abs(systems[0].w[1:]).max() or 1)
    decade_count = get_exponent(max([linear_threshold, *weight_table["x"].abs()]) / linear_threshold) + 1
    exponents = range(decade_count, 0, -max(1, (decade_count + 1) // 2))
    positive_ticks = [linear_threshold * 10.0**exponent for exponent in exponents]
    ticks = sorted([0, *positive_ticks, *(-tick for tick in positive_ticks)])
    x = alt.X(
        "x:Q",
        scale=alt.Scale(type="symlog", constant=linear_threshold, domain=(2 * ticks[0], 2 * ticks[-1])),
        axis=alt.Axis(title=t.format_plain("exact.weight_axis"), values=ticks, format="~r", grid=True),
    )

    def get_row_y(offset: int) -> alt.ExprRef:
        return alt.ExprRef(f"(datum.place + 0.55) * min(height / {len(labels)}, {MAX_ROW_HEIGHT}) + {offset}")

    all_fits, label_layer = (
        create_layer(name).transform_filter("datum.frame == inches") for name in ("dots", "labels")
    )
    full_fit = all_fits.transform_filter("datum.whole")
    color = alt.ExprRef(f"datum.place == {len(labels) - 1} ? '{DUPLICATE_COLOR}' : '{FITTED_COLOR}'")
    text_properties: dict[str, Any] = {"x": 0, "align": "left", "limit": alt.ExprRef("width")}
    chart = alt.layer(
        all_fits.mark_point(y=get_row_y(0), size=110, strokeWidth=0, fill=color, opacity=0.3).encode(x),
        full_fit.mark_point(y=get_row_y(0), size=200, fill=color, stroke=style.TEXT_COLOR, opacity=1).encode(
            x
        ),
        full_fit.mark_text(y=get_row_y(20)).encode(x, text="text:N"),
        label_layer.mark_text(y=get_row_y(-24), fontWeight=600, **text_properties).encode(text="name:N"),
        label_layer.mark_text(y=get_row_y(0), fontStyle="italic", **text_properties).encode(text="note:N"),
    ).properties(title=t.format_plain("exact.stability_title"))
    tables = {"dots": weight_table, "labels": label_table}
    return build_chart(t, chart, tables, alt=t.format_plain("alt.stability"), live_signals=["inches"])
