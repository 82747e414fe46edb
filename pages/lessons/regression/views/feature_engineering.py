"""The view `engineered`: a linear model on powers, logarithms, sinusoids, products and ratios."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.model_selection.splits import Split
from core.parameters import MultiChoiceParameter
from core.regression import DEGREE
from core.regression.feature_engineering import (
    ONE_FEATURE_TERMS,
    TWO_FEATURE_TERMS,
    DegreeFits,
    FeatureMap,
    compute_display_weights,
    diagnose_degrees,
    fit_degree_range,
    get_period_parameter,
)
from core.regression.linear_fit import ILL_CONDITIONED_THRESHOLD, explain_prediction
from core.regression.solver import Solution
from core.tables.size_limits import MAX_ROWS
from pages.charts.scatter import format_powers
from pages.i18n.latex import format_equation
from pages.i18n.translator import Translator
from pages.lessons.regression import codegen
from pages.lessons.regression.charts.fitted_curve import build_curve_chart, build_r2_chart
from pages.lessons.regression.views import score_display
from pages.lessons.regression.views.data_options import NUMERIC_REQUIREMENTS, VALIDATION_PERCENT
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

DEFAULT_ROW_COUNT = 50
UPLOAD_ROW_COUNT = 50_000  # all degrees are fitted within a second
LIVE_DEGREE = replace(DEGREE, default=2)


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the fit at the selected degree."""
    with st.sidebar:
        split, feature_map = _select_split_and_features(t)

    def render_fragment() -> None:
        degree_fits = call_cached(fit_degree_range, split, feature_map)
        degree = query_state.get_param(LIVE_DEGREE)
        fit = degree_fits.get_fit(degree)
        display_map, solution, condition_number = call_cached(compute_display_weights, split, fit)

        with figure.create_frame():
            left, right = figure.create_columns(5, 3)
            with left:
                figure.render_drawable_chart(call_cached(build_curve_chart, t, degree_fits))
            with right:
                figure.render_chart(call_cached(build_r2_chart, t, degree_fits))
            figure.render_footer(
                t, LiveControls([LIVE_DEGREE]), partial(_build_metrics, t, split, degree_fits)
            )
        facts = score_display.build_facts(split, fit.scores) | {
            "degree": fit.feature_map.degree,
            "validation_count": len(split.y_valid),
            "max_degree": len(degree_fits.fits),
            "best_degree": degree_fits.best_fit.feature_map.degree,
            "best_r2": score_display.build_facts(split, degree_fits.best_fit.scores)["r2"],
        }
        caveat = ""
        if degree > len(degree_fits.fits):
            caveat = t("engineered.degree_capped", **facts)
        elif display_map.x_range:
            caveat = t("engineered.ill_conditioned", **facts)
        verdict_keys = call_cached(diagnose_degrees, degree_fits)[fit.feature_map.degree]
        figure.render_sentence(*(t(f"engineered.{key}", **facts) for key in verdict_keys), caveat)

        def render_calculation() -> None:
            _render_columns_step(t, split, display_map, solution)
            if condition_number >= ILL_CONDITIONED_THRESHOLD:
                st.markdown(t("calculation.ill_conditioned"))
            score_display.render_scores_step(t, 2, fit.scores)

        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: codegen.build_feature_engineering_cells(t, split, fit, display_map),
            get_facts=lambda: facts,
        )

    return render_fragment


def _build_metrics(t: Translator, split: Split, degree_fits: DegreeFits, degree: int) -> list[Metric]:
    scores = degree_fits.get_fit(degree).scores
    metrics = score_display.build_metrics(t, split, scores, "r2", "rmse")
    if scores.validation:
        del metrics[2]  # the training RMSE, to leave space for the slider
    return metrics


def _select_split_and_features(t: Translator) -> tuple[Split, FeatureMap]:
    selection = data_selector.select_dataset(
        t, NUMERIC_REQUIREMENTS, default="auto", drawing_task="regression"
    )
    has_second_feature = len(selection.dataset.numeric_features) > 1
    options = ONE_FEATURE_TERMS + TWO_FEATURE_TERMS if has_second_feature else ONE_FEATURE_TERMS
    labels = {option: t.format_plain(f"parameters.extra.options.{option}") for option in options}
    pills = partial(st.pills, options=options, format_func=labels.get, selection_mode="multi")
    parameter = MultiChoiceParameter("extra", (), options)
    extra_terms = tuple(sorted(controls.render_control(t, parameter, widget=pills)))
    features = (
        data_selector.select_two_features(t, selection)
        if set(extra_terms) & set(TWO_FEATURE_TERMS)
        else data_selector.select_one_feature(t, selection)
    )
    split = data_selector.select_split(
        t,
        selection,
        features,
        percent_parameter=VALIDATION_PERCENT,
        default_rows=DEFAULT_ROW_COUNT,
        max_rows=MAX_ROWS,
        upload_rows=UPLOAD_ROW_COUNT,
    )
    if "wave" not in extra_terms:
        return split, FeatureMap(extra_terms)
    return split, FeatureMap(extra_terms, controls.render_number_input(t, get_period_parameter(split)))


def _render_columns_step(t: Translator, split: Split, feature_map: FeatureMap, solution: Solution) -> None:
    """Render the engineered columns and the prediction for the first training row of `split`."""
    row = {name: values[0] for name, values in feature_map.compute_columns(split.X_train[:1]).items()}
    x_range, degree = feature_map.x_range, feature_map.degree
    note = t("calculation.columns_note", x=split.X_train.iloc[0, 0])
    scaling_note = t("calculation.scaled_powers", low=x_range[0], high=x_range[1]) if x_range else ""
    tabs.render_step(t, t("calculation.columns"), f"{note} {scaling_note}")
    labels = format_powers("u" if x_range else "x", degree)
    labels += [t.format_plain(f"columns.{name}", period=feature_map.period) for name in list(row)[degree:]]
    tabs.render_table(
        {
            t.format_plain("calculation.column"): ["1", *labels],
            t.format_plain("calculation.value"): t.format_numbers((1, *row.values()), ".6g"),
            t.format_plain("calculation.weight"): t.format_numbers(
                (solution.intercept, *solution.weights), ".6g"
            ),
        }
    )
    st.markdown(format_equation(t, explain_prediction(solution, row.values())))
