"""The view `case`: z term by term for a single case, then σ(z), the predicted class and the odds."""

from dataclasses import replace

import streamlit as st

from core.datasets.catalog import DatasetRequirements
from core.exceptions import DataError
from core.logistic import case
from core.logistic.binary import BinaryFit, explain_sigmoid, fit_binary
from core.logistic.models import SCALE
from core.long_sums import abbreviate_sum
from core.model_selection.splits import Split
from core.parameters import DATASET_PARAMS, ChoiceParameter, FloatParameter
from core.regression.row_limits import get_row_limit
from core.tables.size_limits import MAX_ROWS
from pages.i18n.markdown import escape_markdown
from pages.i18n.translator import Translator
from pages.lessons.logistic import codegen
from pages.lessons.logistic.charts.case import build_sigmoid_chart, build_terms_chart
from pages.lessons.logistic.views import fit_summary, model_controls
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

MAX_SLIDER_LABEL_LENGTH = 22


def _select_split(t: Translator, selection: data_selector.DataSelection) -> Split:
    dataset, features = selection.dataset, data_selector.select_features(t, selection)
    return data_selector.select_split(
        t,
        selection,
        features,
        percent_parameter=model_controls.VALIDATION_PERCENT,
        max_rows=MAX_ROWS,
        upload_rows=call_cached(get_row_limit, dataset, features),
    )


def _select_slider_feature(t: Translator, split: Split) -> str:
    labels = {
        feature: t.get_column_label(split.dataset, feature)
        for feature in split.features
        if feature in split.dataset.numeric_features
    }
    if not labels:
        raise DataError("no_numeric_feature")
    parameter = ChoiceParameter("x", next(iter(labels)), tuple(labels), depends_on=DATASET_PARAMS)
    return controls.render_control(t, parameter, option_labels=labels, label=t("case.slider_feature"))


def _select_value(t: Translator, split: Split, feature: str, parameter: case.ValueParameter) -> float | str:
    label = escape_markdown(t.get_column_label(split.dataset, feature))
    if not isinstance(parameter, ChoiceParameter):
        return controls.render_number_input(t, parameter, label=label)
    option_labels = {option: t.get_value_label(split.dataset, option) for option in parameter.options}
    return controls.render_control(t, parameter, option_labels=option_labels, label=label)


def _get_slider_value(slider: FloatParameter) -> float:
    """Return the value of `slider`. A stored link may call it `value`, which becomes the feature's name."""
    alias = replace(slider, name="value", default=query_state.get_param(slider))
    value = query_state.get_param(alias)
    if alias.name in query_state.get_raw_params():
        query_state.sync_params({alias.name: None, slider.name: alias.serialize(value)})
    return value


def _build_accuracy_metric(t: Translator, fit: BinaryFit) -> Metric:
    if fit.split.options.holdout_percent:
        return fit_summary.build_accuracy_metric(
            t, fit, "validation", fit.validation_scores.compute_accuracy()
        )
    return fit_summary.build_accuracy_metric(t, fit, "training", fit.training_scores.compute_accuracy())


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that depends on the slider's value."""
    with st.sidebar:
        requirements = DatasetRequirements(("classification",), min_numeric=1, min_rows=4)
        selection = data_selector.select_dataset(t, requirements, default="titanic")
        split = _select_split(t, selection)
        parameters = call_cached(case.get_value_parameters, split)
        slider_feature = _select_slider_feature(t, split)
        with st.popover(t("case.values"), width="stretch", key="case"):
            values = {
                feature: _select_value(t, split, feature, parameter)
                for feature, parameter in parameters.items()
                if feature != slider_feature
            }
        positive_class = model_controls.select_positive_class(t, selection.dataset)
        config = model_controls.select_model_config(t, split).with_params(
            scale=controls.render_control(t, SCALE)
        )
    fit = call_cached(fit_binary, config, split, positive_class)
    slider = parameters[slider_feature]
    assert not isinstance(slider, ChoiceParameter)

    def render_fragment() -> None:
        base_row = split.encode_case(values | {slider_feature: 0})
        slider_index = list(split.X_train).index(slider_feature)
        row = split.encode_case(values | {slider_feature: _get_slider_value(slider)})
        z = fit.weighted_sum.explain_sum(row)
        probability, odds = explain_sigmoid(z.result), case.explain_odds(float(z))
        facts = fit_summary.get_class_labels(t, fit) | {"z": z, "probability": probability, "odds": odds}

        with figure.create_frame():
            left, right = figure.create_columns(5, 3)
            with left:
                figure.render_chart(call_cached(build_terms_chart, t, fit, base_row, slider_index, slider))
            with right:
                figure.render_chart(call_cached(build_sigmoid_chart, t, fit, base_row, slider_index, slider))
            probability_help = t("axis.probability", name=facts["positive"])
            metrics = [
                Metric(t("sum"), z, t("metrics.z_help"), subject=positive_class, chart_mark="sum"),
                Metric(
                    t("metrics.probability"),
                    probability,
                    probability_help,
                    subject=positive_class,
                    chart_mark="probability",
                ),
                _build_accuracy_metric(t, fit),
                fit_summary.build_baseline_metric(t, fit),
            ]
            slider_label = t.get_column_label(split.dataset, slider_feature)[:MAX_SLIDER_LABEL_LENGTH]
            figure.render_footer(t, LiveControls([slider], labels={slider.name: slider_label}), metrics)
        figure.render_sentence(
            t("case.positive" if float(z) > 0 else "case.negative", **facts),
            t("case.odds", **facts) if odds else "",
            fit_summary.format_penalty(t, fit),
        )

        tabs.render_tabs(
            t,
            render_calculation=lambda: render_calculation(t, fit, row, slider_index),
            build_cells=lambda: codegen.build_case_cells(t, fit, row),
            get_facts=lambda: facts,
        )

    return render_fragment


def render_calculation(t: Translator, fit: BinaryFit, row: tuple[float, ...], slider_index: int) -> None:
    """Render the prediction of `fit` for `row`, and the odds ratio of the column at `slider_index`."""
    labels = [t.get_feature_label(fit.split, column) for column in fit.split.X_train]
    intercept, weights = fit.weighted_sum.intercept, fit.weighted_sum.weights
    z = abbreviate_sum(fit.weighted_sum.explain_sum(row), r"\sum w_j x_j", kept_count=1)
    tabs.render_step(t, t("titles.terms"), t("calculation.terms_note"), z)
    left, right = st.columns(2, gap="medium")
    with left:
        tabs.render_table(
            {
                t.format_plain("calculation.term"): [t.format_plain("intercept"), *labels],
                "w": t.format_numbers([intercept, *weights]),
                "x": t.format_numbers([1, *row], ".12g"),
                "w · x": t.format_numbers([intercept, *(weights * row)], "+.3f"),
            }
        )
    with right:
        note = t("calculation.class_note", **fit_summary.get_class_labels(t, fit))
        tabs.render_step(t, t("titles.sigmoid"), note, explain_sigmoid(z.result))
        if odds := case.explain_odds(float(z)):
            tabs.render_step(t, t("calculation.odds"), t("calculation.odds_note"), odds)
        odds_ratio = case.explain_odds_ratio(weights[slider_index])
        if odds_ratio and fit.split.X_train.columns[slider_index] not in fit.divergent_columns:
            note = t("calculation.odds_ratio_note", feature=labels[slider_index])
            tabs.render_step(t, t("calculation.odds_ratio"), note, odds_ratio)
