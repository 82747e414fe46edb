"""The `rules` view: a manual spam rule and, on request, a learned rule, a tree and a lookup table."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.basics import spam_filters
from core.basics.spam_filters import THRESHOLD_PARAMETERS
from core.expressions import make_variable
from core.parameters import BoolParameter
from pages.i18n.translator import Translator
from pages.lessons.basics import codegen
from pages.lessons.basics.charts.spam import MAX_PLOTTED_EMAILS, build_accuracy_chart, build_email_chart
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.stylesheets import inject_lesson_stylesheet
from pages.ui.view_runner import Fragment

SHOW_LEARNED = BoolParameter("learned", False)


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        st.markdown(t.for_lesson("sets")("sets.spam.description"))
        comparison = call_cached(spam_filters.compare_filters, data_selector.select_seed(t))
        split = comparison.split
        row_counts = {"training_count": len(split.y_train), "validation_count": len(split.y_valid)}
        with st.expander(t("rules.source")):
            data_selector.render_credit(t, "spam")
    inject_lesson_stylesheet("basics")

    def render_fragment() -> None:
        thresholds = tuple(query_state.get_param(parameter) for parameter in THRESHOLD_PARAMETERS)
        manual_fit = spam_filters.evaluate_rule(split, thresholds)
        is_learned_visible = query_state.get_param(SHOW_LEARNED)
        learned_fits = comparison.fits if is_learned_visible else {}
        fits = {"manual": manual_fit} | learned_fits
        scores = {filter_id: fit.validation for filter_id, fit in fits.items()}
        scores["baseline"] = comparison.baseline

        with figure.create_frame():
            left, right = figure.create_columns(3, 2)
            with left:
                figure.render_chart(call_cached(build_email_chart, t, comparison, is_learned_visible))
            with right:
                if is_learned_visible:
                    figure.render_chart(call_cached(build_accuracy_chart, t, comparison))
                else:
                    description = t("rules.description", **row_counts, plotted_count=MAX_PLOTTED_EMAILS)
                    st.container(key="legend", height="stretch").markdown(description)
                controls.render_control(t, SHOW_LEARNED)
            accuracy_help = t("scores.validation_accuracy", validation=len(split.y_valid))

            def build_metrics(*thresholds: float) -> list[Metric]:
                accuracy = make_variable("", comparison.validation_accuracies[thresholds])
                return [
                    Metric(t(f"metrics.{key}"), score, f"{t(f'metric_help.{key}')} {accuracy_help}")
                    for key, score in (
                        scores | {"manual": replace(scores["manual"], expression=accuracy)}
                    ).items()
                ]

            figure.render_footer(t, LiveControls(THRESHOLD_PARAMETERS), build_metrics)
        confusion_counts = spam_filters.count_outcomes(split, manual_fit)
        facts: dict[str, Any] = {
            **scores,
            **confusion_counts,
            **row_counts,
            "lookup_training_accuracy": comparison.fits["lookup"].training,
            "rule_count": len(comparison.training_accuracies),
            "learned_exclamation": comparison.learned_thresholds[0],
            "learned_dollar": comparison.learned_thresholds[1],
            "feature_count": len(split.features),
        }
        sentence_keys = ["manual"]
        if is_learned_visible:
            better_rule = spam_filters.find_better_rule(comparison, manual_fit)
            sentence_keys = ["learned", f"better.{better_rule or 'neither'}", "lookup"]
        figure.render_sentence(*(t(f"rules.{key}", **facts) for key in sentence_keys))

        def render_calculation() -> None:
            exclamation, dollar = thresholds
            note = t("calculation.manual.note", exclamation=exclamation, dollar=dollar, **confusion_counts)
            accuracy = spam_filters.explain_accuracy(confusion_counts)
            tabs.render_step(t, t("calculation.manual.title"), note, accuracy)
            for filter_id, fit in learned_fits.items():
                note = t(f"calculation.{filter_id}.note", **facts)
                tabs.render_step(t, t(f"calculation.{filter_id}.title"), note, fit.validation)
            tabs.render_step(t, t("metrics.baseline"), t("calculation.baseline"), comparison.baseline)

        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: codegen.build_rules_cells(t, split, thresholds),
            get_facts=lambda: facts,
        )

    return render_fragment
