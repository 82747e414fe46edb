"""Error by complexity: the expected error as stacked components, and one sample's two errors."""

import math
from itertools import pairwise
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core.bias_variance.decomposition import Decomposition, Tradeoff
from core.bias_variance.simulation import Simulation
from core.bias_variance.single_sample import Sample
from core.expressions import Calculation
from core.rounding import round_up_step
from pages.charts import score_curves, style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.spec import ChartSpec, build_chart, create_layer, draw_halo_label
from pages.i18n.translator import Translator
from pages.lessons.bias_variance.charts.fits import BIAS_COLOR, NOISE_COLOR, VARIANCE_COLOR

# In stacking order, from the bottom up. The keys are also text keys.
COMPONENT_COLORS = {"noise": NOISE_COLOR, "squared_bias": BIAS_COLOR, "variance": VARIANCE_COLOR}
# Noise is translucent, because in grayscale it would otherwise look like bias.
COMPONENT_FILLS = COMPONENT_COLORS | {"noise": f"{NOISE_COLOR}48"}
MAX_TICK_INTERVALS = 5


def get_components(decomposition: Decomposition) -> dict[str, Calculation]:
    """Return the three components of `decomposition` by their keys in `COMPONENT_COLORS`."""
    return {
        "squared_bias": decomposition.squared_bias,
        "variance": decomposition.variance,
        "noise": decomposition.noise,
    }


def compute_ticks(max_value: float) -> list[float]:
    """Return evenly spaced round values from 0 to the first one that reaches `max_value`."""
    min_step = max_value / MAX_TICK_INTERVALS
    step = round_up_step(min_step)
    if min_step >= 1:
        step = int(step)  # the chart's expressions then read 10, not 10.0
    return [round(i * step, 12) for i in range(math.ceil(max_value / step) + 1)]


def _compute_y_limit(tradeoff: Tradeoff) -> float:
    """Return the upper limit of the y axis. It clips a very large variance, so the minimum stays legible."""
    max_error = max(decomposition.total for decomposition in tradeoff.decompositions.values())
    best_error = tradeoff.decompositions[tradeoff.best_value].total
    max_relevant_error = max(1.2 * tradeoff.baseline.total, 2 * best_error)
    return max(min(1.1 * max_error, max_relevant_error), tradeoff.baseline.total / 20)


def _create_complexity_axis(t: Translator, simulation: Simulation) -> alt.X:
    parameter = simulation.parameter
    ticks = [value for value in simulation.predictions if parameter.high <= 10 or value % 2]
    axis = alt.Axis(title=t.format_plain(f"parameters.{parameter.name}.axis"), values=ticks, format="d")
    scale = alt.Scale(domain=(parameter.low - 0.6, parameter.high + 0.6), nice=False, zero=False)
    return alt.X("x:Q", scale=scale, axis=axis)


def _build_bar_table(tradeoff: Tradeoff, y_limit: float) -> pd.DataFrame:
    """Return a rectangle for each complexity and component of `tradeoff`, clipped at `y_limit`."""
    rows = []
    for value, decomposition in tradeoff.decompositions.items():
        components = get_components(decomposition)
        edges = np.minimum(np.cumsum([0, *(float(components[name]) for name in COMPONENT_FILLS)]), y_limit)
        rows += [
            (value, value - 0.43, value + 0.43, low, high, color)
            for (low, high), color in zip(pairwise(edges), COMPONENT_FILLS.values(), strict=True)
        ]
    return pd.DataFrame(rows, columns=["value", "x", "x2", "y", "y2", "colour"])


def _build_total_table(t: Translator, tradeoff: Tradeoff, y_limit: float) -> pd.DataFrame:
    """Return the expected and the training error at each complexity of `tradeoff`, clipped at `y_limit`."""
    rows = []
    for value, decomposition in tradeoff.decompositions.items():
        total, training_error = decomposition.total, tradeoff.training_errors[value]
        label = t.format_number(decomposition.error)
        rows.append((value, min(total, y_limit), total > y_limit, label, min(training_error, y_limit)))
    return pd.DataFrame(rows, columns=["x", "y", "beyond", "text", "training"])


def build_decomposition_chart(t: Translator, tradeoff: Tradeoff) -> ChartSpec:
    """Return the components of `tradeoff` as stacked bars, with the training error as a line."""
    parameter, y_limit = tradeoff.simulation.parameter, _compute_y_limit(tradeoff)
    signal, x = parameter.name, _create_complexity_axis(t, tradeoff.simulation)
    y_axis = alt.Axis(title=t.format_plain("legend.expected_error"), tickCount=4, grid=True, format="~r")
    y_scale = alt.Scale(domain=(0, y_limit), nice=False, range=[alt.ExprRef("height"), 34])
    y = alt.Y("y:Q", scale=y_scale, axis=y_axis)
    opacity = alt.ExprRef(f"datum.value == {signal} ? 1 : 0.65")
    bars = create_layer("blocks").mark_rect(fillOpacity=opacity, stroke=style.BACKGROUND_COLOR, strokeWidth=1)
    totals = create_layer("totals").encode(x, y)
    current = totals.transform_filter(f"datum.x == {signal}")
    best = create_layer("best").encode(x, y)
    training = totals.transform_calculate(y="datum.training")
    label_properties: dict[str, Any] = {
        "dy": alt.ExprRef("datum.beyond ? -22 : -10"),
        "dx": alt.ExprRef("min(0, width + 6 - scale('x', datum.x) - 4 * length(datum.text))"),
        "fontWeight": 700,
    }
    layers = [
        bars.encode(x, y, alt.Fill("colour:N", scale=None, legend=None), x2="x2:Q", y2="y2:Q"),
        totals.transform_filter("datum.beyond").mark_point(
            shape="triangle-up", size=110, fill=VARIANCE_COLOR, strokeWidth=0, opacity=1, yOffset=-7
        ),
        training.mark_line(stroke=style.BACKGROUND_COLOR, strokeWidth=5, strokeJoin="round"),
        training.mark_line(stroke=style.TRAINING, strokeWidth=2.5, strokeJoin="round"),
        current.transform_calculate(y="datum.training").mark_point(
            size=110, fill=style.TRAINING, stroke=style.BACKGROUND_COLOR, opacity=1
        ),
        best.mark_rule(y2=18, yOffset=-22, stroke=style.TEXT_COLOR, strokeDash=[3, 3]),
        best.mark_text(align=alt.ExprRef("datum.side")).encode(y=alt.value(8), text="text:N"),
        draw_halo_label(current.encode(text="text:N"), "total", **label_properties),
    ]
    entries = [
        LegendEntry(t.format_plain(f"legend.{name}"), style.TRANSPARENT, fill, "square")
        for name, fill in reversed(COMPONENT_FILLS.items())
    ]
    entries.append(LegendEntry(t.format_plain("legend.training"), style.TRAINING, shape="stroke"))
    best_value, total_table = tradeoff.best_value, _build_total_table(t, tradeoff, y_limit)
    alignment = {parameter.low: "left", parameter.high: "right"}.get(best_value, "center")
    best_table = total_table[total_table.x == best_value].assign(
        text=t.format_plain("legend.best", value=best_value), side=alignment
    )
    tables = {"blocks": _build_bar_table(tradeoff, y_limit), "totals": total_table, "best": best_table}
    best_model = t.format_plain(f"complexity.{signal}", value=best_value)
    alt_text = t.format_plain("alt.decomposition", best_model=best_model)
    return build_chart(
        t, alt.layer(*layers, draw_legend(entries)), tables, alt=alt_text, live_signals=[signal]
    )


def build_sample_error_chart(
    t: Translator, tradeoff: Tradeoff, sample: Sample, is_validation_shown: bool
) -> ChartSpec:
    """Return the training error of `sample` by complexity, and its validation error if `is_validation_shown`.

    The y axis comes from `tradeoff`, so it is the same for every sample. It clamps at its last tick.
    """
    simulation, ticks = sample.simulation, compute_ticks(1.2 * _compute_y_limit(tradeoff))
    rows = []
    for value, predictions in simulation.predictions.items():
        errors = sample.compute_errors(predictions)
        rows.append(
            (value, errors.training.value, errors.validation.value if is_validation_shown else np.nan)
        )
    scores = pd.DataFrame(rows, columns=["x", "training", "validation"])
    label_expression = f"(datum.value == {ticks[-1]} ? '≥ ' : '') + datum.label"
    axis = alt.Axis(
        title=t.format_plain("legend.mse"), values=ticks, labelExpr=label_expression, grid=True, format="~r"
    )
    y = alt.Y("y:Q", scale=alt.Scale(domain=(0, ticks[-1]), nice=False, clamp=True), axis=axis)
    x = _create_complexity_axis(t, simulation)
    return score_curves.build_score_chart(
        t, simulation.parameter.name, scores, x, y, alt_text=t.format_plain("alt.sample_errors")
    )
