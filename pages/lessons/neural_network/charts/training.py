"""The charts of a training run: its decision regions, its network and its losses.

A mark that changes with the epoch is one row, whose field `frames` joins its values for all epochs. The
tables stay short, and the browser updates the marks in place.
"""

from collections.abc import Iterable
from itertools import pairwise, product

import altair as alt
import numpy as np
import pandas as pd

from core.geometry import ASPECT_RATIO, BoundingBox, fit_bounding_box
from core.model_selection.splits import Split
from core.neural_network import maps
from core.neural_network.training import EPOCHS, TrainingRun
from pages.charts import feature_plane, style
from pages.charts.legend import LegendEntry
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator
from pages.lessons.neural_network.charts import diagram

SEPARATOR = "|"
INPUT_SYMBOLS = ("x₁", "x₂")
END_MARGIN = 22  # in pixels, for the labels of the inputs
MAX_OUTPUT_LABEL_WIDTH = 76


def _select_frame(table: str, field: str, expression: str = "{}") -> alt.Chart:
    """Return a layer on `table` whose `field` is `expression` of each row's value at the live epoch."""
    value = f"datum.values[clamp({EPOCHS.name}, 1, length(datum.values)) - 1]"
    return (
        create_layer(table)
        .transform_calculate(values=f"split(datum.frames, '{SEPARATOR}')")
        .transform_calculate(**{field: expression.format(value)})
    )


def _compute_box(split: Split) -> BoundingBox:
    return fit_bounding_box(split.X.to_numpy(), fixed_box=split.dataset.fixed_box)


def _scale_path(width: str, column_count: int) -> alt.ExprRef:
    """Return the symbol size at which a path over `column_count` cells is `width` pixels wide."""
    return alt.ExprRef(f"pow(2 * {width} / {maps.UNITS_PER_CELL * column_count}, 2)")


def build_region_chart(t: Translator, run: TrainingRun) -> ChartSpec:
    """Return the rows of `run` on its decision regions, which are darker where it is more certain."""
    split, box = run.split, _compute_box(run.split)
    regions = pd.DataFrame(
        [
            (style.get_color(split.dataset.classes.index(label)), level, SEPARATOR.join(paths))
            for label, level, paths in maps.trace_regions(run, box)
        ],
        columns=["colour", "level", "frames"],
    ).assign(x=box.x[0], y=box.y[1])
    region_layer = _select_frame("regions", "shape").mark_point(
        size=_scale_path(feature_plane.BOX_WIDTH, maps.REGION_COLUMNS),
        opacity=1,
        fillOpacity=0.13,
        stroke=style.TEXT_COLOR,
        strokeOpacity=alt.ExprRef("datum.level ? 0 : 0.3"),
        strokeWidth=1,
        strokeJoin="round",
    )
    labels = (t.get_feature_label(split, column) for column in split.X_train)
    titles = (
        label if label == symbol else f"{symbol}: {label}"
        for symbol, label in zip(INPUT_SYMBOLS, labels, strict=True)
    )
    chart = alt.layer(
        region_layer.encode(feature_plane.FILL, feature_plane.SHAPE).properties(name="regions"),
        feature_plane.draw_points(split),
        feature_plane.draw_misclassified(split, EPOCHS.name).properties(name="mistakes"),
    ).encode(*feature_plane.create_axes(box, *titles))
    data = feature_plane.build_point_tables(t, split) | {
        "regions": regions,
        "mistakes": feature_plane.build_misclassified_table(run.curve).astype("float32"),
    }
    chart += feature_plane.draw_point_legend(t, split)
    return build_chart(t, chart, data, alt=t.format_plain("alt.regions"), live_signals=[EPOCHS.name])


def _join_numbers(values: Iterable[float]) -> str:
    return SEPARATOR.join(f"{value:.3g}" for value in values)


def _build_network_tables(t: Translator, run: TrainingRun) -> dict[str, pd.DataFrame]:
    """Return the tables of the diagram of `run`. x is 0 for an input and 1 for an output."""
    networks = [epoch.network for epoch in run.epochs.values()]
    sizes = [len(INPUT_SYMBOLS), *map(len, networks[0].biases)]
    layers = [[(i / (len(sizes) - 1), (j + 0.5) / size) for j in range(size)] for i, size in enumerate(sizes)]
    edges = []
    for i, (sources, targets) in enumerate(pairwise(layers)):
        weights = np.array([network.weights[i].ravel() for network in networks]).T.tolist()
        for (source, target), values in zip(product(sources, targets), weights, strict=True):
            edges.append((*source, *target, _join_numbers(values)))
    hidden = [position for layer in layers[1:-1] for position in layer]
    dead_label = t.format_plain("legend.dead")
    dead_labels = np.where([epoch.is_dead for epoch in run.epochs.values()], dead_label, "").T.tolist()
    shapes = maps.trace_neurons(run, _compute_box(run.split))
    output_labels = (t.get_value_label(run.split.dataset, label) for label in run.classes[-sizes[-1] :])
    end_labels = [*INPUT_SYMBOLS, *(f"p({label})" for label in output_labels)]
    rows = {
        "neurons": [
            (*position, SEPARATOR.join(labels)) for position, labels in zip(hidden, dead_labels, strict=True)
        ],
        "maps": [(*hidden[index], SEPARATOR.join(paths)) for index, paths in shapes],
        "ends": [
            (*position, label) for position, label in zip(layers[0] + layers[-1], end_labels, strict=True)
        ],
    }
    return {
        "edges": pd.DataFrame(edges, columns=["x", "y", "x2", "y2", "frames"]),
        "neurons": pd.DataFrame(rows["neurons"], columns=["x", "y", "frames"]),
        "maps": pd.DataFrame(rows["maps"], columns=["x", "y", "frames"]),
        "ends": pd.DataFrame(rows["ends"], columns=["x", "y", "label"]),
    }


def build_network_chart(t: Translator, run: TrainingRun) -> ChartSpec:
    """Return the network of `run`: a line for each weight, and a map of its output for each hidden neuron."""
    data = _build_network_tables(t, run)
    label_width = min(MAX_OUTPUT_LABEL_WIDTH, 8 * int(data["ends"]["label"].str.len().max())) + 4
    x = diagram.X.scale(domain=(0, 1), range=[END_MARGIN, alt.ExprRef(f"width - {label_width}")])
    height_limit = f"0.86 * {ASPECT_RATIO} * height / {run.config['neurons']}"
    signals = {"mapWidth": f"min({height_limit}, 0.55 * (width - 70) / {run.config['layers'] + 1}, 120)"}
    weights = diagram.draw_weights(
        _select_frame("edges", "weight", "toNumber({})"),
        3,
        opacity=0.85,
        xOffset=alt.ExprRef("datum.x > 0 ? mapWidth / 2 : 0"),
        x2Offset=alt.ExprRef("datum.x2 < 1 ? -mapWidth / 2 : 0"),
    )
    neurons = _select_frame("neurons", "label").encode(x, diagram.Y)
    half_height = f"{1 / ASPECT_RATIO:.4f}"
    outlines = neurons.mark_point(
        shape=f"M-1,-{half_height}H1V{half_height}H-1z",
        size=alt.ExprRef("pow(mapWidth, 2)"),
        opacity=1,
        stroke=style.TEXT_COLOR,
        strokeWidth=1,
    )
    shading = _select_frame("maps", "shape").mark_point(
        size=_scale_path("mapWidth", maps.NEURON_COLUMNS),
        xOffset=alt.ExprRef("-mapWidth / 2"),
        yOffset=alt.ExprRef(f"-mapWidth / 2 * {half_height}"),
        fill=diagram.POSITIVE_COLOR,
        opacity=0.28,
        strokeWidth=0,
    )
    ends = create_layer("ends").mark_text(
        align=alt.ExprRef("datum.x ? 'left' : 'right'"),
        dx=alt.ExprRef("datum.x ? 4 : -4"),
        fontWeight=600,
        limit=MAX_OUTPUT_LABEL_WIDTH,
    )
    high_output = LegendEntry(t.format_plain("legend.output"), style.GRAY, diagram.POSITIVE_COLOR, "square")
    chart = alt.layer(
        weights.encode(x, alt.Tooltip("weight:Q", title=t.format_plain("legend.weight"), format=".3~r")),
        shading.encode(x, diagram.Y, feature_plane.SHAPE).properties(name="maps"),
        outlines,
        neurons.mark_text().encode(text="label:N").properties(name="dead"),
        ends.encode(x, diagram.Y, text="label:N"),
        diagram.draw_weight_legend(t, *[high_output] * bool(run.config["layers"])),
    )
    return build_chart(
        t, chart, data, alt=t.format_plain("alt.network"), live_signals=[EPOCHS.name], derived_signals=signals
    )


def build_loss_chart(t: Translator, run: TrainingRun) -> ChartSpec:
    """Return the training and the validation loss of `run` by epoch, with their live values above."""
    series = (("training", style.TRAINING), ("validation", style.VALIDATION))
    losses = pd.DataFrame(
        [
            (number, loss, t.format_plain(f"scores.{name}"), color, style.LINE_WIDTHS[color], index)
            for number, epoch in run.epochs.items()
            for index, ((name, color), loss) in enumerate(
                zip(series, (epoch.training_loss, epoch.validation_loss), strict=True)
            )
        ],
        columns=["x", "y", "name", "colour", "width", "index"],
    ).astype({"x": float, "index": float})
    x = alt.X(
        "x:Q",
        scale=alt.Scale(domain=(0, EPOCHS.high)),
        axis=alt.Axis(title=t.format_plain("parameters.epochs.label"), tickCount=5, titlePadding=0),
    )
    y = alt.Y("y:Q", axis=alt.Axis(title=t.format_plain("metrics.loss"), tickCount=3, grid=True))
    curves = create_layer("losses").mark_line(strokeJoin="round")
    current = create_layer("losses").transform_filter(f"datum.x == {EPOCHS.name}")
    labels = current.transform_calculate(label="datum.name + ' ' + format(datum.y, '.3f')")
    chart = alt.layer(
        curves.encode(
            x,
            y,
            feature_plane.STROKE,
            alt.Detail("name:N"),
            alt.StrokeWidth("width:Q", scale=None, legend=None),
        ),
        current.mark_rule(stroke=style.TEXT_COLOR).encode(x),
        labels.mark_point(y=-12, x=alt.ExprRef("6 + datum.index * 125"), size=90, opacity=1).encode(
            feature_plane.FILL, feature_plane.STROKE
        ),
        labels.mark_text(y=-12, x=alt.ExprRef("16 + datum.index * 125"), align="left")
        .encode(text="label:N")
        .properties(name="losses"),
    )
    return build_chart(
        t, chart, {"losses": losses}, alt=t.format_plain("alt.losses"), live_signals=[EPOCHS.name]
    )
