"""The dartboard: what all the fits predict at one x."""

from core.bias_variance.decomposition import decompose_at, find_largest_component
from pages.i18n.translator import Translator
from pages.lessons.bias_variance import codegen
from pages.lessons.bias_variance.charts import dartboard, fits
from pages.lessons.bias_variance.views import calculations, sidebar, summary
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.view_runner import Fragment


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    simulation = sidebar.select_simulation(t)

    def render_fragment() -> None:
        x_parameter = simulation.true_function.x_parameter
        value, x = query_state.get_param(simulation.parameter), query_state.get_param(x_parameter)
        point = decompose_at(simulation.training_sets, simulation.predictions[value], x)
        baseline = decompose_at(simulation.training_sets, simulation.baseline, x)
        facts = summary.get_decomposition_facts(point.decomposition) | {"x": point.x, "bias": point.bias}

        with figure.create_frame():
            left, right = figure.create_columns(5, 4)
            with left:
                figure.render_chart(call_cached(fits.build_many_fits_chart, t, simulation, has_x_marker=True))
            with right:
                figure.render_chart(call_cached(dartboard.build_dartboard_chart, t, simulation), key="board")
            help_suffix = t("help.at_x", x=point.x)
            metrics = summary.build_decomposition_metrics(
                t, point.decomposition, baseline.decomposition, help_suffix, is_at_point=True
            )
            figure.render_footer(t, LiveControls([simulation.parameter, x_parameter], [x_parameter]), metrics)
        figure.render_sentence(
            t(f"darts.{find_largest_component(point.decomposition)}", **facts), t("darts.distance")
        )

        tabs.render_tabs(
            t,
            render_calculation=lambda: calculations.render_point_decomposition(t, point),
            build_cells=lambda: codegen.build_decomposition_cells(t, simulation, value, point.x),
            get_facts=lambda: facts,
        )

    return render_fragment
