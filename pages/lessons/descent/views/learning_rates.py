"""The view `rates`: three learning rates on the same loss and from the same start, side by side."""

from typing import Any

import streamlit as st

from core.descent import calculations
from core.descent.optimizer import STEP_COUNT, DescentRun, RunVerdict, compare_learning_rates, diagnose_run
from core.expressions import Calculation
from core.parameters import IntParameter
from pages.i18n.translator import Translator
from pages.lessons.descent import codegen
from pages.lessons.descent.charts.quadratic_loss import build_contour_chart, build_loss_chart
from pages.lessons.descent.charts.trace_layers import RATE_COLORS
from pages.lessons.descent.views.formatting import build_metrics, create_loss_scores, format_value
from pages.lessons.descent.views.loss_selector import get_start_line, select_loss_function
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.view_runner import Fragment

STEP = IntParameter("step", 5, 0, STEP_COUNT)
MAX_LOSS_FACTOR = 30  # fixed, so that the three loss charts share one scale


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the three runs at the selected step."""
    with st.sidebar:
        loss_function = select_loss_function(t)

    def render_fragment() -> None:
        runs = call_cached(compare_learning_rates, loss_function, get_start_line(loss_function))
        step_index, baseline_loss = query_state.get_param(STEP), loss_function.baseline_loss

        def compute_scores(index: int) -> dict[str, Calculation]:
            return create_loss_scores(
                {key: run.get_step(index).loss for key, run in runs.items()}, baseline_loss
            )

        titles = {
            key: f"{t.format_plain(f'metrics.{key}')} = {format_value(t, run.learning_rate)}"
            for key, run in runs.items()
        }

        with figure.create_frame():
            for container, (key, run) in zip(figure.create_columns(1, 1, 1), runs.items(), strict=True):
                color = RATE_COLORS[key]
                with container:
                    figure.render_chart(call_cached(build_contour_chart, t, run, titles[key], color), key=key)
                    figure.render_chart(
                        call_cached(build_loss_chart, t, run, color, MAX_LOSS_FACTOR), height=140
                    )
            live_controls = LiveControls([STEP], loss_function.start_parameters, has_player=True)
            row_count = len(loss_function.points.x)
            figure.render_footer(
                t,
                live_controls,
                lambda index: build_metrics(t, compute_scores(index), row_count, RATE_COLORS),
            )
        facts: dict[str, Any] = {
            "max_rate": format_value(t, loss_function.max_learning_rate),
            "min_mse": calculations.create_loss_score(loss_function.min_loss, baseline_loss),
        }
        has_converged = diagnose_run(runs["medium"], STEP_COUNT) == RunVerdict.CONVERGED
        figure.render_sentence(
            t("rates.max_rate", **facts),
            t("rates.converged" if has_converged else "rates.not_converged", **facts),
        )

        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, runs, titles, step_index),
            build_cells=lambda: codegen.build_learning_rates_cells(
                t, runs, step_index, compute_scores(step_index)
            ),
            get_facts=lambda: facts,
        )

    return render_fragment


def _render_calculation(
    t: Translator, runs: dict[str, DescentRun], titles: dict[str, str], step_index: int
) -> None:
    for key, run in runs.items():
        dw, _, new_w, _ = calculations.explain_step(run, run.get_step(step_index))
        tabs.render_step(
            t, titles[key], t("calculation.slope_step", step=min(step_index, run.last_index)), dw, new_w
        )
    max_rate = calculations.explain_max_learning_rate(runs["medium"].loss_function)
    tabs.render_step(t, t("calculation.max_rate"), t("calculation.max_rate_note"), max_rate)
