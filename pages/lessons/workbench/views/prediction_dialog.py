"""The dialog of step 7 that predicts the rows of a second file."""

from functools import partial

import streamlit as st

from core.datasets.catalog import Dataset
from core.exceptions import DataError
from core.model_selection.final_model import FinalModel
from core.model_selection.project import Project
from core.tables.new_rows import NewRows, read_new_rows
from core.tables.schema import ReadOptions, Schema
from core.workbench import inference
from pages.i18n.translator import Translator
from pages.lessons.workbench import labels
from pages.runtime import table_budget, table_store
from pages.runtime.cache import call_cached, call_upload_cached
from pages.runtime.table_store import UploadedFile
from pages.ui import file_dialog, job_progress, table_editor, upload

WIDGET_KEY = "prediction-file"
MAX_LISTED_COLUMNS = 30
PREVIEW_ROW_COUNT = 5


def open_dialog(t: Translator) -> None:
    """Open the dialog in the lesson of `t`."""
    file_dialog.open_dialog(WIDGET_KEY, t.lesson)


def render_dialog(t: Translator, model: FinalModel) -> None:
    """Render the dialog for predictions of `model`, if it is open."""
    render_content = partial(_render_content, t, model)
    file_dialog.render_dialog(WIDGET_KEY, t.lesson, t("prediction_file.open"), render_content)


def _render_content(t: Translator, model: FinalModel) -> None:
    project, upload_texts = model.project, t.for_lesson("upload")
    columns = labels.join_truncated(project.features, MAX_LISTED_COLUMNS)
    st.markdown(t("prediction_file.required_columns", columns=columns))
    if not (file := file_dialog.select_file(upload_texts, WIDGET_KEY)):
        return
    with table_budget.lock_table_work():  # as in the upload dialog, but not while waiting in the queue
        schema, initial = _get_training_reading(project.dataset, file)

        def read_rows(options: ReadOptions) -> NewRows:
            return call_upload_cached(_read_file, file, schema, tuple(project.features), options)

        selection = table_editor.select_table(t, WIDGET_KEY, file, initial, read_rows)
        row_count = len(selection.table.frame) if selection.table else 0
    with st.container(key="prediction-result"):
        if selection.open_question_count:
            st.info(upload_texts("open_questions", n=selection.open_question_count))
        elif selection.table:
            _render_predictions(t, model, selection.table, row_count, schema)


def _get_training_reading(dataset: Dataset, file: UploadedFile) -> tuple[Schema, ReadOptions]:
    """Return the training schema of `dataset`, and the initial read options of the second `file`."""
    if not (training := upload.get_upload()) or training.dataset is not dataset:
        return call_cached(inference.build_schema, dataset), ReadOptions()
    options = upload.get_read_options()
    if file.digest != training.file.digest:
        options = call_upload_cached(_inherit_read_options, options, file)
    return training.schema, options


def _inherit_read_options(training: ReadOptions, file: UploadedFile) -> ReadOptions:
    return inference.inherit_read_options(training, file.raw)


def _read_file(
    file: UploadedFile, schema: Schema, features: tuple[str, ...], options: ReadOptions
) -> NewRows:
    return table_store.read_packed(lambda: read_new_rows(file.raw, file.name, schema, features, options))


def _render_predictions(
    t: Translator, model: FinalModel, rows: NewRows, row_count: int, schema: Schema
) -> None:
    project, work = model.project, inference.estimate_predictions(model, row_count)
    if work.exceeds_limit:  # also with a shipped dataset, since the file is the user's
        st.warning(t("errors.too_many_predictions", n=row_count))
        return
    try:
        result = job_progress.call_upload_queued(
            t, st.empty(), t("prediction_file.running"), work, inference.predict_rows, model, rows
        )
    except DataError as error:
        st.warning(t(f"errors.{error.key}", **error.values))
        return
    preview = [labels.format_value(t, project, value) for value in result.values[:PREVIEW_ROW_COUNT]]
    counts = {"missing_count": result.missing_count, "unknown_count": result.unknown_count}
    st.markdown(t("prediction_file.summary", first=t.join_items(preview), **counts))
    if result.score:
        st.markdown(_describe_score(t, project, result.score))
    heading, target = t.format_plain("script.prediction"), project.dataset.target
    st.download_button(
        t("prediction_file.download"),
        partial(inference.format_prediction_file, rows, heading, result.values, schema, target),
        "predictions.csv",
        "text/csv",
        on_click="ignore",
        type="primary",
    )


def _describe_score(t: Translator, project: Project, score: inference.FileScore) -> str:
    return t(
        "prediction_file.score",
        metric=labels.format_metric(t, project),
        n=score.row_count,
        score=score.model,
        baseline=score.baseline,
    )
