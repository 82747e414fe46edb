"""The scores of one model on many random splits."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.expressions import Calculation, make_variable
from core.model_selection.fold_scores import get_score_format
from core.parameters import IntParameter
from core.validation import resampling
from core.validation.resampling import RANDOM_SPLIT_COUNT
from pages.charts import style
from pages.i18n.translator import Translator
from pages.lessons.validation import codegen
from pages.lessons.validation.charts.lottery import build_dot_plot_chart, build_row_roles_chart
from pages.lessons.validation.views import sidebar
from pages.lessons.validation.views.widgets import build_metric
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, job_progress, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

STEP = IntParameter("step", RANDOM_SPLIT_COUNT, 1, RANDOM_SPLIT_COUNT, depends_on=("view",))
VALIDATION_PERCENT = replace(data_selector.VALIDATION_PERCENT, default=20)


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment with the scores of the splits up to `step`."""
    with st.sidebar:
        sample = sidebar.select_sample(t, "wine", draws_rows=True)
        percent, config = controls.render_control(t, VALIDATION_PERCENT), sidebar.select_config(t, sample)

    def render_fragment() -> None:
        step, spec = query_state.get_param(STEP), get_score_format(bool(sample.classes))

        with figure.create_frame():
            slot = figure.create_progress_slot()
            work = resampling.estimate_resampling(sample, config, RANDOM_SPLIT_COUNT, 1 - percent / 100)
            result = job_progress.call_queued(
                t, slot, work, resampling.evaluate_random_splits, sample, config, percent
            )
            left, right = figure.create_columns(3, 2)
            with left:
                figure.render_chart(call_cached(build_dot_plot_chart, t, result))
            with right:
                figure.render_chart(call_cached(build_row_roles_chart, t, result))
            scores, min_score, max_score = _summarize_scores(result, spec, step)
            metrics = partial(_build_metrics, t, result, spec)
            figure.render_footer(t, LiveControls([STEP], has_player=True), metrics)
        validation_count = len(result.splits[0][1])
        facts = {"n": len(scores), "rows": validation_count, "min_score": min_score, "max_score": max_score}
        if not scores:
            summary = ""
        elif len(scores) == 1:
            summary = t("lottery.first", rows=validation_count, score=min_score)
        elif t.format_number(min_score) == t.format_number(max_score):
            summary = t("lottery.same", **facts)
        else:
            summary = t("lottery.spread", **facts)
        excluded_count = step - len(scores)
        figure.render_sentence(
            summary, t("lottery.excluded", n=excluded_count, total=step) if excluded_count else ""
        )

        def render_calculation() -> None:
            note = t("calculation.row_weight", rows=validation_count, points=100 / validation_count)
            score = result.explain_score(step - 1)
            tabs.render_step(t, t("calculation.split", n=step), note if sample.classes else "", score)

        splitter = resampling.create_shuffle_splitter(sample, percent)
        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: codegen.build_random_split_cells(t, result, config, splitter, step),
            get_facts=lambda: facts,
        )

    return render_fragment


def _summarize_scores(
    result: resampling.ResamplingResult, spec: str, step: int
) -> tuple[list[float], Calculation, Calculation]:
    """Return the defined scores of the first `step` splits of `result`, their minimum and their maximum."""
    scores = [score for score in result.scores.values[:step] if score is not None]
    min_score = Calculation(r"s_{\min}", make_variable("", min(scores, default=None)), spec)
    return scores, min_score, Calculation(r"s_{\max}", make_variable("", max(scores, default=None)), spec)


def _build_metrics(t: Translator, result: resampling.ResamplingResult, spec: str, step: int) -> list[Metric]:
    _, min_score, max_score = _summarize_scores(result, spec, step)
    return [
        build_metric(t, "current_split", result.scores.get_score(step - 1, spec), style.VALIDATION),
        build_metric(t, "min", min_score),
        build_metric(t, "max", max_score),
        build_metric(t, "baseline", result.baseline_scores.get_score(step - 1, spec)),
    ]
