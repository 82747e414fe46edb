"""The view `training`: a network learns from two features, epoch by epoch."""

from typing import Any

import streamlit as st

from core.datasets.catalog import DatasetRequirements
from core.model_selection.diagnosis import Verdict
from core.model_selection.verdict_keys import select_verdict_key
from core.neural_network.calculations import DIFFERENCE_STEP, explain_row
from core.neural_network.models import BATCH_SIZE, SGD_NETWORK
from core.neural_network.training import MAX_WEIGHT, TrainingRun, diagnose_epochs, train_network
from core.parameters import DATASET_PARAMS, IntParameter, StepParameter
from pages.i18n.translator import Translator
from pages.lessons.neural_network import codegen
from pages.lessons.neural_network.charts import training as charts
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.view_runner import Fragment

LOSS_CHART_HEIGHT = 140


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        requirements = DatasetRequirements(("classification",), min_numeric=2)
        selection = data_selector.select_dataset(
            t, requirements, default="circles", drawing_task="classification"
        )
        split = data_selector.select_split(t, selection, data_selector.select_two_features(t, selection))
        config = controls.render_model_controls(t, SGD_NETWORK, exclude=[BATCH_SIZE])
    run = call_cached(train_network, config, split)

    def render_fragment() -> None:
        number = query_state.get_param(run.epoch_parameter)
        with figure.create_frame():
            left, right = figure.create_columns(1, 1)
            with left:
                figure.render_drawable_chart(call_cached(charts.build_region_chart, t, run))
            with right:
                figure.render_chart(call_cached(charts.build_network_chart, t, run))
                figure.render_chart(call_cached(charts.build_loss_chart, t, run), height=LOSS_CHART_HEIGHT)
            figure.render_footer(
                t,
                LiveControls([run.epoch_parameter], has_player=True),
                lambda epoch_number: figure.build_accuracy_metrics(t, run.curve, epoch_number),
            )
        facts = _get_facts(run, number)
        figure.render_sentence(*(t(f"diagnosis.{key}", **facts) for key in _list_sentence_keys(run, number)))

        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, run, number),
            build_cells=lambda: codegen.build_training_cells(t, run, number),
            get_facts=lambda: facts,
        )

    return render_fragment


def _get_facts(run: TrainingRun, number: int) -> dict[str, Any]:
    epoch, fit = run.epochs[number], run.curve.fits[number]
    return {
        "epoch": number,
        "training": fit.training,
        "validation": fit.validation,
        "baseline": run.curve.baseline,
        "training_loss": epoch.training_loss,
        "validation_loss": epoch.validation_loss,
        "best_epoch": run.best_epoch,
        "best_loss": run.epochs[run.best_epoch].validation_loss,
        "dead_count": int(epoch.is_dead.sum()),
        "neuron_count": len(epoch.is_dead),
        "last_epoch": len(run.epochs),
        "limit": MAX_WEIGHT,
    }


def _list_sentence_keys(run: TrainingRun, number: int) -> list[str]:
    """Return the keys of the sentences on epoch `number` of `run`."""
    diagnosis = call_cached(diagnose_epochs, run)[number]
    if run.is_diverging(number):
        keys = ["diverging"]
    elif diagnosis.comparison == Verdict.OVERFITTING:  # this is also the cause if it loses to the baseline
        keys = [Verdict.OVERFITTING]
    else:
        keys = [select_verdict_key(diagnosis)]
    return keys + ["dead"] * bool(run.epochs[number].is_dead.any()) + ["stopped"] * run.is_stopped


def _render_calculation(t: Translator, run: TrainingRun, number: int) -> None:
    layer_count, row_count = run.config["layers"], len(run.split.y_train)
    row_parameter = StepParameter("row", 1, 1, row_count, depends_on=DATASET_PARAMS)
    neuron_parameter: IntParameter = StepParameter(
        "neuron", 1, 1, run.config["neurons"], depends_on=("neurons",)
    )
    with st.container(horizontal=True, vertical_alignment="bottom"):
        row_number = controls.render_number_input(t, row_parameter, width=200)
        neuron_number = controls.render_number_input(t, neuron_parameter, width=200) if layer_count else 1
    steps = explain_row(run, number, row_number - 1, neuron_number - 1)
    fields = {
        "epoch": number,
        "label": t.get_value_label(run.split.dataset, steps.label),
        "positive": t.get_value_label(run.split.dataset, run.classes[-1]),
        "batch": run.config["batch"],
        "h": DIFFERENCE_STEP,
    }
    output_note = t(f"calculation.{'binary' if len(run.classes) == 2 else 'multiclass'}", **fields)
    forward = [*steps.scaling, *steps.forward, *filter(None, [steps.loss])]
    tabs.render_step(
        t, t("calculation.forward"), f"{t('calculation.forward_note', **fields)} {output_note}", *forward
    )
    tabs.render_step(
        t, t("calculation.backward"), t("calculation.backward_note"), *steps.backward, steps.gradient
    )
    tabs.render_step(
        t, t("calculation.check"), t("calculation.check_note", **fields), steps.numerical_gradient
    )
    tabs.render_step(t, t("calculation.update"), t("calculation.update_note", **fields), steps.update)
    tabs.render_step(t, t("calculation.all_neurons"))
    columns = {
        t.format_plain("calculation.layer"): "layer",
        t.format_plain("calculation.neuron"): "number",
        "z": "z",
        "a": "a",
        "δ": "delta",
    }
    tabs.render_table(
        {
            heading: t.format_numbers(getattr(neuron, name) for neuron in steps.neurons)
            for heading, name in columns.items()
        }
    )
