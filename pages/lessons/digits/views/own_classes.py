"""The view `own`: kNN on a few drawings of the user's own classes."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.digits import classifiers, own_classes, pictures
from core.digits.own_classes import ShapeFit
from core.digits.parameters import (
    CLASS_COUNT,
    CLASS_NAMES,
    EXAMPLES,
    SHAPE_K,
    SHAPE_SIMULATED,
    SHAPE_STROKES,
    Example,
    format_example,
)
from core.digits.raster import SHAPE_NORMALIZATION, Pixels
from core.exceptions import DataError
from pages.charts import style
from pages.i18n.translator import Translator
from pages.lessons.digits import charts, codegen
from pages.lessons.digits.views import calculation, class_drawings, summary
from pages.lessons.digits.views.pad import ExampleRow, Pad, Thumbnail, render_pad
from pages.runtime import query_state, run_context
from pages.runtime.cache import call_private_cached
from pages.ui import controls, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment


def _select_class_names(t: Translator) -> tuple[list[str], set[int]]:
    """Render the classes' controls. Return each class's name, and the indices of those with default names."""
    names, default_labels = [], set()
    for label, parameter in enumerate(CLASS_NAMES[: controls.render_control(t, CLASS_COUNT)]):
        default_name = t.find_entry("class_names")[t.lang][label]
        name = controls.render_control(
            t,
            parameter,
            label=t("class_name_label", number=label + 1),
            widget=partial(st.text_input, placeholder=default_name, max_chars=parameter.max_length),
            autocomplete="off",
        ).strip()
        names.append(name or default_name)
        default_labels |= set() if name else {label}
    return [
        f"{name} {i + 1}" if names.count(name) > 1 else name for i, name in enumerate(names)
    ], default_labels


def _render_pad(
    t: Translator,
    pad: Pad,
    class_names: Sequence[str],
    drawn: Sequence[Example],
    simulated: Sequence[Example],
) -> None:
    def build_row(label: int, name: str) -> ExampleRow:
        thumbnails = [
            Thumbnail(format_example(example), example.pixels, t.format_plain("pad.remove", name=name))
            for example in reversed(drawn)
            if example.label == label
        ]
        simulated_label = t.format_plain("pad.simulated", name=name)
        thumbnails += [
            Thumbnail("", item.pixels, simulated_label) for item in simulated if item.label == label
        ]
        return ExampleRow(t.format_plain("pad.add", name=name), thumbnails)

    def add_example(label: int) -> None:
        try:
            examples = own_classes.add_example(
                query_state.get_param(EXAMPLES), Example(label, pad.get_pixels())
            )
        except DataError as error:
            run_context.enqueue_toast(figure.format_error(t, error))
        else:
            query_state.set_param(EXAMPLES, examples)
            pad.set_strokes("")

    def remove_example(text: str) -> None:
        examples = query_state.get_param(EXAMPLES)
        query_state.set_param(EXAMPLES, tuple(item for item in examples if format_example(item) != text))

    rows = [build_row(label, name) for label, name in enumerate(class_names)]
    render_pad(t, pad, rows, add_example=add_example, remove_example=remove_example)


def _render_results(t: Translator, fit: ShapeFit, class_names: Sequence[str], pixels: Pixels, k: int) -> None:
    """Render the sentence and the tabs for the vote on `pixels` by `fit` with `k`."""
    training_set, accuracy = fit.classifier.training_set, fit.accuracies[k]
    vote = call_private_cached(classifiers.compute_votes, fit.classifier, pixels, len(fit.accuracies))[k]
    figure.render_sentence(
        summary.format_vote(t, vote, class_names) if any(pixels) else t("sentence.empty"),
        t("sentence.leave_one_out", accuracy=accuracy, n=len(training_set)),
    )

    def render_calculation() -> None:
        calculation.render_row_step(t, pixels)
        calculation.render_vote_steps(t, training_set, pixels, vote, class_names)
        tabs.render_step(t, t("metrics.leave_one_out"), t("metrics.leave_one_out_help"), accuracy)

    tabs.render_tabs(
        t,
        render_calculation=render_calculation,
        build_cells=lambda: codegen.build_own_class_cells(t, training_set, class_names, k, pixels),
        get_facts=lambda: {
            "label": class_names[vote.label],
            "nearest_label": class_names[vote.labels[0]],
            "k": k,
        },
    )


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        class_names, default_labels = _select_class_names(t)
        has_simulated = controls.render_control(t, SHAPE_SIMULATED)
    if class_fragment := class_drawings.connect_room(t, class_names):
        return class_fragment
    shapes = pictures.simulate_shapes()
    simulated = tuple(example for example in shapes if has_simulated and example.label in default_labels)
    sample_names = t.find_entry("class_names")[t.lang]
    samples = {sample_names[example.label]: example.pixels for example in shapes}
    pad = Pad(SHAPE_STROKES, SHAPE_NORMALIZATION, list(samples.items()))

    def render_fragment() -> None:
        pixels = pad.get_pixels()
        drawn = tuple(item for item in query_state.get_param(EXAMPLES) if item.label < len(class_names))
        fit = call_private_cached(own_classes.fit_shapes, (*simulated, *drawn))
        with figure.create_frame():
            left, right = figure.create_columns(4, 3)
            with left:
                _render_pad(t, pad, class_names, drawn, simulated)
            if fit:
                k_parameter = SHAPE_K.with_max(len(fit.accuracies))
                votes = call_private_cached(
                    classifiers.compute_votes, fit.classifier, pixels, k_parameter.high
                )
                with right:
                    figure.render_chart(
                        charts.build_neighbor_chart(t, fit.classifier.training_set, votes, class_names)
                    )
                titles = {charts.TITLES_SIGNAL: summary.format_vote_titles(t, votes, class_names)}
                build_metrics = partial(_build_metrics, t, fit, votes, class_names)
                figure.render_footer(t, LiveControls([k_parameter], extra_signals=titles), build_metrics)
            else:
                figure.render_footer(
                    t, LiveControls(), [Metric(t("metrics.examples"), str(len(drawn + simulated)))]
                )
        if fit:
            _render_results(t, fit, class_names, pixels, query_state.get_param(k_parameter))
        else:
            figure.render_sentence(t("sentence.needs_two_classes"))

    return render_fragment


def _build_metrics(
    t: Translator, fit: ShapeFit, votes: dict[int, classifiers.Vote], class_names: Sequence[str], k: int
) -> list[Metric]:
    return [
        *summary.build_prediction_metrics(t, votes[k], class_names[votes[k].label]),
        Metric(
            t("metrics.leave_one_out"), fit.accuracies[k], t("metrics.leave_one_out_help"), style.VALIDATION
        ),
        Metric(t("scores.baseline"), fit.baseline, t("metrics.majority_help")),
    ]
