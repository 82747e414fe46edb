"""The view `bowl`: one run on a quadratic loss, step by step."""

from functools import partial
from typing import Any

import streamlit as st

from core.datasets.drawing import DRAWN
from core.descent import calculations
from core.descent.optimizer import METHOD, STEP_COUNT, DescentRun, DescentStep, diagnose_run, run_descent
from core.expressions import Calculation
from core.parameters import IntParameter
from pages.i18n.translator import Translator
from pages.lessons.descent import codegen
from pages.lessons.descent.charts.quadratic_loss import build_contour_chart, build_fit_chart, build_loss_chart
from pages.lessons.descent.charts.trace_layers import MINIMUM_COLOR, TRACE_COLOR
from pages.lessons.descent.views.formatting import build_metrics, create_loss_scores, format_value
from pages.lessons.descent.views.loss_selector import get_start_line, select_loss_function
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.view_runner import Fragment

STEP = IntParameter("step", 5, 0, STEP_COUNT)
MAX_TABLE_ROWS = 10
METRIC_COLORS = {"current_mse": TRACE_COLOR, "min_mse": MINIMUM_COLOR}


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the run at the selected step."""
    with st.sidebar:
        loss_function = select_loss_function(t, drawing_task="regression")
        rate_parameter = loss_function.rate_parameter
        slider = partial(
            st.select_slider, options=rate_parameter.slider_values, format_func=partial(format_value, t)
        )
        learning_rate = controls.render_control(t, rate_parameter, widget=slider)
        method = controls.render_control(t, METHOD)
    split, start = loss_function.split, get_start_line(loss_function)
    run = call_cached(run_descent, loss_function, start, learning_rate, method, split.options.seed)

    def render_fragment() -> None:
        step_index = query_state.get_param(STEP)
        step, baseline_loss = run.get_step(step_index), loss_function.baseline_loss
        scores = _compute_scores(run, step_index)

        with figure.create_frame():
            left, right = figure.create_columns(1, 1)
            # A drawing needs the taller chart, which is on the left.
            contour_container, fit_container = (right, left) if split.dataset.id == DRAWN else (left, right)
            with contour_container:
                title = t.format_plain(
                    "chart.title_scaled" if loss_function.is_scaled else "chart.title_unscaled"
                )
                figure.render_chart(call_cached(build_contour_chart, t, run, title))
            with fit_container:
                figure.render_drawable_chart(call_cached(build_fit_chart, t, run))
            with right:
                figure.render_chart(call_cached(build_loss_chart, t, run), height=140)
            live_controls = LiveControls([STEP], loss_function.start_parameters, has_player=True)
            figure.render_footer(
                t,
                live_controls,
                lambda index: build_metrics(
                    t, _compute_scores(run, index), len(split.y_train), METRIC_COLORS
                ),
            )
        line = loss_function.to_original_units(step.line)
        best_line = loss_function.to_original_units(loss_function.best_line)
        facts: dict[str, Any] = {
            **scores,
            "slope": format_value(t, line.slope),
            "intercept": format_value(t, line.intercept),
            "best_slope": format_value(t, best_line.slope),
            "best_intercept": format_value(t, best_line.intercept),
            "max_rate": format_value(t, loss_function.max_learning_rate),
            "step": min(step_index, run.last_index),
            "step_count": STEP_COUNT,
            "first_mse": calculations.create_loss_score(run.trace[0].loss, baseline_loss),
            "min_late_mse": calculations.create_loss_score(min(run.late_losses), baseline_loss),
            "max_late_mse": calculations.create_loss_score(max(run.late_losses), baseline_loss),
            "late_count": len(run.late_losses),
            "batch_size": len(step.batch_indices),
        }
        figure.render_sentence(t("weights", **facts), t(f"verdicts.{diagnose_run(run, step_index)}", **facts))

        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, run, step, facts),
            build_cells=lambda: codegen.build_single_run_cells(t, run, step_index, scores),
            get_facts=lambda: facts,
        )

    return render_fragment


def _compute_scores(run: DescentRun, step_index: int) -> dict[str, Calculation]:
    losses = {"current_mse": run.get_step(step_index).loss, "min_mse": run.loss_function.min_loss}
    return create_loss_scores(losses, run.loss_function.baseline_loss)


def _render_calculation(t: Translator, run: DescentRun, step: DescentStep, facts: dict[str, Any]) -> None:
    loss_function = run.loss_function
    left, right = st.columns(2, gap="medium")
    with left:
        note = t(
            "calculation.scaled" if loss_function.is_scaled else "calculation.unscaled",
            w=format_value(t, step.line.slope),
            b=format_value(t, step.line.intercept),
            mean=format_value(t, loss_function.feature_mean),
            std=format_value(t, loss_function.feature_std),
        )
        tabs.render_step(t, t("calculation.errors", **facts), note)
        x, table = loss_function.feature_symbol, calculations.build_batch_table(loss_function, step)
        headers = (x, "y", "ŷ", "ŷ − y", f"(ŷ − y) · {x}")
        columns = ([format_value(t, value) for value in table[name].head(MAX_TABLE_ROWS)] for name in table)
        tabs.render_table(list(zip(headers, columns, strict=True)))
        if len(table) > MAX_TABLE_ROWS:
            st.markdown(t("calculation.more_rows", n=len(table) - MAX_TABLE_ROWS))
    with right:
        dw, db, new_w, new_b = calculations.explain_step(run, step)
        tabs.render_step(t, t("calculation.gradient"), t("calculation.gradient_note"), dw, db)
        tabs.render_step(t, t("calculation.update"), t("calculation.update_note"), new_w, new_b)
        if loss_function.is_scaled:
            unscaled_weights = calculations.explain_unscaling(loss_function, step)
            tabs.render_step(
                t, t("calculation.units"), t("calculation.units_note", **facts), *unscaled_weights
            )
