"""AdaBoost by round: the sample weights, the current stump with its estimator weight, and the ensemble."""

from functools import partial

import streamlit as st

from core.ensembles import adaboost
from core.ensembles.adaboost import AdaBoostFit
from pages.charts import score_curves
from pages.i18n.translator import Translator
from pages.lessons.ensembles import codegen
from pages.lessons.ensembles.charts.adaboost import build_ensemble_chart, build_stump_chart
from pages.lessons.ensembles.views import layout, voting
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

UPLOAD_ROW_COUNT = 20_000  # that are fitted within a second


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        split = voting.select_classification_split(t, default_dataset="moons", upload_rows=UPLOAD_ROW_COUNT)
    fit = call_cached(adaboost.fit_adaboost, split)

    def render_fragment() -> None:
        step, curve = query_state.get_param(fit.step_parameter), fit.curve
        current_round = fit.rounds[step]
        facts = {
            "step": step,
            "misclassified_count": current_round.misclassified_count,
            "error": current_round.error,
            "estimator_weight": current_round.estimator_weight,
            "first_stump_score": curve.fits[1].validation,
            "validation": curve.fits[step].validation,
            "baseline": curve.baseline,
            "validation_count": len(fit.split.y_valid),
        }

        with figure.create_frame():
            layout.render_charts(
                call_cached(build_stump_chart, t, fit),
                call_cached(build_ensemble_chart, t, fit),
                call_cached(score_curves.build_validation_curve_chart, t, curve, "step"),
            )
            figure.render_footer(
                t, LiveControls([fit.step_parameter], has_player=True), partial(_build_metrics, t, fit)
            )
        figure.render_sentence(
            t("adaboost.stump", **facts) if current_round.misclassified_count else "",
            t(f"adaboost.{call_cached(adaboost.diagnose_rounds, fit)[step]}", **facts),
        )

        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, fit, step),
            build_cells=lambda: codegen.build_adaboost_cells(t, fit, step),
            get_facts=lambda: facts,
        )

    return render_fragment


def _build_metrics(t: Translator, fit: AdaBoostFit, step: int) -> list[Metric]:
    weight = Metric(
        t("scores.estimator_weight"), fit.rounds[step].estimator_weight, t("help.estimator_weight")
    )
    return [weight, *figure.build_accuracy_metrics(t, fit.curve, step)]


def _render_calculation(t: Translator, fit: AdaBoostFit, step: int) -> None:
    current_round = fit.rounds[step]
    misclassified_count, class_count = current_round.misclassified_count, current_round.class_count
    left, right = st.columns(2, gap="large")
    with left:
        note: str = t("calculation.error_note", step=step, misclassified_count=misclassified_count)
        tabs.render_step(t, t("calculation.error"), note, current_round.error)
        if misclassified_count:
            multiclass_note = (
                t("calculation.multiclass_note", class_count=class_count) if class_count > 2 else ""
            )
            note = f"{t('calculation.estimator_weight_note')} {multiclass_note}"
            tabs.render_step(t, t("calculation.estimator_weight"), note, current_round.estimator_weight)
        else:
            tabs.render_step(t, t("calculation.estimator_weight"), t("calculation.perfect_fit_note"))
        st.markdown(t("calculation.textbook"))
    with right:
        if misclassified_count:
            row_index, calculations = adaboost.explain_reweighting(current_round)
            note = t("calculation.weights_note", row_number=fit.split.y_train.index[row_index] + 1)
            tabs.render_step(t, t("calculation.weights"), note, *calculations)
        voting.render_vote(
            t, "calculation.weighted_vote", fit.curve, step, *adaboost.explain_closest_vote(fit, step)
        )
