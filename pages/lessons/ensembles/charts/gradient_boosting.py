"""The charts of gradient boosting: the prediction, the residuals with their tree, and the RMSE by round."""

from typing import Any

import altair as alt
import numpy as np
import pandas as pd

from core.ensembles.gradient_boosting import (
    STEP,
    GradientBoostingFit,
    compute_bounding_box,
    compute_breakpoints,
)
from core.geometry import BoundingBox
from pages.charts import feature_plane, score_curves, style
from pages.charts.legend import draw_legend
from pages.charts.line_styles import DOTTED, SOLID
from pages.charts.scatter import FITTED_COLOR, draw_scatter, get_scatter_entries, get_validation_mask
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator
from pages.lessons.ensembles.charts import captions, frames

RESIDUAL_COLOR, TREE_COLOR = style.RED, style.GREEN
FRAME_SIGNAL = frames.build_frame_signal(STEP.name, STEP.high)


def _draw_step_function(frame: str, **mark_properties: Any) -> alt.Chart:
    line = create_layer("stairs").transform_calculate(y=frames.format_frame_lookup(frame))
    return line.mark_line(interpolate="step-after", strokeJoin="round", clip=True, **mark_properties)


def build_prediction_chart(t: Translator, fit: GradientBoostingFit) -> ChartSpec:
    """Return all rows, and the prediction of `fit` before and after the current round."""
    split, (breakpoints, X_intervals) = fit.split, compute_breakpoints(fit)
    axis_titles = (
        t.get_feature_label(split, split.X_train.columns[0]),
        t.get_column_label(split.dataset, split.dataset.target),
    )
    plot = alt.layer(
        draw_scatter(split),
        _draw_step_function("now - 1", stroke=style.TEXT_COLOR, strokeWidth=1.3, strokeDash=DOTTED.dashes),
        _draw_step_function("now", stroke=FITTED_COLOR, strokeWidth=3).properties(name="sum"),
    ).encode(*feature_plane.create_axes(compute_bounding_box(fit), *axis_titles, keep_aspect=False))
    legend_entries = [
        *get_scatter_entries(t, split),
        DOTTED.to_legend_entry(t.format_plain("chart.before"), style.TEXT_COLOR),
        SOLID.to_legend_entry(t.format_plain("chart.after"), FITTED_COLOR),
    ]
    headings = [
        t.format_plain("chart.prediction", step=step, learning_rate=fit.estimator.learning_rate)
        for step in STEP.slider_values
    ]
    sample = split.chart_sample
    tables = {
        "rows": pd.DataFrame({"x": sample.X.iloc[:, 0], "y": sample.y, "held": get_validation_mask(sample)}),
        "stairs": frames.add_frame_columns(
            pd.DataFrame({"x": breakpoints}), fit.predict_stages(X_intervals), start=0
        ),
        "captions": captions.build_caption_table(headings),
    }
    chart = alt.layer(plot, captions.draw_heading(), draw_legend(legend_entries))
    alt_text = t.format_plain("alt.prediction")
    return captions.add_legend_offset(
        build_chart(t, chart, tables, alt=alt_text, live_signals=[STEP.name], derived_signals=FRAME_SIGNAL)
    )


def build_residual_chart(t: Translator, fit: GradientBoostingFit) -> ChartSpec:
    """Return the current residuals of `fit` and their tree. The y axis is fixed, to show them shrinking."""
    split, (breakpoints, X_intervals) = fit.split, compute_breakpoints(fit)
    y_limit = 1.1 * float(np.abs(fit.residuals).max()) or 1.0
    box = BoundingBox(compute_bounding_box(fit).x, (-y_limit, y_limit))
    # The x axis has no title, because the adjacent chart shows it.
    x, y = feature_plane.create_axes(box, "", t.format_plain("chart.residual"), keep_aspect=False)
    residuals = create_layer("residuals").transform_calculate(y=frames.format_frame_lookup("now"))
    plot = alt.layer(
        feature_plane.create_mark_at(str(box.x[0]), "0").mark_rule(x2="width", stroke=style.GRAY),
        residuals.mark_point(
            size=0.4 * feature_plane.get_point_size(split), fill=RESIDUAL_COLOR, strokeWidth=0, opacity=0.6
        ),
        _draw_step_function("now", stroke=TREE_COLOR, strokeWidth=3),
    ).encode(x, y)
    headings = [t.format_plain("chart.residual_tree", step=step) for step in STEP.slider_values]
    tables = {
        "residuals": frames.add_frame_columns(
            pd.DataFrame({"x": split.chart_sample.X_train.iloc[:, 0]}),
            frames.sample_training_frames(split, fit.residuals),
        ),
        "stairs": frames.add_frame_columns(pd.DataFrame({"x": breakpoints}), fit.predict_trees(X_intervals)),
        "captions": captions.build_caption_table(headings),
    }
    chart, alt_text = alt.layer(plot, captions.draw_heading()), t.format_plain("alt.residuals")
    return build_chart(t, chart, tables, alt=alt_text, live_signals=[STEP.name], derived_signals=FRAME_SIGNAL)


def build_rmse_chart(t: Translator, fit: GradientBoostingFit) -> ChartSpec:
    """Return the training and validation RMSE of `fit` by round, with the best round marked."""
    rmse_pairs = enumerate(zip(fit.training_rmse, fit.validation_rmse, strict=True))
    table = pd.DataFrame(
        [(step, training.value, validation.value) for step, (training, validation) in rmse_pairs],
        columns=["x", "training", "validation"],
    )
    max_rmse = table[["training", "validation"]].max(axis=None) or 1
    x = alt.X("x:Q").scale(domain=(0, STEP.high), nice=False)
    x = x.axis(title=t.format_plain("parameters.step.axis"), tickCount=6)
    y = alt.Y("y:Q").scale(domain=(0, max_rmse), nice=False).axis(title="RMSE", tickCount=3, grid=True)
    best_round = fit.best_round
    label = t.format_plain("chart.best_round", best_round=best_round)
    reference_lines = {label: best_round} if best_round < STEP.high else {}
    alt_text = t.format_plain("alt.rmse", best_round=best_round)
    return score_curves.build_score_chart(
        t, STEP.name, table, x, y, reference_lines=reference_lines, alt_text=alt_text
    )
