"""Step 7: predictions for new rows, the test score, and the downloads."""

from typing import Any

import streamlit as st

from core.model_selection.final_model import FinalModel, estimate_final_fit, fit_final_model
from core.model_selection.project import Project
from core.parameters import ChoiceParameter, StringParameter
from core.workbench import inference
from core.workbench.parameters import CaseParameter, create_case_parameters
from pages.charts import style
from pages.charts.spec import ChartSpec
from pages.export.download import CodeDownload
from pages.export.model_selection_cells import build_preprocessor_cell
from pages.export.script import Cell
from pages.i18n.markdown import escape_markdown
from pages.i18n.translator import Translator
from pages.lessons.workbench import codegen, labels, plots
from pages.lessons.workbench.charts.results import build_prediction_chart, build_probabilities_chart
from pages.lessons.workbench.views import layout, model_results, prediction_dialog, report_download, sidebar
from pages.lessons.workbench.views.report_download import ReportRequest
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, display_mode, figure, job_progress, model_selector, tabs
from pages.ui.metric import Metric

MAX_VISIBLE_FIELDS = 8
MAX_FIELD_LABEL_LENGTH = 34


def render_view(t: Translator) -> None:
    """Render the fields of a new case with its prediction, the test score and the downloads."""
    project = sidebar.select_project_and_model(t)

    with layout.open_frame() as progress_slot:
        preprocessed = model_results.get_folds(t, progress_slot, project)
        selection = sidebar.get_model_selection(preprocessed)
        config = selection.config
        [result] = model_results.evaluate_models(t, progress_slot, preprocessed, [config])
        candidates = model_results.get_candidates(t, progress_slot, preprocessed, config)
        work = estimate_final_fit(project, config)
        model = job_progress.call_queued(t, progress_slot, work, fit_final_model, project, config)
        lock, test_score = model_selector.get_lock(t, project, config), None
        if lock.is_unlocked:
            test_score = job_progress.call_queued(
                t, progress_slot, work, FinalModel.compute_test_score, model
            )
        left, right = figure.create_columns(5, 4)
        with left.container(key="case", gap="xsmall"):
            case = _select_case(t, project)
        prediction, chart = call_cached(_predict_case, t, model, tuple(case.items()))
        with right:
            figure.render_chart(chart)
        test_help = t("help.test", metric=labels.format_metric(t, project), n=len(project.y_test))
        _, validation, baseline = model_results.build_score_metrics(t, preprocessed, result)
        metrics = [
            Metric(
                t("scores.test"),
                test_score or t.for_lesson("models")("test_set.locked"),
                test_help,
                style.PINK,
                project.scorer,
            ),
            layout.build_count_metric(t, "evaluation_count", lock.evaluation_count),
            validation,
            baseline,
        ]
        layout.render_footer(t, "use", metrics, lambda: lock.render_button(t))
    facts = {
        "prediction": labels.format_value(t, project, prediction),
        "test": test_score,
        "evaluation_count": lock.evaluation_count,
    }
    figure.render_sentence(
        t("sentences.use.case", **facts),
        model_selector.format_undefined_test_score(t, project, test_score)
        or t(f"sentences.use.{lock.status}", **facts),
        model_selector.format_excluded_project_folds(t, project),
    )

    def build_cells() -> list[Cell]:
        return [
            *codegen.build_problem_cells(t, project),
            codegen.build_exploration_cell(
                t, query_state.get_param(sidebar.create_feature_parameter(project))
            ),
            build_preprocessor_cell(t, project),
            codegen.build_comparison_cell(t, project, candidates),
            plots.build_comparison_cell(t, project),
            codegen.build_selected_model_cell(t, project, config),
            *codegen.build_evaluation_cells(t, result),
            plots.build_errors_cell(t, project),
            *codegen.build_tuning_cells(t, project, selection.grid_configs),
            plots.build_tuning_cell(t, project, selection.grid_configs),
            *codegen.build_inference_cells(t, project, case, lock.evaluation_count, lock.is_unlocked),
        ]

    if not (display_mode.is_projector_mode() or display_mode.is_focus_mode()):
        request = ReportRequest(preprocessed, config, candidates, lock.evaluation_count, test_score)
        _render_downloads(t, model, request, build_cells())

    def render_calculation() -> None:
        if test_score:
            note = t("calculation.test_note", metric_note=labels.describe_metric(t, project))
            tabs.render_step(t, t("calculation.test"), note.strip(), test_score)
        else:
            tabs.render_step(t, t("calculation.test"), t("calculation.test_locked"))

    tabs.render_tabs(
        t, render_calculation=render_calculation, build_cells=build_cells, get_facts=lambda: facts
    )


@st.fragment
def _render_downloads(t: Translator, model: FinalModel, request: ReportRequest, cells: list[Cell]) -> None:
    names, conclusion = report_download.render_fields(t)
    button_row, status_slot = st.container(horizontal=True), st.empty()
    with button_row:
        if st.button(t("prediction_file.open"), key="open-prediction-file"):
            prediction_dialog.open_dialog(t)
        prediction_dialog.render_dialog(t, model)
        report_slot = st.empty()
        build_archive = CodeDownload(t, "use", "project", cells).build_archive
        st.download_button(
            t("download.project"), build_archive, "project.zip", "application/zip", on_click="ignore"
        )
    report_download.render_button(t, report_slot, status_slot, request, names, conclusion)


def _predict_case(
    t: Translator, model: FinalModel, case: tuple[tuple[str, Any], ...]
) -> tuple[Any, ChartSpec]:
    project, row = model.project, inference.align_rows(model.project, [dict(case)])
    prediction = model.predict(row)[0]
    if project.dataset.classes:
        return prediction, build_probabilities_chart(t, project, model.predict_probabilities(row))
    return prediction, build_prediction_chart(t, project, prediction)


def _select_case(t: Translator, project: Project) -> dict[str, Any]:
    """Render a field for each feature of `project`, and return the values by feature."""
    st.markdown(t("case"))
    parameters, case = call_cached(create_case_parameters, project), {}
    columns = st.columns(2, gap="small", wrap=False)
    hidden_count = len(parameters) - MAX_VISIBLE_FIELDS
    popover = st.popover(t("more_features", n=hidden_count)) if hidden_count > 0 else None
    for index, (feature, parameter) in enumerate(parameters.items()):
        with popover if popover and index >= MAX_VISIBLE_FIELDS else columns[index % 2]:
            case[feature] = _select_feature_value(t, project, feature, parameter)
    return case


def _select_feature_value(t: Translator, project: Project, feature: str, parameter: CaseParameter) -> Any:
    """Render the field for `parameter`, which belongs to `feature` of `project`, and return its value."""
    dataset = project.dataset
    label = escape_markdown(
        labels.truncate_middle(t.get_column_label(dataset, feature), MAX_FIELD_LABEL_LENGTH)
    )
    if isinstance(parameter, StringParameter):
        return controls.render_control(
            t, parameter, label=label, widget=st.text_input, max_chars=parameter.max_length
        )
    if not isinstance(parameter, ChoiceParameter):
        return controls.render_number_input(t, parameter, label=label)
    option_labels = {category: t.get_value_label(dataset, category) for category in parameter.options}
    return controls.render_control(t, parameter, option_labels=option_labels, label=label)
