"""A high-degree polynomial becomes smoother as the penalty on its weights grows."""

from functools import partial

import streamlit as st

from core.regularization.coefficient_path import diagnose_path, fit_alpha_path
from core.regularization.design_matrix import DEGREE, build_design_matrix
from pages.i18n.translator import Translator
from pages.lessons.regularization import codegen
from pages.lessons.regularization.charts.coefficient_path import (
    build_curve_chart,
    build_error_chart,
    build_weight_chart,
)
from pages.lessons.regularization.views import calculations, sidebar, summary
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.view_runner import Fragment


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        split = sidebar.select_one_feature_split(t, default="sine")
        base_config = sidebar.select_penalty(t, default="ridge")
        degree = controls.render_control(t, DEGREE)
    path = call_cached(fit_alpha_path, base_config, call_cached(build_design_matrix, split, degree))

    def render_fragment() -> None:
        alpha = query_state.get_param(path.parameter)
        config, facts = base_config.with_params(alpha=alpha), summary.get_path_facts(path, alpha)

        with figure.create_frame():
            left, right = figure.create_columns(5, 4)
            with left:
                label = t.format_plain("chart.polynomial", degree=degree)
                figure.render_drawable_chart(call_cached(build_curve_chart, t, path, label))
            with right:
                figure.render_chart(call_cached(build_weight_chart, t, path), height=160)
                figure.render_chart(call_cached(build_error_chart, t, path))
            metrics = partial(summary.build_penalty_metrics, t, path)
            figure.render_footer(t, LiveControls([path.parameter]), metrics)
        verdict_keys = call_cached(diagnose_path, path, larger_is_simpler=True)[alpha]
        zero_sentence = t("zero_weights", **facts) if 0 < facts["zero_count"] < facts["n"] else ""
        figure.render_sentence(*(t(f"curve.{key}", **facts) for key in verdict_keys), zero_sentence)
        tabs.render_tabs(
            t,
            render_calculation=lambda: calculations.render_objective(t, path, config),
            build_cells=lambda: codegen.build_penalty_cells(t, path, config),
            get_facts=lambda: facts,
        )

    return render_fragment
