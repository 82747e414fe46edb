"""Early stopping: without any penalty, it gives much the same curves as ridge."""

from functools import partial

import streamlit as st

from core.regularization import early_stopping
from core.regularization.coefficient_path import CoefficientPath, diagnose_path
from core.regularization.design_matrix import DEGREE, build_design_matrix
from pages.i18n.translator import Translator
from pages.lessons.regularization import codegen
from pages.lessons.regularization.charts.coefficient_path import (
    build_curve_chart,
    build_error_chart,
    build_weight_chart,
)
from pages.lessons.regularization.labels import format_step_count
from pages.lessons.regularization.views import calculations, sidebar, summary
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.view_runner import Fragment


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        split = sidebar.select_one_feature_split(t, default="auto")
        design = call_cached(build_design_matrix, split, controls.render_control(t, DEGREE))
    path = call_cached(early_stopping.fit_descent_path, design)
    ridge_path = call_cached(early_stopping.fit_equivalent_ridge_path, design)

    def render_fragment() -> None:
        parameter = path.parameter
        step_count = query_state.get_param(parameter)
        facts = summary.get_path_facts(path, step_count)
        facts["alpha"] = early_stopping.explain_equivalent_alpha(design, step_count)

        with figure.create_frame():
            left, right = figure.create_columns(5, 4)
            with left:
                label = t.format_plain("chart.descent")
                figure.render_drawable_chart(call_cached(build_curve_chart, t, path, label, ridge_path))
            with right:
                figure.render_chart(call_cached(build_weight_chart, t, path), height=160)
                figure.render_chart(call_cached(build_error_chart, t, path))
            captions = {parameter.name: [format_step_count(t, value) for value in parameter.slider_values]}
            figure.render_footer(
                t,
                LiveControls([parameter], captions=captions, has_player=True),
                partial(summary.build_error_metrics, t, path),
            )
        verdict_keys = call_cached(diagnose_path, path, larger_is_simpler=False)[step_count]
        figure.render_sentence(
            *(t(f"stopping.{key}", **facts) for key in verdict_keys), t("stopping.equivalent_ridge", **facts)
        )
        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, path, ridge_path, step_count),
            build_cells=lambda: codegen.build_early_stopping_cells(t, path, step_count),
            get_facts=lambda: facts,
        )

    return render_fragment


def _render_calculation(
    t: Translator, path: CoefficientPath, ridge_path: CoefficientPath, step_count: float
) -> None:
    design = path.design
    left, right = st.columns([2, 3], gap="large")
    with left:
        tabs.render_step(t, t("calculation.weights"), t("calculation.powers"))
        calculations.render_weight_table(t, path, step_count)
    with right:
        next_step = early_stopping.explain_next_step(path, step_count)
        tabs.render_step(t, t("calculation.next_step"), t("calculation.next_step_note"), *next_step)
        z, residuals = design.Z[:, 0], design.compute_residuals(path.get_weights(step_count))
        calculations.render_sum_table(t, {"z₁": z, "y − ŷ": residuals, "z₁ · (y − ŷ)": z * residuals})
        note = t(
            "calculation.equivalent_ridge_note",
            ridge=ridge_path.get_validation_rmse(step_count),
            descent=path.get_validation_rmse(step_count),
        )
        alpha = early_stopping.explain_equivalent_alpha(design, step_count)
        tabs.render_step(t, t("calculation.equivalent_ridge"), note, alpha)
