"""The `scale` view: standard and min-max scaling, and their effect on three models."""

from functools import partial

import streamlit as st

from core.datasets.catalog import DatasetRequirements
from core.parameters import DATASET_PARAMS, ChoiceParameter
from core.preprocessing.scaling import (
    SCALER_INDEX,
    SCALERS,
    ScalerComparison,
    compare_scalers,
    explain_scaling,
)
from pages.i18n.translator import Translator
from pages.lessons.preprocessing import codegen
from pages.lessons.preprocessing.charts.scale import build_box_plot_chart, build_scaler_score_chart
from pages.lessons.preprocessing.views.score_metrics import build_baseline_metric, build_validation_metric
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

REQUIREMENTS = DatasetRequirements(("classification", "regression"), min_numeric=2)
UPLOAD_CELL_COUNT = 100_000  # rows times weights, on which all nine fits take about a second


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        selection = data_selector.select_dataset(t, REQUIREMENTS, default="wine")
        features = data_selector.select_features(t, selection, selection.dataset.numeric_features)
        weight_count = len(features) * max(1, len(selection.dataset.classes) - 1)
        upload_rows = UPLOAD_CELL_COUNT // max(5, weight_count)
        split = data_selector.select_split(t, selection, features, upload_rows=upload_rows)

    def render_fragment() -> None:
        comparison = call_cached(compare_scalers, split)
        scaler = list(SCALERS)[query_state.get_param(SCALER_INDEX)]
        scores = {model: by_scaler[scaler] for model, by_scaler in comparison.scores.items()}

        with figure.create_frame():
            left, right = figure.create_columns(5, 3)
            with left:
                figure.render_chart(call_cached(build_box_plot_chart, t, comparison))
            with right:
                figure.render_chart(call_cached(build_scaler_score_chart, t, comparison))
            captions = [t.format_plain(f"scalers.{name}") for name in SCALERS]
            live_controls = LiveControls([SCALER_INDEX], captions={SCALER_INDEX.name: captions})
            figure.render_footer(t, live_controls, partial(_build_metrics, t, comparison))
        ranges = comparison.feature_ranges
        facts = {
            "max_range_feature": t.get_column_label(split.dataset, ranges.index[0]),
            "max_range": ranges.iloc[0],
            "min_range_feature": t.get_column_label(split.dataset, ranges.index[-1]),
            "min_range": ranges.iloc[-1],
            **scores,
            **{
                f"{model}_{name}": score
                for model, by_scaler in comparison.scores.items()
                for name, score in by_scaler.items()
            },
        }
        has_undefined_score = any(score.value is None for score in scores.values())
        sentence_key = "single_feature" if scaler == "raw" and len(ranges) == 1 else scaler
        figure.render_sentence(
            t(f"scale.sentence.{sentence_key}", **facts),
            t("scale.sentence.undefined_score")
            if has_undefined_score
            else _format_verdict(t, comparison, scaler),
        )
        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, comparison),
            build_cells=lambda: codegen.build_scale_cells(t, comparison, scaler),
            get_facts=lambda: facts,
        )

    return render_fragment


def _format_verdict(t: Translator, comparison: ScalerComparison, scaler: str) -> str:
    """Return the sentence that compares kNN on raw features and with `scaler`, or else standardized."""
    better_scaler = comparison.better_knn_scalers["standard" if scaler == "raw" else scaler]
    if not better_scaler:
        return t("scale.better.neither")
    return t("scale.better.raw" if better_scaler == "raw" else "scale.better.scaled")


def _render_calculation(t: Translator, comparison: ScalerComparison) -> None:
    """Render a feature selector, and both scalings of that feature in a training row of `comparison`."""
    split = comparison.split
    labels = {name: t.get_column_label(split.dataset, name) for name in comparison.feature_ranges.index}
    parameter = ChoiceParameter("column", next(iter(labels)), tuple(labels), depends_on=DATASET_PARAMS)
    feature = controls.render_control(t, parameter, option_labels=labels, width=380)
    row_index = split.X_train.index.min()
    for scaler, calculation in explain_scaling(split.X_train[feature], row_index).items():
        note = t(f"scale.calculation.{scaler}", row_number=row_index + 1, training_count=len(split.X_train))
        constant_note = t("scale.calculation.constant") if calculation.value is None else ""
        tabs.render_step(t, t(f"scale.calculation.{scaler}_title"), f"{note} {constant_note}", calculation)


def _build_metrics(t: Translator, comparison: ScalerComparison, scaler_index: int) -> list[Metric]:
    scaler, split = list(SCALERS)[scaler_index], comparison.split
    metrics = [
        build_validation_metric(t, t(f"models.{model}.name"), by_scaler[scaler], split, model)
        for model, by_scaler in comparison.scores.items()
    ]
    return [*metrics, build_baseline_metric(t, split)]
