"""The four tabs under every figure. Only the open one is computed."""

import time
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path

import streamlit as st

from core.expressions import Calculation
from core.parameters import ChoiceParameter
from pages.export.download import CodeDownload
from pages.export.script import Cell
from pages.i18n.latex import format_equation, mask_results
from pages.i18n.markdown import escape_markdown, format_table
from pages.i18n.translator import Translator
from pages.runtime import query_state, run_context
from pages.ui import controls, display_mode, experiments, navigation
from pages.ui.components.mounting import mount_component
from pages.ui.experiments import FactsGetter

TAB = ChoiceParameter("tab", "work", ("work", "try", "explain", "code"))
FORMULA_DELAY_SECONDS = 0.2
QUESTION_SCROLL_PATH = Path(__file__).parent / "components" / "question_scroll.js"


def render_tabs(
    t: Translator,
    *,
    render_calculation: Callable[[], None],
    build_cells: Callable[[], list[Cell]],
    get_facts: FactsGetter,
) -> None:
    """Render the open tab: `render_calculation` fills Work it out, and `build_cells` gives the Code tab.

    `get_facts` returns this screen's numbers by name, for the outcome of an experiment to quote.
    """
    if display_mode.is_focus_mode():
        return
    experiments.render_outcome(t, get_facts)
    if not display_mode.is_projector_mode():
        _render_open_tab(t, render_calculation, build_cells)
    elif TAB.name in query_state.get_raw_params():
        with st.container(key="overlay"):
            _render_open_tab(t, render_calculation, build_cells)


def _wait_for_figure() -> None:
    """Give the browser time to paint a new figure. It paints nothing while it typesets formulas."""
    if query_state.find_changed_names() - run_context.get_live_names():
        time.sleep(FORMULA_DELAY_SECONDS)


def _render_open_tab(
    t: Translator, render_calculation: Callable[[], None], build_cells: Callable[[], list[Cell]]
) -> None:
    tabs_by_label = {t(f"tabs.{tab}"): tab for tab in TAB.options}
    tab = query_state.get_param(TAB)
    key = controls.bind_widget_key(TAB.name, t(f"tabs.{tab}"), t.lang)

    def on_change() -> None:
        query_state.set_param(TAB, tabs_by_label[st.session_state[key]])

    with st.tabs(list(tabs_by_label), key=key, on_change=on_change)[TAB.options.index(tab)]:
        match tab:
            case "work":
                _wait_for_figure()
                masking = mask_results() if display_mode.are_results_hidden() else nullcontext()
                with st.container(key="calculation"), masking:
                    render_calculation()
            case "try" if display_mode.is_projector_mode():
                experiments.render_selected_experiment(t)
            case "try":
                experiments.render_cards(t)
                mount_component(QUESTION_SCROLL_PATH, key="question-scroll", data=None)
            case "explain":
                st.container(key="explain").markdown(t("explain"))
            case "code":
                _render_code(t, build_cells())


def _render_code(t: Translator, cells: list[Cell]) -> None:
    view_ids, name = navigation.get_view_ids(t.lesson), f"{t.lesson}_lesson"
    view_id = query_state.get_param(ChoiceParameter(query_state.VIEW, view_ids[0], view_ids))
    download = CodeDownload(t, view_id, name, cells)
    with st.container(horizontal=True, vertical_alignment="center"):
        st.download_button(
            t("code.download"), download.build_archive, f"{name}.zip", "application/zip", on_click="ignore"
        )
        st.markdown(t("code.instructions", file=f"{name}.py"))
    st.code(download.build_script(), language="python", wrap_lines=True)


def render_step(t: Translator, title: str, note: str = "", *calculations: Calculation) -> None:
    """Render one step of Work it out: `title`, an optional `note`, and an equation for each calculation."""
    st.subheader(title, anchor=False)
    equations = (format_equation(t, calculation) for calculation in calculations)
    st.markdown("\n\n".join(filter(None, [note, *equations])))


def render_table(columns: Sequence[tuple[str, Sequence[str]]] | Mapping[str, Sequence[str]]) -> None:
    """Render a small table of `columns`, each a heading and its formatted cells. All text is escaped."""
    pairs = columns.items() if isinstance(columns, Mapping) else columns
    rows = zip(*(map(escape_markdown, [heading, *cells]) for heading, cells in pairs), strict=True)
    st.markdown(format_table(rows))
