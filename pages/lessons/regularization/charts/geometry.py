"""The space of two weights, to scale: the ellipses of the loss touch the penalty's circle or diamond."""

from collections.abc import Iterable
from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core.geometry import ASPECT_RATIO
from core.regularization.geometry import WeightSpace
from pages.charts import feature_plane, style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator
from pages.lessons.regularization.labels import get_weight_labels

LOSS_COLOR, PENALTY_COLOR = style.BLUE, style.ORANGE
WEIGHT_SYMBOLS = ("w₁", "w₂")
CONTOUR_FRACTIONS = (0, 0.25, 0.5, 0.75)  # of the distance from the origin to the unpenalized weights


def _build_line_table(keys: Iterable[float], lines: Iterable[np.ndarray]) -> pd.DataFrame:
    """Return a row for each vertex of `lines`. The column "stop" has its line's entry of `keys`."""
    arrays = list(lines)
    (x, y), sizes = np.concatenate(arrays).T, list(map(len, arrays))
    order = np.concatenate([np.arange(size) for size in sizes])
    return pd.DataFrame({"x": x, "y": y, "stop": np.repeat(list(keys), sizes), "order": order})


def _create_current_layer(table_name: str) -> alt.Chart:
    return create_layer(table_name).transform_filter("datum.stop == alpha")


def _draw_line(layer: alt.Chart, **mark_properties: Any) -> alt.Chart:
    return layer.mark_line(clip=True, **mark_properties).encode(order="order:Q")


def build_contour_chart(t: Translator, space: WeightSpace) -> ChartSpec:
    """Return the contours of the loss and of the penalty of `space` that touch at the fit for the live α."""
    path, box, alphas = space.path, space.bounding_box, space.path.parameter.slider_values
    fixed_contours = (
        space.compute_loss_contour(fraction * space.unpenalized_weights) for fraction in CONTOUR_FRACTIONS
    )
    tables = {
        "rings": _build_line_table(CONTOUR_FRACTIONS, fixed_contours),
        "axes": _build_line_table((0, 1), (5 * np.c_[box.x, (0, 0)], 5 * np.c_[(0, 0), box.y])),
        "loss": _build_line_table(alphas, map(space.compute_loss_contour, path.weights)),
        "penalty": _build_line_table(alphas, map(space.compute_penalty_contour, path.weights)),
        "fits": _build_line_table(alphas, path.weights[:, None]).assign(order=range(len(alphas))),
        "bottom": _build_line_table([0], [space.unpenalized_weights[None]]),
    }
    fit = _create_current_layer("fits").mark_point(
        size=150, opacity=1, fill=style.TEXT_COLOR, stroke=style.BACKGROUND_COLOR, strokeWidth=2
    )
    penalty = _create_current_layer("penalty")
    layers = [
        _draw_line(create_layer("axes"), stroke=style.GRAY, strokeWidth=1).encode(detail="stop:N"),
        _draw_line(create_layer("rings"), stroke=LOSS_COLOR, strokeWidth=1, opacity=0.45).encode(
            detail="stop:N"
        ),
        _draw_line(penalty, stroke=PENALTY_COLOR, strokeWidth=2.5, fill=PENALTY_COLOR, fillOpacity=0.25),
        _draw_line(_create_current_layer("loss"), stroke=LOSS_COLOR, strokeWidth=2.5),
        _draw_line(create_layer("fits"), stroke=style.TEXT_COLOR, strokeWidth=1.2, strokeDash=[2, 3]),
        create_layer("bottom").mark_point(
            shape=feature_plane.CROSS, size=130, stroke=LOSS_COLOR, strokeWidth=2.5, opacity=1
        ),
        fit.properties(name="fit"),
    ]
    entries = [
        LegendEntry(t.format_plain("chart.loss_contour"), LOSS_COLOR, shape="stroke"),
        LegendEntry(t.format_plain("chart.penalty_contour"), PENALTY_COLOR, f"{PENALTY_COLOR}40", "square"),
        LegendEntry(t.format_plain("chart.unpenalized"), LOSS_COLOR, shape=feature_plane.CROSS),
        LegendEntry(t.format_plain("chart.fit"), style.TEXT_COLOR, style.TEXT_COLOR),
    ]
    labels = get_weight_labels(t, path.design)
    titles = (f"{symbol}: {label}" for symbol, label in zip(WEIGHT_SYMBOLS, labels, strict=True))
    x, y = feature_plane.create_axes(box, *titles)
    x["scale"], y["scale"] = feature_plane.create_equal_aspect_scales(box, ASPECT_RATIO)
    chart = alt.layer(*layers).encode(x, y) + draw_legend(entries)
    return build_chart(t, chart, tables, alt=t.format_plain("alt.geometry"), live_signals=["alpha"])
