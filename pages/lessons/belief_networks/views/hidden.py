"""A hidden variable: fewer parameters, learned by EM."""

from functools import partial
from typing import Any

import streamlit as st

from core.belief_networks import hidden_variable
from core.belief_networks.example_networks import INFECTION
from core.belief_networks.hidden_variable import EXAMPLE_COUNT, OBSERVED_GRAPH, STEP, EMTrace
from core.belief_networks.network import count_parameters
from pages.i18n.translator import Translator
from pages.lessons.belief_networks import codegen
from pages.lessons.belief_networks.charts.hidden_variable import (
    build_em_tables_chart,
    build_likelihood_chart,
    build_observed_graph_chart,
)
from pages.lessons.belief_networks.views.metrics import build_metrics
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        st.markdown(t("descriptions.infection"))
        example_count = int(controls.render_control(t, EXAMPLE_COUNT))
        seed = data_selector.select_seed(t)

    def render_fragment() -> None:
        step = query_state.get_param(STEP)
        trace = call_cached(hidden_variable.run_em, example_count, seed)
        facts: dict[str, Any] = {
            "example_count": example_count,
            "step": step,
            "initial_log_likelihood": trace.log_likelihoods[0],
            "log_likelihood": trace.log_likelihoods[step],
            "max_log_likelihood": trace.max_log_likelihood,
            "size_with_hidden": count_parameters(INFECTION.parents),
            "size_without_hidden": count_parameters(OBSERVED_GRAPH),
        }

        with figure.create_frame():
            left, right = figure.create_columns(4, 3)
            with left:
                figure.render_chart(call_cached(build_em_tables_chart, t, trace))
            with right:
                figure.render_chart(call_cached(build_likelihood_chart, t, trace))
                figure.render_chart(call_cached(build_observed_graph_chart, t), height=150)
            metrics = partial(_build_metrics, t, trace, facts)
            figure.render_footer(t, LiveControls([STEP], has_player=True), metrics)
        figure.render_sentence(
            t("hidden.improved" if step else "hidden.initial", **facts), t("hidden.parameter_counts", **facts)
        )

        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, trace, step),
            build_cells=lambda: codegen.build_em_cells(t, example_count, seed, step),
            get_facts=lambda: facts,
        )

    return render_fragment


def _render_calculation(t: Translator, trace: EMTrace, step: int) -> None:
    counts = map(hidden_variable.explain_parameter_count, (INFECTION.parents, OBSERVED_GRAPH))
    tabs.render_step(t, t("calculation.parameter_count"), t("calculation.parameter_count_note"), *counts)
    e_step = hidden_variable.explain_e_step(trace.frames[step])
    tabs.render_step(t, t("calculation.e_step"), t("calculation.e_step_note"), *e_step)
    m_step = hidden_variable.explain_m_step(trace, step)
    tabs.render_step(t, t("calculation.m_step"), t("calculation.m_step_note"), m_step)


def _build_metrics(
    t: Translator, trace: hidden_variable.EMTrace, facts: dict[str, Any], step: int
) -> list[Metric]:
    log_likelihoods = {
        "with_hidden": trace.log_likelihoods[step],
        "without_hidden": trace.max_log_likelihood,
        "no_arcs": trace.baseline_log_likelihood,
    }
    return build_metrics(t, "hidden", log_likelihoods, ".1f", facts)
