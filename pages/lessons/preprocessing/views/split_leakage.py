"""The traps `duplicates` and `time` of the `leak` view, in which a random split inflates the score."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.parameters import IntParameter
from core.preprocessing.leakage import FOLD_COUNT
from core.preprocessing.split_leakage import (
    COPY_COUNT,
    DISTINCT_ROW_COUNT,
    DRIFT,
    SERIES_NEIGHBOR_COUNT,
    SERIES_ROW_COUNT,
    SERIES_VALIDATION_COUNT,
    Simulation,
    simulate_duplicates,
    simulate_series,
)
from pages.charts.spec import ChartSpec
from pages.i18n.translator import Translator
from pages.lessons.preprocessing import codegen
from pages.lessons.preprocessing.charts import split_leakage as charts
from pages.lessons.preprocessing.charts.leak import HONEST_COLOR, LEAKY_COLOR
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment


def _build_metrics(t: Translator, trap: str, results: Simulation, value: int) -> list[Metric]:
    result = results.frames[value]
    metrics = [
        Metric(
            t(f"{trap}.{method}"),
            result.explain_score(method),
            t(f"{trap}.metric_help.{method}"),
            color,
            trap,
        )
        for method, color in zip(result.rows, (LEAKY_COLOR, HONEST_COLOR), strict=True)
    ]
    return [
        *metrics,
        Metric(t("scores.baseline"), result.baseline, t(f"{trap}.metric_help.baseline"), subject=trap),
    ]


def _render_figure(
    t: Translator, trap: str, parameter: IntParameter, chart_specs: Sequence[ChartSpec], results: Simulation
) -> None:
    """Render `chart_specs`, the slider of `parameter`, and the leaky and honest scores of `results`."""
    with figure.create_frame():
        for column, chart in zip(figure.create_columns(3, 2), chart_specs, strict=True):
            with column:
                figure.render_chart(chart)
        figure.render_footer(t, LiveControls([parameter]), partial(_build_metrics, t, trap, results))


def render_duplicates_trap(t: Translator) -> Fragment:
    """Render the sidebar of the trap `duplicates`, and return the fragment for the figure and the tabs."""
    description = t("duplicates.description", row_count=DISTINCT_ROW_COUNT, fold_count=FOLD_COUNT)
    with st.sidebar:
        st.markdown(description)
        seed = data_selector.select_seed(t)

    def render_fragment() -> None:
        results, copy_count = call_cached(simulate_duplicates, seed), query_state.get_param(COPY_COUNT)
        result = results.frames[copy_count]
        scores = {method: result.explain_score(method) for method in result.rows}
        builders = charts.build_duplicate_chart, charts.build_duplicate_score_chart
        chart_specs = [call_cached(build, t, results) for build in builders]
        _render_figure(t, "duplicates", COPY_COUNT, chart_specs, results)
        row_count, twin_count = DISTINCT_ROW_COUNT * copy_count, result.count_twins("random")
        facts = scores | {"row_count": row_count, "twin_count": twin_count, "fold_count": FOLD_COUNT}
        sentence_key = "copies" if copy_count > 1 else "no_copies"
        figure.render_sentence(t(f"duplicates.sentence.{sentence_key}", **facts))

        def render_calculation() -> None:
            tabs.render_step(t, t("simulation_title"), description)
            for method, score in scores.items():
                note = t(f"duplicates.calculation.{method}", new_count=row_count - twin_count, **facts)
                tabs.render_step(t, t(f"duplicates.{method}"), note, score)

        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: codegen.build_duplicate_cells(t, copy_count, seed),
            get_facts=lambda: facts,
        )

    return render_fragment


def render_time_trap(t: Translator) -> Fragment:
    """Render the sidebar of the trap `time`, and return the fragment for the figure and the tabs."""
    counts = {"row_count": SERIES_ROW_COUNT, "validation_count": SERIES_VALIDATION_COUNT}
    description = t("time.description", neighbor_count=SERIES_NEIGHBOR_COUNT, **counts)
    with st.sidebar:
        st.markdown(description)
        seed = data_selector.select_seed(t)

    def render_fragment() -> None:
        results, drift = call_cached(simulate_series, seed), query_state.get_param(DRIFT)
        result = results.frames[drift]
        scores = {method: result.explain_score(method) for method in result.rows}
        builders = charts.build_series_chart, charts.build_series_score_chart
        chart_specs = [call_cached(build, t, results) for build in builders]
        _render_figure(t, "time", DRIFT, chart_specs, results)
        distances = {
            f"{method}_distance": float(result.get_validation_rows(method)["distance"].mean())
            for method in scores
        }
        facts = scores | distances | counts | {"neighbor_count": SERIES_NEIGHBOR_COUNT}
        figure.render_sentence(t("time.sentence.drift" if drift else "time.sentence.no_drift", **facts))

        def render_calculation() -> None:
            tabs.render_step(t, t("simulation_title"), description)
            for method, score in scores.items():
                tabs.render_step(t, t(f"time.{method}"), t(f"time.calculation.{method}", **facts), score)
            tabs.render_step(t, t("scores.baseline"), t("time.metric_help.baseline"), result.baseline)

        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: codegen.build_series_cells(t, drift, seed),
            get_facts=lambda: facts,
        )

    return render_fragment
