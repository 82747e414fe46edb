"""The charts of the view `known`: the learned tables, the posteriors and the table error."""

from core.belief_networks.known_structure import Evidence, LearnedTables, compute_posteriors
from pages.charts import style
from pages.charts.spec import ChartSpec
from pages.i18n.translator import Translator
from pages.lessons.belief_networks.charts.diagram import build_tables_chart
from pages.lessons.belief_networks.charts.probability_bars import build_probability_chart
from pages.lessons.belief_networks.charts.score_curve import build_score_curve_chart
from pages.lessons.belief_networks.labels import format_node_label


def build_learned_tables_chart(t: Translator, learned: LearnedTables, evidence: Evidence) -> ChartSpec:
    """Return the network with the tables of `learned`, and the nodes in `evidence` highlighted."""
    annotation_keys = {node: "yes" if value else "no" for node, value in evidence}
    return build_tables_chart(t, learned.network, learned.frames, "n", annotation_keys)


def build_posterior_chart(t: Translator, learned: LearnedTables, evidence: Evidence) -> ChartSpec:
    """Return each node's posterior given `evidence`, under the tables of `learned` and the true tables."""
    network = learned.network
    frames = {
        example_count: [*compute_posteriors(network, tables, evidence).values()]
        for example_count, tables in learned.frames.items()
    }
    labels = [format_node_label(t, network, node) for node in network.parents]
    colors = [style.ORANGE if node in dict(evidence) else style.SKY for node in network.parents]
    true_posteriors = [*compute_posteriors(network, network.tables, evidence).values()]
    return build_probability_chart(t, labels, colors, frames, true_posteriors)


def build_table_error_chart(t: Translator, learned: LearnedTables) -> ChartSpec:
    """Return the table error of `learned` by example count."""
    reference_lines = {t.format_plain("annotations.baseline"): learned.baseline_error}
    return build_score_curve_chart(t, "table_error", "n", learned.errors, reference_lines, ".1f")
