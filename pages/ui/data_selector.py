"""The sidebar controls that select a dataset, its features and its split."""

from collections.abc import Callable
from dataclasses import dataclass, replace

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.datasets import catalog
from core.datasets.catalog import Dataset, DatasetRequirements
from core.datasets.drawing import DRAWN
from core.datasets.uploaded import UPLOAD
from core.estimators import Task
from core.exceptions import DataError
from core.model_selection import drawn_splits
from core.model_selection.splits import (
    MAX_CHART_ROWS,
    Split,
    SplitOptions,
    count_complete_rows,
    split_dataset,
)
from core.parameters import (
    DATASET_PARAMS,
    BoolParameter,
    ChoiceParameter,
    FloatParameter,
    IntParameter,
    MultiChoiceParameter,
)
from pages.i18n.markdown import Markdown
from pages.i18n.translator import Translator
from pages.runtime import browser_file, query_state, run_context
from pages.runtime.cache import call_cached, call_upload_cached
from pages.ui import controls, upload, upload_dialog
from pages.ui.components import drawing_tool
from pages.ui.room import tables as room_tables

SEED = IntParameter("seed", 0, 0, 999_999)
VALIDATION_PERCENT = IntParameter("split", 30, 10, 50, step=5)
STRATIFY = BoolParameter("stratify", True)
BY_TIME = BoolParameter("by_time", False, depends_on=DATASET_PARAMS)
MIN_ROWS, MAX_ROWS = 20, 1000


@dataclass(frozen=True)
class DataSelection:
    """The selected dataset, and the sidebar containers for its feature controls and its detail controls."""

    dataset: Dataset
    requirements: DatasetRequirements
    feature_container: DeltaGenerator
    details_container: DeltaGenerator


def select_dataset(
    t: Translator, requirements: DatasetRequirements, default: str, *, drawing_task: Task | None = None
) -> DataSelection:
    """Render the choice among the datasets that meet `requirements`, and return the selection.

    With `drawing_task`, the user can also draw points for that task on the view's drawable chart.
    """
    dataset_id = _select_dataset_id(t, requirements, default, is_drawable=bool(drawing_task))
    if drawing_task and dataset_id == DRAWN:
        dataset = drawing_tool.load_drawing(t, requirements, drawing_task)
        run_context.set_dataset(dataset)
        return DataSelection(dataset, requirements, st.container(), st.container())
    if drawing_task:
        drawing_tool.clear_params()
    room_tables.check_not_withheld(dataset_id)
    if dataset_id in room_tables.TABLE_IDS:
        dataset = _check_dataset(room_tables.load_dataset(dataset_id), requirements)
        target = t.get_column_label(dataset, dataset.target)
        st.markdown(t.for_lesson("room")(f"tables.descriptions.{dataset_id}", target=target))
    elif dataset_id == UPLOAD:
        dataset = _check_dataset(upload.load_dataset(), requirements)
        st.markdown(t("data_selector.upload_description", target=dataset.target))
        if browser_file.has_save_failed():
            st.warning(t("data_selector.upload_not_saved"))
        if dataset.copy_count:
            st.markdown(t("data_selector.copies", n=dataset.copy_count))
        if dataset.time_order:
            st.markdown(t("data_selector.time_order", column=dataset.time_order.column))
    else:
        dataset = catalog.load_dataset(dataset_id)
        st.markdown(t.for_lesson("sets")(f"sets.{dataset_id}.description"))
    feature_container, details_container = (
        st.container(),
        st.expander(t("data_selector.details"), key="details"),
    )
    if (entry := catalog.load_catalog().get(dataset_id)) and entry.is_generated:
        with details_container:
            dataset = _generate_dataset(t, entry)
    run_context.set_dataset(dataset)
    return DataSelection(dataset, requirements, feature_container, details_container)


def _generate_dataset(t: Translator, entry: catalog.CatalogEntry) -> Dataset:
    rows_parameter = IntParameter("rows", entry.row_count, MIN_ROWS, MAX_ROWS, 10, depends_on=DATASET_PARAMS)
    noise_step = 1.0 if entry.max_noise > 10 else 0.01
    noise_parameter = FloatParameter(
        "noise", entry.noise, 0, entry.max_noise, noise_step, depends_on=DATASET_PARAMS
    )
    row_count, noise = controls.render_control(t, rows_parameter), controls.render_control(t, noise_parameter)
    return call_cached(catalog.generate_dataset, entry.id, row_count, noise, query_state.get_param(SEED))


def _select_dataset_id(
    t: Translator, requirements: DatasetRequirements, default: str, *, is_drawable: bool
) -> str:
    """Render the select box and return its value. A page opens on the user's upload if that is suitable."""
    current_upload, dataset_texts = upload.get_upload(), t.for_lesson("sets")
    # The check unpacks the table, so it takes its turn with other work on tables.
    violation = current_upload and call_upload_cached(
        DatasetRequirements.find_violation, requirements, current_upload.dataset
    )
    if current_upload and not violation and query_state.is_fresh_page():
        query_state.sync_params(current_upload.params)
    elif query_state.is_fresh_page() and upload.is_restoring():
        query_state.sync_params({"data": UPLOAD})
    requested_id = query_state.get_raw_params().get("data")
    suitable_ids = catalog.find_suitable_datasets(requirements)
    labels = {
        dataset_id: dataset_texts.format_plain(f"sets.{dataset_id}.name") for dataset_id in suitable_ids
    }
    if current_upload and query_state.get_param(upload.FILE) in ("", current_upload.file.digest):
        labels = {
            UPLOAD: t.format_plain("data_selector.upload_option", name=current_upload.file.name)
        } | labels
    elif requested_id == UPLOAD:
        labels = {UPLOAD: t.format_plain("data_selector.missing_upload_option")} | labels
    labels = room_tables.list_options(t, requested_id) | labels
    if is_drawn := is_drawable and requested_id == DRAWN:
        labels = {DRAWN: dataset_texts.format_plain("sets.drawn.name")} | labels
    if query_state.is_inherited("data") and requested_id not in labels:
        run_context.enqueue_toast(t("data_selector.unsuitable_data", name=labels[default]))
    with st.container(key="data", gap=None):
        parameter = ChoiceParameter("data", default, tuple(labels))
        dataset_id = controls.render_control(t, parameter, option_labels=labels)
        with st.container(key="sources", horizontal=True, gap="small", width="content"):
            if is_drawable and not is_drawn:
                st.button(
                    t("data_selector.draw"), type="tertiary", key="draw", on_click=drawing_tool.start_drawing
                )
            upload_dialog.render_button(t)
    # The upload's parameters stay with it, even while its file is missing and nothing reads them.
    upload_params = query_state.get_raw_params() if dataset_id == UPLOAD else {}
    query_state.sync_params({name: upload_params.get(name) for name in upload.PARAM_NAMES})
    if violation and "data" not in query_state.get_raw_params():
        st.markdown(t("data_selector.unsuitable_upload"))
    return dataset_id


def _check_dataset(dataset: Dataset, requirements: DatasetRequirements) -> Dataset:
    if violation := requirements.find_violation(dataset):
        raise violation
    return dataset


def _get_column_labels(t: Translator, dataset: Dataset, columns: tuple[str, ...]) -> dict[str, str]:
    return {name: t.get_column_label(dataset, name) for name in columns}


def _select_numeric_feature(
    t: Translator,
    selection: DataSelection,
    name: str,
    exclude: tuple[str, ...],
    set_value: Callable[[str], None] | None = None,
) -> str:
    dataset = selection.dataset
    candidates = tuple(feature for feature in dataset.numeric_features if feature not in exclude)
    default = next(feature for feature in (*dataset.default_features, *candidates) if feature in candidates)
    parameter = ChoiceParameter(name, default, candidates, depends_on=DATASET_PARAMS)
    if dataset.id == DRAWN:
        return default
    if len(candidates) == 1 and len(dataset.numeric_features) <= 2:
        return query_state.get_param(parameter)
    with selection.feature_container:
        labels = _get_column_labels(t, dataset, candidates)
        return controls.render_control(t, parameter, option_labels=labels, set_value=set_value)


def select_one_feature(t: Translator, selection: DataSelection) -> tuple[str]:
    """Render the choice of a numeric feature `x` of `selection`, and return it."""
    return (_select_numeric_feature(t, selection, "x", ()),)


def select_two_features(t: Translator, selection: DataSelection) -> tuple[str, str]:
    """Render the choice of two numeric features `x` and `y` of `selection`, and return them."""

    def set_x(new_x: str) -> None:
        # The default of `y` follows `x`, so it is written too. Taking its feature swaps the axes.
        query_state.update_params({"x": new_x, "y": x if new_x == y else y})

    x = _select_numeric_feature(t, selection, "x", (), set_x)
    y = _select_numeric_feature(t, selection, "y", (x,))
    return x, y


def select_features(
    t: Translator, selection: DataSelection, candidates: tuple[str, ...] = ()
) -> tuple[str, ...]:
    """Render the choice among `candidates`, by default all features, and return it in table order."""
    candidates = candidates or selection.dataset.features
    parameter = MultiChoiceParameter("features", candidates, candidates, depends_on=DATASET_PARAMS)
    title = t("data_selector.features", n=len(query_state.get_param(parameter)), of=len(candidates))
    with selection.feature_container.popover(title, width="stretch", key="features"):
        labels = _get_column_labels(t, selection.dataset, candidates)
        selected = controls.render_control(t, parameter, option_labels=labels)
    return tuple(name for name in candidates if name in selected)


def render_credit(t: Translator, dataset_id: str) -> None:
    """Render the source and license of `dataset_id`, if it has a source."""
    if (entry := catalog.load_catalog().get(dataset_id)) and entry.credit:
        license_name = entry.license or t("data_selector.published")
        if entry.license_url:
            license_name = Markdown(f"[{license_name}]({entry.license_url})")
        st.markdown(t("data_selector.credit", credit=entry.credit, licence=license_name))


def select_seed(t: Translator) -> int:
    """Render the seed's field and a button that increments it, and return the seed."""
    with st.container(horizontal=True, vertical_alignment="bottom", wrap=False):
        seed: int = controls.render_number_input(t, SEED)
        next_seed = (seed + 1) % (SEED.high + 1)
        label = t("data_selector.new_sample")
        st.button(label, key="new-sample", on_click=query_state.set_param, args=(SEED, next_seed))
    return seed


def select_by_time(t: Translator, selection: DataSelection) -> bool:
    """Offer a split by time if the rows of `selection` are in time order, and return the choice."""
    with selection.feature_container:
        return bool(selection.dataset.time_order) and controls.render_control(t, BY_TIME)


def select_split(
    t: Translator,
    selection: DataSelection,
    features: tuple[str, ...],
    *,
    percent_parameter: IntParameter | None = VALIDATION_PERCENT,
    default_rows: int = MAX_ROWS,
    max_rows: int = MAX_ROWS,
    upload_rows: int = 0,
) -> Split:
    """Render the sampling and split controls, and return the split of `selection` on `features`.

    A large table is sampled to `default_rows`, which the user can raise to `max_rows`. All rows train if
    `percent_parameter` is None or there are fewer than `MIN_ROWS`. A view that draws `Split.chart_sample`
    passes `upload_rows`: the number of rows that it fits within a second, and so the default for an upload.
    """
    dataset = selection.dataset
    if dataset.id == DRAWN:
        return _split_drawing(t, selection, features, percent_parameter)
    entry = catalog.load_catalog().get(dataset.id)
    is_generated = bool(entry and entry.is_generated)
    row_count = call_cached(count_complete_rows, dataset, features)
    if row_count < selection.requirements.min_rows:
        raise DataError("needs_rows", n=selection.requirements.min_rows, actual=row_count)
    if dataset.id == UPLOAD:
        default_rows, max_rows = max(default_rows, upload_rows), max(max_rows, upload_rows)
    options = SplitOptions(holdout_percent=0)
    with selection.details_container:
        if not is_generated and row_count > MIN_ROWS:
            parameter = IntParameter("rows", default_rows, MIN_ROWS, max_rows, depends_on=DATASET_PARAMS)
            sample_size = controls.render_control(t, parameter.with_max(min(max_rows, row_count)))
            options = replace(options, max_rows=sample_size)
        if percent_parameter and row_count >= MIN_ROWS:
            options = replace(options, holdout_percent=controls.render_control(t, percent_parameter))
        if options.holdout_percent:
            options = replace(options, by_time=select_by_time(t, selection))
        if options.holdout_percent and dataset.task == "classification" and not options.by_time:
            options = replace(options, stratify=controls.render_control(t, STRATIFY))
        if row_count >= MIN_ROWS:
            options = replace(options, seed=select_seed(t))
        render_credit(t, dataset.id)
    split = call_cached(split_dataset, dataset, features, options)
    selection.feature_container.markdown(_describe_split(t, split))
    if upload_rows and split.row_count > MAX_CHART_ROWS:
        selection.feature_container.markdown(t("data_selector.chart_sample", n=MAX_CHART_ROWS))
    drawing_tool.set_template(split if is_generated else None)
    return split


def _split_drawing(
    t: Translator, selection: DataSelection, features: tuple[str, ...], percent_parameter: IntParameter | None
) -> Split:
    """Return the split that the points' roles define. If 0 % is allowed, no validation point is required."""
    if not percent_parameter:
        drawing_tool.disable_validation_points()
    has_validation = percent_parameter and (
        percent_parameter.low or any(selection.dataset.validation_mask or ())
    )
    options = SplitOptions() if has_validation else SplitOptions(holdout_percent=0)
    split = call_cached(split_dataset, selection.dataset, features, options)
    if split.row_count:
        selection.feature_container.markdown(_describe_split(t, split))
    drawn_splits.require_fittable(split, is_binary=selection.requirements.is_binary)
    return split


def _describe_split(t: Translator, split: Split) -> str:
    key = "data_selector.counts" if split.options.holdout_percent else "data_selector.all_train"
    sentences = [t(key, training=len(split.X_train), validation=len(split.X_valid))]
    if split.is_sampled:
        sentences.append(
            t("data_selector.sampled", rows=len(split.dataset.frame) - split.incomplete_row_count)
        )
    if split.incomplete_row_count:
        sentences.append(t("data_selector.incomplete", n=split.incomplete_row_count))
    return " ".join(sentences)
