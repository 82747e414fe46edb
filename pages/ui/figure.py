"""A view's first screen: charts, then the live controls beside the metrics, then a sentence."""

from collections.abc import Sequence
from contextlib import AbstractContextManager, nullcontext

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.exceptions import DataError
from core.model_selection.validation_curve import ValidationCurve
from pages.charts import style
from pages.charts.canvas import add_canvas_outline
from pages.charts.spec import ChartSpec
from pages.i18n.translator import Translator
from pages.runtime.cache import call_cached
from pages.ui import comparison
from pages.ui.components import drawing_tool, live_controls, live_metrics
from pages.ui.components.live_controls import LiveControls
from pages.ui.components.live_metrics import MetricsBuilder
from pages.ui.metric import Metric

MIN_HEIGHT = 384  # styles/page.css lets it grow with the window


def _render_vega_chart(chart: ChartSpec, height: int | None = None, key: str | None = None) -> None:
    container_key = "-".join(filter(None, ["draggable", key])) if chart.is_draggable else None
    with st.container(key=container_key, height=height or "stretch", border=False):
        st.vega_lite_chart(chart.browser_spec, width="stretch", height="stretch")


def _select_container(chart: ChartSpec, key: str | None) -> AbstractContextManager | None:
    """Return the current container or the comparison's, or None if a comparison hides `chart`."""
    active = comparison.get_active_comparison()
    return comparison.select_container(active, chart, key) if active else nullcontext()


def render_chart(chart: ChartSpec, height: int | None = None, *, key: str | None = None) -> None:
    """Render `chart`, `height` pixels high or else in a share of its column's remaining height.

    `key` identifies it for `compared_chart` in the texts, and among several draggable charts.
    """
    if container := _select_container(chart, key):
        with container:
            _render_vega_chart(chart, None if comparison.get_active_comparison() else height, key)


def render_drawable_chart(chart: ChartSpec, *, key: str | None = None) -> None:
    """Render `chart` as `render_chart` does and, if the dataset is a drawing, make it the canvas."""
    if not drawing_tool.get_canvas():
        render_chart(chart, key=key)
    elif container := _select_container(chart, key):
        with container, st.container(key="canvas", height="stretch"):
            _render_vega_chart(call_cached(add_canvas_outline, chart))


def create_frame() -> DeltaGenerator:
    """Return the container for `create_columns` and `render_footer`."""
    return st.container(key="figure", gap="xsmall")


def create_progress_slot() -> DeltaGenerator:
    """Return a placeholder for a progress bar that overlays the page. A run can have only one."""
    return st.container(key="progress").empty()


def create_columns(*widths: float) -> list[DeltaGenerator]:
    """Return full-height containers with the relative `widths`. They stack on a phone.

    A comparison adds two more, and hides those that contain only charts.
    """
    active = comparison.get_active_comparison()
    comparison_widths = [max(widths)] * 2 if active and not active.is_capturing else []
    containers = [
        column.container(key=f"area-{i}", height=MIN_HEIGHT, border=False, gap=None)
        for i, column in enumerate(st.columns([*widths, *comparison_widths], gap="small"))
    ]
    if active and comparison_widths:
        comparison.set_containers(active, containers[-2:])
    return containers[: len(widths)]


def format_error(t: Translator, error: DataError) -> str:
    """Return the message for `error`, from the lesson's, the common or the drawing tool's texts."""
    key = f"errors.{error.key}"
    return (t if t.find_entry(key) else t.for_lesson("drawing"))(key, **error.values)


def _render_snapshot(t: Translator, snapshot: comparison.Snapshot) -> None:
    if snapshot.error:
        st.warning(format_error(t, snapshot.error))
    elif snapshot.chart:
        _render_vega_chart(snapshot.chart)


def render_footer(t: Translator, controls: LiveControls, metrics: Sequence[Metric] | MetricsBuilder) -> None:
    """Render `controls` beside `metrics`. Every figure needs this to pass the theme to its charts.

    Metrics that depend on the sliders are a function of their values, and so follow a move at once.
    """
    frames = {}
    if callable(metrics):
        values = live_controls.get_slider_values(controls)
        frames = live_metrics.format_frames(t, metrics, controls.sliders, values)
        metrics = metrics(*values)
    if active := comparison.get_active_comparison():
        comparison.finish_comparison(t, active, controls, metrics)
        if active.chart_containers:
            with active.chart_containers[0]:
                _render_snapshot(t, active.snapshot)
    with st.container(key="footer", horizontal=True, vertical_alignment="center", gap="medium"):
        live_controls.render_controls(t, controls, live_metrics.serialize_metrics(t, metrics, frames))
        for metric in metrics:
            swatch = f':color[●]{{foreground="{metric.color}"}} ' if metric.color else ""
            delta = comparison.get_delta_options(t, active, metric) if active else {}
            value = metric.format_value(t)
            st.metric(swatch + metric.label, value, help=metric.help or None, width="content", **delta)


def build_accuracy_metrics(t: Translator, curve: ValidationCurve, value: int) -> list[Metric]:
    """Return the training, validation and baseline accuracy of the fit of `curve` at `value`."""
    split, fit = curve.split, curve.fits[value]
    fields = {
        "training": len(split.y_train),
        "validation": len(split.y_valid),
        "majority": t.get_value_label(split.dataset, split.majority_class),
    }
    return [
        Metric(t(f"scores.{name}"), score, t(f"scores.{name}_accuracy", **fields), color)
        for name, score, color in (
            ("training", fit.training, style.TRAINING),
            ("validation", fit.validation, style.VALIDATION),
            ("baseline", curve.baseline, ""),
        )
    ]


def render_sentence(*parts: str) -> None:
    """Render the non-empty `parts` as one paragraph under the figure."""
    text = " ".join(filter(None, parts)).replace(" = ", "\u00a0=\u00a0")
    st.container(key="sentence").markdown(text)
