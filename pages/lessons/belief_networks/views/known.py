"""Known structure: estimate the tables by counting, then query the network."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st

from core.belief_networks import known_structure
from core.belief_networks.example_networks import NETWORK_PARAMS, NETWORKS, ExampleNetwork
from core.belief_networks.known_structure import (
    EXAMPLE_COUNT,
    PSEUDO_COUNT,
    Evidence,
    LearnedTables,
    compute_posteriors,
)
from core.parameters import ChoiceParameter, MultiChoiceParameter
from pages.i18n.translator import Translator
from pages.lessons.belief_networks import codegen
from pages.lessons.belief_networks.charts.known_structure import (
    build_learned_tables_chart,
    build_posterior_chart,
    build_table_error_chart,
)
from pages.lessons.belief_networks.labels import format_node_label, format_node_name
from pages.lessons.belief_networks.views import naive
from pages.lessons.belief_networks.views.metrics import build_metrics
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

NETWORK = ChoiceParameter("net", "garden", (*NETWORKS, naive.NETWORK_ID))
DEFAULT_QUERIES = {"garden": ("R", "F"), "asia": ("L", "X")}  # the query node, and the node observed as yes


def _select_query(t: Translator, network: ExampleNetwork) -> tuple[str, Evidence]:
    """Render the choice of a query node and of evidence on the other nodes of `network`, and return both."""
    labels = {node: format_node_label(t, network, node) for node in network.parents}
    default_query, default_observed = DEFAULT_QUERIES[network.id]
    query_parameter = ChoiceParameter("ask", default_query, tuple(labels), depends_on=NETWORK_PARAMS)
    query_node = controls.render_control(t, query_parameter, option_labels=labels)
    evidence: dict[str, int] = {}
    for name, value, default_nodes in (("yes", 1, [default_observed]), ("no", 0, [])):
        options = tuple(node for node in labels if node != query_node and node not in evidence)
        default = tuple(node for node in default_nodes if node in options)
        parameter = MultiChoiceParameter(name, default, options, depends_on=NETWORK_PARAMS)
        # A node that is now queried or observed otherwise leaves the list, even if it was the only member.
        listed = query_state.get_param(replace(parameter, options=tuple(labels)))
        if (remaining := tuple(node for node in listed if node in options)) != listed:
            query_state.sync_params({name: parameter.serialize(remaining)})
        evidence |= dict.fromkeys(controls.render_control(t, parameter, option_labels=labels), value)
    return query_node, tuple(evidence.items())


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        network_id = controls.render_control(t, NETWORK)
    if network_id == naive.NETWORK_ID:
        return naive.render_view(t)
    network = NETWORKS[network_id]
    with st.sidebar:
        st.markdown(t(f"descriptions.{network_id}"))
        query_node, evidence = _select_query(t, network)
        pseudo_count, seed = controls.render_control(t, PSEUDO_COUNT), data_selector.select_seed(t)

    def render_fragment() -> None:
        example_count = int(query_state.get_param(EXAMPLE_COUNT))
        learned = call_cached(known_structure.learn_tables, network, pseudo_count, seed)
        table_error = learned.errors[example_count]
        probabilities = call_cached(_compute_probabilities, learned, query_node, evidence)[example_count]
        facts: dict[str, Any] = {
            **probabilities,
            "example_count": example_count,
            "query_node": format_node_name(t, network, query_node),
            "table_error": table_error,
            "baseline_error": learned.baseline_error,
            "last_node": evidence[-1][0] if evidence else "",
        }

        with figure.create_frame():
            left, right = figure.create_columns(8, 5)
            with left:
                figure.render_chart(call_cached(build_learned_tables_chart, t, learned, evidence))
            with right:
                posterior_chart = call_cached(build_posterior_chart, t, learned, evidence)
                figure.render_chart(posterior_chart, height=42 + 19 * len(network.parents))
                figure.render_chart(call_cached(build_table_error_chart, t, learned))
            figure.render_footer(
                t,
                LiveControls([EXAMPLE_COUNT]),
                partial(_build_metrics, t, learned, query_node, evidence, facts),
            )
        outcome = known_structure.diagnose_inference(
            probabilities["posterior"], probabilities["truth"], evidence
        )
        figure.render_sentence(t(f"known.{outcome}", **facts), t("known.summary", **facts))

        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, learned, example_count, query_node, evidence),
            build_cells=lambda: codegen.build_inference_cells(
                t, learned, example_count, seed, query_node, evidence
            ),
            get_facts=lambda: facts,
        )

    return render_fragment


def _render_calculation(
    t: Translator, learned: LearnedTables, example_count: int, query_node: str, evidence: Evidence
) -> None:
    network, tables = learned.network, learned.frames[example_count]
    largest_table_node = max(network.parents, key=lambda node: len(network.parents[node]))
    estimates = known_structure.explain_table_counts(learned, example_count, largest_table_node)
    tabs.render_step(t, t("calculation.count"), t("calculation.count_note"), *estimates)
    joint = known_structure.explain_most_probable_assignment(network, tables, evidence)
    tabs.render_step(t, t("calculation.joint"), t("calculation.joint_note"), joint)
    posterior = known_structure.explain_posterior(network, tables, query_node, evidence)
    tabs.render_step(t, t("calculation.posterior"), t("calculation.posterior_note"), posterior)


def _compute_probabilities(
    learned: known_structure.LearnedTables, query_node: str, evidence: Evidence
) -> dict[int, dict[str, float | None]]:
    """Return the probabilities of `query_node` under `evidence`, by text key, for each count of examples."""
    network = learned.network
    evidence_by_metric = {"prior": (), "previous_posterior": evidence[:-1], "posterior": evidence}
    truth = compute_posteriors(network, network.tables, evidence)[query_node]
    return {
        count: {
            key: compute_posteriors(network, tables, observed)[query_node]
            for key, observed in evidence_by_metric.items()
        }
        | {"truth": truth}
        for count, tables in learned.frames.items()
    }


def _build_metrics(
    t: Translator,
    learned: known_structure.LearnedTables,
    query_node: str,
    evidence: Evidence,
    facts: dict[str, Any],
    example_count: float,
) -> list[Metric]:
    probabilities = dict(
        call_cached(_compute_probabilities, learned, query_node, evidence)[int(example_count)]
    )
    if len(evidence) < 2:  # then it equals the prior
        del probabilities["previous_posterior"]
    table_error = {"table_error": learned.errors[int(example_count)]}
    return [
        *build_metrics(t, "known", probabilities, ".1%", facts, subject=learned.network.id),
        *build_metrics(t, "known", table_error, ".3f", facts, subject=learned.network.id),
    ]
