"""The teacher ticks exercises, and gets the assignment's link and QR code."""

from functools import partial
from urllib.parse import urljoin, urlsplit

import streamlit as st

from core.parameters import MultiChoiceParameter, StringParameter
from core.practice.answer_parser import clean_text
from core.practice.catalog import KINDS, TOPICS, generate_exercise
from core.practice.homework.assignment import MAX_TITLE_LENGTH, Assignment
from pages.i18n.translator import Translator, load_texts
from pages.lessons.practice.labels import get_kind_label, get_topic_label
from pages.lessons.practice.views.homework_start import ASSIGNMENT
from pages.runtime import query_state
from pages.ui import controls, course, page_links
from pages.ui.components import share
from pages.ui.next_links import EXERCISE_PAGE_ID
from pages.ui.page_links import Link
from pages.ui.stylesheets import inject_lesson_stylesheet

SELECTED_KINDS = MultiChoiceParameter("exercises", (), tuple(KINDS))
TITLE = StringParameter("homework_title", max_length=MAX_TITLE_LENGTH)


def _render_plan_menu(t: Translator) -> None:
    """Render the menu that selects the homework of a double lesson."""
    plans, key = load_texts(course.PAGE_ID)["views"], f"plan-homework-{t.lang}"
    labels = {id_: f"{id_} · {plans[id_]['title'][t.lang]}" for id_ in course.get_views_by_plan()}

    def select_plan() -> None:
        query_state.set_param(SELECTED_KINDS, tuple(plans[st.session_state[key]]["homework"]))

    st.menu_button(
        t("plan_menu"), list(labels), format_func=labels.__getitem__, key=key, on_click=select_plan
    )


def _select_kinds(t: Translator) -> tuple[str, ...]:
    """Render a checkbox for each kind, and return the ticked kinds in the order in which they were ticked."""
    kinds = query_state.get_param(SELECTED_KINDS)

    def update_kinds(kind: str, key: str) -> None:
        other_kinds = tuple(other for other in query_state.get_param(SELECTED_KINDS) if other != kind)
        query_state.set_param(SELECTED_KINDS, (*other_kinds, kind) if st.session_state[key] else other_kinds)

    with st.container(key="kind-checkboxes"):
        for topic, topic_kinds in TOPICS.items():
            with st.container(gap=None):
                st.markdown(f"**{get_topic_label(t.lang, topic)}**")
                for kind in topic_kinds:
                    key = controls.bind_widget_key(f"tick-{kind}", kind in kinds)
                    label = get_kind_label(t.lang, kind)
                    st.checkbox(label, kind in kinds, key=key, on_change=update_kinds, args=(kind, key))
    return kinds


def _render_link(t: Translator, assignment: Assignment) -> None:
    link = Link(EXERCISE_PAGE_ID, {query_state.VIEW: "homework", ASSIGNMENT.name: assignment.text})
    points = sum(generate_exercise(kind, 1).points for kind in assignment.kinds)
    st.markdown(t("summary", exercise_count=len(assignment.kinds), points=points))
    share_texts, exercise_page_url = t.for_lesson("share"), urljoin(st.context.url or "", link.page_id)
    page_url, error_key = share.resolve_public_url(share_texts, urlsplit(exercise_page_url))
    url = share.build_url(page_url, {**link.params, "lang": t.lang})
    share.render_link_field(t, t.format_plain("link"), url, key="assignment-link")
    if error_key:
        st.info(share_texts(error_key))
    else:
        share.render_qr_code(t, share.build_qr_code(url), assignment.title, key="assignment-code")
    page_links.render_link(link, t("preview"), key="link-preview")


def render_view(t: Translator) -> None:
    """Render the assignment's title and kinds on the left, and its link on the right."""
    t = t.for_lesson("marking")
    inject_lesson_stylesheet("practice")
    st.sidebar.container(key="assign-help").markdown(t("assign_help"))
    kinds_column, link_column = st.columns([3, 2], gap="medium")
    with kinds_column:
        with st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall"):
            title_input = partial(
                st.text_input, max_chars=MAX_TITLE_LENGTH, placeholder=t.format_plain("title_example")
            )
            # Live, so that a click on Copy right after typing does not copy the link of the previous title.
            title = controls.render_control(t, TITLE, widget=title_input, autocomplete="off", live=True)
            _render_plan_menu(t)
        kinds = _select_kinds(t)
    with link_column.container(key="assignment"):
        if kinds:
            _render_link(t, Assignment(kinds, clean_text(title, MAX_TITLE_LENGTH)))
        else:
            st.info(t("no_kinds"))
        st.markdown(t("not_an_exam"))
