"""The view `curve`: the user minimizes the cross-entropy of a sigmoid over one feature, then sees the fit."""

import streamlit as st
from scipy.special import expit

from core.datasets.catalog import DatasetRequirements
from core.logistic.sigmoid_curve import (
    CurveData,
    build_curve_data,
    build_manual_sum,
    explain_max_loss,
    explain_midpoint,
    grade_curve,
)
from core.parameters import BoolParameter
from core.tables.size_limits import MAX_ROWS
from pages.charts import style
from pages.i18n.translator import Translator
from pages.lessons.logistic import codegen
from pages.lessons.logistic.charts.curve import BEST_COLOR, MANUAL_COLOR, build_curve_chart, build_loss_chart
from pages.lessons.logistic.views import fit_summary, model_controls
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

SHOW_BEST_FIT, SHOW_LINE = BoolParameter("best", False), BoolParameter("line", False)
DEFAULT_ROW_COUNT = 40
MAX_TABLE_ROWS = 12
CURVE_COLORS = {"manual": MANUAL_COLOR, "best": BEST_COLOR, "baseline": style.GRAY}


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that depends on the slope and the midpoint."""
    with st.sidebar:
        requirements = DatasetRequirements(("classification",), min_numeric=1, min_rows=4)
        selection = data_selector.select_dataset(t, requirements, default="breast_cancer")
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
        positive_class = model_controls.select_positive_class(t, selection.dataset)
        has_best_fit = controls.render_control(t, SHOW_BEST_FIT)
        has_line = controls.render_control(t, SHOW_LINE)
    curve_data = call_cached(build_curve_data, split, positive_class)
    best_fit, row_count = curve_data.best_fit, len(curve_data.x)
    sliders = [curve_data.slope_parameter, curve_data.midpoint_parameter]

    def render_fragment() -> None:
        slope, midpoint = (query_state.get_param(slider) for slider in sliders)
        curves = {
            "manual": build_manual_sum(slope, midpoint),
            "best": best_fit.weighted_sum,
            "baseline": curve_data.baseline_sum,
        }
        losses = {name: curve_data.compute_cross_entropy(curve) for name, curve in curves.items()}

        with figure.create_frame():
            left, right = figure.create_columns(5, 3)
            with left:
                figure.render_chart(call_cached(build_curve_chart, t, curve_data, has_best_fit, has_line))
            with right:
                figure.render_chart(call_cached(build_loss_chart, t, curve_data))
            metrics = [
                Metric(
                    t(f"curves.{name}"),
                    loss,
                    t(f"metrics.{name}_loss_help", row_count=row_count),
                    CURVE_COLORS[name],
                    subject=positive_class,
                    chart_mark="manual_loss" if name == "manual" else "",
                )
                for name, loss in losses.items()
            ]
            figure.render_footer(t, LiveControls(sliders, sliders[::-1]), metrics)
        facts = fit_summary.get_class_labels(t, best_fit) | losses
        facts |= {
            "row_count": row_count,
            "out_of_range_count": curve_data.out_of_range_count,
            "max_loss": curve_data.compute_losses(curves["manual"]).max(),
        }
        verdict = grade_curve(float(losses["manual"]), float(losses["best"]), float(losses["baseline"]))
        figure.render_sentence(
            t("curve.line" if has_line else f"curve.{verdict}", **facts),
            fit_summary.format_penalty(t, best_fit, remedy_key="curve.remedy"),
        )

        tabs.render_tabs(
            t,
            render_calculation=lambda: render_calculation(t, curve_data, slope, midpoint, has_best_fit),
            build_cells=lambda: codegen.build_curve_cells(t, best_fit, slope, midpoint),
            get_facts=lambda: facts,
        )

    return render_fragment


def render_calculation(
    t: Translator, curve_data: CurveData, slope: float, midpoint: float, has_best_fit: bool
) -> None:
    """Render the losses on `curve_data` at `slope` and `midpoint`, and the best fit if `has_best_fit`."""
    manual_sum, best_sum = build_manual_sum(slope, midpoint), curve_data.best_fit.weighted_sum
    left, right = st.columns([3, 2], gap="medium")
    with left:
        note = t("calculation.max_loss_note", **fit_summary.get_class_labels(t, curve_data.best_fit))
        tabs.render_step(t, t("calculation.max_loss"), note, *explain_max_loss(curve_data, slope, midpoint))
        tabs.render_step(
            t, t("calculation.mean"), t("calculation.mean_note"), curve_data.compute_cross_entropy(manual_sum)
        )
        if has_best_fit:
            note = t("calculation.best_note", b=best_sum.intercept, w=best_sum.weights[0])
            best_loss = curve_data.compute_cross_entropy(best_sum)
            tabs.render_step(t, t("curves.best"), note, explain_midpoint(best_sum), best_loss)
        else:
            tabs.render_step(t, t("curves.best"), t("calculation.best_hidden"))
            label = t("parameters.best.label")
            st.button(label, key="reveal-best", on_click=query_state.set_param, args=(SHOW_BEST_FIT, True))
    with right:
        tabs.render_step(t, t("calculation.rows"))
        losses = curve_data.compute_losses(manual_sum)
        ranking = (-losses).argsort(kind="stable")
        top_indices, other_indices = ranking[:MAX_TABLE_ROWS], ranking[MAX_TABLE_ROWS:]
        z = manual_sum(curve_data.x[top_indices, None])
        tabs.render_table(
            {
                "x": t.format_numbers(curve_data.x[top_indices], ".12g"),
                "y": t.format_numbers(curve_data.y[top_indices]),
                "z": t.format_numbers(z, ".3f"),
                "p": t.format_numbers(expit(z), ".1%"),
                "ℓ": t.format_numbers(losses[top_indices], ".3f"),
            }
        )
        if len(other_indices):
            st.markdown(
                t("calculation.other_rows", row_count=len(other_indices), loss=losses[other_indices].sum())
            )
