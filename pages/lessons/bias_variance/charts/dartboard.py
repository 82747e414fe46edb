"""The fits at one x as darts. The y axis is prediction minus true value, the x axis a new point's noise.

The two are independent and drawn to the same scale. So by Pythagoras, the darts' mean squared distance
from the origin is bias² + variance + noise: the expected error.
"""

import json

import altair as alt
import numpy as np
import pandas as pd

from core.bias_variance.simulation import PAIR_COUNT, Simulation
from core.bias_variance.single_sample import generate_validation_noise
from pages.charts import style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.spec import ChartSpec, build_chart, create_layer, create_single_mark, draw_metric_text
from pages.i18n.translator import Translator
from pages.lessons.bias_variance.charts.errors import compute_ticks
from pages.lessons.bias_variance.charts.fits import BIAS_COLOR, VARIANCE_COLOR

DART_COUNT = 50
# Antithetic pairs of training sets, so that the mean of the darts is the bias.
DART_SET_INDICES = np.r_[: DART_COUNT // 2, PAIR_COUNT : PAIR_COUNT + DART_COUNT // 2]
STEPS_PER_RADIUS = 200  # deviations are quantized to integers, with this many steps to the outer ring
SIDE_LENGTH = "min(width, height)"


def _build_dart_table(simulation: Simulation, radius: float) -> pd.DataFrame:
    """Return a row for each complexity and x, with its errors and the darts' comma-separated deviations."""
    true_values, frames = simulation.true_function.values, list(simulation.predictions)
    errors = np.array([predictions.on_grid for predictions in simulation.predictions.values()]) - true_values
    biases = errors.mean(axis=1, keepdims=True)
    deviations = np.rint((errors[:, DART_SET_INDICES] - biases) / radius * STEPS_PER_RADIUS).astype(int)
    rows = deviations.transpose(0, 2, 1).reshape(-1, DART_COUNT).tolist()
    columns = {
        "frame": np.repeat(frames, len(true_values)).astype("int16"),
        "place": np.tile(np.arange(len(true_values), dtype="int16"), len(frames)),
        "misses": [json.dumps(row, separators=(",", ":"))[1:-1] for row in rows],
        "bias": biases.ravel(),
        "variance": errors.var(axis=1).ravel(),
        "baseline": np.tile(np.square(simulation.baseline.on_grid - true_values).mean(axis=0), len(frames)),
    }
    return pd.DataFrame(columns)


def _create_axes(t: Translator, ring_radii: list[float]) -> tuple[alt.X, alt.Y]:
    radius, ticks = ring_radii[-1], sorted({*ring_radii, *(-ring for ring in ring_radii[1:])})

    def get_channel_options(title_key: str, start: str, end: str) -> dict:
        scale = alt.Scale(
            domain=(-1.04 * radius, 1.04 * radius), nice=False, range=[alt.ExprRef(start), alt.ExprRef(end)]
        )
        axis = alt.Axis(title=t.format_plain(title_key), values=ticks, format="~r", labelOverlap=True)
        return {"scale": scale, "axis": axis}

    return (
        alt.X("x:Q", **get_channel_options("board.x_axis", "0", SIDE_LENGTH)),
        alt.Y("y:Q", **get_channel_options("board.y_axis", "height", f"height - {SIDE_LENGTH}")),
    )


def _draw_metric_texts(simulation: Simulation, current: alt.Chart) -> list[alt.Chart]:
    """Return the metrics of the `current` row of the dart table. The error sums its terms as displayed."""
    true_function, noise = simulation.true_function, simulation.training_sets.noise**2
    terms = {"squared_bias": "pow(datum.bias, 2)", "variance": "datum.variance", "noise": str(noise)}
    factor = 10**true_function.decimals
    totals = {
        "error": " + ".join(f"round({factor} * {term}) / {factor}" for term in terms.values()),
        "baseline": f"datum.baseline + {noise}",
    }
    return [
        draw_metric_text(current, f"point_{name}", expression, true_function.number_format)
        for name, expression in (terms | totals).items()
    ]


def build_dartboard_chart(t: Translator, simulation: Simulation) -> ChartSpec:
    """Return the errors of the fits of `simulation` at the live complexity and x."""
    true_function, signal = simulation.true_function, simulation.parameter.name
    ring_radii = compute_ticks(max(3 * simulation.training_sets.noise, 0.7 * np.ptp(true_function.values)))
    radius, x_parameter = ring_radii[-1], true_function.x_parameter
    noise_values = generate_validation_noise(simulation.training_sets, 0, DART_COUNT).round(5).tolist()
    grid_index = f"round((qx - {x_parameter.low}) / {x_parameter.step})"
    current = create_layer("throws").transform_filter(
        f"datum.frame == {signal} && datum.place == {grid_index}"
    )
    darts = (
        current.transform_calculate(miss="split(datum.misses, ',')", across=str(noise_values))
        .transform_flatten(["miss", "across"])
        .transform_calculate(
            up=f"datum.bias + datum.miss * {radius / STEPS_PER_RADIUS}",
            beyond=f"max(1, hypot(datum.across, datum.up) / {radius})",
            x="datum.across / datum.beyond",
            y="datum.up / datum.beyond",
        )
    )
    bias = current.transform_calculate(x="0", y=f"clamp(datum.bias, {-radius}, {radius})", y2="0")
    # Vega's circle of size s has the diameter √s.
    ring_size = alt.ExprRef("pow(scale('x', datum.radius) - scale('x', -datum.radius), 2)")
    layers = alt.layer(
        create_layer("rings").mark_point(
            size=ring_size, fill=style.GRAY, fillOpacity=0.07, stroke=style.GRAY, strokeWidth=1, opacity=1
        ),
        create_single_mark()
        .transform_calculate(x="0", y="0")
        .mark_point(size=200, stroke=style.TEXT_COLOR, strokeWidth=2, opacity=1),
        darts.mark_point(
            shape=alt.ExprRef("datum.beyond > 1 ? 'triangle' : 'circle'"),
            angle=alt.ExprRef("atan2(datum.x, datum.y) * 180 / PI"),
            size=alt.ExprRef("datum.beyond > 1 ? 150 : 70"),
            fill=VARIANCE_COLOR,
            stroke=style.BACKGROUND_COLOR,
            strokeWidth=0.8,
            opacity=0.9,
        ).properties(name="darts"),
        bias.mark_rule(stroke=BIAS_COLOR, strokeWidth=3.5).encode(y2="y2:Q"),
        bias.mark_point(
            shape="diamond", size=170, fill=BIAS_COLOR, stroke=style.BACKGROUND_COLOR, opacity=1
        ).properties(name="centre"),
        *_draw_metric_texts(simulation, current),
    ).encode(*_create_axes(t, ring_radii))
    entries = [
        LegendEntry(t.format_plain("board.true_value"), style.TEXT_COLOR),
        LegendEntry(t.format_plain("board.darts", n=DART_COUNT), VARIANCE_COLOR, VARIANCE_COLOR),
        LegendEntry(t.format_plain("board.bias"), BIAS_COLOR, BIAS_COLOR, "diamond"),
        LegendEntry(t.format_plain("board.clipped"), VARIANCE_COLOR, VARIANCE_COLOR, "triangle"),
    ]
    tables = {
        "throws": _build_dart_table(simulation, radius),
        "rings": pd.DataFrame({"x": 0.0, "y": 0.0, "radius": ring_radii[1:]}),
    }
    return build_chart(
        t, layers + draw_legend(entries), tables, alt=t.format_plain("alt.board"), live_signals=[signal, "qx"]
    )
