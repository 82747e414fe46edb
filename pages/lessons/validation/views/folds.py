"""k-fold cross-validation, fold by fold: of a model, or of scores that the user types in."""

from functools import partial

import streamlit as st

from core.model_selection.fold_scores import FoldScores
from core.parameters import ChoiceParameter, IntParameter
from core.validation import resampling, typed_scores
from core.validation.resampling import FOLD_COUNT, SHUFFLE, STD_DIVISOR, ResamplingResult
from core.validation.typed_scores import SCORES_TEXT, TOTAL_ROWS
from pages.charts import style
from pages.charts.spec import ChartSpec
from pages.i18n.translator import Translator
from pages.lessons.validation import codegen
from pages.lessons.validation.charts.folds import (
    build_fold_scores_chart,
    build_strips_chart,
    build_typed_strips_chart,
)
from pages.lessons.validation.views import sidebar
from pages.lessons.validation.views.widgets import build_metric
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, job_progress, model_selector, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

SOURCE = ChoiceParameter("source", "model", ("model", "typed"))


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment for the selected source of scores."""
    with st.sidebar:
        source = controls.render_control(t, SOURCE, label_visibility="collapsed")
    return _render_typed_view(t) if source == "typed" else _render_model_view(t)


def _create_step_parameter(fold_count: int) -> IntParameter:
    depends_on = ("view", FOLD_COUNT.name, SCORES_TEXT.name, SOURCE.name)
    return IntParameter("step", fold_count, 1, fold_count, depends_on=depends_on)


def _render_charts(strips_chart: ChartSpec, scores_chart: ChartSpec) -> None:
    left, right = figure.create_columns(3, 2)
    with left:
        figure.render_chart(strips_chart, key="folds")
    with right:
        figure.render_chart(scores_chart, key="scores")


def _build_summary_metrics(t: Translator, scores: FoldScores, divisor: str) -> list[Metric]:
    return [
        build_metric(t, "mean", scores.mean, style.VALIDATION),
        build_metric(t, f"std.{divisor}", scores.compute_std(divisor)),
    ]


def _build_fold_metrics(t: Translator, result: ResamplingResult, divisor: str, step: int) -> list[Metric]:
    return [
        build_metric(t, "current_fold", result.scores.get_score(step - 1)),
        *_build_summary_metrics(t, result.scores, divisor),
        build_metric(t, "baseline", result.baseline_scores.mean),
    ]


def _render_summary_steps(t: Translator, scores: FoldScores) -> None:
    tabs.render_step(t, t("calculation.mean"), t("calculation.mean_note"), scores.mean)
    deviations = map(scores.compute_std, STD_DIVISOR.options)
    tabs.render_step(t, t("calculation.std"), t("calculation.std_note"), scores.sum_of_squares, *deviations)


def _render_model_view(t: Translator) -> Fragment:
    with st.sidebar:
        sample = sidebar.select_sample(t, "iris", draws_rows=True)
        fold_count, shuffle = controls.render_control(t, FOLD_COUNT), controls.render_control(t, SHUFFLE)
        stratify = bool(sample.classes) and controls.render_control(t, data_selector.STRATIFY)
        config, divisor = sidebar.select_config(t, sample), controls.render_control(t, STD_DIVISOR)
    split_options = {"shuffle": shuffle, "stratify": stratify}

    def render_fragment() -> None:
        step_parameter = _create_step_parameter(fold_count)
        step = query_state.get_param(step_parameter)

        with figure.create_frame():
            slot = figure.create_progress_slot()
            work = resampling.estimate_resampling(sample, config, fold_count, 1 - 1 / fold_count)
            result = job_progress.call_queued(
                t, slot, work, resampling.evaluate_kfold, sample, config, fold_count, **split_options
            )
            scores, baseline = result.scores, result.baseline_scores.mean
            _render_charts(
                call_cached(build_strips_chart, t, result),
                call_cached(build_fold_scores_chart, t, scores, divisor),
            )
            score = scores.get_score(step - 1)
            metrics = partial(_build_fold_metrics, t, result, divisor)
            figure.render_footer(t, LiveControls([step_parameter], has_player=True), metrics)
        training_count, validation_count = map(len, result.splits[step - 1])
        facts = {
            "mean": scores.mean,
            "std": scores.compute_std(divisor),
            "baseline": baseline,
            "n": fold_count,
        }
        conclusion = t("folds.summary", **facts) if step == fold_count else ""
        if unseen_classes := result.find_unseen_classes(step - 1):
            conclusion = t(
                "folds.unseen_class", label=t.get_value_label(sample.split.dataset, unseen_classes[0])
            )
        figure.render_sentence(
            t("folds.current", n=step, training=training_count, validation=validation_count, score=score),
            conclusion,
            model_selector.format_excluded_folds(t, scores.undefined_count, fold_count),
        )

        def render_calculation() -> None:
            tabs.render_step(t, t("folds.round", n=step), "", result.explain_score(step - 1))
            _render_summary_steps(t, scores)

        splitter = resampling.create_kfold_splitter(sample, fold_count, **split_options)
        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: codegen.build_kfold_cells(t, result, config, splitter, step, divisor),
            get_facts=lambda: facts,
        )

    return render_fragment


def _render_typed_view(t: Translator) -> Fragment:
    with st.sidebar:
        text = controls.render_control(t, SCORES_TEXT, widget=st.text_input, max_chars=SCORES_TEXT.max_length)
        row_count = controls.render_number_input(t, TOTAL_ROWS)
        divisor = controls.render_control(t, STD_DIVISOR)
    scores = typed_scores.parse_scores(text)
    fold_count = len(scores.values)

    def render_fragment() -> None:
        step_parameter = _create_step_parameter(fold_count)
        step = query_state.get_param(step_parameter)

        def count_rows(step: int) -> dict[str, int]:
            validation_count = len(typed_scores.compute_fold_ranges(row_count, fold_count)[step - 1])
            return {"training": row_count - validation_count, "validation": validation_count}

        def build_metrics(step: int) -> list[Metric]:
            sizes = (
                Metric(t(f"scores.{role}_rows"), t.format_number(size))
                for role, size in count_rows(step).items()
            )
            return [*_build_summary_metrics(t, scores, divisor), *sizes]

        with figure.create_frame():
            _render_charts(
                call_cached(build_typed_strips_chart, t, row_count, fold_count),
                call_cached(build_fold_scores_chart, t, scores, divisor),
            )
            figure.render_footer(t, LiveControls([step_parameter], has_player=True), build_metrics)
        facts = {"mean": scores.mean, "std": scores.compute_std(divisor), "n": fold_count}
        score = scores.get_score(step - 1)
        figure.render_sentence(
            t("folds.current", n=step, score=score, **count_rows(step)), t("folds.summary", **facts)
        )
        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_summary_steps(t, scores),
            build_cells=lambda: codegen.build_typed_cells(t, scores, row_count, step, divisor),
            get_facts=lambda: facts,
        )

    return render_fragment
