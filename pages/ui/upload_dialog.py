"""The upload dialog: choose a file or paste cells, check the preview, and select the target.

The page behind it changes only when the user confirms a usable table.
"""

from collections.abc import Mapping
from functools import partial
from typing import get_args

import streamlit as st

from core.datasets import uploaded
from core.datasets.uploaded import UPLOAD, ColumnRoles
from core.estimators import Task
from core.exceptions import DataError
from core.tables import ReadOptions, Table
from pages.i18n.translator import Translator
from pages.runtime import browser_file, query_state, run_context, saved_views, table_budget
from pages.runtime.cache import call_upload_cached
from pages.runtime.table_store import UploadedFile
from pages.ui import comparison, file_dialog, table_editor, upload
from pages.ui.table_editor import TableSelection
from pages.ui.upload import Upload

KEY = "upload"


def render_button(t: Translator) -> None:
    """Render the button that opens the dialog, and the dialog while it is open."""
    if st.button(t("data_selector.upload"), type="tertiary", key="open-upload"):
        file_dialog.open_dialog(KEY, t.lesson)
    upload_texts = t.for_lesson("upload")
    file_dialog.render_dialog(KEY, t.lesson, upload_texts("title"), partial(_render_content, upload_texts))


def _render_content(t: Translator) -> None:
    file = file_dialog.select_file(t, KEY) or (
        current_upload.file if (current_upload := upload.get_upload()) else None
    )
    if not file:
        st.markdown(t("privacy"))
        _render_remove_button(t)  # of a table that the browser has, and could not send
        return
    with table_budget.lock_table_work():  # otherwise many dialogs would evict each other's unpacked frames
        _render_file(t, file)


def _render_file(t: Translator, file: UploadedFile) -> None:
    is_in_url = file.digest == query_state.get_param(upload.FILE)  # then the URL has its options and roles
    initial = upload.get_read_options() if is_in_url else ReadOptions()
    selection = table_editor.select_table(t, KEY, file, initial, partial(upload.get_table, file))
    with st.container(key="upload-roles"):
        try:
            new_upload = _select_upload(t, file, selection, is_in_url=is_in_url)
        except DataError as error:
            new_upload = None
            st.warning(t(f"errors.{error.key}", **error.values))
        if not new_upload:
            st.markdown(t("unchanged"))
        elif selection.open_question_count:
            st.info(t("open_questions", n=selection.open_question_count))
    _render_buttons(t, None if selection.open_question_count else new_upload)


def _select_roles(t: Translator, table: Table, initial: ColumnRoles) -> ColumnRoles:
    columns, poor_features = list(table.frame), call_upload_cached(uploaded.find_poor_features, table)
    tasks = {task: t.format_plain(f"tasks.{task}") for task in get_args(Task)}
    with st.container(horizontal=True):
        target = st.selectbox(t("target"), columns, columns.index(initial.target))
        initial = initial if target == initial.target else upload.suggest_roles(table, target)
        task = st.selectbox(
            t("task", column=target), tasks, list(tasks).index(initial.task), tasks.__getitem__
        )
    candidates = [name for name in columns if name != target]
    default = [name for name in initial.features if name in candidates]
    features = st.multiselect(
        t("parameters.features.label"),
        candidates,
        default,
        placeholder=t.format_plain("choose"),
        select_all=False,
    )
    if unused := [
        t("excluded_column", column=name, reason=t(f"reasons.{reason}"))
        for name, reason in poor_features.items()
        if name not in (*features, target)
    ]:
        st.markdown(f"{t('excluded')} {', '.join(unused)}.")
    counts = table.frame[target].value_counts()
    drop_singletons = (
        task == "classification"
        and counts.min() == 1
        and st.checkbox(t("drop_singletons"), initial.drop_singleton_classes)
    )
    return ColumnRoles(
        target, task, tuple(name for name in columns if name in features), bool(drop_singletons)
    )


def _select_upload(
    t: Translator, file: UploadedFile, selection: TableSelection[Table], *, is_in_url: bool
) -> Upload | None:
    """Render the choice of target and features of `selection`, and return the resulting upload."""
    if not (table := selection.table):
        return None
    if table.frame.shape[1] < 2:
        raise DataError("one_column")
    has_url_roles = is_in_url and query_state.get_raw_params().get("predict") in table.frame
    roles = _select_roles(
        t, table, upload.get_column_roles(table) if has_url_roles else upload.suggest_roles(table)
    )
    new_upload = upload.build_upload(file, selection.options, roles)
    if dropped_row_count := len(table.frame) - len(new_upload.dataset.frame) - new_upload.dataset.copy_count:
        st.markdown(t("dropped_rows", n=dropped_row_count))
    if copy_count := new_upload.dataset.copy_count:
        st.warning(t("data_selector.copies", n=copy_count))
    if leaking_features := call_upload_cached(uploaded.find_leaking_features, new_upload.dataset):
        st.warning(t("leaking_features", columns=t.join_items(leaking_features), n=len(leaking_features)))
    return new_upload


def _delete_obsolete_views(t: Translator, new_upload: Upload) -> None:
    """Delete the views saved on another file or reading than `new_upload`, so that they open on that."""

    def is_obsolete(params: Mapping[str, str]) -> bool:
        is_changed = any(params.get(name) != text for name, text in new_upload.params.items())
        return params.get("data") == UPLOAD and is_changed

    # The view on screen is among them if it is obsolete too.
    if len(saved_views.delete_views(is_obsolete)) > is_obsolete(query_state.get_raw_params()):
        run_context.enqueue_toast(t("views_reset"))


def _render_buttons(t: Translator, new_upload: Upload | None) -> None:
    with st.container(horizontal=True):
        if st.button(t("use"), type="primary", key="use-table", disabled=not new_upload) and new_upload:
            upload.set_upload(new_upload)
            _delete_obsolete_views(t, new_upload)
            # Writing `data` or `file` again would reset the parameters that a shared URL has set.
            params, changes = query_state.get_raw_params(), new_upload.params
            if all(params.get(name) == changes[name] for name in upload.IDENTITY_PARAM_NAMES):
                changes = {
                    name: text for name, text in changes.items() if name not in upload.IDENTITY_PARAM_NAMES
                }
            _close_dialog(changes)
        _render_remove_button(t)


def _render_remove_button(t: Translator) -> None:
    if browser_file.has_file() and st.button(t("remove"), key="remove-table"):
        upload.remove_upload()
        saved_views.delete_views(lambda params: params.get("data") == UPLOAD)
        comparison.clear_snapshot()
        _close_dialog(dict.fromkeys(("data", *upload.PARAM_NAMES)))


def _close_dialog(params: Mapping[str, str | None]) -> None:
    file_dialog.close_dialog()
    query_state.update_params(params)
    st.rerun()
