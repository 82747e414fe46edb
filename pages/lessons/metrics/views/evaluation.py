"""The chart, metrics, sentence and tabs for pasted class labels, scores and numbers."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import streamlit as st

from core.expressions import Calculation
from core.metrics import residuals
from core.metrics.confusion_counts import ConfusionCounts, compute_metrics
from core.metrics.pasted_values import PastedValues
from core.metrics.report import REPORTED_METRICS, ClassificationReport, build_classification_report
from core.metrics.threshold import compute_auc, group_scores
from core.scoring import compute_regression_metrics
from pages.charts.spec import ChartSpec
from pages.export.script import Cell
from pages.i18n.translator import Translator
from pages.lessons.metrics import codegen
from pages.lessons.metrics.charts.predictions import build_confusion_chart, build_residual_chart
from pages.lessons.metrics.charts.threshold import (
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
from pages.lessons.metrics.views.threshold import render_curve_steps
from pages.runtime.cache import call_upload_cached
from pages.ui import tabs
from pages.ui.components.live_metrics import MetricsBuilder
from pages.ui.metric import Metric


@dataclass(frozen=True)
class Evaluation:
    """The parts of the view `predictions` that depend on the task."""

    chart: ChartSpec
    metrics: list[Metric] | MetricsBuilder
    sentence: str
    facts: dict[str, Any]
    render_calculation: Callable[[], None]
    build_cells: Callable[[], list[Cell]]
    side_charts: tuple[ChartSpec, ...] = ()


def _build_metrics(t: Translator, scores: dict[str, Calculation], row_count: int) -> list[Metric]:
    return [
        Metric(t(f"symbols.{name}"), score, t(f"metric_help.{name}", row_count=row_count))
        for name, score in scores.items()
    ]


def _render_report(t: Translator, report: ClassificationReport) -> None:
    tabs.render_step(t, t("calculation.report"), t("calculation.report_note"))
    class_counts = [report.count_one_vs_rest(label) for label in report.classes]
    average_labels, blanks = [t.format_plain("table.macro"), t.format_plain("table.weighted")], ["", ""]
    columns = [
        (t.format_plain("table.class"), [*report.classes, *average_labels]),
        (t.format_plain("table.support"), [*t.format_numbers(report.support), *blanks]),
    ]
    for cell in ("tp", "fp", "fn"):
        texts = t.format_numbers(getattr(counts, cell) for counts in class_counts)
        columns.append((cell.upper(), [*texts, *blanks]))
    for name in REPORTED_METRICS:
        averages = report.compute_macro_average(name), report.compute_weighted_average(name)
        texts = t.format_numbers([*report.compute_per_class(name), *averages])
        columns.append((t.format_plain(f"symbols.{name}"), texts))
    tabs.render_table(columns)
    if any(not counts.predicted_positives or not counts.positives for counts in class_counts):
        st.markdown(t("calculation.zero_division"))
    weakest_scores = compute_metrics(report.count_one_vs_rest(report.weakest_class))
    title = t("calculation.weakest_class", label=report.weakest_class)
    tabs.render_step(t, title, "", *(weakest_scores[name] for name in REPORTED_METRICS))
    averages = report.compute_macro_average("f_one"), report.compute_weighted_average("f_one")
    tabs.render_step(t, t("calculation.averages"), t("calculation.averages_note"), *averages)
    tabs.render_step(t, t("headings.accuracy"), "", report.accuracy, report.baseline_score)


def evaluate_classification(t: Translator, values: PastedValues) -> Evaluation:
    """Return the evaluation of `values`, which are class labels."""
    report = call_upload_cached(build_classification_report, values.actual, values.predicted)
    scores = {
        "accuracy": report.accuracy,
        "macro_f": report.compute_macro_average("f_one"),
        "weighted_f": report.compute_weighted_average("f_one"),
        "baseline": report.baseline_score,
    }
    weakest_counts = report.count_one_vs_rest(report.weakest_class)
    facts = {
        **scores,
        **vars(weakest_counts),
        "label": report.weakest_class,
        "positives": weakest_counts.positives,
    }
    return Evaluation(
        call_upload_cached(build_confusion_chart, t, report),
        _build_metrics(t, scores, report.row_count),
        t("evaluation.perfect" if report.accuracy.value == 1 else "evaluation.weakest", **facts),
        facts,
        render_calculation=lambda: _render_report(t, report),
        build_cells=lambda: codegen.build_classification_cells(t, values),
    )


def _render_score_steps(t: Translator, counts: ConfusionCounts, facts: dict[str, Any]) -> None:
    tabs.render_step(t, t("calculation.counts"), t("calculation.pasted_counts_note", **facts))
    render_curve_steps(t, counts, facts)
    tabs.render_step(
        t, t("calculation.other_metrics"), "", facts["accuracy"], facts["f_one"], facts["baseline"]
    )


def evaluate_scores(
    t: Translator, values: PastedValues, classes: tuple[str, ...], positive_class: str, threshold: float
) -> Evaluation:
    """Return the evaluation at `threshold` of `values`, the scores for `positive_class` of two `classes`."""
    positive_index = classes.index(positive_class)
    class_labels = classes[1 - positive_index], positive_class
    scores = call_upload_cached(group_scores, values.actual, values.predicted, positive_class)
    frames, counts = call_upload_cached(compute_frames, scores), scores.count_at_threshold(threshold)
    auc = compute_auc(scores)
    facts = compute_facts(counts, class_labels) | {"threshold": threshold, "auc": auc}

    def build_metrics(threshold: float) -> list[Metric]:
        facts = compute_facts(scores.count_at_threshold(threshold), class_labels) | {"auc": auc}
        return [
            Metric(
                t(f"symbols.{name}"),
                facts[name],
                format_interpretation(t, name, facts),
                subject=positive_class,
            )
            for name in ("auc", "precision", "recall", "accuracy", "baseline")
        ]

    class_indices = 1 - positive_index, positive_index
    return Evaluation(
        call_upload_cached(build_score_chart, t, frames, class_labels, class_indices, "pasted_scores"),
        build_metrics,
        f"{format_threshold_counts(t, facts)} {t('evaluation.scores', **facts)}",
        facts,
        render_calculation=lambda: _render_score_steps(t, counts, facts),
        build_cells=lambda: codegen.build_score_cells(t, values, positive_class, threshold),
        side_charts=(
            call_upload_cached(build_roc_chart, t, frames),
            call_upload_cached(build_precision_recall_chart, t, frames),
        ),
    )


def _render_residuals(t: Translator, values: PastedValues, scores: dict[str, Calculation]) -> None:
    table = residuals.build_residual_table(values)
    tabs.render_step(t, t("calculation.rows"), t("calculation.rows_note"), residuals.explain_mean(values))
    row_labels = [*(str(index + 1) for index in table.index), t.format_plain("table.sum")]
    columns = [(t.format_plain("table.row"), row_labels)]
    for name, column in table.items():
        format_spec = ".6g" if name == "squared_deviation" and column.max() < 1e5 else ".10g"
        total = "" if name in ("predicted", "residual") else t.format_number(column.sum(), format_spec)
        columns.append((t(f"table.{name}"), [*t.format_numbers(column, format_spec), total]))
    with st.container(height=480 if len(table) > 20 else "content", border=False):
        tabs.render_table(columns)
    for name in ("mae", "mse", "rmse", "r_squared"):
        tabs.render_step(
            t, t(f"symbols.{name}"), t(f"metric_help.{name}", row_count=len(table)), scores[name]
        )


def evaluate_regression(t: Translator, values: PastedValues) -> Evaluation:
    """Return the evaluation of `values`, which are numbers."""
    metrics = compute_regression_metrics(values.actual, values.predicted)
    scores = {
        "mae": metrics.mae,
        "mse": metrics.mse,
        "rmse": metrics.rmse,
        "r_squared": metrics.r2,
        "baseline_rmse": residuals.compute_baseline_rmse(values),
    }
    facts = scores | {"mean": residuals.explain_mean(values)}
    return Evaluation(
        call_upload_cached(build_residual_chart, t, values),
        _build_metrics(t, scores, len(values.actual)),
        t(f"evaluation.{call_upload_cached(residuals.grade_predictions, values)}", **facts),
        facts,
        render_calculation=lambda: _render_residuals(t, values, scores),
        build_cells=lambda: codegen.build_regression_cells(t, values, scores),
    )
