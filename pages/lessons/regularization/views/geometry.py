"""Why the lasso gives zeros: an ellipse tends to touch a diamond at a corner."""

from functools import partial

import streamlit as st

from core.datasets.catalog import DatasetRequirements
from core.regularization.design_matrix import build_design_matrix
from core.regularization.geometry import build_weight_space
from pages.i18n.translator import Translator
from pages.lessons.regularization import codegen
from pages.lessons.regularization.charts.coefficient_path import build_path_chart
from pages.lessons.regularization.charts.geometry import WEIGHT_SYMBOLS, build_contour_chart
from pages.lessons.regularization.labels import get_weight_labels
from pages.lessons.regularization.views import calculations, sidebar, summary
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.view_runner import Fragment

SENTENCE_KEY_BY_ZERO_COUNT = {0: "geometry.off_axis", 1: "geometry.corner", 2: "geometry.origin"}
UPLOAD_ROW_COUNT = 100_000  # that are fitted within a second


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        requirements = DatasetRequirements(("regression",), min_numeric=2)
        selection = data_selector.select_dataset(t, requirements, default="auto")
        features = data_selector.select_two_features(t, selection)
        split = data_selector.select_split(t, selection, features, upload_rows=UPLOAD_ROW_COUNT)
        base_config = sidebar.select_penalty(t, default="lasso")
    space = call_cached(build_weight_space, base_config, call_cached(build_design_matrix, split))

    def render_fragment() -> None:
        path = space.path
        alpha = query_state.get_param(path.parameter)
        config, weights = base_config.with_params(alpha=alpha), path.get_weights(alpha)
        facts = summary.get_path_facts(path, alpha) | {
            "shape": t(f"geometry.shapes.{config.model.id}"),
            "dropped_feature": get_weight_labels(t, path.design)[abs(weights).argmin()],
            "r": space.correlation,
            "w1": weights[0],
            "w2": weights[1],
            "unpenalized_w1": space.unpenalized_weights[0],
            "unpenalized_w2": space.unpenalized_weights[1],
        }

        with figure.create_frame():
            left, right = figure.create_columns(3, 2)
            with left:
                figure.render_chart(call_cached(build_contour_chart, t, space))
            with right:
                figure.render_chart(call_cached(build_path_chart, t, path, WEIGHT_SYMBOLS))
            metrics = partial(summary.build_penalty_metrics, t, path)
            figure.render_footer(t, LiveControls([path.parameter]), metrics)
        sentence_key = SENTENCE_KEY_BY_ZERO_COUNT[path.count_zeros(alpha)]
        figure.render_sentence(t(sentence_key, **facts), t("geometry.correlation", **facts))

        tabs.render_tabs(
            t,
            render_calculation=lambda: calculations.render_objective(t, path, config),
            build_cells=lambda: codegen.build_penalty_cells(t, path, config),
            get_facts=lambda: facts,
        )

    return render_fragment
