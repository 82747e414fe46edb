"""One sample at a time: fit it, show the validation points, and go on to the next sample."""

from functools import partial
from typing import Any

import streamlit as st

from core.bias_variance.decomposition import compute_tradeoff
from core.bias_variance.single_sample import (
    SAMPLE_NUMBER,
    SHOW_VALIDATION,
    Sample,
    create_sample,
    diagnose_sample,
)
from pages.charts import style
from pages.i18n.markdown import Markdown
from pages.i18n.translator import Translator
from pages.lessons.bias_variance import codegen
from pages.lessons.bias_variance.charts.errors import build_sample_error_chart
from pages.lessons.bias_variance.charts.fits import build_single_fit_chart
from pages.lessons.bias_variance.views import calculations, class_fits, sidebar, summary
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    simulation = sidebar.select_simulation(t)
    if render_class_work := class_fits.connect_room(t, simulation):
        return render_class_work

    def render_fragment() -> None:
        value = query_state.get_param(simulation.parameter)
        is_validation_shown = query_state.get_param(SHOW_VALIDATION)
        sample = call_cached(create_sample, simulation, query_state.get_param(SAMPLE_NUMBER))
        tradeoff = call_cached(compute_tradeoff, simulation)
        # Register the dependency of the other views' x on the true function.
        query_state.get_param(simulation.true_function.x_parameter)
        facts = _get_facts(t, sample, value)

        with figure.create_frame():
            left, right = figure.create_columns(5, 4)
            with left:
                figure.render_chart(call_cached(build_single_fit_chart, t, sample, is_validation_shown))
            with right:
                _render_buttons(t, sample, is_validation_shown)
                figure.render_chart(
                    call_cached(build_sample_error_chart, t, tradeoff, sample, is_validation_shown)
                )
            metrics = partial(_build_metrics, t, sample, is_validation_shown)
            figure.render_footer(t, LiveControls([simulation.parameter]), metrics)
        keys = call_cached(diagnose_sample, sample)[value] if is_validation_shown else ("validation_hidden",)
        figure.render_sentence(*(t(f"single_sample.{key}", **facts) for key in keys))
        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, sample, value, is_validation_shown),
            build_cells=lambda: codegen.build_sample_cells(t, sample, value, is_validation_shown),
            get_facts=lambda: facts,
        )

    return render_fragment


def _render_buttons(t: Translator, sample: Sample, is_validation_shown: bool) -> None:
    with st.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
        st.button(
            t("single_sample.hide_validation" if is_validation_shown else "single_sample.show_validation"),
            key="toggle-validation",
            type="secondary" if is_validation_shown else "primary",
            on_click=query_state.set_param,
            args=(SHOW_VALIDATION, not is_validation_shown),
        )
        st.button(
            t("single_sample.next_sample"),
            key="next-sample",
            on_click=query_state.set_param,
            args=(SAMPLE_NUMBER, sample.number % SAMPLE_NUMBER.high + 1),
        )


def _get_facts(t: Translator, sample: Sample, value: int) -> dict[str, Any]:
    simulation = sample.simulation
    errors = sample.compute_errors(simulation.predictions[value])
    return {
        "model": summary.format_complexity(t, simulation, value),
        "best_model": summary.format_complexity(t, simulation, sample.best_value),
        "training": errors.training,
        "validation": errors.validation,
        "best_error": sample.compute_errors(simulation.predictions[sample.best_value]).validation,
        "baseline": sample.compute_errors(simulation.baseline).validation,
        "row_count": len(sample.y_train),
        "validation_count": len(sample.y_valid),
    }


def _build_metrics(t: Translator, sample: Sample, is_validation_shown: bool, value: int) -> list[Metric]:
    errors = sample.compute_errors(sample.simulation.predictions[value])
    baseline_errors = sample.compute_errors(sample.simulation.baseline)
    training_help = t("help.training", n=len(sample.y_train))
    validation_help = t("help.validation", n=len(sample.y_valid))
    baseline_label, baseline_help = t("scores.baseline"), t("help.mean_baseline")
    training = Metric(t("scores.training"), errors.training, training_help, style.TRAINING)
    if not is_validation_shown:
        return [
            training,
            Metric(baseline_label, baseline_errors.training, f"{baseline_help} {training_help}"),
        ]
    return [
        training,
        Metric(t("scores.validation"), errors.validation, validation_help, style.VALIDATION),
        Metric(baseline_label, baseline_errors.validation, f"{baseline_help} {validation_help}"),
    ]


def _render_calculation(t: Translator, sample: Sample, value: int, is_validation_shown: bool) -> None:
    simulation = sample.simulation
    errors = sample.compute_errors(simulation.predictions[value])
    on_training, on_validation = sample.get_predictions(simulation.predictions[value])
    subsets = [
        ("training", errors.training, simulation.training_sets.x, sample.y_train, on_training),
        ("validation", errors.validation, sample.x_valid, sample.y_valid, on_validation),
    ]
    spec = simulation.true_function.number_format
    for column, (name, mse, x, y, predicted) in zip(st.columns(2, gap="large"), subsets, strict=True):
        with column:
            if name == "validation" and not is_validation_shown:
                tabs.render_step(t, t("calculation.validation"), t("calculation.validation_hidden"))
                continue
            note = t("calculation.mse_note", n=calculations.TABLE_ROW_COUNT)
            tabs.render_step(t, t(f"calculation.{name}"), note, mse)
            tabs.render_table(
                {
                    Markdown("$x$"): calculations.format_first_values(t, x, ""),
                    Markdown("$y$"): calculations.format_first_values(t, y, spec),
                    Markdown(r"$\hat y$"): calculations.format_first_values(t, predicted, spec),
                }
            )
