"""The layout around every view: language switch, Reset, title, view selector, task and next links."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

import streamlit as st

from core.parameters import ChoiceParameter
from pages.i18n.translator import LANGUAGES, Translator
from pages.runtime import query_state, run_context
from pages.runtime.process import lock_lesson_imports
from pages.ui import (
    controls,
    course,
    display_mode,
    navigation,
    next_links,
    player,
    toolbar,
    visited_views,
)
from pages.ui.course import CourseView
from pages.ui.own_lesson import draft, slideshow
from pages.ui.stylesheets import STYLES_DIRECTORY, inject_stylesheets

if TYPE_CHECKING:
    from pages.ui.view_runner import View


def enter_page(page_id: str) -> Translator:
    """Return the translator for `page_id`. Every page calls this first."""
    if not run_context.is_full_run():
        # On a cold server, a deep link to a file in pages/ skips app.py until st.navigation is called.
        navigation.render_menu(LANGUAGES[0])
        st.rerun()
    return Translator(query_state.get_param(query_state.get_language_parameter()), page_id)


def render_language_switch(t: Translator) -> None:
    """Render the buttons that set `lang`."""
    parameter = query_state.get_language_parameter()
    controls.render_control(t, parameter, label_visibility="collapsed", width="content")


def _render_presets(t: Translator) -> None:
    labels = {preset_id: t(f"presets.{preset_id}.name") for preset_id in t.find_entry("presets")}
    key = f"presets-{t.lesson}-{t.lang}"

    def load_preset() -> None:
        query_state.replace_params(t.find_entry(f"presets.{st.session_state[key]}.query"))

    st.menu_button(
        t("presets_label"),
        list(labels),
        format_func=labels.__getitem__,
        key=key,
        on_click=load_preset,
        width="stretch",
    )


def _render_task(t: Translator, view: CourseView, position: player.Position | None) -> None:
    """Render the slide at `position`, if any, and the task of `view`, unless the slide is about `view`."""
    course_texts = t.for_lesson(course.PAGE_ID)
    has_task = "task" in view.texts and not (position and position.slide.link.view == view)
    if not (position or has_task):
        return
    with st.container(key="task", gap=None):
        if position:
            player.render_bar(course_texts, position)
        if has_task:
            badge = f":violet-badge[{course_texts('links.advanced')}] " if view.is_advanced else ""
            st.markdown(badge + t(f"views.{view.view_id}.task"))


def _run_course_view(t: Translator, view: CourseView, run_view: Callable[[], None]) -> None:
    """Call `run_view` between the task of `view` and its next links, and record the visit."""
    inject_stylesheets(STYLES_DIRECTORY / "course.css")
    position = player.find_position(partial(slideshow.find_slideshow, t))
    if view in course.get_path():
        visited_views.record_visit(view)
    draft.render_bar(t, view)
    _render_task(t, view, position)
    run_view()
    if not display_mode.is_projector_mode():
        next_links.render_next_links(t.for_lesson(course.PAGE_ID), view, position)
    if position:
        player.render_clicker(position)


def render_lesson(lesson: str, **views: View) -> None:
    """Render the page of `lesson` with the selected one of `views`, which are keyed by view id."""
    with lock_lesson_imports():
        from pages.ui import view_runner  # deferred: the home page must not wait for scikit-learn

    t = enter_page(lesson)
    with st.sidebar.container(key="sidebar-header", horizontal=True, gap="xsmall", wrap=False):
        render_language_switch(t)
        reset = partial(query_state.replace_params, "", keep=("seed", query_state.VIEW))
        st.button(t("reset"), on_click=reset, size="medium", key="reset")
    labels = {view_id: t(f"views.{view_id}.name") for view_id in navigation.get_view_ids(lesson)}
    parameter = ChoiceParameter(query_state.VIEW, next(iter(labels)), tuple(labels))
    view_id = query_state.get_param(parameter)
    has_shared_params = t.find_entry("has_shared_params")  # then the views are steps of one piece of work
    query_state.set_view(parameter.default if has_shared_params else view_id)
    toolbar.render_toolbar(t, view_id)
    with st.container(key="heading", horizontal=True, vertical_alignment="center"):
        st.title(t(f"views.{view_id}.title"), anchor=False)
        if len(labels) > 1:
            buttons = partial(
                st.segmented_control, options=list(labels), format_func=labels.get, required=True
            )
            set_value = None if has_shared_params else query_state.request_view
            controls.render_control(
                t, parameter, widget=buttons, set_value=set_value, label_visibility="collapsed"
            )
    run_view = partial(view_runner.run_view, t, view_id, views[view_id])
    if display_mode.is_focus_mode() or st.context.is_embedded:
        run_view()
    else:
        _run_course_view(t, CourseView(lesson, view_id), run_view)
    if t.find_entry("presets"):
        with st.sidebar:
            _render_presets(t)
    toolbar.render_dialogs(t, view_id)
