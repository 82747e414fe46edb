"""Missing data: the estimated effect depends on an assumption that the data cannot test."""

from functools import partial
from typing import Any

import streamlit as st

from core.belief_networks import missing_data
from core.belief_networks.missing_data import ASSUMED_SICK_PERCENT, PATIENT_COUNT, ClinicalTrial
from pages.i18n.translator import Translator
from pages.lessons.belief_networks import codegen
from pages.lessons.belief_networks.charts.missing_data import (
    build_effect_chart,
    build_imputed_tables_chart,
    build_patient_chart,
)
from pages.lessons.belief_networks.views.metrics import build_metrics
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        st.markdown(t("descriptions.trial", patient_count=PATIENT_COUNT))
        seed = data_selector.select_seed(t)

    def render_fragment() -> None:
        sick_percent = query_state.get_param(ASSUMED_SICK_PERCENT)
        trial = call_cached(missing_data.simulate_trial, seed)
        facts: dict[str, Any] = {
            **_get_effects(trial, sick_percent),
            "assumed_sick_rate": sick_percent / 100,
            "true_sick_rate": trial.true_sick_rate,
            "patient_count": PATIENT_COUNT,
            "log_likelihood": trial.compute_log_likelihood(sick_percent),
        }

        with figure.create_frame():
            left, right = figure.create_columns(2, 3)
            with left:
                figure.render_chart(call_cached(build_imputed_tables_chart, t, trial))
            with right:
                figure.render_chart(call_cached(build_patient_chart, t, trial), height=120)
                figure.render_chart(call_cached(build_effect_chart, t, trial))
            figure.render_footer(
                t, LiveControls([ASSUMED_SICK_PERCENT]), partial(_build_metrics, t, trial, facts)
            )
        figure.render_sentence(
            t("missing.estimate", **facts),
            t("missing.unidentifiable"),
        )

        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, trial, sick_percent),
            build_cells=lambda: codegen.build_trial_cells(t, seed, sick_percent),
            get_facts=lambda: facts,
        )

    return render_fragment


def _render_calculation(t: Translator, trial: ClinicalTrial, sick_percent: int) -> None:
    for key, assumption in (("complete_case_effect", None), ("assumed_effect", sick_percent)):
        calculations = missing_data.explain_effect(trial, assumption)
        tabs.render_step(t, t(f"metrics.{key}"), t(f"calculation.{key}_note"), *calculations)


def _get_effects(trial: missing_data.ClinicalTrial, sick_percent: int) -> dict[str, float]:
    return {
        "complete_case_effect": trial.complete_case_effect,
        "assumed_effect": trial.effects[sick_percent],
        "truth": trial.true_effect,
    }


def _build_metrics(
    t: Translator, trial: missing_data.ClinicalTrial, facts: dict[str, Any], sick_percent: int
) -> list[Metric]:
    log_likelihood = {"log_likelihood": trial.compute_log_likelihood(sick_percent)}
    return [
        *build_metrics(t, "missing", _get_effects(trial, sick_percent), "+.1f", facts),
        *build_metrics(t, "missing", log_likelihood, ".1f", facts),
    ]
