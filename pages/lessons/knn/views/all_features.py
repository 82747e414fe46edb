"""The view `all`: kNN on any number of features. A confusion matrix replaces the decision regions."""

from functools import partial

import streamlit as st

from core.datasets.catalog import DatasetRequirements
from core.knn import k_selection, neighbors
from core.knn.models import KNN, K
from core.knn.neighbors import Vote
from core.model_selection.splits import Split
from core.model_selection.validation_curve import FitResult
from core.parameters import DATASET_PARAMS, ChoiceParameter
from pages.charts import confusion_matrix
from pages.i18n.translator import Translator
from pages.lessons.knn import charts, codegen
from pages.lessons.knn.views import calculation, summary
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.view_runner import Fragment


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        requirements = DatasetRequirements(("classification",), min_numeric=2)
        selection = data_selector.select_dataset(t, requirements, default="wine")
        features = data_selector.select_features(t, selection)
        upload_rows = k_selection.get_upload_row_limit(len(features))
        split = data_selector.select_split(t, selection, features, upload_rows=upload_rows)
        # k keeps its default here, so that results cached on `base_config` serve every k.
        base_config = controls.render_model_controls(t, KNN, exclude=[K])
    k_parameter = k_selection.get_k_parameter(split)
    curve = call_cached(k_selection.fit_k_range, base_config, split)

    def render_fragment() -> None:
        k = query_state.get_param(k_parameter)
        config = base_config.with_params(k=k)

        with figure.create_frame():
            left, right = figure.create_columns(1, 1)
            with left:
                figure.render_chart(
                    call_cached(confusion_matrix.build_validation_matrix_chart, t, curve, "k")
                )
            with right:
                figure.render_chart(call_cached(charts.build_accuracy_chart, t, curve))
            figure.render_footer(
                t, LiveControls([k_parameter]), partial(figure.build_accuracy_metrics, t, curve)
            )
        figure.render_sentence(
            summary.format_diagnosis(t, config, curve), summary.format_dominant_feature(t, config, split)
        )

        row_labels = _format_row_labels(t, split, curve.fits[k])
        row_parameter = ChoiceParameter(
            "row", next(iter(row_labels)), tuple(row_labels), depends_on=DATASET_PARAMS
        )

        def compute_row_vote() -> Vote:
            row_index = int(query_state.get_param(row_parameter)) - 1
            return neighbors.compute_vote(config, split, tuple(split.X_valid.loc[row_index]))

        def render_calculation() -> None:
            controls.render_control(t, row_parameter, option_labels=row_labels, width=380)
            calculation.render_prediction_steps(t, config, curve, compute_row_vote())

        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: codegen.build_confusion_matrix_cells(t, config, split),
            get_facts=lambda: summary.get_facts(config, curve, compute_row_vote()),
        )

    return render_fragment


def _format_row_labels(t: Translator, split: Split, fit: FitResult) -> dict[str, str]:
    """Return a label for each validation row of `split` that says whether `fit` misclassifies it.

    The keys are row numbers, which start at 1 as in the neighbor table.
    """
    rows = sorted(zip(split.y_valid.index + 1, split.y_valid, fit.predicted, strict=True))
    return {
        str(row_number): t.format_plain(
            "row_option.correct" if actual == predicted else "row_option.misclassified",
            row=row_number,
            actual=t.get_value_label(split.dataset, actual),
        )
        for row_number, actual, predicted in rows
    }
