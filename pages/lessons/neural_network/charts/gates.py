"""The charts of the neurons that are set by hand. The browser computes them from the live weights."""

from itertools import product
from typing import Any

import altair as alt
import pandas as pd

from core.geometry import BoundingBox
from core.neural_network.gates import ROWS, TARGETS, THRESHOLD, Neuron
from pages.charts import feature_plane, style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.spec import ChartSpec, build_chart, create_layer, draw_halo_label
from pages.i18n.translator import Translator
from pages.lessons.neural_network.charts import diagram
from pages.lessons.neural_network.labels import format_symbol

LOW, HIGH, CELL_COUNT = -0.5, 1.5, 28  # on both axes
CELL_SIZE = (HIGH - LOW) / CELL_COUNT
NODE_RADIUS = 24
LABEL_SHAPE = "M-1,-.3H1V.3H-1z"
LABEL_POSITION = 0.33  # along an edge, so that the labels of crossing edges stay apart


def _list_names(neurons: tuple[Neuron, ...]) -> list[str]:
    return [parameter.name for neuron in neurons for parameter in neuron.parameters]


def _add_outputs(layer: alt.Chart, neurons: tuple[Neuron, ...]) -> alt.Chart:
    """Return `layer`, which has the fields x1 and x2, with a field for the output of each of `neurons`."""
    for neuron in neurons:
        (w1, w2, b), (x1, x2) = _list_names((neuron,)), neuron.input_names
        layer = layer.transform_calculate(
            **{neuron.name: f"1 / (1 + exp(-({b} + {w1} * datum.{x1} + {w2} * datum.{x2})))"}
        )
    return layer


def _create_lines(neurons: tuple[Neuron, ...]) -> alt.Chart:
    """Return the table "lines", with a point (cx, cy) and the direction (dx, dy) of z = 0 in `neurons`."""
    columns = zip(*(_list_names((neuron,)) for neuron in neurons), strict=True)
    w1, w2, b = (f"[{', '.join(names)}][datum.index]" for names in columns)
    return (
        create_layer("lines")
        .transform_calculate(
            w1=w1, w2=w2, z=f"{b} + (datum.w1 + datum.w2) / 2", norm="hypot(datum.w1, datum.w2)"
        )
        .transform_filter("datum.norm > 0")
        .transform_calculate(
            cx="0.5 - datum.z * datum.w1 / pow(datum.norm, 2)",
            cy="0.5 - datum.z * datum.w2 / pow(datum.norm, 2)",
            dx="-datum.w2 / datum.norm",
            dy="datum.w1 / datum.norm",
        )
    )


def build_plane_chart(t: Translator, neurons: tuple[Neuron, ...], gate: str) -> ChartSpec:
    """Return the rows of `gate` on the output of `neurons`, with a line for each first-layer neuron."""
    x, y = feature_plane.create_axes(BoundingBox((LOW, HIGH), (LOW, HIGH)), "x₁", "x₂", keep_aspect=False)
    x, y = (
        x.axis(title="x₁", values=[0, 1], format="d"),
        y.axis(title="x₂", values=[0, 1], format="d", titleAngle=0),
    )
    first_layer = neurons[:-1] or neurons
    centers = [LOW + (index + 0.5) * CELL_SIZE for index in range(CELL_COUNT)]
    data = {
        "cells": pd.DataFrame(product(centers, centers), columns=["x1", "x2"]),
        "rows": pd.DataFrame(ROWS, columns=["x1", "x2"], dtype=float).assign(
            is_one=[bool(target) for target in TARGETS[gate]],
            colour=list(map(style.get_color, TARGETS[gate])),
            shape=list(map(style.get_shape, TARGETS[gate])),
        ),
        "lines": pd.DataFrame(
            [
                (float(i), f"{format_symbol(neuron.name)} = {t.format_number(0.5)}")
                for i, neuron in enumerate(first_layer)
            ],
            columns=["index", "label"],
        ),
    }
    # Whole pixels leave no seams between the translucent cells.
    edges: dict[str, Any] = {
        name: alt.ExprRef(f"round(scale('{name[0]}', datum.{field} {sign} {CELL_SIZE / 2}))")
        for name, field, sign in (("x", "x1", "-"), ("x2", "x1", "+"), ("y", "x2", "-"), ("y2", "x2", "+"))
    }
    cells = _add_outputs(create_layer("cells"), neurons).mark_rect(
        fill=alt.ExprRef(f"datum.p > 0.5 ? '{style.get_color(1)}' : '{style.get_color(0)}'"),
        fillOpacity=alt.ExprRef("0.6 * abs(datum.p - 0.5)"),
        **edges,
    )
    lines = _create_lines(first_layer)
    rules = lines.transform_calculate(
        x="datum.cx - 2 * datum.dx",
        y="datum.cy - 2 * datum.dy",
        x2="datum.cx + 2 * datum.dx",
        y2="datum.cy + 2 * datum.dy",
    ).mark_rule(stroke=style.TEXT_COLOR, strokeWidth=1.5, clip=True)
    line_labels = lines.transform_calculate(
        x="datum.cx + (datum.index - 1) * datum.dx / 4",
        y="datum.cy + (datum.index - 1) * datum.dy / 4",
    )
    rows = _add_outputs(create_layer("rows"), neurons).transform_calculate(
        x="datum.x1", y="datum.x2", label="'p = ' + format(datum.p, '.2f')"
    )
    points = rows.mark_point(size=420, opacity=1, stroke=style.BACKGROUND_COLOR, strokeWidth=1.5)
    crosses = rows.transform_filter(f"(datum.p > {THRESHOLD}) != datum.is_one").mark_point(
        shape=feature_plane.CROSS, size=700, stroke=style.TEXT_COLOR, strokeWidth=2.5, opacity=1
    )
    entries = [
        *(
            LegendEntry(f"y = {i}", style.get_color(i), style.get_color(i), style.get_shape(i))
            for i in (0, 1)
        ),
        LegendEntry(t.format_plain("legend.wrong"), style.TEXT_COLOR, shape=feature_plane.CROSS),
    ]
    chart = alt.layer(
        cells,
        rules.encode(x, y, alt.X2("x2:Q"), alt.Y2("y2:Q")),
        draw_halo_label(line_labels.encode(x, y, text="label:N"), clip=True),
        points.encode(x, y, feature_plane.FILL, feature_plane.SHAPE),
        crosses.encode(x, y).properties(name="mistakes"),
        draw_halo_label(rows.encode(x, y, text="label:N"), "probabilities", dy=28),
        draw_legend(entries),
    )
    return build_chart(t, chart, data, alt=t.format_plain("alt.gate"), live_signals=_list_names(neurons))


def build_diagram_chart(t: Translator, neurons: tuple[Neuron, ...]) -> ChartSpec:
    """Return `neurons` with their live weights. The one that the signal `edit` names has a heavy outline."""
    columns = [names for names in (("x1", "x2"), tuple(n.name for n in neurons[:-1]), ("p",)) if names]
    positions = {
        name: (0.08 + 0.8 * i / (len(columns) - 1), 0.15 + 0.62 * j if len(names) > 1 else 0.46)
        for i, names in enumerate(columns)
        for j, name in enumerate(names)
    }
    edge_rows = [
        (weight.name, *positions[source], *positions[neuron.name])
        for neuron in neurons
        for source, weight in zip(neuron.input_names, neuron.parameters, strict=False)
    ]
    label_rows = [
        *(
            (name, x + LABEL_POSITION * (x2 - x), y + LABEL_POSITION * (y2 - y), 0.0)
            for name, x, y, x2, y2 in edge_rows
        ),
        *((n.parameters[-1].name, *positions[n.name], NODE_RADIUS + 14.0) for n in neurons),
    ]
    labels = pd.DataFrame(label_rows, columns=["name", "x", "y", "offset"])
    nodes = pd.DataFrame(
        [(name, *position) for name, position in positions.items()], columns=["name", "x", "y"]
    )
    data = {
        "edges": pd.DataFrame(edge_rows, columns=["name", "x", "y", "x2", "y2"]),
        "labels": labels.assign(symbol=labels["name"].map(format_symbol)),
        "nodes": nodes.assign(symbol=nodes["name"].map(format_symbol)),
    }
    node_layer = create_layer("nodes").encode(diagram.X, diagram.Y)
    offset = alt.ExprRef("datum.offset")
    label_layer = (
        create_layer("labels")
        .encode(diagram.X, diagram.Y)
        .transform_calculate(label="datum.symbol + ' = ' + format(values[datum.name], 'd')")
    )
    chart = alt.layer(
        diagram.draw_weights(create_layer("edges").transform_calculate(weight="values[datum.name]"), 5),
        node_layer.mark_point(
            size=(2 * NODE_RADIUS) ** 2,
            opacity=1,
            fill=style.BACKGROUND_COLOR,
            stroke=style.TEXT_COLOR,
            strokeWidth=alt.ExprRef("datum.name == edit ? 4 : 1.2"),
        ),
        node_layer.mark_text(fontSize=18).encode(text="symbol:N"),
        label_layer.mark_point(
            shape=LABEL_SHAPE,
            size=60**2,
            opacity=0.9,
            fill=style.BACKGROUND_COLOR,
            strokeWidth=0,
            yOffset=offset,
        ),
        label_layer.mark_text(fontWeight=600, dy=offset).encode(text="label:N"),
        diagram.draw_weight_legend(t),
    )
    names = _list_names(neurons)
    values = ", ".join(f"{name}: {name}" for name in names)
    return build_chart(
        t,
        chart,
        data,
        alt=t.format_plain("alt.neurons"),
        live_signals=[*names, "edit"],
        derived_signals={"values": f"{{{values}}}"},
    )
