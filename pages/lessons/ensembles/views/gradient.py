"""Gradient boosting by round: the prediction, and the shallow tree that is fitted to its residuals."""

from functools import partial
from typing import Any

import streamlit as st

from core.datasets.catalog import DatasetRequirements
from core.ensembles import gradient_boosting
from core.ensembles.gradient_boosting import STEP, GradientBoostingFit, fit_gradient_boosting
from core.ensembles.models import BOOSTING_REGRESSION, ROUND_COUNT
from core.model_selection.diagnosis import Diagnosis, Verdict
from core.model_selection.verdict_keys import list_reference_keys, select_verdict_key
from pages.charts import style
from pages.i18n.translator import Translator
from pages.lessons.ensembles import codegen
from pages.lessons.ensembles.charts.gradient_boosting import (
    build_prediction_chart,
    build_residual_chart,
    build_rmse_chart,
)
from pages.lessons.ensembles.views import layout
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

DEFAULT_ROW_COUNT = 100  # small enough to follow individual residuals
UPLOAD_ROW_COUNT = 20_000  # that are fitted within a second


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        selection = data_selector.select_dataset(
            t, DatasetRequirements(("regression",), min_numeric=1), default="auto", drawing_task="regression"
        )
        split = data_selector.select_split(
            t,
            selection,
            data_selector.select_one_feature(t, selection),
            default_rows=DEFAULT_ROW_COUNT,
            upload_rows=UPLOAD_ROW_COUNT,
        )
        config = controls.render_model_controls(t, BOOSTING_REGRESSION, exclude=[ROUND_COUNT])

    def render_fragment() -> None:
        fit, step = call_cached(fit_gradient_boosting, config, split), query_state.get_param(STEP)
        facts: dict[str, Any] = {
            "step": step,
            "training": fit.training_rmse[step],
            "validation": fit.validation_rmse[step],
            "baseline": fit.validation_rmse[0],
            "validation_count": len(split.y_valid),
            "best_round": fit.best_round,
            "validation_at_best": fit.validation_rmse[fit.best_round],
            "training_at_best": fit.training_rmse[fit.best_round],
        }

        def get_facts() -> dict[str, Any]:
            default_fit = call_cached(fit_gradient_boosting, config.model.create_config(), split)
            return facts | {"default_best_round": default_fit.best_round}

        with figure.create_frame():
            layout.render_charts(
                call_cached(build_prediction_chart, t, fit),
                call_cached(build_residual_chart, t, fit),
                call_cached(build_rmse_chart, t, fit),
            )
            figure.render_footer(t, LiveControls([STEP], has_player=True), partial(_build_metrics, t, fit))
        diagnosis = call_cached(gradient_boosting.diagnose_rounds, fit)[step]
        figure.render_sentence(
            *(t(f"gradient.{key}", **facts) for key in list_sentence_keys(diagnosis, fit, step))
        )

        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, fit, step),
            build_cells=lambda: codegen.build_gradient_boosting_cells(t, config, fit, step),
            get_facts=get_facts,
        )

    return render_fragment


def _build_metrics(t: Translator, fit: GradientBoostingFit, step: int) -> list[Metric]:
    return [
        Metric(t(f"scores.{key}_rmse"), score, t(f"help.{key}_rmse", row_count=len(y)), color)
        for key, score, y, color in (
            ("training", fit.training_rmse[step], fit.split.y_train, style.TRAINING),
            ("validation", fit.validation_rmse[step], fit.split.y_valid, style.VALIDATION),
            ("baseline", fit.validation_rmse[0], fit.split.y_valid, ""),
        )
    ]


def list_sentence_keys(diagnosis: Diagnosis, fit: GradientBoostingFit, step: int) -> list[str]:
    """Return the keys under `gradient` in the texts that describe `diagnosis` of `fit` in round `step`."""
    verdict_key = select_verdict_key(diagnosis)
    if diagnosis.comparison == Verdict.OVERFITTING:  # both of its texts already refer to the better rounds
        return [verdict_key] if diagnosis.beats_baseline else [verdict_key, "overfitting_note"]
    return [verdict_key, *list_reference_keys(diagnosis, step == fit.best_round)]


def _render_calculation(t: Translator, fit: GradientBoostingFit, step: int) -> None:
    update = gradient_boosting.explain_update(fit, step)
    left, right = st.columns(2, gap="large")
    with left:
        note = t(
            "calculation.residual_note", row_number=fit.split.y_train.index[update.row_index] + 1, step=step
        )
        tabs.render_step(t, t("calculation.residual"), note, update.residual)
        tabs.render_step(t, t("calculation.leaf"), t("calculation.leaf_note"), update.leaf_value)
    with right:
        tabs.render_step(t, t("calculation.update"), t("calculation.update_note"), update.prediction)
        tabs.render_step(t, t("calculation.gradient"), t("calculation.gradient_note"))
