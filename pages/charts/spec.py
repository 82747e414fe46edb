"""A chart's Vega-Lite spec, and its binding to the live controls in the browser.

live_controls.js keeps the page's live values in one object on <body>. Every chart binds to it, so with
`build_chart(..., live_signals=["k"])` any Vega expression can use `k`. A drag goes the other way: the chart
writes new values to <html>, and the control passes them to every chart and then to Python.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import altair as alt
import numpy as np
import pandas as pd
import pyarrow as pa
from altair.utils.schemapi import SchemaBase, disable_debug_mode

from pages.charts import style
from pages.charts.template import CONSTANTS, extract_constants
from pages.i18n.translator import Translator

LIVE_PARAM = {"name": "live", "value": None, "bind": {"element": "body", "event": "lab-live"}}
DRAG_PARAM = {"name": "drag", "value": None, "bind": {"element": "html", "event": "lab-drag"}}
DRAG_MOVE_EVENTS = "[pointerdown, window:pointerup] > window:pointermove![event.buttons]"
# A new chart may start with the previous screen's live values, and reserve space for marks far outside.
# Setting the padding makes Vega redo the layout, so it depends on `epoch`, which Python's values change.
PADDING = "{left: 2, top: 4, right: 8, bottom: %d, since: epoch}"
POINTER_X, POINTER_Y = "invert('x', x())", "invert('y', y())"


@dataclass(frozen=True, eq=False)
class ChartSpec:
    """A Vega-Lite `spec` with its data, and its text alternative `alt`."""

    spec: dict[str, Any]
    alt: str
    is_draggable: bool = False

    @cached_property
    def browser_spec(self) -> dict[str, Any]:
        """The spec to send. With other data, only its tables differ."""
        template, constants = extract_constants(self.spec, self.alt)
        return template | {
            "datasets": self.spec["datasets"]
            | {CONSTANTS: _to_arrow_bytes(pa.Table.from_pylist([constants]))}
        }

    def with_data(self, data: Mapping[str, pd.DataFrame]) -> Self:
        """Return a copy whose tables are the named ones in `data`."""
        return replace(self, spec=self.spec | {"datasets": _encode_tables(data)})


def disable_schema_validation() -> None:
    """Turn off Altair's validation, which costs more than building a chart. Tests validate every spec."""
    disable_debug_mode()


def _to_arrow_table(frame: pd.DataFrame) -> pa.Table:
    """Return the columns of `frame`. `Table.from_pandas` takes several times as long, for its metadata."""
    return pa.table({name: pa.array(column, from_pandas=True) for name, column in frame.items()})


def _to_arrow_bytes(table: pa.Table) -> bytes:
    """Return `table` as an Arrow stream. Streamlit would encode any other format again on every run."""
    with pa.ipc.new_stream(sink := pa.BufferOutputStream(), table.schema) as stream:
        stream.write_table(table)
    return sink.getvalue().to_pybytes()


def _encode_tables(data: Mapping[str, pd.DataFrame]) -> dict[str, bytes]:
    return {name: _to_arrow_bytes(_to_arrow_table(frame)) for name, frame in data.items()}


class Layer(alt.Chart):
    """`alt.Chart` without two costs that make up half the time of building a chart. The specs are equal."""

    def encode(self, *channels: Any, **named_channels: Any) -> Self:
        """Construct each channel directly. Altair would search all of its classes for the channel's."""
        return super().encode(
            *channels,
            **{name: _create_channel(name, definition) for name, definition in named_channels.items()},
        )

    def __deepcopy__(self, _: object) -> Self:
        """Return a shallow copy. Layering copies every layer twice, but never mutates their parts."""
        return self.copy(deep=False)


def serialize_chart(node: Any) -> Any:
    """Return `node` as its `to_dict` does, but without its search for data frames."""
    if isinstance(node, SchemaBase):
        if "shorthand" in node._kwds or isinstance(node, alt.ValueChannelMixin):
            return node.to_dict(validate=False)
        node = node._args[0] if node._args else {k: v for k, v in node._kwds.items() if k[0] != "_"}
        if isinstance(node, dict) and isinstance(node.get("mark"), str):
            node["mark"] = {"type": node["mark"]}
    if isinstance(node, dict):
        return {key: serialize_chart(value) for key, value in node.items() if value is not alt.Undefined}
    if isinstance(node, list | tuple | range | np.ndarray):
        return [serialize_chart(value) for value in node]
    return node.item() if isinstance(node, np.generic) else node


def _create_channel(name: str, definition: Any) -> Any:
    class_name = name[0].upper() + name[1:]
    if isinstance(definition, dict):
        return getattr(alt, class_name + ("Value" if "value" in definition else "Datum"))(**definition)
    return getattr(alt, class_name)(definition) if isinstance(definition, str) else definition


def create_layer(name: str) -> alt.Chart:
    """Return a layer on the chart's dataset `name`."""
    return Layer(alt.NamedData(name))


def create_single_mark() -> alt.Chart:
    """Return a layer with one mark, to be positioned by expressions."""
    return Layer(alt.sequence(0, 1))


def draw_halo_label(layer: alt.Chart, name: str = "", **mark_properties: Any) -> alt.LayerChart:
    """Return a text mark on `layer`, outlined in the background color. `name` names the mark in the SVG."""
    mark_properties = {"fontWeight": 600} | mark_properties
    halo = layer.mark_text(
        stroke=style.BACKGROUND_COLOR, strokeWidth=4, strokeJoin="round", opacity=0.85, **mark_properties
    )
    label = layer.mark_text(**mark_properties)
    return halo + (label.properties(name=name) if name else label)


def draw_metric_text(layer: alt.Chart, name: str, expression: str, number_format: str = "") -> alt.Chart:
    """Return a hidden mark on the one row of `layer`, which the metric with `chart_mark=name` displays.

    Its text is `expression` as `Translator.format_number` gives a `Calculation` with `number_format`.
    """
    decimals = "clamp(datum.metric ? 3 - floor(log(abs(datum.metric)) / LN10) : 3, 0, 12)"
    spec = f"'{number_format}'" if number_format else f"'.' + {decimals} + 'f'"
    text = f"format(datum.metric, (abs(datum.metric) < 1e4 ? '' : ',') + {spec})"
    mark = layer.transform_calculate(metric=expression).mark_text(
        opacity=0, clip=True, text=alt.ExprRef(text)
    )
    return mark.encode(x=alt.value(0), y=alt.value(0)).properties(name=name)


def to_expression_refs(**properties: str) -> dict[str, Any]:
    """Return `properties`, whose values are Vega expressions, as mark properties."""
    return {name: alt.ExprRef(expression) for name, expression in properties.items()}


def build_chart(
    t: Translator,
    chart: alt.Chart | alt.LayerChart | alt.FacetChart,
    data: Mapping[str, pd.DataFrame],
    *,
    alt: str,
    live_signals: Sequence[str] = (),
    derived_signals: Mapping[str, str] | None = None,
    on_drag: Mapping[str, str] | None = None,
    on_drag_start: Mapping[str, str] | None = None,
    bottom_padding: int = 2,
) -> ChartSpec:
    """Return the spec of `chart` with the named tables in `data` and the text alternative `alt`.

    `live_signals` names the live values that its expressions use. The other arguments map names to Vega
    expressions: `derived_signals` update with their inputs, `on_drag_start` signals are set on pointerdown,
    and `on_drag` gives new live values while the pointer is down. `bottom_padding` is in pixels.
    """
    fallbacks = {"ink": f"'{style.GRAY}'", "paper": "'transparent'"} | dict.fromkeys(
        ["epoch", *live_signals], "null"
    )
    signals = {
        name: f"live && isValid(live.{name}) ? live.{name} : {fallback}"
        for name, fallback in fallbacks.items()
    }
    params: list[dict[str, Any]] = [LIVE_PARAM]
    params += [{"name": name, "expr": expr} for name, expr in {**signals, **(derived_signals or {})}.items()]
    # `on` is a Vega property. Vega-Lite passes it through, but Altair has no API for it.
    for name, expr in (on_drag_start or {}).items():
        params.append({"name": name, "value": None, "on": [{"events": "pointerdown", "update": expr}]})
    if on_drag:
        update = ", ".join(f"{name}: {expr}" for name, expr in on_drag.items())
        # During the pointerdown event, the `on_drag_start` signals still have their previous values.
        events = DRAG_MOVE_EVENTS if on_drag_start else f"pointerdown, {DRAG_MOVE_EVENTS}"
        params.append(DRAG_PARAM | {"on": [{"events": events, "update": f"{{{update}}}"}]})
    spec = serialize_chart(chart)
    spec |= {"params": params + spec.get("params", []), "config": style.build_config(t)}
    spec |= {"padding": {"expr": PADDING % bottom_padding}, "background": style.TRANSPARENT}
    if isinstance(title := spec.get("title"), str):  # Streamlit may truncate it to an earlier chart's width
        spec["title"] = {"text": title, "limit": {"expr": "containerSize()[0] - 10"}}
    if "layer" in spec:  # otherwise a layer without a legend disables the shared one
        spec["resolve"] = spec.get("resolve", {}) | {"legend": {"shape": "independent"}}
    spec["datasets"] = _encode_tables(data)
    return ChartSpec(spec, alt, is_draggable=bool(on_drag))


def freeze_chart(chart: ChartSpec, values: Mapping[str, Any]) -> ChartSpec:
    """Return `chart` with its live signals fixed at `values` and no dragging. It still follows the theme."""
    kept_params = (param for param in chart.spec["params"] if param["name"] != DRAG_PARAM["name"])
    params = [
        {"name": p["name"], "value": values[p["name"]]} if p["name"] in values else p for p in kept_params
    ]
    return replace(chart, spec=chart.spec | {"params": params}, is_draggable=False)
