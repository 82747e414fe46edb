"""The charts of the view `hidden`: the networks with and without E, and the log-likelihood."""

from core.belief_networks.example_networks import INFECTION
from core.belief_networks.hidden_variable import OBSERVED_GRAPH, EMTrace
from core.belief_networks.network import count_parameters
from core.belief_networks.structure_learning import list_arcs
from pages.charts.spec import ChartSpec
from pages.i18n.translator import Translator
from pages.lessons.belief_networks.charts.diagram import (
    CORNER_POSITIONS,
    Arrow,
    Card,
    build_network_chart,
    build_tables_chart,
)
from pages.lessons.belief_networks.charts.score_curve import build_score_curve_chart


def build_em_tables_chart(t: Translator, trace: EMTrace) -> ChartSpec:
    """Return the network with E, and its tables at each step of `trace`."""
    return build_tables_chart(t, INFECTION, trace.frames, "step", {"E": "hidden"})


def build_observed_graph_chart(t: Translator) -> ChartSpec:
    """Return the network without E, with each node's number of parameters."""
    cards = {
        node: Card(f"{node}: {2 ** len(parents)}", (0.15 + 0.7 * x, y))
        for (node, parents), (x, y) in zip(OBSERVED_GRAPH.items(), CORNER_POSITIONS, strict=True)
    }
    arrows = [Arrow(arc[0], arc[1]) for arc in list_arcs(OBSERVED_GRAPH)]
    title = t.format_plain(
        "titles.without_hidden",
        size_without_hidden=count_parameters(OBSERVED_GRAPH),
        size_with_hidden=count_parameters(INFECTION.parents),
    )
    return build_network_chart(t, cards, arrows, title=title, card_width="70")


def build_likelihood_chart(t: Translator, trace: EMTrace) -> ChartSpec:
    """Return the log-likelihood at each step of `trace`."""
    reference_lines = {
        t.format_plain("metrics.without_hidden"): trace.max_log_likelihood,
        t.format_plain("metrics.no_arcs"): trace.baseline_log_likelihood,
    }
    return build_score_curve_chart(t, "likelihood", "step", trace.log_likelihoods, reference_lines, "d")
