"""The view `bumpy`: the start determines where gradient descent ends, unless the loss is convex."""

from typing import Any

import streamlit as st

from core.datasets import catalog
from core.descent import calculations
from core.descent.nonconvex_loss import (
    LEARNING_RATE,
    MODELS,
    START,
    STEP_COUNT,
    compute_loss_curve,
    diagnose_convergence,
    trace_descent,
)
from core.expressions import Calculation
from core.model_selection.splits import SplitOptions, split_dataset
from core.parameters import IntParameter
from pages.i18n.translator import Translator
from pages.lessons.descent import codegen
from pages.lessons.descent.charts.nonconvex_loss import (
    MODEL_COLORS,
    build_loss_curve_chart,
    build_sine_fit_chart,
)
from pages.lessons.descent.views.formatting import build_metrics, create_loss_scores
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.view_runner import Fragment

STEP = IntParameter("step", 20, 0, STEP_COUNT, depends_on=("view",))
ROW_COUNT, NOISE = 100, 0.3


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders both models' runs at the selected step."""
    with st.sidebar:
        st.markdown(t("sine_description", n=ROW_COUNT))
        learning_rate = controls.render_control(t, LEARNING_RATE)
        dataset = call_cached(
            catalog.generate_dataset, "sine", ROW_COUNT, NOISE, data_selector.select_seed(t)
        )
    split = call_cached(split_dataset, dataset, ("x",), SplitOptions(holdout_percent=0))

    def render_fragment() -> None:
        start, step_index = query_state.get_param(START), query_state.get_param(STEP)
        curves = {model_id: call_cached(compute_loss_curve, model_id, split) for model_id in MODELS}
        traces = {
            model_id: call_cached(trace_descent, curve, start, learning_rate)
            for model_id, curve in curves.items()
        }

        def compute_scores(index: int) -> dict[str, Calculation]:
            losses = {model_id: trace[index].loss for model_id, trace in traces.items()}
            return create_loss_scores(losses, curves["nonconvex"].baseline_loss)

        scores = compute_scores(step_index)

        with figure.create_frame():
            for container, model_id in zip(figure.create_columns(1, 1), MODELS, strict=True):
                curve, trace = curves[model_id], traces[model_id]
                with container:
                    figure.render_chart(call_cached(build_loss_curve_chart, t, curve, trace), key=model_id)
                    figure.render_chart(call_cached(build_sine_fit_chart, t, curve, trace), height=130)
            live_controls = LiveControls([STEP], [START], has_player=True)
            figure.render_footer(
                t,
                live_controls,
                lambda index: build_metrics(t, compute_scores(index), ROW_COUNT, MODEL_COLORS),
            )
        facts: dict[str, Any] = {
            "start": start,
            "step_count": STEP_COUNT,
            "best_w": curves["nonconvex"].global_minimum.w,
            "nonconvex_mse": scores["nonconvex"],
            "nonconvex_final_w": traces["nonconvex"][-1].w,
            "convex_final_w": traces["convex"][-1].w,
        }
        sentences = (
            t(f"{model_id}.{diagnose_convergence(curve, traces[model_id])}", **facts)
            for model_id, curve in curves.items()
        )
        figure.render_sentence(*sentences)

        def render_calculation() -> None:
            for model_id, curve in curves.items():
                point, note = traces[model_id][step_index], t(f"calculation.{model_id}", step=step_index)
                derivative, new_w = calculations.explain_single_weight_step(curve, point, learning_rate)
                tabs.render_step(t, t(f"models.{model_id}"), note, derivative, new_w)

        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: codegen.build_local_minima_cells(
                t, split, start, learning_rate, step_index, scores
            ),
            get_facts=lambda: facts,
        )

    return render_fragment
