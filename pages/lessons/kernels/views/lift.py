"""Map the points into three dimensions, separate them with a plane, and view the boundary from above."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.kernels import feature_map, kernel_trick
from core.kernels.feature_map import AZIMUTH, ELEVATION, FLAT_STAGE, LIFT_PERCENT, LIFTED_STAGE, FeatureMapFit
from core.model_selection.splits import Split
from core.model_selection.validation_curve import diagnose_curve
from core.model_selection.verdict_keys import select_verdict_key
from core.parameters import DATASET_PARAMS, ChoiceParameter
from pages.i18n.translator import Translator
from pages.lessons.kernels import codegen
from pages.lessons.kernels.charts.lift import build_scene_chart, build_top_view_chart
from pages.lessons.kernels.views import calculations, sidebar
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

UPLOAD_ROW_COUNT = 100_000  # that are fitted within a second


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        split = sidebar.select_split(t, "circles", UPLOAD_ROW_COUNT)
        binary_split, positive_class = _select_binary_split(t, split)
        map_name = controls.render_control(t, feature_map.get_feature_map_parameter(split))
    fit = call_cached(feature_map.fit_feature_map, binary_split, map_name)

    def render_fragment() -> None:
        stage = _get_stage(query_state.get_param(LIFT_PERCENT))

        with figure.create_frame():
            left, right = figure.create_columns(1, 1)
            with left:
                figure.render_chart(call_cached(build_scene_chart, t, fit))
            with right:
                figure.render_drawable_chart(call_cached(build_top_view_chart, t, fit), key="top_view")
            metrics = partial(_build_metrics, t, fit, positive_class)
            figure.render_footer(
                t, LiveControls([LIFT_PERCENT], [AZIMUTH, ELEVATION], has_player=True), metrics
            )
        facts = {
            "feature": t(f"parameters.height.options.{map_name}"),
            "line": fit.curve.fits[FLAT_STAGE].validation,
            "training": fit.curve.fits[stage].training,
            "validation": fit.curve.fits[stage].validation,
            "baseline": fit.curve.baseline,
        }
        if stage == FLAT_STAGE:
            figure.render_sentence(t("lift.line", **facts))
        else:
            verdict = select_verdict_key(call_cached(diagnose_curve, fit.curve, False)[stage])
            figure.render_sentence(
                t(f"lift.{verdict}", **facts), t(f"lift.{feature_map.get_separation(fit)}")
            )

        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, fit, stage),
            build_cells=lambda: codegen.build_feature_map_cells(t, split, fit, stage),
            get_facts=lambda: facts,
        )

    return render_fragment


def _get_stage(lift_percent: int) -> int:
    return LIFTED_STAGE if lift_percent else FLAT_STAGE


def _build_metrics(
    t: Translator, fit: FeatureMapFit, positive_class: str | None, lift_percent: int
) -> list[Metric]:
    training, validation, baseline = figure.build_accuracy_metrics(t, fit.curve, _get_stage(lift_percent))
    line = Metric(t("metrics.line"), fit.curve.fits[FLAT_STAGE].validation, t("metrics.line_help"))
    return [replace(metric, subject=positive_class) for metric in (training, validation, line, baseline)]


def _select_binary_split(t: Translator, split: Split) -> tuple[Split, str | None]:
    """Render the choice of a positive class, and return `split` as one-vs-rest, and that class.

    If `split` has at most two training classes, return it unchanged, and None.
    """
    labels = {name: t.get_value_label(split.dataset, name) for name in sorted(set(split.y_train))}
    if len(labels) <= 2:
        return split, None
    parameter = ChoiceParameter("positive", next(iter(labels)), tuple(labels), depends_on=DATASET_PARAMS)
    positive_class = controls.render_control(t, parameter, option_labels=labels)
    rest_label = t.format_plain("rest", name=labels[positive_class])
    return call_cached(feature_map.make_one_vs_rest, split, positive_class, rest_label), positive_class


def _render_calculation(t: Translator, fit: FeatureMapFit, stage: int) -> None:
    split = fit.split
    X = split.X_train.to_numpy()
    first_number, second_number = split.X_train.index[:2] + 1
    steps, predicted_class = feature_map.explain_prediction(fit, X[0], stage)
    negative, positive, predicted = (
        t.get_value_label(split.dataset, name) for name in (*fit.plane.classes_, predicted_class)
    )
    title_key = "calculation.line_side" if stage == FLAT_STAGE else "calculation.plane_side"
    note: str = t(
        f"{title_key}_note",
        row_number=first_number,
        positive=positive,
        negative=negative,
        predicted=predicted,
    )
    if feature_map.get_scaling_steps(split):
        note = f"{t('calculation.scaled')} {note}"
    tabs.render_step(t, t(title_key), note, *steps)
    a, b = fit.map_features(X[:2])[:, :2]
    trick_note = t("calculation.trick_note", a=first_number, b=second_number)
    calculations.render_kernel_trick(
        t, t("calculation.trick"), trick_note, kernel_trick.QUADRATIC_KERNEL, a, b
    )
    tabs.render_step(t, t("scores.validation"), "", fit.curve.fits[stage].validation)
