"""Every weight's path over α on real data, and the α that cross-validation selects."""

from collections.abc import Callable
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.datasets.catalog import DatasetRequirements
from core.estimators import ModelConfig
from core.regularization import alpha_selection
from core.regularization.alpha_selection import AlphaSearch
from core.regularization.coefficient_path import CoefficientPath
from core.regularization.design_matrix import DesignMatrix, build_design_matrix
from core.regularization.penalties import PENALTIES
from pages.i18n.translator import Translator
from pages.lessons.regularization import codegen
from pages.lessons.regularization.charts.coefficient_path import build_error_chart, build_path_chart
from pages.lessons.regularization.labels import get_weight_labels
from pages.lessons.regularization.views import calculations, sidebar, summary
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import data_selector, figure, job_progress, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.view_runner import Fragment

UPLOAD_CELL_COUNT = 200_000  # rows × features that are fitted within a second


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        requirements = DatasetRequirements(("regression",), min_features=2)
        selection = data_selector.select_dataset(t, requirements, default="diabetes")
        features = data_selector.select_features(t, selection)
        upload_rows = UPLOAD_CELL_COUNT // max(10, len(features))
        split = data_selector.select_split(
            t, selection, features, default_rows=sidebar.DEFAULT_ROW_COUNT, upload_rows=upload_rows
        )
        base_config = sidebar.select_penalty(t, default="lasso")
    design = call_cached(build_design_matrix, split)

    def search_alpha(config: ModelConfig, slot: DeltaGenerator) -> AlphaSearch:
        work = alpha_selection.estimate_search(config, design)
        return job_progress.call_queued(t, slot, work, alpha_selection.cross_validate_alpha, config, design)

    search = search_alpha(base_config, figure.create_progress_slot())

    def render_fragment() -> None:
        path = search.path
        alpha, weight_count = query_state.get_param(path.parameter), path.weights.shape[1]
        config, sign_change = base_config.with_params(alpha=alpha), _get_sign_change_facts(t, path, alpha)
        facts = summary.get_path_facts(path, alpha) | sign_change
        facts |= {
            "selected_alpha": search.best_alpha,
            "fold_count": alpha_selection.FOLD_COUNT,
            "nonzero_count": weight_count - path.count_zeros(search.best_alpha),
        }

        with figure.create_frame():
            left, right = figure.create_columns(5, 3)
            with left:
                labels = tuple(get_weight_labels(t, design))
                figure.render_chart(call_cached(build_path_chart, t, path, labels, has_selected_alpha=True))
            with right:
                figure.render_chart(call_cached(build_error_chart, t, path, search))
            metrics = partial(summary.build_penalty_metrics, t, path)
            figure.render_footer(t, LiveControls([path.parameter]), metrics)
        if path.count_zeros(alpha):
            sentence_key = "zero_weights"
        else:
            sentence_key = "paths.sign_change" if sign_change else "paths.no_zeros"
        figure.render_sentence(t(sentence_key, **facts), t("paths.selected", **facts))

        def render_calculation() -> None:
            calculations.render_objective(t, path, config)
            if weight_count > 1:
                _render_correlated_pair(t, design, base_config, search_alpha)

        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: [
                *codegen.build_penalty_cells(t, path, config),
                codegen.build_search_cell(t, path, base_config),
            ],
            get_facts=lambda: facts,
        )

    return render_fragment


def _get_sign_change_facts(t: Translator, path: CoefficientPath, alpha: float) -> dict[str, Any]:
    if (index := alpha_selection.find_sign_change(path, alpha)) is None:
        return {}
    return {
        "feature": get_weight_labels(t, path.design)[index],
        "before": path.weights[0, index],
        "after": path.get_weights(alpha)[index],
    }


def _render_correlated_pair(
    t: Translator,
    design: DesignMatrix,
    base_config: ModelConfig,
    search_alpha: Callable[[ModelConfig, DeltaGenerator], AlphaSearch],
) -> None:
    """Render the weights of the two most correlated features of `design` under each penalty."""
    *indices, correlation = alpha_selection.find_most_correlated_pair(design)
    first, second = (get_weight_labels(t, design)[index] for index in indices)
    note = t("calculation.correlated_note", first=first, second=second, r=correlation)
    tabs.render_step(t, t("calculation.correlated"), note)
    unpenalized_weights = alpha_selection.fit_unpenalized(design)[indices]
    columns = [
        ("", ["α", first, second]),
        (t.format_plain("chart.unpenalized"), t.format_numbers([0, *unpenalized_weights])),
    ]
    for model_id, model in PENALTIES.items():
        config = base_config if model is base_config.model else model.create_config()
        search = search_alpha(config, st.empty())
        weights = search.path.get_weights(search.best_alpha)[indices]
        heading = t.format_plain(f"parameters.penalty.options.{model_id}")
        columns.append((heading, t.format_numbers([search.best_alpha, *weights])))
    tabs.render_table(columns)
