"""The view `map`: decision regions on two features, and a query point with its neighbors and their vote."""

from functools import partial

import streamlit as st

from core.datasets.catalog import DatasetRequirements
from core.knn import decision_regions, k_selection, neighbors
from core.knn.models import KNN, K
from core.model_selection.work_estimate import estimate_regions
from pages.i18n.markdown import escape_markdown
from pages.i18n.translator import Translator
from pages.lessons.knn import charts, codegen
from pages.lessons.knn.views import calculation, summary
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, job_progress, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.view_runner import Fragment


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        requirements = DatasetRequirements(("classification",), min_numeric=2)
        selection = data_selector.select_dataset(
            t, requirements, default="wine", drawing_task="classification"
        )
        features = data_selector.select_two_features(t, selection)
        upload_rows = k_selection.get_upload_row_limit(len(features))
        split = data_selector.select_split(t, selection, features, upload_rows=upload_rows)
        # k keeps its default here, so that results cached on `base_config` serve every k.
        base_config = controls.render_model_controls(t, KNN, exclude=[K])
    k_parameter = k_selection.get_k_parameter(split)
    box_parameters = call_cached(decision_regions.create_query_parameters, base_config, split)
    query_parameters = call_cached(decision_regions.create_extended_query_parameters, split)

    def render_fragment() -> None:
        k = query_state.get_param(k_parameter)
        query = tuple(query_state.get_param(parameter) for parameter in query_parameters)
        # A query that was set under the other scaling stays where it is, so the chart may have to show more.
        is_inside = all(p.low <= value <= p.high for p, value in zip(box_parameters, query, strict=True))
        compute_box = (
            decision_regions.compute_bounding_box if is_inside else decision_regions.compute_extended_box
        )
        box = call_cached(compute_box, base_config, split)
        config = base_config.with_params(k=k)
        curve = call_cached(k_selection.fit_k_range, base_config, split)
        vote = neighbors.compute_vote(config, split, query)
        slot, work = (
            figure.create_progress_slot(),
            estimate_regions(len(curve.fits), len(split.dataset.classes)),
        )
        region_chart = job_progress.call_queued(
            t, slot, work, charts.build_decision_region_chart, t, base_config, curve, box
        )

        with figure.create_frame():
            left, right = figure.create_columns(5, 3)
            with left:
                figure.render_drawable_chart(region_chart)
            with right:
                figure.render_chart(call_cached(charts.build_vote_chart, t, base_config, split), height=66)
                figure.render_chart(call_cached(charts.build_accuracy_chart, t, curve))
            drag_parameters = box_parameters if is_inside else query_parameters
            live_controls = LiveControls(
                [k_parameter], drag_parameters, charts.build_vote_signals(split, vote)
            )
            figure.render_footer(t, live_controls, partial(figure.build_accuracy_metrics, t, curve))
        figure.render_sentence(
            summary.format_diagnosis(t, config, curve), "" if box.is_to_scale else t("not_to_scale")
        )

        def render_calculation() -> None:
            with st.container(horizontal=True, vertical_alignment="bottom"):
                for parameter, feature in zip(query_parameters, split.features, strict=True):
                    feature_label = escape_markdown(t.get_column_label(split.dataset, feature))
                    label = t("query_label", feature=feature_label)
                    controls.render_number_input(t, parameter, label=label, width=260)
            calculation.render_prediction_steps(t, config, curve, vote)

        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: codegen.build_query_cells(t, config, split, query),
            get_facts=lambda: summary.get_facts(config, curve, vote),
        )

    return render_fragment
