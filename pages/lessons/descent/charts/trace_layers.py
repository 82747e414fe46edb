"""The layers that the descent charts share: the trace up to the live step, its start and the minimum."""

from typing import Any

import altair as alt

from pages.charts import style
from pages.charts.spec import create_layer, draw_halo_label

TRACE_COLOR, MINIMUM_COLOR = style.RED, style.BLUE
RATE_COLORS = {"small": style.PINK, "medium": style.GREEN, "large": style.RED}


def build_step_signals(last_index: int) -> dict[str, str]:
    """Return the derived signal `now`: the live step, or `last_index` if the run stopped before it."""
    return {"now": f"min(step || 0, {last_index})"}


def create_current_step_layer() -> alt.Chart:
    """Return a layer on the row of the table "trace" at the live step."""
    return create_layer("trace").transform_filter("datum.step == now")


def draw_trace(color: str, *, has_step_markers: bool = True) -> list[alt.Chart]:
    """Return the table "trace" in `color`: translucent, then opaque up to the live step, then that step.

    `has_step_markers` adds a point at each earlier step.
    """
    all_steps, past_steps = create_layer("trace"), create_layer("trace").transform_filter("datum.step <= now")
    line_properties: dict[str, Any] = {"stroke": color, "strokeJoin": "round", "clip": True}
    layers = [
        all_steps.mark_line(strokeWidth=1.5, opacity=0.25, **line_properties).encode(order="step:Q"),
        past_steps.mark_line(strokeWidth=2.2, **line_properties).encode(order="step:Q"),
    ]
    if has_step_markers:
        layers.append(past_steps.mark_point(size=36, fill=color, strokeWidth=0, opacity=1, clip=True))
    current_marker = create_current_step_layer().mark_point(
        size=170, fill=color, stroke=style.BACKGROUND_COLOR, strokeWidth=2, opacity=1, clip=True
    )
    return [*layers, current_marker.properties(name="ball")]


def draw_minimum(layer: alt.Chart) -> alt.Chart:
    """Return the marker of the minimum on `layer`."""
    return layer.mark_point(
        shape="cross", size=170, fill=MINIMUM_COLOR, stroke=style.BACKGROUND_COLOR, strokeWidth=1, opacity=1
    )


def draw_start_handle(layer: alt.Chart, label: str) -> list[alt.Chart | alt.LayerChart]:
    """Return the drag handle of the start on `layer`, and its `label`."""
    ring = layer.mark_point(size=300, stroke=style.TEXT_COLOR, strokeWidth=2, opacity=1, clip=True)
    return [ring.properties(name="start"), draw_halo_label(layer, text=label, dy=-19)]
