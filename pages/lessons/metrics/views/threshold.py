"""The view `threshold`: a fitted model's scores, and the threshold that converts them to predictions."""

from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from core.datasets.catalog import DatasetRequirements
from core.logistic import LOGISTIC
from core.metrics.confusion_counts import ConfusionCounts
from core.metrics.threshold import (
    COST_FN,
    COST_FP,
    THRESHOLD,
    ClassScores,
    ErrorCosts,
    compute_auc,
    compute_class_scores,
    compute_cost_curve,
    compute_false_positive_rate,
    find_best_threshold,
    get_positive_parameter,
)
from core.parameters import ChoiceParameter
from core.regression.row_limits import get_row_limit
from pages.charts.spec import ChartSpec
from pages.i18n.translator import Translator
from pages.lessons.metrics import codegen
from pages.lessons.metrics.charts.threshold import (
    ThresholdFrames,
    build_cost_chart,
    build_precision_recall_chart,
    build_roc_chart,
    build_score_chart,
    compute_frames,
)
from pages.lessons.metrics.views.count_summary import (
    compute_facts,
    format_interpretation,
    format_threshold_counts,
)
from pages.lessons.metrics.views.counts import MAX_LABEL_LENGTH
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import comparison, controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

UPLOAD_ROW_COUNT = 10_000  # the charts have a frame for each validation row


def _select_costs(t: Translator) -> ErrorCosts:
    with st.container(horizontal=True, wrap=False, vertical_alignment="bottom"):
        return ErrorCosts(controls.render_number_input(t, COST_FP), controls.render_number_input(t, COST_FN))


def _select_curve(t: Translator, costs: ErrorCosts) -> str:
    """Render the choice of a curve, and return it. The default is the cost once `costs` have been changed."""
    default = "roc" if costs == ErrorCosts(COST_FP.default, COST_FN.default) else "cost"
    parameter = ChoiceParameter("curve", default, ("roc", "precision_recall", "cost"))
    labels = {name: t(f"parameters.curve.options.{name}") for name in parameter.options}
    buttons = partial(st.segmented_control, options=list(labels), format_func=labels.get, required=True)
    return controls.render_control(t, parameter, widget=buttons, label_visibility="collapsed")


def _build_curve_chart(t: Translator, curve: str, frames: ThresholdFrames, costs: ErrorCosts) -> ChartSpec:
    if curve == "cost":
        return call_cached(build_cost_chart, t, frames, costs)
    return call_cached(build_roc_chart if curve == "roc" else build_precision_recall_chart, t, frames)


def _render_open_counts_button(t: Translator, counts: ConfusionCounts, class_labels: tuple[str, str]) -> None:
    negative_label, positive_label = (label[:MAX_LABEL_LENGTH] for label in class_labels)
    query = urlencode({"story": "plain", "no": negative_label, "yes": positive_label} | vars(counts))
    st.button(
        t("open_counts"),
        on_click=query_state.replace_params,
        args=(query,),
        key="open-counts",
        width="stretch",
    )


def _build_metrics(
    t: Translator, scores: ClassScores, class_labels: tuple[str, str], positive_class: str, threshold: float
) -> list[Metric]:
    facts = compute_facts(scores.count_at_threshold(threshold), class_labels)
    metrics = [
        Metric(
            t(f"symbols.{name}"),
            facts[name],
            f"{t('on_validation')} {format_interpretation(t, name, facts)}",
            subject=positive_class,
        )
        for name in ("precision", "recall", "accuracy")
    ]
    baseline_help = t("scores.baseline_accuracy", majority=class_labels[scores.is_majority_positive])
    return [
        *metrics,
        Metric(t("scores.baseline"), scores.baseline_score, baseline_help, subject=positive_class),
    ]


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that depends on the threshold."""
    with st.sidebar:
        requirements = DatasetRequirements(("classification",), is_binary=True)
        selection = data_selector.select_dataset(t, requirements, default="spam")
        dataset, config = selection.dataset, LOGISTIC.create_config()
        features = data_selector.select_features(t, selection)
        upload_rows = min(UPLOAD_ROW_COUNT, call_cached(get_row_limit, dataset, features))
        split = data_selector.select_split(t, selection, features, upload_rows=upload_rows)
        labels = {name: t.get_value_label(dataset, name) for name in dataset.classes}
        positive_parameter = call_cached(get_positive_parameter, dataset)
        positive_class = controls.render_control(t, positive_parameter, option_labels=labels)
        costs = _select_costs(t)

    def render_fragment() -> None:
        [negative_class] = set(dataset.classes) - {positive_class}
        class_labels = labels[negative_class], labels[positive_class]
        class_indices = dataset.classes.index(negative_class), dataset.classes.index(positive_class)
        scores = call_cached(compute_class_scores, config, split, positive_class)
        threshold = query_state.get_param(THRESHOLD)
        counts = scores.count_at_threshold(threshold)
        cost_curve = call_cached(compute_cost_curve, scores, costs)
        cost, min_cost = costs.compute_total(counts), min(cost_curve.values())
        facts = compute_facts(counts, class_labels) | {
            "threshold": threshold,
            "baseline": scores.baseline_score,
            "auc": call_cached(compute_auc, scores),
            "cost": cost,
            "best_threshold": find_best_threshold(cost_curve),
            "min_cost": min_cost,
            "alpha": config["alpha"],
        }
        with st.sidebar:
            _render_open_counts_button(t, counts, class_labels)

        with figure.create_frame():
            left, right = figure.create_columns(3, 2)
            frames = call_cached(compute_frames, scores)
            with left:
                figure.render_chart(call_cached(build_score_chart, t, frames, class_labels, class_indices))
            with right:
                # A comparison shows only the scores, and the sentence then gives their cost.
                curve = "cost" if comparison.get_active_comparison() else _select_curve(t, costs)
                figure.render_chart(_build_curve_chart(t, curve, frames, costs))
            metrics = partial(_build_metrics, t, scores, class_labels, positive_class)
            figure.render_footer(t, LiveControls([THRESHOLD], [THRESHOLD]), metrics)
        cost_key = "threshold.optimal" if float(cost) <= min_cost else "threshold.suboptimal"
        figure.render_sentence(
            format_threshold_counts(t, facts),
            t(cost_key if curve == "cost" else f"threshold.{curve}", **facts),
        )

        tabs.render_tabs(
            t,
            render_calculation=lambda: render_calculation(t, counts, costs, facts),
            build_cells=lambda: codegen.build_threshold_cells(
                t, config, split, positive_class, threshold, costs
            ),
            get_facts=lambda: facts,
        )

    return render_fragment


def render_curve_steps(t: Translator, counts: ConfusionCounts, facts: dict[str, Any]) -> None:
    """Render the points of `counts` on the ROC and precision-recall curves, and the AUC in `facts`."""
    rates = facts["recall"], compute_false_positive_rate(counts), facts["precision"]
    tabs.render_step(t, t("calculation.curves"), t("calculation.curves_note"), *rates)
    tabs.render_step(t, t("calculation.auc"), t("calculation.auc_note"), facts["auc"])


def render_calculation(
    t: Translator, counts: ConfusionCounts, costs: ErrorCosts, facts: dict[str, Any]
) -> None:
    """Render the metrics of `counts` that are in `facts`, and the break-even threshold of `costs`."""
    tabs.render_step(t, t("calculation.counts"), t("calculation.counts_note", **facts))
    render_curve_steps(t, counts, facts)
    tabs.render_step(t, t("symbols.cost"), t("calculation.cost_note", **facts), facts["cost"])
    if costs.break_even_threshold.value is not None:
        tabs.render_step(
            t, t("calculation.break_even"), t("calculation.break_even_note"), costs.break_even_threshold
        )
    tabs.render_step(
        t, t("calculation.other_metrics"), "", facts["accuracy"], facts["f_one"], facts["baseline"]
    )
