"""One double lesson: its aim, its steps with their slides, and its homework."""

import streamlit as st

from core.practice.catalog import KINDS
from core.practice.homework.assignment import Assignment
from pages.i18n.translator import Translator
from pages.runtime import query_state
from pages.ui import course, lesson_plans, page_links
from pages.ui.display_mode import PROJECTOR
from pages.ui.lesson_plans import PlanStep
from pages.ui.next_links import EXERCISE_PAGE_ID
from pages.ui.page_links import Link
from pages.ui.player import Slideshow


def render_start_links(t: Translator, slideshow: Slideshow) -> None:
    """Render the links that start `slideshow`."""
    with st.container(horizontal=True, gap="xsmall"):
        start = slideshow.build_link(0)
        page_links.render_link(start, t("plan.start"), key="link-primary-start")
        projected_start = start.with_params({PROJECTOR.name: "1"})
        page_links.render_link(projected_start, t("plan.start_projector"), key="link-projector")


def render_slide(t: Translator, slideshow: Slideshow, index: int) -> None:
    """Render the text of the slide at `index` of `slideshow`, and the link that plays it."""
    slide = slideshow.slides[index]
    st.markdown(slide.text)
    page_links.render_link(slideshow.build_link(index), f"{slide.link.view.format_full_name(t)} →")


def _render_step(t: Translator, slideshow: Slideshow, step: PlanStep, first_index: int) -> None:
    """Render `step`, which starts at the slide `first_index`. A live moment's answer is collapsed."""
    with st.container(key=f"plan-step-{first_index}", horizontal=True, wrap=False):
        st.markdown(t("plan.minutes", minutes=step.minutes), width=64)
        with st.container(gap="xsmall"):
            if step.is_live:
                st.markdown(t("plan.live"))
            for offset in range(len(step.slides)):
                is_answer = step.is_live and offset == 1
                with st.expander(t("plan.answer")) if is_answer else st.container(gap=None):
                    render_slide(t, slideshow, first_index + offset)


def _render_steps(t: Translator, plan_id: str) -> None:
    slideshow = lesson_plans.build_slideshow(t.lang, plan_id)
    st.markdown(t("plan.aim", aim=t(f"views.{plan_id}.aim")))
    render_start_links(t, slideshow)
    st.sidebar.markdown(t("plan.help"))
    first_index = 0
    for step in lesson_plans.list_steps(t.lang, plan_id):
        _render_step(t, slideshow, step, first_index)
        first_index += len(step.slides)


def _render_assignment_links(t: Translator, plan_id: str) -> None:
    """Render the homework of `plan_id` as one assignment, whose title is the same in both languages."""
    assignment = Assignment(tuple(t.find_entry(f"views.{plan_id}.homework")), f"Supervised Lab {plan_id}")
    pupil_link = Link(EXERCISE_PAGE_ID, {query_state.VIEW: "homework", "assignment": assignment.text})
    teacher_link = Link(
        "teacher", {"exercises": ",".join(assignment.kinds), "homework_title": assignment.title}
    )
    with st.container(horizontal=True, gap="xsmall"):
        page_links.render_link(pupil_link, t("plan.start_homework"), key="link-primary-assignment")
        page_links.render_link(teacher_link, t("plan.share_homework"), key="link-share-assignment")


def _render_homework(t: Translator, plan_id: str) -> None:
    st.subheader(t("plan.homework"), anchor=False)
    _render_assignment_links(t, plan_id)
    st.markdown(t("plan.single_exercises"))
    with st.container(horizontal=True, gap="xsmall"):
        for kind in t.find_entry(f"views.{plan_id}.homework"):
            label = t.for_lesson(f"{EXERCISE_PAGE_ID}_{KINDS[kind]}")(f"{kind}.title")
            page_links.render_link(Link(EXERCISE_PAGE_ID, {"kind": kind}), label, key=f"link-homework-{kind}")
    if t.find_entry(note_key := f"views.{plan_id}.homework_note"):
        st.markdown(t(note_key))


def _render_next_plan(t: Translator, plan_id: str) -> None:
    plan_ids = list(course.get_views_by_plan())
    if plan_id == plan_ids[-1]:
        link, label = Link("home"), t("links.finish")
    else:
        next_id = plan_ids[plan_ids.index(plan_id) + 1]
        link = Link(course.PAGE_ID, {query_state.VIEW: next_id})
        label = t("plan.next", title=t(f"views.{next_id}.title"))
    page_links.render_link(link, label, key="link-primary-next-plan")


def render_view(plan_id: str, t: Translator) -> None:
    """Render the double lesson `plan_id` or, as its last slide, only its homework."""
    with st.container(key="plan"):
        if not query_state.get_param(lesson_plans.HOMEWORK_ONLY):
            _render_steps(t, plan_id)
        _render_homework(t, plan_id)
        _render_next_plan(t, plan_id)
