"""The view `line`: the user moves a line to minimize its MSE, and compares it with least squares."""

from dataclasses import asdict
from typing import Any

import streamlit as st

from core.parameters import BoolParameter
from core.regression.manual_line import (
    Line,
    LineSetup,
    ScatterData,
    create_line_setup,
    diagnose_line,
    explain_least_squares,
)
from core.tables.size_limits import MAX_ROWS
from pages.charts import style
from pages.charts.scatter import FITTED_COLOR, MANUAL_COLOR
from pages.i18n.latex import format_equation
from pages.i18n.markdown import Markdown, escape_markdown
from pages.i18n.translator import Translator
from pages.lessons.regression import codegen
from pages.lessons.regression.charts.residual_squares import (
    build_baseline_chart,
    build_line_chart,
    build_mse_chart,
)
from pages.lessons.regression.views import class_lines
from pages.lessons.regression.views.data_options import NUMERIC_REQUIREMENTS
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

REVEAL_BEST, ADD_OUTLIER = BoolParameter("best", False), BoolParameter("outlier", False)
DEFAULT_ROW_COUNT, MAX_TABLE_ROWS = 20, 25
METRIC_COLORS = {"manual_mse": MANUAL_COLOR, "min_mse": FITTED_COLOR, "baseline_mse": style.GRAY}
WIDE_MSE_THRESHOLD = 1e7  # three MSEs of this size fill the footer, so only the chart shows R²


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the user's line."""
    with st.sidebar:
        selection = data_selector.select_dataset(
            t, NUMERIC_REQUIREMENTS, default="auto", drawing_task="regression"
        )
        features = data_selector.select_one_feature(t, selection)
        split = data_selector.select_split(
            t,
            selection,
            features,
            percent_parameter=None,
            default_rows=DEFAULT_ROW_COUNT,
            max_rows=MAX_ROWS,
            upload_rows=MAX_ROWS,
        )
        has_outlier = controls.render_control(t, ADD_OUTLIER)
        is_revealed = controls.render_control(t, REVEAL_BEST)
    setup = call_cached(create_line_setup, split)
    if render_class_work := class_lines.connect_room(t, setup, has_outlier):
        return render_class_work

    def render_fragment() -> None:
        sliders = [setup.slope_parameter, setup.intercept_parameter]
        line = Line(*(query_state.get_param(parameter) for parameter in sliders))
        outlier, points = [], setup.points
        if has_outlier:
            outlier = [query_state.get_param(parameter) for parameter in setup.outlier_parameters]
            points = points.with_point(*outlier)
        best_line, query_x = points.least_squares_line, query_state.get_param(setup.query_parameter)
        if is_revealed:
            st.sidebar.button(
                t("line.apply_best"),
                on_click=_set_line_params,
                args=(setup, best_line),
                key="apply-best",
                width="stretch",
            )
        line_metrics, best_metrics = points.compute_metrics(line), points.compute_metrics(best_line)
        scores = {
            "manual_mse": line_metrics.mse,
            "min_mse": best_metrics.mse,
            "baseline_mse": points.compute_metrics(points.baseline_line).mse,
        }
        if float(scores["baseline_mse"]) < WIDE_MSE_THRESHOLD:
            scores["r2"] = line_metrics.r2

        with figure.create_frame():
            left, right = figure.create_columns(5, 3)
            with left:
                figure.render_drawable_chart(
                    call_cached(build_line_chart, t, setup, has_outlier, is_revealed)
                )
            with right:
                figure.render_chart(call_cached(build_baseline_chart, t, setup, has_outlier))
                figure.render_chart(
                    call_cached(build_mse_chart, t, setup, has_outlier, is_revealed), height=140
                )
            live_controls = LiveControls(
                sliders,
                drag_parameters=setup.outlier_parameters if has_outlier else sliders,
                extra_signals={"best": asdict(best_line)} if is_revealed else {},
            )
            row_note = t("metrics.on_training", n=len(points.x))
            metrics = [
                Metric(
                    t(f"metrics.{key}"),
                    score,
                    f"{t(f'metric_help.{key}')} {row_note}",
                    METRIC_COLORS.get(key, ""),
                    chart_mark="" if key == "min_mse" else key,
                )
                for key, score in scores.items()
            ]
            figure.render_footer(t, live_controls, metrics)
        facts: dict[str, Any] = {
            **scores,
            "slope": best_line.slope,
            "intercept": best_line.intercept,
            "n": len(points.x),
            "best_r2": best_metrics.r2,
            "original_slope": setup.points.least_squares_line.slope,
            "query_x": query_x,
            "prediction": best_line.explain_prediction(query_x),
            "max_x": points.x_range[1],
        }
        figure.render_sentence(
            t("line.mse", **facts),
            t(f"line_verdicts.{diagnose_line(points, line)}"),
            t("line.revealed" if is_revealed else "line.drag_instructions", **facts),
        )
        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, setup, points, line, is_revealed),
            build_cells=lambda: codegen.build_manual_line_cells(t, split, line, outlier, query_x, scores),
            get_facts=lambda: facts,
        )

    return render_fragment


def _set_line_params(setup: LineSetup, line: Line) -> None:
    """Set the sliders to `line`, with two extra decimals so that the MSE matches in every displayed digit."""
    for parameter, value in (
        (setup.slope_parameter, line.slope),
        (setup.intercept_parameter, line.intercept),
    ):
        query_state.set_param(parameter, round(value, parameter.decimals + 2))


def _render_calculation(
    t: Translator, setup: LineSetup, points: ScatterData, line: Line, is_revealed: bool
) -> None:
    left, right = st.columns([2, 3], gap="medium")
    residuals, metrics = points.compute_residuals(line), points.compute_metrics(line)
    with left:
        tabs.render_step(
            t, t("calculation.squares"), t("calculation.squares_note"), line.explain_prediction(points.x[0])
        )
        columns = {"x": points.x, "y": points.y, "ŷ": points.predict(line), "y − ŷ": residuals}
        table = {name: t.format_numbers(values[:MAX_TABLE_ROWS], ".10g") for name, values in columns.items()}
        tabs.render_table(table | {Markdown("(y − ŷ)²"): t.format_numbers(residuals[:MAX_TABLE_ROWS] ** 2)})
        if len(residuals) > MAX_TABLE_ROWS:
            st.markdown(t("calculation.more_rows", n=len(residuals) - MAX_TABLE_ROWS))
    with right:
        tabs.render_step(t, t("calculation.mse"), t("calculation.mse_note"), metrics.mse, metrics.r2)
        title = t("calculation.least_squares")
        if is_revealed:
            tabs.render_step(t, title, t("calculation.least_squares_note"), *explain_least_squares(points))
        else:
            tabs.render_step(t, title, t("calculation.least_squares_hidden"))
            label = t("parameters.best.label")
            st.button(label, key="reveal-best", on_click=query_state.set_param, args=(REVEAL_BEST, True))
        _render_prediction_step(t, setup, points, line, is_revealed)


def _render_prediction_step(
    t: Translator, setup: LineSetup, points: ScatterData, line: Line, is_revealed: bool
) -> None:
    tabs.render_step(t, t("calculation.predict"))
    label = escape_markdown(t.get_column_label(setup.split.dataset, setup.split.features[0]))
    x = controls.render_number_input(t, setup.query_parameter, label=label, width=260)
    low, high = points.x_range
    lines = {"manual": line} | ({"least_squares": points.least_squares_line} if is_revealed else {})
    equations = (
        f"{t(f'line.{key}')}: {format_equation(t, shown_line.explain_prediction(x))}"
        for key, shown_line in lines.items()
    )
    range_note = t(
        "calculation.interpolation" if low <= x <= high else "calculation.extrapolation", low=low, high=high
    )
    st.markdown("\n\n".join([*equations, range_note]))
