"""The `leak` view: three traps that inflate a score on noise. The default is feature selection."""

from functools import partial

import streamlit as st

from core.preprocessing.leakage import (
    FEATURE_COUNT,
    FOLD_COUNT,
    ROW_COUNT,
    SELECTED_COUNT,
    TRAP,
    LeakageResult,
    simulate_leakage,
)
from pages.i18n.translator import Translator
from pages.lessons.preprocessing import codegen
from pages.lessons.preprocessing.charts.leak import TIMING_COLORS, build_accuracy_chart, build_selection_chart
from pages.lessons.preprocessing.views.split_leakage import render_duplicates_trap, render_time_trap
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the selected trap's figure and tabs."""
    with st.sidebar:
        trap = controls.render_control(t, TRAP)
    renderers = {
        "selection": _render_selection_trap,
        "duplicates": render_duplicates_trap,
        "time": render_time_trap,
    }
    return renderers[trap](t)


def _render_selection_trap(t: Translator) -> Fragment:
    description = t("leak.description", row_count=ROW_COUNT, fold_count=FOLD_COUNT)
    with st.sidebar:
        st.markdown(description)
        feature_count, seed = controls.render_control(t, FEATURE_COUNT), data_selector.select_seed(t)

    def render_fragment() -> None:
        result = call_cached(simulate_leakage, feature_count, seed)
        selected_count = query_state.get_param(SELECTED_COUNT)
        scores = {timing: result.explain_accuracy(timing, selected_count) for timing in result.correct_counts}

        with figure.create_frame():
            left, right = figure.create_columns(5, 4)
            with left:
                figure.render_chart(call_cached(build_selection_chart, t, result))
            with right:
                figure.render_chart(call_cached(build_accuracy_chart, t, result))
            figure.render_footer(t, LiveControls([SELECTED_COUNT]), partial(_build_metrics, t, result))
        agreement_counts = {
            f"{timing}_agreement_count": result.count_sign_agreements(timing, selected_count)
            for timing in scores
        }
        facts = scores | agreement_counts | {"selected_count": selected_count, "feature_count": feature_count}
        figure.render_sentence(t("leak.sentence", **facts))

        def render_calculation() -> None:
            tabs.render_step(t, t("simulation_title"), description)
            row_counts = {"row_count": ROW_COUNT, "training_count": ROW_COUNT - ROW_COUNT // FOLD_COUNT}
            for timing, score in scores.items():
                note = t(f"leak.calculation.{timing}", **row_counts, **facts)
                tabs.render_step(t, t(f"leak.{timing}"), note, score)

        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: codegen.build_leak_cells(t, result, selected_count),
            get_facts=lambda: facts,
        )

    return render_fragment


def _build_metrics(t: Translator, result: LeakageResult, selected_count: int) -> list[Metric]:
    metrics = [
        Metric(
            t(f"leak.{timing}"),
            result.explain_accuracy(timing, selected_count),
            t(f"leak.metric_help.{timing}", fold_count=FOLD_COUNT),
            TIMING_COLORS[timing],
        )
        for timing in result.correct_counts
    ]
    return [*metrics, Metric(t("scores.baseline"), result.baseline, t("leak.metric_help.baseline"))]
