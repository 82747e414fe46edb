"""The views `neuron` and `hidden`: weights set by hand, for one neuron and for a hidden layer of two."""

from functools import partial

import streamlit as st

from core.neural_network import gates
from core.neural_network.gates import EDITED_NEURON, GATE, ROWS, GateResult, Neuron, Weights
from pages.i18n.translator import Translator
from pages.lessons.neural_network import codegen
from pages.lessons.neural_network.charts.gates import build_diagram_chart, build_plane_chart
from pages.lessons.neural_network.labels import format_symbol
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment


def render_neuron_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment for one neuron on the selected gate."""
    with st.sidebar:
        gate = controls.render_control(t, GATE)
        st.markdown(t(f"gates.{gate}"))
    return partial(_render_fragment, t, gates.SINGLE_NEURON, gate)


def render_hidden_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment for two hidden neurons on XOR."""
    with st.sidebar:
        st.markdown(t("gates.xor"))
        solution = {name: str(weight) for name, weight in gates.XOR_SOLUTION.items()}
        st.button(t("show_solution"), key="solution", on_click=query_state.update_params, args=(solution,))
    return partial(_render_fragment, t, gates.HIDDEN_NETWORK, "xor")


def _render_fragment(t: Translator, neurons: tuple[Neuron, ...], gate: str) -> None:
    has_hidden_layer = len(neurons) > 1
    weights = {p.name: query_state.get_param(p) for neuron in neurons for p in neuron.parameters}
    result = gates.evaluate_gate(neurons, weights, gate)
    baseline = Metric(t("scores.baseline"), gates.score_baseline(gate), t("metrics.baseline_help"))

    with figure.create_frame():
        left, right = figure.create_columns(1, 1)
        with left:
            figure.render_chart(call_cached(build_plane_chart, t, neurons, gate))
        with right:
            figure.render_chart(call_cached(build_diagram_chart, t, neurons))
            edited_name = controls.render_control(t, EDITED_NEURON) if has_hidden_layer else neurons[0].name
        [sliders] = [neuron.parameters for neuron in neurons if neuron.name == edited_name]

        def build_metrics(*values: float) -> list[Metric]:
            moved = {slider.name: value for slider, value in zip(sliders, values, strict=True)}
            frame = gates.evaluate_gate(neurons, weights | moved, gate)
            return [
                Metric(t("legend.accuracy"), frame.accuracy, t("metrics.accuracy_help")),
                Metric(t("metrics.loss"), frame.loss, t("metrics.loss_help")),
                baseline,
            ]

        signals = weights | {EDITED_NEURON.name: edited_name}
        figure.render_footer(t, LiveControls(sliders, extra_signals=signals), build_metrics)
    facts = {"correct_count": len(ROWS) - len(result.wrong_rows), "accuracy": result.accuracy}
    key = "hidden" if has_hidden_layer else "impossible" if gate == "xor" else "possible"
    if not result.wrong_rows:
        key = f"{key}_solved"
    figure.render_sentence(t(f"sentences.{key}", **facts))

    tabs.render_tabs(
        t,
        render_calculation=lambda: _render_calculation(t, neurons, weights, result),
        build_cells=lambda: codegen.build_gate_cells(t, neurons, weights, gate),
        get_facts=lambda: facts,
    )


def _render_calculation(
    t: Translator, neurons: tuple[Neuron, ...], weights: Weights, result: GateResult
) -> None:
    x1, x2 = row = (*result.wrong_rows, ROWS[-1])[0]
    calculations = gates.explain_forward_pass(neurons, weights, row)
    tabs.render_step(t, t("calculation.gate_row", x1=x1, x2=x2), t("calculation.gate_note"), *calculations)
    tabs.render_step(t, t("calculation.all_rows"), t("calculation.all_rows_note"))
    inputs, outputs = zip(*ROWS, strict=True), zip(*result.outputs, strict=True)
    tabs.render_table(
        [
            *(
                (symbol, t.format_numbers(values))
                for symbol, values in zip(("x₁", "x₂"), inputs, strict=True)
            ),
            *(
                (format_symbol(neuron.name), t.format_numbers(values, ".4f"))
                for neuron, values in zip(neurons, outputs, strict=True)
            ),
            (t.format_plain("matrix.predicted"), t.format_numbers(result.predictions)),
            ("y", t.format_numbers(result.targets)),
        ]
    )
    tabs.render_step(t, t("calculation.scores"), t("calculation.loss_note"), result.accuracy, result.loss)
