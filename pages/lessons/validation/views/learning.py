"""The learning curve, with a diagnosis of whether more rows would help."""

from functools import partial

import streamlit as st

from core.model_selection.project import FOLD_COUNT
from core.parameters import IntParameter
from core.validation import learning_curve
from core.validation.learning_curve import NEGLIGIBLE_GAP
from pages.charts import style
from pages.i18n.translator import Translator
from pages.lessons.validation import codegen
from pages.lessons.validation.charts.curves import build_learning_curve_chart
from pages.lessons.validation.views import sidebar
from pages.lessons.validation.views.widgets import build_metric
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import figure, job_progress, model_selector, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment with the learning curve."""
    with st.sidebar:
        sample = sidebar.select_sample(t, "wine")
        config = sidebar.select_config(t, sample)

    def render_fragment() -> None:
        with figure.create_frame():
            slot, work = figure.create_progress_slot(), learning_curve.estimate_learning_curve(sample, config)
            curve = job_progress.call_queued(
                t, slot, work, learning_curve.compute_learning_curve, sample, config
            )
            point_count = len(curve.points)
            parameter = IntParameter("size", point_count, 1, point_count, depends_on=("data", "rows"))
            point_index = query_state.get_param(parameter) - 1
            point = curve.points[point_index]
            training, validation = point.training_scores.mean, point.validation_scores.mean
            with figure.create_columns(1)[0]:
                figure.render_chart(call_cached(build_learning_curve_chart, t, curve))
            metrics = partial(_build_metrics, t, curve)
            captions = {"size": t.format_numbers(other.training_size for other in curve.points)}
            figure.render_footer(t, LiveControls([parameter], captions=captions, has_player=True), metrics)
        half_size_point = curve.find_half_size_point(point)
        facts = {
            "rows": point.training_size,
            "training": training,
            "validation": validation,
            "baseline": curve.baseline_scores.mean,
            "half_size": half_size_point.training_size,
            "half_size_score": half_size_point.validation_scores.mean,
            "best_size": curve.best_point.training_size,
            "best_score": curve.best_point.validation_scores.mean,
            "gap": point.gap,
        }
        figure.render_sentence(
            t(f"learning.{call_cached(learning_curve.classify_trends, curve)[point_index]}", **facts),
            model_selector.format_excluded_folds(t, curve.baseline_scores.undefined_count, FOLD_COUNT),
        )

        def render_calculation() -> None:
            note = t(
                "calculation.point_note", rows=point.training_size, folds=len(point.validation_scores.values)
            )
            tabs.render_step(t, t("scores.validation"), note, validation)
            tabs.render_step(t, t("scores.training"), "", training)
            threshold = t.format_number(NEGLIGIBLE_GAP, point.gap.format_spec)
            tabs.render_step(
                t, t("calculation.gap"), t("calculation.gap_note", threshold=threshold), point.gap
            )

        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: codegen.build_learning_curve_cells(t, curve, config, point_index),
            get_facts=lambda: facts,
        )

    return render_fragment


def _build_metrics(t: Translator, curve: learning_curve.LearningCurve, size: int) -> list[Metric]:
    point = curve.points[size - 1]
    return [
        build_metric(t, "training", point.training_scores.mean, style.TRAINING),
        build_metric(t, "validation", point.validation_scores.mean, style.VALIDATION),
        build_metric(t, "baseline", curve.baseline_scores.mean),
    ]
