"""A support vector machine: its margin and support vectors, from underfitting to overfitting."""

from functools import partial
from typing import Any

import streamlit as st

from core.estimators import ModelConfig
from core.kernels.kernel_trick import (
    LINEAR_KERNEL,
    QUADRATIC_KERNEL,
    create_svm_kernel,
    explain_rbf_kernel,
    explain_scaling,
)
from core.kernels.svm import (
    DEGREE,
    KERNEL,
    SVM,
    C,
    SvmFits,
    diagnose_svms,
    estimate_margins,
    estimate_svms,
    fit_svms,
)
from core.model_selection.verdict_keys import list_reference_keys, select_verdict_key
from pages.i18n.translator import Translator
from pages.lessons.kernels import codegen
from pages.lessons.kernels.charts.svm import build_accuracy_chart, build_margin_chart
from pages.lessons.kernels.views import calculations, sidebar
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, figure, job_progress, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

UPLOAD_ROW_COUNT = 1500  # on which all slider values are fitted in about a second


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    with st.sidebar:
        split = sidebar.select_split(t, "moons", UPLOAD_ROW_COUNT)
        base_config = SVM.create_config(kernel=controls.render_control(t, KERNEL))
        if base_config["kernel"] == "rbf":
            base_config = base_config.with_params(c=controls.render_control(t, C))
        elif base_config["kernel"] == "poly":
            base_config = base_config.with_params(degree=controls.render_control(t, DEGREE))
    slot = figure.create_progress_slot()
    fits = job_progress.call_queued(t, slot, estimate_svms(base_config, split), fit_svms, base_config, split)
    margin_chart = job_progress.call_queued(t, slot, estimate_margins(fits), build_margin_chart, t, fits)

    def render_fragment() -> None:
        parameter, curve = fits.parameter, fits.curve
        value: Any = query_state.get_param(parameter)
        config = base_config.with_params(**{parameter.name: value})
        support_count, row_count = len(fits.get_support_indices(value)), len(split.y_train)

        with figure.create_frame():
            left, right = figure.create_columns(5, 3)
            with left:
                figure.render_drawable_chart(margin_chart)
            with right:
                figure.render_chart(call_cached(build_accuracy_chart, t, fits))
            figure.render_footer(t, LiveControls([parameter]), partial(_build_metrics, t, fits))
        facts = {
            "name": t(f"parameters.{parameter.name}.symbol"),
            "value": value,
            "training": curve.fits[value].training,
            "validation": curve.fits[value].validation,
            "baseline": curve.baseline,
            "best_value": curve.best_value,
            "best_score": curve.fits[curve.best_value].validation,
            "support_count": support_count,
            "support_count_at_max": len(fits.get_support_indices(parameter.high)),
            "row_count": row_count,
            "validation_count": len(split.y_valid),
        }
        diagnosis = call_cached(diagnose_svms, curve)[value]
        keys = [select_verdict_key(diagnosis), *list_reference_keys(diagnosis, curve.is_best(value))]
        figure.render_sentence(*(t(f"diagnosis.{key}", **facts) for key in keys))

        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, config, fits),
            build_cells=lambda: codegen.build_svm_cells(t, config, split),
            get_facts=lambda: facts,
        )

    return render_fragment


def _build_metrics(t: Translator, fits: SvmFits, value: Any) -> list[Metric]:
    support_help = t("metrics.support_help", n=len(fits.curve.split.y_train))
    support = Metric(t("metrics.support"), str(len(fits.get_support_indices(value))), support_help)
    return [*figure.build_accuracy_metrics(t, fits.curve, value), support]


def _render_calculation(t: Translator, config: ModelConfig, fits: SvmFits) -> None:
    value, kernel_name = config[fits.parameter.name], config["kernel"]
    pair = fits.curve.split.X_train.iloc[fits.get_support_indices(value)[[0, -1]]]
    row_a, row_b = pair.to_numpy()
    scaling = [*explain_scaling(fits.scaler, row_a, "a"), *explain_scaling(fits.scaler, row_b, "b")]
    note = t("calculation.pair_note", a=pair.index[0] + 1, b=pair.index[1] + 1)
    tabs.render_step(t, t("calculation.pair"), f"{note} {t('calculation.scaled')}", *scaling)
    a, b = fits.scaler.transform(pair.to_numpy())
    title, kernel_note = t("calculation.kernel"), t(f"calculation.{kernel_name}")
    if kernel_name == "rbf":
        tabs.render_step(t, title, kernel_note, *explain_rbf_kernel(a, b, value))
        trick_note = t("calculation.infinite_features")
        calculations.render_kernel_trick(t, t("calculation.trick"), trick_note, QUADRATIC_KERNEL, a, b)
    else:
        kernel = create_svm_kernel(config["degree"]) if kernel_name == "poly" else LINEAR_KERNEL
        calculations.render_kernel_trick(t, title, kernel_note, kernel, a, b)
    tabs.render_step(t, t("scores.validation"), "", fits.curve.fits[value].validation)
