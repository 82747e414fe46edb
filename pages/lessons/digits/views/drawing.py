"""The view `draw`: a drawn digit, its 8 × 8 numbers, and the neighbors or weights that classify it."""

from dataclasses import replace
from typing import Any

import streamlit as st

from core.digits import classifiers, pictures
from core.digits.classifiers import Prediction, Vote
from core.digits.parameters import DIGIT_STROKES, NORMALIZE, K
from core.digits.raster import DIGIT_NORMALIZATION, Pixels
from core.knn.models import KNN
from pages.charts.spec import ChartSpec
from pages.i18n.translator import Translator
from pages.lessons.digits import charts, codegen
from pages.lessons.digits.views import calculation, summary
from pages.lessons.digits.views.pad import Pad, render_pad
from pages.lessons.digits.views.summary import DIGIT_NAMES
from pages.runtime import query_state
from pages.runtime.cache import call_private_cached
from pages.ui import controls, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment


def _compute_votes(has_simulated: bool, pixels: Pixels) -> dict[int, Vote]:
    return classifiers.compute_votes(classifiers.fit_digit_classifier(KNN.id, has_simulated), pixels, K.high)


def _build_neighbor_chart(t: Translator, has_simulated: bool, pixels: Pixels) -> ChartSpec:
    votes = call_private_cached(_compute_votes, has_simulated, pixels)
    return charts.build_neighbor_chart(t, pictures.get_training_set(has_simulated), votes, DIGIT_NAMES)


def _format_prediction(t: Translator, model_id: str, prediction: Prediction) -> str:
    if isinstance(prediction, Vote):
        return summary.format_vote(t, prediction, DIGIT_NAMES)
    return t(f"sentence.{model_id}", digit=prediction.label, z=prediction.output.sums.max())


def _format_distance(t: Translator, has_simulated: bool, pixels: Pixels, distance: float) -> str:
    """Return a warning if `pixels` is empty, or `distance` from the training set is unusually large."""
    limit = classifiers.compute_max_validation_distance(has_simulated)
    if not any(pixels):
        return t("sentence.empty")
    return t("sentence.far", distance=distance, limit=limit) if round(distance, 1) > round(limit, 1) else ""


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        model_id, has_simulated = summary.select_classifier(t)
        is_normalized = controls.render_control(t, NORMALIZE)
        summary.render_data_note(t, has_simulated)
    samples = [(DIGIT_NAMES[digit], pixels) for digit, pixels in pictures.list_digit_samples()]
    pad = Pad(DIGIT_STROKES, DIGIT_NORMALIZATION if is_normalized else None, samples)
    classifier, is_knn = classifiers.fit_digit_classifier(model_id, has_simulated), model_id == KNN.id

    def render_fragment() -> None:
        pixels, k = pad.get_pixels(), query_state.get_param(K) if is_knn else K.default
        votes = call_private_cached(_compute_votes, has_simulated, pixels)
        forward_pass = None if is_knn else classifiers.compute_forward_pass(classifier, pixels)
        prediction = forward_pass or votes[k]
        if forward_pass:
            chart, titles = charts.build_weight_chart(t, forward_pass), [t.format_plain(f"titles.{model_id}")]
        else:
            chart = call_private_cached(_build_neighbor_chart, t, has_simulated, pixels)
            titles = summary.format_vote_titles(t, votes, DIGIT_NAMES)

        def build_metrics(k: int = K.default) -> list[Metric]:
            shown = forward_pass or votes[k]
            accuracy = classifiers.score_validation_set(model_id, has_simulated, k)
            return [
                *summary.build_prediction_metrics(t, shown, DIGIT_NAMES[shown.label]),
                *summary.build_score_metrics(t, has_simulated, accuracy),
            ]

        with figure.create_frame():
            left, right = figure.create_columns(5, 3)
            with left:
                render_pad(t, pad)
            with right:
                figure.render_chart(chart)
            live_controls = LiveControls([K] if is_knn else [], extra_signals={charts.TITLES_SIGNAL: titles})
            figure.render_footer(t, live_controls, build_metrics)
        distance = votes[1].distances[0]
        figure.render_sentence(
            _format_prediction(t, model_id, prediction), _format_distance(t, has_simulated, pixels, distance)
        )

        def render_calculation() -> None:
            calculation.render_row_step(t, pixels)
            if forward_pass:
                calculation.render_forward_steps(t, pixels, forward_pass)
            else:
                calculation.render_vote_steps(t, classifier.training_set, pixels, votes[k], DIGIT_NAMES)

        def get_facts() -> dict[str, Any]:
            normalized = replace(pad, normalization=DIGIT_NORMALIZATION).get_pixels()
            return {
                "digit": prediction.label,
                "probability": prediction.probability,
                "validation": classifiers.score_validation_set(model_id, has_simulated, k),
                "default_digit": classifiers.predict_digit(model_id, True, k, normalized).label,
            }

        tabs.render_tabs(
            t,
            render_calculation=render_calculation,
            build_cells=lambda: codegen.build_drawing_cells(t, model_id, has_simulated, k, pixels),
            get_facts=get_facts,
        )

    return render_fragment
