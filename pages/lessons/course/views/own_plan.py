"""The page that the link to a teacher's own lesson opens: its title, its slides and the start buttons."""

import streamlit as st

from core.exceptions import DataError
from pages.i18n.markdown import escape_markdown
from pages.i18n.translator import Translator
from pages.lessons.course.views import builder, plan
from pages.ui import course, lesson_page, page_links, toolbar
from pages.ui.own_lesson import draft, record, slideshow
from pages.ui.player import Slideshow
from pages.ui.stylesheets import STYLES_DIRECTORY, inject_stylesheets

VIEW_ID = "overview"


def _render_slides(t: Translator, slides: Slideshow) -> None:
    course_texts = t.for_lesson(course.PAGE_ID)
    with st.container(key="plan"), st.container(key="own-slides"):
        st.markdown(t("origin"))
        plan.render_start_links(course_texts, slides)
        for index in range(len(slides.slides)):
            with st.container(key=f"plan-step-{index}", horizontal=True, wrap=False):
                st.markdown(f"**{index + 1}**", width=24)
                with st.container(gap=None):
                    plan.render_slide(course_texts, slides, index)
        edit_link = draft.BUILDER_LINK.with_params({builder.SOURCE.name: slides.id})
        page_links.render_link(edit_link, t("edit_copy"), key="link-edit")


def render_page(plan_id: str) -> None:
    """Render the overview of the encoded lesson `plan_id`, or the reason why it cannot be read."""
    t = lesson_page.enter_page(slideshow.TEXTS)
    inject_stylesheets(STYLES_DIRECTORY / "course.css")
    with st.sidebar.container(key="sidebar-header"):
        lesson_page.render_language_switch(t)
    try:
        lesson = record.decode_lesson(plan_id)
        slides = slideshow.build_slideshow(t, lesson, plan_id)
    except DataError as error:
        st.title(t(f"views.{VIEW_ID}.title"), anchor=False)
        st.warning(slideshow.format_error(t, error))
        return
    toolbar.render_toolbar(t, VIEW_ID)
    with st.container(key="heading"):
        st.title(escape_markdown(lesson.title) or t(f"views.{VIEW_ID}.title"), anchor=False)
    st.space("xxsmall")
    _render_slides(t, slides)
    toolbar.render_dialogs(t, VIEW_ID)
