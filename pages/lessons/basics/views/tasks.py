"""The `tasks` view: regression and classification on the same rows."""

from typing import Any

import streamlit as st

from core.basics.tasks import fit_task_models
from core.datasets.catalog import DatasetRequirements
from pages.i18n.translator import Translator
from pages.lessons.basics import codegen
from pages.lessons.basics.charts.tasks import build_classification_chart, build_regression_chart
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

REQUIREMENTS = DatasetRequirements(("regression",), min_numeric=1)
UPLOAD_ROW_COUNT = 200_000  # that are fitted within a second


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        selection = data_selector.select_dataset(t, REQUIREMENTS, default="flats", drawing_task="regression")
        features = data_selector.select_one_feature(t, selection)
        split = data_selector.select_split(
            t, selection, features, default_rows=200, upload_rows=UPLOAD_ROW_COUNT
        )
    models = call_cached(fit_task_models, split)

    def render_fragment() -> None:
        x = query_state.get_param(models.query_parameter)
        prediction = models.explain_prediction(x)
        facts: dict[str, Any] = models.scores | {
            "x": t.format_exact(x),
            "predicted_value": prediction,
            "predicted_class": t(f"tasks.{models.predict_class(x)}"),
            "median": models.target_median,
            "validation_count": len(split.y_valid),
        }

        with figure.create_frame():
            left, right = figure.create_columns(1, 1)
            with left:
                figure.render_drawable_chart(call_cached(build_regression_chart, t, models))
            with right:
                figure.render_chart(call_cached(build_classification_chart, t, models))
            metrics = [
                Metric(t(f"metrics.{metric_id}"), score, t(f"metric_help.{metric_id}", **facts))
                for metric_id, score in models.scores.items()
            ]
            figure.render_footer(t, LiveControls([models.query_parameter]), metrics)
        figure.render_sentence(t("tasks.sentence", **facts))

        def render_calculation() -> None:
            note = t("calculation.regression", **facts)
            tabs.render_step(t, t("tasks.regression"), note, prediction, models.scores["mae"])
            note, decision_score = t("calculation.classification", **facts), models.explain_decision_score(x)
            tabs.render_step(t, t("tasks.classification"), note, decision_score, models.scores["accuracy"])

        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: codegen.build_tasks_cells(t, models, x),
            get_facts=lambda: facts,
        )

    return render_fragment
