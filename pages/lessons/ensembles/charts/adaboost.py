"""The charts of AdaBoost: the weighted rows with the current stump, and the ensemble's decision regions."""

import altair as alt
import numpy as np
import pandas as pd

from core.ensembles import voting
from core.ensembles.adaboost import AdaBoostFit
from core.geometry import BoundingBox
from pages.charts import feature_plane, style
from pages.charts.legend import LegendEntry, draw_legend, get_class_entries
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator
from pages.lessons.ensembles.charts import captions, frames


def _compute_split_line(feature_index: int, threshold: float, box: BoundingBox) -> list[float]:
    """Return [x, y, x2, y2] of the line across `box` on which feature `feature_index` equals `threshold`."""
    endpoints = np.transpose([box.x, box.y])
    endpoints[:, feature_index] = threshold
    return endpoints.ravel().tolist()


def build_stump_chart(t: Translator, fit: AdaBoostFit) -> ChartSpec:
    """Return the current stump of `fit`, and the training rows with areas proportional to their weights."""
    split, box, rounds = fit.split, voting.compute_bounding_box(fit.split), fit.rounds
    # In the table, a negative weight marks a row that the stump misclassifies.
    signed_weights = (
        np.where(boosting_round.is_misclassified, -boosting_round.weights, boosting_round.weights)
        for boosting_round in rounds.values()
    )
    weight = frames.format_frame_lookup("now")
    total_area = 1.3 * feature_plane.get_point_size(split) * len(split.y_train)
    points = create_layer("weights").mark_point(
        size=alt.ExprRef(f"clamp({total_area} * abs({weight}), 6, 4000)"),
        stroke=alt.ExprRef(f"{weight} < 0 ? ink : paper"),
        strokeWidth=alt.ExprRef(f"{weight} < 0 ? 1.8 : 0.6"),
        fillOpacity=alt.ExprRef(f"{weight} < 0 ? 0.45 : 0.85"),  # keeps the outline visible in grayscale
        opacity=1,
        clip=True,
    )
    split_line = (
        create_layer("cuts")
        .transform_filter("datum.frame == now")
        .mark_rule(stroke=style.TEXT_COLOR, strokeWidth=2)
    )
    plane = alt.layer(
        feature_plane.draw_regions(box, "now"),
        split_line.encode(x2="x2:Q", y2="y2:Q"),
        points.encode(feature_plane.FILL, feature_plane.SHAPE).properties(name="weights"),
    ).encode(*feature_plane.create_feature_axes(t, split, box))
    legend_entries = [
        *get_class_entries(t, split.dataset),
        LegendEntry(t.format_plain("chart.misclassified"), style.TEXT_COLOR),
    ]
    split_lines = [
        (step, *_compute_split_line(*boosting_round.stump_split, box))
        for step, boosting_round in rounds.items()
        if boosting_round.stump_split
    ]
    headings = [
        t.format_plain("chart.stump", step=step, estimator_weight=boosting_round.estimator_weight)
        for step, boosting_round in rounds.items()
    ]
    grid = box.create_grid()
    tables = {
        "weights": frames.add_frame_columns(
            feature_plane.build_point_tables(t, split)["training"],
            frames.sample_training_frames(split, signed_weights),
        ),
        "regions": feature_plane.build_region_table(rounds, (stump.predict(grid) for stump in fit.estimator)),
        "cuts": pd.DataFrame(split_lines, columns=["frame", "x", "y", "x2", "y2"]),
        "captions": captions.build_caption_table(headings),
    }
    chart = alt.layer(plane, captions.draw_plane_heading(), draw_legend(legend_entries))
    frame_signal = frames.build_frame_signal("step", len(rounds))
    return captions.add_legend_offset(
        build_chart(
            t,
            chart,
            tables,
            alt=t.format_plain("alt.stump"),
            live_signals=["step"],
            derived_signals=frame_signal,
        )
    )


def build_ensemble_chart(t: Translator, fit: AdaBoostFit) -> ChartSpec:
    """Return the decision regions of the stumps of `fit` up to the current round, and the validation rows."""
    split, box, rounds = fit.split, voting.compute_bounding_box(fit.split), fit.rounds
    points = create_layer("validation").mark_point(
        size=0.4 * feature_plane.get_point_size(split),
        opacity=1,
        fill=style.BACKGROUND_COLOR,
        strokeWidth=1.4,
    )
    tables = {
        "validation": feature_plane.build_point_tables(t, split)["validation"],
        "regions": feature_plane.build_region_table(rounds, fit.estimator.staged_predict(box.create_grid())),
        "captions": captions.build_caption_table(
            [t.format_plain("chart.combined", step=step) for step in rounds],
            [t.format_plain("chart.validation_note")] * len(rounds),
        ),
    }
    chart = captions.draw_captioned_plane(box, points.encode(feature_plane.STROKE, feature_plane.SHAPE))
    frame_signal = frames.build_frame_signal("step", len(rounds))
    return build_chart(
        t,
        chart,
        tables,
        alt=t.format_plain("alt.combined"),
        live_signals=["step"],
        derived_signals=frame_signal,
    )
