"""The view `errors`: the confusion matrix of the validation digits, and the pictures in one of its cells."""

import streamlit as st

from core.digits import errors
from core.digits.errors import Cell, Evaluation
from core.digits.parameters import SHIFT, K
from core.expressions import Calculation, make_variable
from core.knn.models import KNN
from pages.i18n.translator import Translator
from pages.lessons.digits import charts, codegen
from pages.lessons.digits.views import summary
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment


def _format_sentences(t: Translator, evaluations: tuple[Evaluation, ...], shift: int) -> list[str]:
    evaluation, original = evaluations[shift], evaluations[0]
    actual, predicted = cell = evaluation.worst_cell
    count = int(evaluation.matrix[cell])
    sentences: list[str] = [t("sentence.confusion", actual=actual, predicted=predicted, n=count)]
    if shift and evaluation.is_clearly_worse(original):
        sentences.append(t("sentence.shifted", accuracy=evaluation.accuracy, original=original.accuracy))
    return sentences


def _render_calculation(t: Translator, evaluation: Evaluation, cell: Cell) -> None:
    tabs.render_step(t, t("calculation.accuracy_title"), t("calculation.accuracy_note"), evaluation.accuracy)
    actual, predicted = cell
    count, total = make_variable("@cell", evaluation.matrix[cell]), evaluation.matrix[actual].sum()
    share = Calculation("@share", count / make_variable("@matrix_row", total), ".1%")
    note = t("calculation.cell_note", actual=actual, predicted=predicted)
    tabs.render_step(t, t("calculation.cell_title"), note, share)


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        model_id, has_simulated = summary.select_classifier(t)
        k = controls.render_control(t, K) if model_id == KNN.id else K.default
        summary.render_data_note(t, has_simulated)
    evaluations = errors.evaluate_shifts(model_id, has_simulated, k)

    def build_metrics(shift: int) -> list[Metric]:
        evaluation = evaluations[shift]
        misread = Metric(t("metrics.misread"), str(evaluation.is_misread.sum()))
        return [misread, *summary.build_score_metrics(t, has_simulated, evaluation.accuracy)]

    def render_fragment() -> None:
        shift = query_state.get_param(SHIFT)
        evaluation = evaluations[shift]
        cell_parameters = errors.create_cell_parameters(evaluation.worst_cell)
        cell = errors.convert_to_cell(*map(query_state.get_param, cell_parameters))
        title = t.format_plain(
            "titles.cell", actual=cell[0], predicted=cell[1], n=int(evaluation.matrix[cell])
        )

        with figure.create_frame():
            left, right = figure.create_columns(4, 3)
            with left:
                figure.render_chart(call_cached(charts.build_matrix_chart, t, evaluations))
            with right:
                figure.render_chart(call_cached(charts.build_cell_chart, t, evaluation, cell))
            live_controls = LiveControls([SHIFT], cell_parameters, {charts.TITLES_SIGNAL: [title]})
            figure.render_footer(t, live_controls, build_metrics)
        figure.render_sentence(*call_cached(_format_sentences, t, evaluations, shift))
        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, evaluation, cell),
            build_cells=lambda: codegen.build_error_cells(t, model_id, has_simulated, k, shift),
            get_facts=lambda: {"validation": evaluation.accuracy, "original": evaluations[0].accuracy},
        )

    return render_fragment
