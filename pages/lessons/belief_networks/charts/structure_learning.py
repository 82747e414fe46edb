"""The charts of the view `structure`: the learned graph, the user's graph and the BIC."""

import math

from core.belief_networks.example_networks import ExampleNetwork
from core.belief_networks.network import Parents
from core.belief_networks.structure_learning import StructureTrace, build_graph, compare_arcs, compute_bic
from pages.charts.spec import ChartSpec
from pages.i18n.translator import Translator
from pages.lessons.belief_networks.charts.diagram import ALL_FRAMES, Arrow, Card, build_network_chart
from pages.lessons.belief_networks.charts.score_curve import build_score_curve_chart


def _build_graph_chart(
    t: Translator, network: ExampleNetwork, graphs: dict[int, Parents], title_key: str, signal: str = ""
) -> ChartSpec:
    """Return `graphs` by frame, each compared with the true graph of `network`.

    The layout is circular, so that no arc passes behind a card. A large network shows only letters.
    """
    if len(network.parents) > 4:
        angles = {node: math.tau * i / len(network.parents) for i, node in enumerate("SBDXETAL")}
        cards = {
            node: Card(node, (0.45 + 0.45 * math.sin(angle), (1 - math.cos(angle)) / 2))
            for node, angle in angles.items()
        }
    else:
        positions = {"R": (0, 0.03), "S": (1, 0.03), "G": (0, 0.62), "F": (1, 0.97)}
        cards = {
            node: Card(t.format_plain(f"short_labels.{node}"), positions[node]) for node in network.parents
        }
    arrows = [
        Arrow(arc[0], arc[1], frame, status)
        for frame, graph in graphs.items()
        for arc, status in compare_arcs(graph, network.parents).items()
    ]
    title, card_width = t.format_plain(title_key), "36" if len(cards) > 4 else "96"
    return build_network_chart(t, cards, arrows, title=title, card_width=card_width, signal=signal)


def build_learned_graph_chart(t: Translator, trace: StructureTrace) -> ChartSpec:
    """Return the graph at each step of `trace`."""
    return _build_graph_chart(t, trace.network, dict(enumerate(trace.graphs)), "titles.learned_graph", "step")


def build_user_graph_chart(t: Translator, network: ExampleNetwork, user_arcs: tuple[str, ...]) -> ChartSpec:
    """Return the graph of `user_arcs` on the nodes of `network`."""
    return _build_graph_chart(t, network, {ALL_FRAMES: build_graph(network, user_arcs)}, "titles.user_graph")


def build_bic_chart(t: Translator, trace: StructureTrace, user_arcs: tuple[str, ...]) -> ChartSpec:
    """Return the BIC at each step of `trace`, beside that of the true graph and of `user_arcs`."""
    reference_lines = {
        t.format_plain("metrics.true_graph"): compute_bic(trace.network.parents, trace.rows),
        t.format_plain("metrics.user_graph"): compute_bic(build_graph(trace.network, user_arcs), trace.rows),
    }
    return build_score_curve_chart(t, "bic", "step", trace.bic_scores, reference_lines, "d")
