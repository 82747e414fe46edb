"""Tuning: a validation curve, a grid of two parameters, and the evaluation on the test rows."""

from dataclasses import replace
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.model_selection.final_model import compute_fingerprint, estimate_final_fit
from core.model_selection.model_evaluation import estimate_folds, preprocess_folds
from core.model_selection.project import FOLD_COUNT
from core.model_selection.splits import Split
from core.model_selection.tuning import diagnose_results, select_rank_key
from core.model_selection.work_estimate import estimate_work
from core.parameters import BoolParameter, ChoiceParameter, IntParameter
from core.validation import grid_search
from core.validation.grid_search import GridSearchResult
from core.validation.selection_bias import REPEAT_COUNT, SelectionBias, measure_selection_bias
from pages.charts import style
from pages.i18n.translator import Translator
from pages.lessons.validation import codegen, labels
from pages.lessons.validation.charts.curves import build_validation_curve_chart
from pages.lessons.validation.charts.grid import build_heatmap_chart, build_selection_bias_chart
from pages.lessons.validation.views import sidebar
from pages.lessons.validation.views.widgets import build_metric
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import (
    comparison,
    controls,
    data_selector,
    evaluation_count,
    figure,
    job_progress,
    model_selector,
    tabs,
)
from pages.ui.components import action_button
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.model_selector import MODEL_PARAMS
from pages.ui.view_runner import Fragment

TEST_PERCENT = replace(data_selector.VALIDATION_PERCENT, name="test")
SELECT_ON_TEST = BoolParameter("peek", False)


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that selects a cell on the validation or the test rows."""
    with st.sidebar:
        split = sidebar.select_split(t, "titanic", TEST_PERCENT)
        selected_model = sidebar.select_model(t, split)
    project = call_cached(grid_search.create_split_project, split)
    # The sidebar depends on the folds, so they cannot wait for the figure's progress bar.
    preprocessed = job_progress.call_queued(t, st.empty(), estimate_folds(project), preprocess_folds, project)
    model = call_cached(grid_search.add_feature_selection, preprocessed, selected_model)
    with st.sidebar:
        candidates = {parameter.name: parameter for parameter in grid_search.list_second_parameters(model)}
        second = None
        if names := tuple(candidates):
            choice = ChoiceParameter("second", names[0], names, depends_on=MODEL_PARAMS)
            option_labels = {name: labels.format_parameter(t, name) for name in names}
            second = candidates[controls.render_control(t, choice, option_labels=option_labels)]
        if sentence := model_selector.format_time_split(t, project):
            st.markdown(sentence)
    # Read outside the fragment, so that each look causes a full run, which stores the count in the browser.
    is_selecting_on_test = query_state.get_param(SELECT_ON_TEST)
    evaluation_count.get_count(t, project)

    def render_fragment() -> None:
        frame = figure.create_frame()
        with frame:
            slot = figure.create_progress_slot()
        work = grid_search.estimate_grid_search(preprocessed, model, second)
        grid = job_progress.call_queued(t, slot, work, grid_search.search_grid, preprocessed, model, second)
        if is_selecting_on_test:
            work = estimate_work((cell.config for cell in grid.cells), grid.project.training_size)
            bias = job_progress.call_queued(t, slot, work, measure_selection_bias, grid)
            _render_selection_bias(t, frame, split, bias)
        else:
            _render_grid_search(t, frame, slot, split, grid)

    return render_fragment


def _create_button_row(column: DeltaGenerator) -> DeltaGenerator:
    """Return a row under the chart in `column`, or outside it if a comparison needs to hide `column`."""
    if comparison.has_pin():
        return st.container(horizontal=True, horizontal_alignment="right")
    column.space("xxsmall")
    return column.container(horizontal=True, horizontal_alignment="right")


def _render_grid_search(
    t: Translator, frame: DeltaGenerator, slot: DeltaGenerator, split: Split, grid: GridSearchResult
) -> None:
    project, best = grid.project, grid.best
    best_column, best_row = grid.get_position(best)
    # A position shifts if the rows limit the main parameter's values, or the features those of the second.
    row_params = ("rows", TEST_PERCENT.name, "features") if best.config.model.min_rows_parameter else ()
    feature_params = ("features",) if grid.second_name == grid_search.FEATURE_COUNT_NAME else ()
    sliders = [
        IntParameter("level", best_column, 1, len(grid.curves[0]), depends_on=(*MODEL_PARAMS, *row_params)),
        IntParameter(
            "line", best_row, 1, len(grid.curves), depends_on=(*MODEL_PARAMS, "second", *feature_params)
        ),
    ]
    column, row = (query_state.get_param(slider) for slider in sliders)
    cell, baseline = grid.curves[row - 1][column - 1], model_selector.get_baseline_result(grid.preprocessed)
    lock = model_selector.get_lock(t, project, cell.config)
    test_score = None
    if lock.is_unlocked:
        work = estimate_final_fit(project, cell.config)
        test_score = job_progress.call_queued(
            t, slot, work, grid_search.compute_test_score, project, cell.config
        )

    with frame:
        left, right = figure.create_columns(1, 1)
        with left:
            figure.render_chart(
                call_cached(build_validation_curve_chart, t, grid, baseline.validation_scores)
            )
        with right:
            figure.render_chart(call_cached(build_heatmap_chart, t, grid))
        live_sliders = [slider for slider in sliders if slider.high > 1]

        def build_metrics(*values: int) -> list[Metric]:
            position = {slider.name: value for slider, value in zip(live_sliders, values, strict=True)}
            shown = grid.curves[position.get("line", 1) - 1][position.get("level", 1) - 1]
            metrics = [
                build_metric(t, "training", shown.training_mean, style.TRAINING),
                build_metric(t, "validation", shown.validation_mean, style.VALIDATION),
                build_metric(t, "baseline", baseline.validation_mean),
            ]
            score = test_score if test_score and shown is cell else t.for_lesson("models")("test_set.locked")
            return [*metrics, build_metric(t, "test", score, style.PINK)]

        names = {
            slider: name for slider, name in (("level", grid.main_name), ("line", grid.second_name)) if name
        }
        live_controls = LiveControls(
            live_sliders,
            captions={
                "level": labels.format_column_labels(t, grid),
                "line": labels.format_row_labels(t, grid),
            },
            labels={slider: labels.format_parameter(t, name) for slider, name in names.items()},
            arguments={slider: labels.find_argument(t, name) for slider, name in names.items()},
        )
        figure.render_footer(t, live_controls, build_metrics)
        with _create_button_row(right):
            params = {SELECT_ON_TEST.name: "1"} | evaluation_count.serialize_count(lock.evaluation_count)
            on_click = partial(query_state.update_params, params)
            action_button.render_button(
                t("tuning.select_on_test"), "select-on-test", SELECT_ON_TEST.name, on_click
            )
            lock.render_button(t)
    cell_count = len(grid.cells)
    facts = {
        "best_cell": labels.format_cell(t, grid, best.config),
        "best_score": best.validation_mean,
        "baseline": baseline.validation_mean,
        "n": cell_count,
    }
    figure.render_sentence(
        t(f"tuning.{select_rank_key(call_cached(diagnose_results, grid.cells, baseline), cell)}", **facts),
        model_selector.format_undefined_test_score(t, project, test_score)
        or t(f"tuning.{lock.status}", test=test_score, evaluation_count=lock.evaluation_count),
        model_selector.format_excluded_project_folds(t, project),
    )

    def render_calculation() -> None:
        title = t("calculation.cell", cell=labels.format_cell(t, grid, cell.config))
        note = t(
            "calculation.cell_note",
            n=cell_count,
            folds=project.scored_fold_count,
            fits=cell_count * FOLD_COUNT,
        )
        tabs.render_step(t, title, note, cell.validation_mean)
        if test_score:
            tabs.render_step(t, t("scores.test"), t("help.test"), test_score)

    tabs.render_tabs(
        t,
        render_calculation=render_calculation,
        build_cells=lambda: codegen.build_grid_search_cells(t, split, grid, cell.config, lock.is_unlocked),
        get_facts=lambda: facts,
    )


def _render_selection_bias(t: Translator, frame: DeltaGenerator, split: Split, bias: SelectionBias) -> None:
    grid = bias.grid
    selection, holdout, cell_count = bias.selection_scores.mean, bias.holdout_scores.mean, len(grid.cells)
    baseline = model_selector.get_baseline_result(grid.preprocessed)
    search_id = call_cached(compute_fingerprint, grid.project, grid.best.config) + grid.second_name
    total_count = evaluation_count.record_search(t, grid.project, search_id, cell_count)

    with frame:
        left, right = figure.create_columns(1, 1)
        with left:
            figure.render_chart(call_cached(build_selection_bias_chart, t, bias))
        with right:
            figure.render_chart(call_cached(build_heatmap_chart, t, grid, bias.test_scores))
        metrics = [
            build_metric(t, "selection", selection, style.RED),
            build_metric(t, "holdout", holdout, style.BLUE),
            build_metric(t, "baseline", baseline.validation_scores.mean),
            build_metric(t, "evaluation_count", t.format_number(total_count)),
        ]
        figure.render_footer(t, LiveControls(), metrics)
        with _create_button_row(right):
            params = {SELECT_ON_TEST.name: None, **evaluation_count.serialize_count(total_count)}
            label, on_click = t("tuning.select_on_validation"), partial(query_state.update_params, params)
            action_button.render_button(
                label, "select-on-validation", SELECT_ON_TEST.name, on_click, type="primary"
            )
    facts = {
        "selection": selection,
        "holdout": holdout,
        "n": cell_count,
        "repeat_count": REPEAT_COUNT - bias.omitted_count,
        "overestimate_count": bias.overestimate_count,
    }
    figure.render_sentence(
        t("tuning.selection_bias", **facts),
        t("tuning.excluded_repeats", n=bias.omitted_count) if bias.omitted_count else "",
        model_selector.format_excluded_project_folds(t, grid.project),
    )

    def render_calculation() -> None:
        tabs.render_step(
            t, t("scores.selection"), t("calculation.halves_note", repeat_count=REPEAT_COUNT), selection
        )
        tabs.render_step(t, t("scores.holdout"), "", holdout)

    tabs.render_tabs(
        t,
        render_calculation=render_calculation,
        build_cells=lambda: codegen.build_selection_bias_cells(t, split, bias, total_count - cell_count),
        get_facts=lambda: facts,
    )
