"""The exercise that the pupil selects by topic, kind and seed, with the progress."""

import streamlit as st

from core.parameters import ChoiceParameter
from core.practice.catalog import KINDS, TOPICS, generate_exercise
from core.practice.exercise import Exercise
from core.practice.progress import SEED, Attempt, Progress, choose_next_exercise, count_solved_by_topic
from pages.i18n.translator import Translator
from pages.lessons.practice.labels import (
    get_kind_label,
    get_topic_label,
)
from pages.lessons.practice.views.exercise_layout import render_exercise, render_lesson_link
from pages.lessons.practice.views.progress import render_progress, render_summary
from pages.lessons.practice.views.progress_store import record_action, sync_progress
from pages.runtime import query_state
from pages.ui import controls
from pages.ui.stylesheets import inject_lesson_stylesheet

TOPIC = ChoiceParameter("topic", "all", ("all", *TOPICS))
DEFAULT_KIND = "vote"


def _select_kind(t: Translator) -> tuple[tuple[str, ...], str]:
    """Render the topic and kind controls, and return the topic's kinds and the selected kind."""
    topic_labels = {topic: get_topic_label(t.lang, topic) for topic in TOPICS}
    topic = controls.render_control(
        t,
        TOPIC,
        option_labels={"all": t.format_plain("all_topics")} | topic_labels,
        label_visibility="collapsed",
        filter_mode=None,
    )
    kinds = TOPICS.get(topic, tuple(KINDS))
    default_kind = DEFAULT_KIND if DEFAULT_KIND in kinds else kinds[0]
    return kinds, controls.render_control(
        t,
        ChoiceParameter("kind", default_kind, kinds, depends_on=(TOPIC.name,)),
        option_labels={kind: get_kind_label(t.lang, kind) for kind in kinds},
        label_visibility="collapsed",
        filter_mode=None,
    )


def _render_navigation(t: Translator, exercise: Exercise, kinds: tuple[str, ...], progress: Progress) -> None:
    """Render the outcome of a finished `exercise`, and the controls that lead to the next one of `kinds`."""

    def load_next_exercise(candidate_kinds: tuple[str, ...]) -> None:
        kind, seed = choose_next_exercise(candidate_kinds, exercise.kind, exercise.seed, progress)
        query_state.update_params({"kind": kind, SEED.name: SEED.serialize(seed)})

    outcome = progress.get((exercise.kind, exercise.seed), Attempt()).get_outcome(exercise)
    if outcome:
        solved_count, kind_count = count_solved_by_topic(progress)[exercise.topic]
        topic_label = get_topic_label(t.lang, exercise.topic)
        summary = t("topic_progress", topic=topic_label, solved_count=solved_count, kind_count=kind_count)
        st.container(key="finished").markdown(f"**{t(f'finished.{outcome}')}**\n\n{summary}")
    exercise_id = f"{exercise.kind}-{exercise.seed}"  # in the keys, so that a late click skips no exercise
    with st.container(horizontal=True, vertical_alignment="center"):
        st.button(
            t("next"),
            key=f"next-{exercise_id}",
            on_click=load_next_exercise,
            args=(kinds,),
            type="primary" if outcome else "secondary",
        )
        st.button(
            t("new_numbers"),
            key=f"new-numbers-{exercise_id}",
            on_click=load_next_exercise,
            args=((exercise.kind,),),
        )
        render_lesson_link(t, exercise, is_finished=bool(outcome))


def render_view(t: Translator) -> None:
    """Render the selected exercise and the pupil's progress."""
    inject_lesson_stylesheet("practice")
    progress = sync_progress()
    with st.sidebar:
        seed = controls.render_number_input(t, SEED)
        st.markdown(t("input_help"))
    # These controls are not in the sidebar, because it is collapsed on a phone.
    with st.container(key="kind-selector", horizontal=True, gap="xsmall"):
        kinds, kind = _select_kind(t)
        render_summary(t, progress)
    exercise = generate_exercise(kind, seed)
    with render_exercise(t, exercise, progress.get((kind, seed), Attempt()), record_action):
        _render_navigation(t, exercise, kinds, progress)
    render_progress(t, progress)
