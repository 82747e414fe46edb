"""Charts of the same rows with a numeric target (regression) and with a class (classification)."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core.basics.tasks import TargetClass, TaskModels
from pages.charts import feature_plane, style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.spec import ChartSpec, build_chart, create_layer, draw_halo_label
from pages.i18n.translator import Translator

CLASSES = tuple(TargetClass)  # a class's index is its y position


def _build_point_tables(models: TaskModels, *, is_classification: bool) -> dict[str, pd.DataFrame]:
    split = models.split.chart_sample
    table = pd.DataFrame({"x": split.X.iloc[:, 0], "y": split.y, "colour": style.GRAY, "shape": "circle"})
    if is_classification:
        class_indices = (split.y > models.target_median).astype(int)
        jitter = np.random.default_rng(0).uniform(-0.2, 0.2, len(class_indices))  # reduces overplotting
        table = table.assign(
            y=class_indices + jitter,
            colour=class_indices.map(style.get_color),
            shape=class_indices.map(style.get_shape),
        )
    return {"training": table[: len(split.y_train)], "validation": table[len(split.y_train) :]}


def _draw_prediction(
    models: TaskModels, y: str, text: str, label_offset: str = "20"
) -> list[alt.Chart | alt.LayerChart]:
    """Return the query point at `y`, with `text` `label_offset` pixels above. All are Vega expressions."""
    anchor = feature_plane.create_mark_at("qx", y).transform_calculate(text=text)
    x_min, x_max = models.box.x
    # The label is on the side where the line is lower, unless the chart ends there.
    is_label_left = f"qx > {x_min + (0.2 if models.regression_line.weight > 0 else 0.8) * (x_max - x_min)}"
    label_properties: dict[str, Any] = {
        "align": alt.ExprRef(f"{is_label_left} ? 'right' : 'left'"),
        "dx": alt.ExprRef(f"{is_label_left} ? -10 : 10"),
        "dy": alt.ExprRef(f"-({label_offset})"),
        "fontSize": 20,
        "fontWeight": 700,
    }
    return [
        anchor.mark_rule(stroke=style.TEXT_COLOR, strokeDash=[3, 3], y2="height", clip=True),
        anchor.mark_point(
            size=220, fill=style.RED, stroke=style.BACKGROUND_COLOR, strokeWidth=2, opacity=1, clip=True
        ),
        draw_halo_label(anchor.encode(text="text:N"), "answer", **label_properties),
    ]


def _build_titled_chart(
    t: Translator, task: str, plot: alt.LayerChart, tables: dict[str, pd.DataFrame]
) -> ChartSpec:
    legend_entries = [
        LegendEntry(t.format_plain("scores.training"), style.GRAY, style.GRAY),
        LegendEntry(t.format_plain("scores.validation"), style.GRAY),
        LegendEntry(t.format_plain("script.prediction"), style.RED, shape="stroke"),
    ]
    chart = alt.layer(plot, draw_legend(legend_entries)).properties(title=t.format_plain(f"tasks.{task}"))
    return build_chart(t, chart, tables, alt=t.format_plain(f"alt.{task}"), live_signals=["qx"])


def _draw_model_line() -> alt.Chart:
    return create_layer("model").mark_line(stroke=style.RED, strokeWidth=3, clip=True).encode(order="order:Q")


def _create_axes(t: Translator, models: TaskModels) -> tuple[alt.X, alt.Y]:
    dataset = models.split.dataset
    titles = (t.get_column_label(dataset, name) for name in (*models.split.features, dataset.target))
    return feature_plane.create_axes(models.box, *titles, keep_aspect=False)


def build_regression_chart(t: Translator, models: TaskModels) -> ChartSpec:
    """Return the chart of the regression line of `models` and its prediction at the live signal `qx`."""
    line, box = models.regression_line, models.box
    endpoint_values = [models.explain_prediction(x).value for x in box.x]
    vertices = pd.DataFrame({"x": box.x, "y": endpoint_values, "order": [0, 1]})
    y = f"{line.weight!r} * qx + {line.intercept!r}"
    grouping = "," if max(map(abs, box.y)) >= 10_000 else ""
    number_format = f"abs({y}) >= 1000 ? '{grouping}.0f' : '.4r'"
    clamped_y = f"clamp({y}, {box.y[0]!r}, {box.y[1]!r})"
    prediction_layers = _draw_prediction(models, clamped_y, f"format({y}, {number_format})")
    plot = alt.layer(feature_plane.draw_points(models.split), _draw_model_line(), *prediction_layers)
    tables = _build_point_tables(models, is_classification=False) | {"model": vertices}
    return _build_titled_chart(t, "regression", plot.encode(*_create_axes(t, models)), tables)


def build_classification_chart(t: Translator, models: TaskModels) -> ChartSpec:
    """Return the chart of the classifier of `models` and its prediction at the live signal `qx`."""
    weight, intercept = models.decision_function.weight, models.decision_function.intercept
    x_min, x_max = models.box.x
    boundary = float(np.clip(-intercept / weight, x_min, x_max)) if weight else x_min
    left_y, right_y = (CLASSES.index(models.predict_class(x)) for x in (x_min, x_max))
    vertices = pd.DataFrame(
        {"x": [x_min, boundary, boundary, x_max], "y": [left_y, left_y, right_y, right_y], "order": range(4)}
    )
    class_names = [t.format_plain(f"tasks.{target_class}") for target_class in CLASSES]
    median = t.format_number(models.target_median)
    tick_labels = [[class_names[0], f"≤ {median}"], [class_names[1], f"> {median}"]]
    x, y = _create_axes(t, models)
    axis = alt.Axis(title=y["axis"]["title"], values=[0, 1], labelExpr=f"{tick_labels}[datum.value]")
    y = alt.Y("y:Q", scale=alt.Scale(domain=(-0.45, 1.45), nice=False), axis=axis)
    class_index = f"({weight!r} * qx + {intercept!r} > 0 ? 1 : 0)"
    label_offset = "0.11 * height + 14"  # above the jittered points
    prediction_layers = _draw_prediction(models, class_index, f"{class_names}[{class_index}]", label_offset)
    plot = alt.layer(feature_plane.draw_points(models.split), _draw_model_line(), *prediction_layers)
    tables = _build_point_tables(models, is_classification=True) | {"model": vertices}
    return _build_titled_chart(t, "classification", plot.encode(x, y), tables)
