"""A random forest by number of trees: the vote, the last tree, and the scores."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.ensembles import forest
from core.ensembles.forest import ForestFit
from core.ensembles.models import TREE_COUNT
from core.model_selection.work_estimate import estimate_regions
from pages.i18n.translator import Translator
from pages.lessons.ensembles import codegen
from pages.lessons.ensembles.charts.forest import (
    MAX_BARS,
    OOB_COLOR,
    build_accuracy_chart,
    build_importance_chart,
    build_tree_chart,
    build_vote_chart,
)
from pages.lessons.ensembles.views import layout, voting
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import figure, job_progress, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

BAR_HEIGHT = 42  # pixels for one feature's importance
UPLOAD_ROW_COUNT = 5000  # that are fitted within a second


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        split = voting.select_classification_split(t, default_dataset="wine", upload_rows=UPLOAD_ROW_COUNT)

    def render_fragment() -> None:
        slot, tree_count = figure.create_progress_slot(), query_state.get_param(TREE_COUNT)
        fit = job_progress.call_queued(t, slot, forest.estimate_forest(split), forest.fit_forest, split)
        region_work = estimate_regions(TREE_COUNT.high, len(split.dataset.classes))
        vote_chart = job_progress.call_queued(t, slot, region_work, build_vote_chart, t, fit)
        tree_chart = job_progress.call_queued(t, slot, region_work, build_tree_chart, t, fit)
        facts = _build_facts(fit, tree_count)

        with figure.create_frame():
            layout.render_charts(vote_chart, tree_chart, call_cached(build_accuracy_chart, t, fit))
            figure.render_footer(
                t, LiveControls([TREE_COUNT], has_player=True), partial(_build_metrics, t, fit)
            )
        figure.render_sentence(
            t(f"forest.{call_cached(forest.diagnose_forest, fit)[tree_count]}", **facts),
            t("forest.oob_partial" if facts["unscored_count"] else "forest.oob_complete", **facts),
        )

        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, slot, fit, tree_count, facts),
            build_cells=lambda: codegen.build_forest_cells(t, fit, tree_count),
            get_facts=lambda: facts,
        )

    return render_fragment


def _build_metrics(t: Translator, fit: ForestFit, tree_count: int) -> list[Metric]:
    _, validation, baseline = figure.build_accuracy_metrics(t, fit.curve, tree_count)
    oob_help = t("help.out_of_bag", **_count_rows(fit, tree_count))
    return [
        validation,
        Metric(t("scores.out_of_bag"), fit.oob_scores[tree_count], oob_help, OOB_COLOR),
        Metric(t("scores.deep_tree"), fit.deep_tree.validation, t("help.deep_tree")),
        baseline,
    ]


def _count_rows(fit: ForestFit, tree_count: int) -> dict[str, int]:
    row_count, unscored_count = len(fit.split.y_train), fit.count_unscored_rows(tree_count)
    return {
        "row_count": row_count,
        "unscored_count": unscored_count,
        "scored_count": row_count - unscored_count,
    }


def _build_facts(fit: ForestFit, tree_count: int) -> dict[str, Any]:
    """Return the placeholder values of the texts for `fit` with `tree_count` trees."""
    return {
        **_count_rows(fit, tree_count),
        "tree_count": tree_count,
        "validation_count": len(fit.split.y_valid),
        "validation": fit.curve.fits[tree_count].validation,
        "deep_tree_score": fit.deep_tree.validation,
        "baseline": fit.curve.baseline,
        "oob_score": fit.oob_scores[tree_count],
        "oob_count": fit.count_oob_rows(tree_count),
        "oob_probability": forest.explain_oob_fraction(fit, tree_count)[0],
    }


def _render_calculation(
    t: Translator, slot: DeltaGenerator, fit: ForestFit, tree_count: int, facts: dict[str, Any]
) -> None:
    left, right = st.columns([3, 2], gap="large")
    with left:
        note: str = t("calculation.bootstrap_note", **facts)
        tabs.render_step(t, t("calculation.bootstrap"), note, *forest.explain_oob_fraction(fit, tree_count))
        voting.render_vote(
            t, "calculation.vote", fit.curve, tree_count, *forest.explain_closest_vote(fit, tree_count)
        )
        coverage_key = "calculation.oob_partial" if facts["unscored_count"] else "calculation.oob_complete"
        note = f"{t('calculation.oob_note')} {t(coverage_key, **facts)}"
        tabs.render_step(t, t("calculation.oob"), note, facts["oob_score"])
    with right:
        work = forest.estimate_forest(fit.split, len(fit.split.dataset.numeric_features))
        importances = job_progress.call_queued(t, slot, work, forest.compute_importances, fit)
        feature_count = len(importances.features)
        is_refitted = feature_count > len(fit.split.features)
        refit_note = t("calculation.refit_note", feature_count=feature_count) if is_refitted else ""
        tabs.render_step(t, t("calculation.importances"), f"{t('calculation.importances_note')} {refit_note}")
        chart = call_cached(build_importance_chart, t, fit.split, importances)
        figure.render_chart(chart, BAR_HEIGHT * min(feature_count, MAX_BARS))
        for feature, error_key in call_cached(forest.find_omitted_features, fit.split).items():
            keys = ("calculation.omitted_feature", f"errors.{error_key}")
            st.markdown(" ".join(t(key, feature=feature) for key in keys))
