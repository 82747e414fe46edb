"""The view `map`: the probability over two features, and the decision boundary at a threshold."""

from functools import partial
from typing import Any

import streamlit as st

from core.datasets.catalog import DatasetRequirements
from core.logistic.binary import BinaryFit, explain_sigmoid, fit_binary, get_scored_rows
from core.logistic.boundary import explain_logit
from core.metrics.threshold import THRESHOLD
from core.tables.size_limits import MAX_ROWS
from pages.i18n.translator import Translator
from pages.lessons.logistic import codegen
from pages.lessons.logistic.charts.boundary import (
    build_confusion_chart,
    build_probability_map_chart,
    build_weight_norm_chart,
)
from pages.lessons.logistic.views import fit_summary, model_controls
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

DEFAULT_ROW_COUNT = 300


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that depends on the threshold."""
    with st.sidebar:
        requirements = DatasetRequirements(("classification",), min_numeric=2)
        selection = data_selector.select_dataset(
            t, requirements, default="breast_cancer", drawing_task="classification"
        )
        features = data_selector.select_two_features(t, selection)
        split = data_selector.select_split(
            t,
            selection,
            features,
            percent_parameter=model_controls.VALIDATION_PERCENT,
            default_rows=DEFAULT_ROW_COUNT,
            max_rows=MAX_ROWS,
            upload_rows=MAX_ROWS,
        )
        positive_class = model_controls.select_positive_class(t, selection.dataset)
        config = model_controls.select_model_config(t, split)

    def render_fragment() -> None:
        fit = call_cached(fit_binary, config, split, positive_class)
        requested_threshold = query_state.get_param(THRESHOLD)
        threshold = round(
            requested_threshold, THRESHOLD.decimals
        )  # charts have frames for slider values only
        if threshold != requested_threshold:
            query_state.sync_params({THRESHOLD.name: THRESHOLD.serialize(threshold)})
        reported_accuracy = fit.reported_scores.compute_accuracy(threshold)

        with figure.create_frame():
            left, right = figure.create_columns(5, 3)
            with left:
                figure.render_drawable_chart(call_cached(build_probability_map_chart, t, fit))
            with right:
                figure.render_chart(call_cached(build_confusion_chart, t, fit))
                figure.render_chart(call_cached(build_weight_norm_chart, t, fit), height=175)
            figure.render_footer(t, LiveControls([THRESHOLD]), partial(_build_metrics, t, fit))
        facts = fit_summary.get_class_labels(t, fit) | vars(fit.reported_scores.count_at_threshold(threshold))
        facts |= {"threshold": threshold, "validation": reported_accuracy, "baseline": fit.baseline_score}
        separability = "" if fit.is_divergent else t("map.separable" if fit.is_separable else "map.overlap")
        figure.render_sentence(t("map.threshold", **facts), separability, fit_summary.format_penalty(t, fit))

        def get_facts() -> dict[str, Any]:
            penalized_fit = call_cached(fit_binary, config.with_params(penalty=True), split, positive_class)
            default_counts = penalized_fit.reported_scores.count_at_threshold(THRESHOLD.default)
            return (
                facts
                | {f"{cell}_before": count for cell, count in vars(default_counts).items()}
                | {"weight_norm": fit.weight_norm, "penalized_norm": penalized_fit.weight_norm}
            )

        tabs.render_tabs(
            t,
            render_calculation=lambda: render_calculation(t, fit, threshold),
            build_cells=lambda: codegen.build_threshold_cells(t, fit, threshold),
            get_facts=get_facts,
        )

    return render_fragment


def render_calculation(t: Translator, fit: BinaryFit, threshold: float) -> None:
    """Render one prediction of `fit`, its boundary and accuracy at `threshold`, and its weight norm."""
    split = fit.split
    X, _ = get_scored_rows(split)
    subset = "validation" if split.options.holdout_percent else "training"
    z = fit.weighted_sum.explain_sum(X.iloc[0])
    x_label, y_label = (t.get_feature_label(split, column) for column in split.features)
    class_labels = fit_summary.get_class_labels(t, fit)
    note = t("calculation.row_note", row=X.index[0] + 1, x=x_label, y=y_label, **class_labels)
    tabs.render_step(t, t(f"calculation.{subset}_row"), note, z, explain_sigmoid(z.result))
    if 0 < threshold < 1:
        tabs.render_step(
            t, t("calculation.boundary"), t("calculation.boundary_note"), explain_logit(threshold)
        )
    tabs.render_step(t, t(f"scores.{subset}"), "", fit.reported_scores.compute_accuracy(threshold))
    tabs.render_step(t, t("titles.weight_norm"), t("calculation.weight_norm_note"), fit.weight_norm)


def _build_metrics(t: Translator, fit: BinaryFit, threshold: float) -> list[Metric]:
    accuracies = [
        fit_summary.build_accuracy_metric(t, fit, "training", fit.training_scores.compute_accuracy(threshold))
    ]
    if fit.split.options.holdout_percent:
        accuracy = fit.validation_scores.compute_accuracy(threshold)
        accuracies.append(fit_summary.build_accuracy_metric(t, fit, "validation", accuracy))
    norm = Metric(
        t("metrics.weight_norm"), fit.weight_norm, t("metrics.weight_norm_help"), subject=fit.positive_class
    )
    return [*accuracies, fit_summary.build_baseline_metric(t, fit), norm]
