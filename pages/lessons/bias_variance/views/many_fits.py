"""Many fits: their mean against the true function, beside the error's components at every complexity."""

from functools import partial
from typing import Any

from core.bias_variance.decomposition import Tradeoff, compute_tradeoff, decompose_at, diagnose_tradeoff
from pages.i18n.translator import Translator
from pages.lessons.bias_variance import codegen
from pages.lessons.bias_variance.charts import errors, fits
from pages.lessons.bias_variance.views import calculations, sidebar, summary
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    simulation = sidebar.select_simulation(t)

    def render_fragment() -> None:
        parameter, true_function = simulation.parameter, simulation.true_function
        value, tradeoff = query_state.get_param(parameter), call_cached(compute_tradeoff, simulation)
        facts = _get_facts(t, tradeoff, value)
        # Register the dependency of x on the true function, whichever tab is open.
        query_state.get_param(true_function.x_parameter)

        with figure.create_frame():
            left, right = figure.create_columns(5, 4)
            with left:
                figure.render_chart(call_cached(fits.build_many_fits_chart, t, simulation))
            with right:
                figure.render_chart(call_cached(errors.build_decomposition_chart, t, tradeoff))
            figure.render_footer(t, LiveControls([parameter]), partial(_build_metrics, t, tradeoff))
        remedies = {name: t(f"remedies.{parameter.name}.{name}") for name in ("simpler", "more_flexible")}
        verdict_keys = call_cached(diagnose_tradeoff, tradeoff)[value]
        figure.render_sentence(*(t(f"diagnosis.{key}", **facts, **remedies) for key in verdict_keys))

        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, tradeoff, value),
            build_cells=lambda: codegen.build_decomposition_cells(t, simulation, value),
            get_facts=lambda: facts,
        )

    return render_fragment


def _build_metrics(t: Translator, tradeoff: Tradeoff, value: int) -> list[Metric]:
    help_suffix = t("help.grid_average", n=len(tradeoff.simulation.true_function.grid))
    return summary.build_decomposition_metrics(
        t, tradeoff.decompositions[value], tradeoff.baseline, help_suffix
    )


def _get_facts(t: Translator, tradeoff: Tradeoff, value: int) -> dict[str, Any]:
    simulation = tradeoff.simulation
    return summary.get_decomposition_facts(tradeoff.decompositions[value]) | {
        "model": summary.format_complexity(t, simulation, value),
        "best_model": summary.format_complexity(t, simulation, tradeoff.best_value),
        "best_error": tradeoff.decompositions[tradeoff.best_value].error,
        "baseline": tradeoff.baseline.exact_error,
        "training": t.format_number(tradeoff.training_errors[value], simulation.true_function.number_format),
    }


def _render_calculation(t: Translator, tradeoff: Tradeoff, value: int) -> None:
    simulation, decomposition = tradeoff.simulation, tradeoff.decompositions[value]
    true_function = simulation.true_function
    x = controls.render_number_input(t, true_function.x_parameter, label=t("calculation.x"), width=260)
    point = decompose_at(simulation.training_sets, simulation.predictions[value], x)
    calculations.render_point_decomposition(t, point)
    tabs.render_step(
        t,
        t("calculation.grid_average"),
        t("calculation.grid_average_note", n=len(true_function.grid)),
        decomposition.squared_bias,
        decomposition.variance,
        decomposition.error,
    )
