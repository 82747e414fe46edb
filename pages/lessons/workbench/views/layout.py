"""The layout that all steps share: the figure's frame, and its footer with the button to the next step."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from pages.i18n.translator import Translator
from pages.runtime import query_state
from pages.ui import figure, navigation
from pages.ui.components import action_button
from pages.ui.components.live_controls import LiveControls
from pages.ui.components.live_metrics import MetricsBuilder
from pages.ui.metric import Metric

NO_LIVE_CONTROLS = LiveControls()


@contextmanager
def open_frame() -> Iterator[DeltaGenerator]:
    """Enter the figure's frame, and yield the placeholder for a progress bar over it."""
    with figure.create_frame():
        yield figure.create_progress_slot()


def build_count_metric(t: Translator, name: str, count: int) -> Metric:
    """Return a metric of `count` with the label `scores.<name>`."""
    return Metric(t(f"scores.{name}"), t.format_number(count))


def render_footer(
    t: Translator,
    view_id: str,
    metrics: Sequence[Metric] | MetricsBuilder,
    render_control: Callable[[], object] = st.empty,
    live_controls: LiveControls = NO_LIVE_CONTROLS,
    next_params: Mapping[str, str] | None = None,
) -> None:
    """Call `render_control`, then render `live_controls`, `metrics` and a button to the step after `view_id`.

    The button also writes `next_params`. The live controls must have the same position in every step. If they
    moved, two would exist for a moment.
    """
    view_ids = navigation.get_view_ids(t.lesson)
    with st.container(key="step-row", horizontal=True, vertical_alignment="center", gap="medium"):
        render_control()
        figure.render_footer(t, live_controls, metrics)
        if view_id != view_ids[-1]:
            params = {"view": view_ids[view_ids.index(view_id) + 1], **(next_params or {})}
            on_click = partial(query_state.update_params, params)
            action_button.render_button(t("next"), "next", query_state.VIEW, on_click, type="primary")
