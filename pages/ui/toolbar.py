"""The teacher's buttons beside the menu: hide results, compare, share, room and projector."""

from collections.abc import Callable

import streamlit as st

from pages.i18n.translator import Translator
from pages.runtime import query_state
from pages.ui import display_mode
from pages.ui.components import share
from pages.ui.room import host_panel, screens


def render_toolbar(t: Translator, view_id: str) -> None:
    """Render the buttons for `view_id`. A `reference` view cannot be pinned, nor a `private` one shared."""
    view_texts = t.find_entry(f"views.{view_id}")
    has_figure = not view_texts.get("reference")
    is_projector, is_pinned = display_mode.is_projector_mode(), bool(query_state.get_param(query_state.PIN))
    with st.container(key="toolbar", horizontal=True, gap="xxsmall", width="content", wrap=False):
        if has_figure and is_projector:
            is_tab_open = "tab" in query_state.get_raw_params()
            label, tab = (t("toolbar.close"), None) if is_tab_open else (t("tabs.try"), "try")
            st.button(label, key="toggle-tabs", on_click=query_state.update_params, args=({"tab": tab},))
            _render_results_toggle(t.for_lesson("display"))
        if has_figure:
            _render_toggle(t, "pin", is_pinned, "keep", query_state.toggle_pin)
        if not view_texts.get("private_params"):
            share.render_button(t)
        if t.lesson != screens.PAGE_ID:
            host_panel.render_toggle(t)
        _render_toggle(t, "projector", is_projector, "co_present", display_mode.toggle_projector)


def render_dialogs(t: Translator, view_id: str) -> None:
    """Render the Share dialog if it is open. It describes the screen, so call this after the view."""
    view_texts = t.find_entry(f"views.{view_id}")
    if not view_texts.get("private_params"):
        share.render_dialog(t, view_texts)


def _render_results_toggle(t: Translator) -> None:
    is_hidden = display_mode.are_results_hidden()
    label = t("results.show" if is_hidden else "results.hide", shortcut=display_mode.RESULTS_SHORTCUT)
    st.button(
        label,
        key="toggle-results",
        help=label,
        icon=":material/visibility_off:",
        type="primary" if is_hidden else "secondary",
        on_click=display_mode.toggle_results,
    )


def _render_toggle(t: Translator, name: str, is_on: bool, icon: str, on_click: Callable[[], None]) -> None:
    st.button(
        t(f"toolbar.{name}.{'on' if is_on else 'off'}"),
        key=f"toggle-{name}",
        icon=f":material/{icon}:",
        type="primary" if is_on else "secondary",
        on_click=on_click,
    )
