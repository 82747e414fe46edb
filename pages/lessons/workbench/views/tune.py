"""Step 6: the model's main parameter, from simple to flexible."""

import streamlit as st

from core.model_selection.diagnosis import Verdict
from core.model_selection.model_evaluation import ModelResult
from core.model_selection.tuning import SettingRank, diagnose_results, find_best_result, select_rank_key
from core.model_selection.verdict_keys import list_cause_keys
from pages.i18n.translator import Translator
from pages.lessons.workbench import codegen, labels, plots
from pages.lessons.workbench.charts.results import build_comparison_chart, build_tuning_chart
from pages.lessons.workbench.views import layout, model_results, sidebar
from pages.runtime.cache import call_cached
from pages.ui import figure, model_selector, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment with the validation curve."""
    project = sidebar.select_project_and_model(t)
    with st.sidebar:
        for parameter in sidebar.list_adjustable_parameters(sidebar.get_selected_model(project)):
            model_selector.select_hyperparameter(t, parameter)

    def render_fragment() -> None:
        with layout.open_frame() as progress_slot:
            preprocessed = model_results.get_folds(t, progress_slot, project)
            selection = sidebar.get_model_selection(preprocessed)
            config, grid_configs = selection.config, selection.grid_configs
            configs = grid_configs or [config]
            results = model_results.evaluate_models(t, progress_slot, preprocessed, configs)
            selected, best = results[configs.index(config)], find_best_result(results)
            baseline = model_selector.get_baseline_result(preprocessed)
            if grid_configs:
                row_labels = [labels.format_main_value(t, grid_config) for grid_config in grid_configs]
                live_controls = LiveControls(
                    [selection.level_parameter],
                    captions={"level": row_labels},
                    labels={"level": labels.format_main_parameter(t, config)},
                    arguments={"level": t.for_lesson("models").find_argument(config.model.grid.name)},
                )
                chart = call_cached(build_tuning_chart, t, results)
            else:
                row_labels, live_controls = [labels.format_model(t, config)], layout.NO_LIVE_CONTROLS
                chart = call_cached(build_comparison_chart, t, (baseline, selected), config)
            with figure.create_columns(1)[0]:
                figure.render_chart(chart)

            def build_metrics(level: int = 1) -> list[Metric]:
                return model_results.build_score_metrics(t, preprocessed, results[level - 1])

            layout.render_footer(t, "tune", build_metrics, live_controls=live_controls)
        facts = {
            "current": labels.format_main_assignment(t, config),
            "training": selected.training_mean,
            "validation": selected.validation_mean,
            "best": labels.format_main_assignment(t, best.config),
            "best_score": best.validation_mean,
            "baseline": baseline.validation_mean,
        }
        keys = _list_sentence_keys(results, selected, baseline)
        figure.render_sentence(
            *(t(f"sentences.tune.{key}", **facts) for key in keys),
            model_selector.format_excluded_project_folds(t, project),
        )

        def render_calculation() -> None:
            heading = (
                labels.format_main_parameter(t, config)
                if grid_configs
                else t.format_plain("calculation.model")
            )
            model_results.render_fold_table(t, selected, heading, row_labels, results)

        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: [
                *codegen.build_model_cells(t, project, config),
                *codegen.build_tuning_cells(t, project, grid_configs),
                plots.build_tuning_cell(t, project, grid_configs),
            ],
            get_facts=lambda: facts,
        )

    return render_fragment


def _list_sentence_keys(
    results: tuple[ModelResult, ...], selected: ModelResult, baseline: ModelResult
) -> list[str]:
    """Return the text keys for the rank of `selected` among `results`, and for why it is behind."""
    diagnoses = call_cached(diagnose_results, results, baseline)
    diagnosis = diagnoses[selected]
    if not selected.config.model.grid.name:
        return ["no_grid", f"untuned.{diagnosis.baseline}"]
    rank_key = select_rank_key(diagnoses, selected)
    if rank_key == SettingRank.ALL_GUESSING:
        return [rank_key]
    if diagnosis.comparison == Verdict.FLAT:
        return [rank_key, Verdict.FLAT]
    return [rank_key, *list_cause_keys(diagnosis)]
