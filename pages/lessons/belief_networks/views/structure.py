"""Structure learning: the arcs that the examples support, beside the user's own."""

from itertools import permutations
from typing import Any

import streamlit as st

from core.belief_networks import structure_learning
from core.belief_networks.example_networks import NETWORK_PARAMS, NETWORKS, ExampleNetwork
from core.belief_networks.structure_learning import EXAMPLE_COUNT, ArcStatus, StructureTrace
from core.parameters import ChoiceParameter, IntParameter, MultiChoiceParameter
from pages.i18n.translator import Translator
from pages.lessons.belief_networks import codegen
from pages.lessons.belief_networks.charts.structure_learning import (
    build_bic_chart,
    build_learned_graph_chart,
    build_user_graph_chart,
)
from pages.lessons.belief_networks.views.metrics import build_metrics
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

NETWORK = ChoiceParameter("net", "garden", tuple(NETWORKS))
METHOD = ChoiceParameter("method", "search", ("search", "order"))
DEFAULT_USER_ARCS = {"garden": ("RG", "SF"), "asia": ("SL", "SB")}
TRACE_PARAMS = (*NETWORK_PARAMS, "method", "order", "n", "seed")  # a change of one resets the step


def _select_order(t: Translator, network: ExampleNetwork) -> tuple[str, ...]:
    """Render the choice of an order of the nodes of `network`, and return it with unselected nodes last."""
    nodes = tuple(network.parents)
    parameter = MultiChoiceParameter("order", nodes, nodes, depends_on=NETWORK_PARAMS)
    selected = controls.render_control(t, parameter, option_labels={node: node for node in nodes})
    return tuple(dict.fromkeys((*selected, *nodes)))


def _select_arcs(t: Translator, network: ExampleNetwork) -> tuple[str, ...]:
    """Render the choice of arcs between the nodes of `network`, and return them."""
    labels = {parent + child: f"{parent} → {child}" for parent, child in permutations(network.parents, 2)}
    default = DEFAULT_USER_ARCS[network.id]
    parameter = MultiChoiceParameter("arcs", default, tuple(labels), depends_on=NETWORK_PARAMS)
    return controls.render_control(t, parameter, option_labels=labels)


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        network = NETWORKS[controls.render_control(t, NETWORK)]
        st.markdown(t(f"descriptions.{network.id}"))
        order = _select_order(t, network) if controls.render_control(t, METHOD) == "order" else ()
        user_arcs = _select_arcs(t, network)
        example_count = int(controls.render_control(t, EXAMPLE_COUNT))
        seed = data_selector.select_seed(t)

    def render_fragment() -> None:
        user_graph = structure_learning.build_graph(network, user_arcs)
        trace = call_cached(structure_learning.learn_structure, network, example_count, seed, order)
        last_step = len(trace.graphs) - 1
        step_parameter = IntParameter("step", last_step, 0, last_step, depends_on=TRACE_PARAMS)
        step = query_state.get_param(step_parameter)
        graphs = {
            "learned_graph": trace.graphs[step],
            "true_graph": network.parents,
            "user_graph": user_graph,
            "no_arcs": structure_learning.build_graph(network, ()),
        }
        calculations = {
            key: structure_learning.explain_bic(graph, trace.rows) for key, graph in graphs.items()
        }
        statuses = list(structure_learning.compare_arcs(trace.graphs[step], network.parents).values())
        facts: dict[str, Any] = {
            "example_count": example_count,
            "arc_count": len(structure_learning.list_arcs(trace.graphs[step])),
            "true_arc_count": len(structure_learning.list_arcs(network.parents)),
            "correct_count": statuses.count(ArcStatus.CORRECT),
            "reversed_count": statuses.count(ArcStatus.REVERSED),
            "extra_count": statuses.count(ArcStatus.EXTRA),
            "missing_count": statuses.count(ArcStatus.MISSING),
        }

        with figure.create_frame():
            left, middle, right = figure.create_columns(1, 1, 1)
            with left:
                figure.render_chart(call_cached(build_learned_graph_chart, t, trace))
            with middle:
                figure.render_chart(call_cached(build_user_graph_chart, t, network, user_arcs))
            with right:
                figure.render_chart(call_cached(build_bic_chart, t, trace, user_arcs))

            def build_step_metrics(step: int) -> list[Metric]:
                learned = {"learned_graph": structure_learning.explain_bic(trace.graphs[step], trace.rows)}
                bic_scores = {key: calculation.value for key, calculation in (calculations | learned).items()}
                return build_metrics(t, "structure", bic_scores, ".0f", facts, subject=network.id)

            figure.render_footer(t, LiveControls([step_parameter], has_player=True), build_step_metrics)
        figure.render_sentence(
            _format_step(t, trace, step),
            t("structure.converged") if step == last_step and not order else "",
            t("structure.comparison", **facts),
            t("structure.asia_legend") if network.id == "asia" else "",
        )

        def render_calculation() -> None:
            if order and step:
                statistic, _ = trace.explain_g_test(step)
                note = f"{t('calculation.g_test_note')} {_format_step(t, trace, step)}"
                tabs.render_step(t, t("calculation.g_test"), note, statistic)
            for key in ("learned_graph", "true_graph", "user_graph"):
                note = t("calculation.bic_note") if key == "learned_graph" else ""
                tabs.render_step(t, t(f"metrics.{key}"), note, calculations[key])

        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: codegen.build_structure_cells(
                t, trace, example_count, seed, step, user_graph
            ),
            get_facts=lambda: facts,
        )

    return render_fragment


def _format_step(t: Translator, trace: StructureTrace, step: int) -> str:
    """Return the sentence that describes `step` of `trace`."""
    if not step:
        return t("structure.complete" if trace.order else "structure.empty")
    operation, arc = trace.get_operation(step)
    gain = trace.bic_scores[step - 1] - trace.bic_scores[step]
    fields: dict[str, Any] = {"parent": arc[0], "child": arc[1], "gain": gain}
    if trace.order:
        fields["statistic"], fields["critical_value"] = trace.explain_g_test(step)
    return t(f"structure.{operation}", **fields)
