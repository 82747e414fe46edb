"""The charts of the kNN lesson. During a drag, Vega ranks the query's distances in the browser."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core.estimators import ModelConfig
from core.geometry import BoundingBox
from core.knn import decision_regions, k_selection, neighbors
from core.knn.neighbors import Vote
from core.model_selection.splits import Split
from core.model_selection.validation_curve import ValidationCurve
from pages.charts import feature_plane, score_curves, style
from pages.charts.spec import POINTER_X, POINTER_Y, ChartSpec, build_chart, create_layer, to_expression_refs
from pages.i18n.translator import Translator

# `settled` is the last vote that Python computed. `judged` is true while that vote is for the current k and
# query. Its neighbors and its winner then break any tie.
LIVE_SIGNALS = ("k", "qx", "qy", "settled")
DERIVED_SIGNALS = {"judged": "settled && settled.k == k && settled.qx == qx && settled.qy == qy"}


def build_vote_signals(split: Split, vote: Vote) -> dict[str, Any]:
    """Return the extra signals that pass `vote` to the charts. The winner is a class index of `split`."""
    qx, qy = vote.query
    winner_index = split.dataset.classes.index(vote.winner)
    return {
        "settled": {
            "k": len(vote.row_indices),
            "qx": qx,
            "qy": qy,
            "rows": vote.row_indices,
            "winner": winner_index,
        }
    }


def _format_norm_expression(config: ModelConfig, dx: str, dy: str) -> str:
    """Return the Vega expression for the length of (`dx`, `dy`) in the metric of `config`."""
    return f"hypot({dx}, {dy})" if config["metric"] == "euclidean" else f"(abs({dx}) + abs({dy}))"


def _build_candidate_table(t: Translator, split: Split) -> pd.DataFrame:
    """Return every training row of `split`. A row that the chart sample omits can still be a neighbor."""
    return feature_plane.build_point_table(t, split.dataset, split.X_train, split.y_train)


def _create_neighbor_layer(config: ModelConfig, split: Split) -> alt.Chart:
    """Return a layer on the k training rows nearest to the query. The field `d` is their distance."""
    x_scale, y_scale = neighbors.get_feature_scales(config, split)
    distance = _format_norm_expression(config, f"(datum.x - qx) / {x_scale}", f"(datum.y - qy) / {y_scale}")
    sort_key = "judged && indexof(settled.rows, datum.row) >= 0 ? -1 : datum.d"
    return (
        create_layer("candidates")
        .transform_calculate(d=distance, order=sort_key)
        .transform_window(rank="row_number()", sort=[alt.SortField("order")])
        .transform_filter("datum.rank <= k")
    )


def _create_class_vote_layer(config: ModelConfig, split: Split) -> alt.Chart:
    """Return a layer with one row per class among the neighbors. The field `place` is 1 for the winner."""
    weight = "1" if config["weights"] == "uniform" else "datum.nearest == 0 ? +(datum.d == 0) : 1 / datum.d"
    return (
        _create_neighbor_layer(config, split)
        .transform_joinaggregate(nearest="min(d)")
        .transform_calculate(weight=weight)
        .transform_aggregate(votes="sum(weight)", groupby=["label", "name", "colour", "shape"])
        .transform_calculate(behind="judged && settled.winner == datum.label ? -1e300 : -datum.votes")
        .transform_window(place="row_number()", sort=[alt.SortField("behind"), alt.SortField("label")])
    )


def _draw_neighborhood_outline(config: ModelConfig, split: Split, box: BoundingBox) -> alt.Chart:
    """Return the circle or diamond around the query through its k-th neighbor, clamped to `box`."""
    x_scale, y_scale = neighbors.get_feature_scales(config, split)
    radius = f"datum.radius / {_format_norm_expression(config, 'cos(datum.angle)', 'sin(datum.angle)')}"
    return (
        _create_neighbor_layer(config, split)
        .transform_aggregate(radius="max(d)")
        .transform_calculate(turn="sequence(0, 97)")
        .transform_flatten(["turn"])
        .transform_calculate(
            angle="datum.turn * PI / 48",
            x=f"clamp(qx + {x_scale} * {radius} * cos(datum.angle), {box.x[0]}, {box.x[1]})",
            y=f"clamp(qy + {y_scale} * {radius} * sin(datum.angle), {box.y[0]}, {box.y[1]})",
        )
        .mark_line(
            stroke=style.TEXT_COLOR,
            strokeWidth=1.5,
            strokeDash=[5, 3],
            fill=style.BACKGROUND_COLOR,
            fillOpacity=0.25,
        )
        .encode(order="turn:Q")
    )


def build_decision_region_chart(
    t: Translator, config: ModelConfig, curve: ValidationCurve, box: BoundingBox
) -> ChartSpec:
    """Return the decision regions of `config` in `box` at each k of `curve`, under the draggable query."""
    split = curve.split
    neighbor_layer = _create_neighbor_layer(config, split)
    neighbor_lines = neighbor_layer.transform_calculate(x2="qx", y2="qy").mark_rule(
        stroke=style.TEXT_COLOR, opacity=0.7
    )
    neighbor_points = neighbor_layer.mark_point(
        size=1.4 * feature_plane.get_point_size(split), opacity=1, stroke=style.TEXT_COLOR, strokeWidth=1.2
    )
    query_point = (
        _create_class_vote_layer(config, split)
        .transform_filter("datum.place == 1")
        .transform_calculate(x="qx", y="qy")
        .mark_point(size=440, opacity=1, stroke=style.TEXT_COLOR, strokeWidth=2)
    )
    query_label = feature_plane.create_mark_at("qx", "qy").mark_text(
        text="?", color="white", fontSize=16, fontWeight=700, dy=1
    )
    layers = alt.layer(
        feature_plane.draw_regions(box, "k"),
        _draw_neighborhood_outline(config, split, box),
        neighbor_lines.encode(x2="x2:Q", y2="y2:Q").properties(name="lines"),
        feature_plane.draw_points(split),
        feature_plane.draw_misclassified(split, "k"),
        neighbor_points.encode(feature_plane.FILL, feature_plane.SHAPE),
        query_point.encode(feature_plane.FILL),
        query_label,
    ).encode(*feature_plane.create_feature_axes(t, split, box))
    class_grids = decision_regions.predict_for_each_k(config, split, box)
    tables = feature_plane.build_point_tables(t, split) | {
        "candidates": _build_candidate_table(t, split),
        "regions": feature_plane.build_region_table(curve.fits, class_grids),
        "mistakes": feature_plane.build_misclassified_table(curve),
    }
    x_label, y_label = (t.get_feature_label(split, column) for column in split.X_train)
    return build_chart(
        t,
        layers + feature_plane.draw_point_legend(t, split),
        tables,
        alt=t.format_plain("alt.decision_regions", x=x_label, y=y_label),
        live_signals=LIVE_SIGNALS,
        derived_signals=DERIVED_SIGNALS,
        on_drag={"qx": POINTER_X, "qy": POINTER_Y},
    )


def build_vote_chart(t: Translator, config: ModelConfig, split: Split) -> ChartSpec:
    """Return the query's vote under `config` on `split` as one stacked bar, the winning class first."""
    vote_format = "d" if config["weights"] == "uniform" else ".4~r"
    segments = (
        _create_class_vote_layer(config, split)
        .transform_filter("datum.votes > 0")
        .transform_joinaggregate(all="sum(votes)")
        .transform_window(upto="sum(votes)", sort=[alt.SortField("place")])
        .transform_calculate(
            x="(datum.upto - datum.votes) / datum.all",
            x2="datum.upto / datum.all",
            count=f"format(datum.votes, '{vote_format}')",
        )
    )
    x = alt.X("x:Q", scale=alt.Scale(domain=(0, 1)), axis=None)
    bars = segments.mark_rect(
        y=24, y2=50, cornerRadius=4, fillOpacity=0.4, stroke=style.BACKGROUND_COLOR, strokeWidth=2
    )
    segment_width = "(datum.x2 - datum.x) * width"
    name_prefix = f"{segment_width} > 7 * length(datum.name + datum.count) + 36 ? datum.name + ': ' : ''"
    labels = segments.transform_calculate(
        text=f"{segment_width} > 7 * length(datum.count) ? ({name_prefix}) + datum.count : ''",
        shaped=f"{segment_width} > 7 * length(datum.text) + 16",  # the class's shape fits before the text
        x="(datum.x + datum.x2) / 2",
    )
    shapes = labels.transform_filter("datum.shaped").mark_point(
        y=37, size=55, opacity=0.8, fill=style.TEXT_COLOR, strokeWidth=0,
        **to_expression_refs(xOffset="-3.3 * length(datum.text) - 2", shape="datum.shape"),
    )  # fmt: skip
    heading = (
        segments.transform_joinaggregate(top="max(votes)")
        .transform_filter("datum.votes >= datum.top * (1 - 1e-9)")
        .transform_joinaggregate(leaders="count()")
        .transform_filter("datum.place == 1")
        .transform_calculate(
            words="data('words')[datum.leaders > 1 ? 1 : 0]",
            lead="6.6 * length(datum.words.long + datum.name) < width ? datum.words.long : datum.words.short",
            text="datum.lead + ' ' + datum.name",
        )
    )
    chart = alt.layer(
        bars.encode(x, feature_plane.FILL, x2="x2:Q"),
        labels.mark_text(y=38, dx=alt.ExprRef("6 * datum.shaped"))
        .encode(x, text="text:N")
        .properties(name="votes"),
        shapes.encode(x),
        heading.mark_text(x=0, y=10, align="left", fontWeight=600, limit=alt.ExprRef("width"))
        .encode(text="text:N")
        .properties(name="verdict"),
        create_layer("words").mark_text(opacity=0),
    )
    heading_texts = [
        (t.format_plain("vote_chart.untied"), t.format_plain("vote_chart.untied_short")),
        (t.format_plain("vote_chart.tied"), t.format_plain("vote_chart.tied_short")),
    ]
    tables = {
        "candidates": _build_candidate_table(t, split),
        "words": pd.DataFrame(heading_texts, columns=["long", "short"]),
    }
    return build_chart(
        t,
        chart,
        tables,
        alt=t.format_plain("alt.vote"),
        live_signals=LIVE_SIGNALS,
        derived_signals=DERIVED_SIGNALS,
    )


def build_accuracy_chart(t: Translator, curve: ValidationCurve) -> ChartSpec:
    """Return the training and validation accuracy of `curve` by k, with a reference line at k = √n."""
    heuristic_k = k_selection.compute_heuristic_k(curve.split)
    is_in_range = heuristic_k <= max(curve.fits)
    reference_lines = {f"√n ≈ {np.rint(heuristic_k):.0f}": heuristic_k} if is_in_range else {}
    return score_curves.build_validation_curve_chart(t, curve, "k", reference_lines)
