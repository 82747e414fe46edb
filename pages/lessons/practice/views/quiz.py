"""Test me: the start of a quiz with the last result, or else its current question."""

import secrets
from collections.abc import Sequence
from itertools import chain

import streamlit as st

from core.practice.quiz import count_correct_by_topic, generate_quiz
from core.practice.reviews import list_due_ids
from pages.i18n.translator import Translator
from pages.lessons.practice.quiz_items import Result, get_pools, list_results
from pages.lessons.practice.views import revision_controls, revision_store
from pages.lessons.practice.views.exercise_layout import render_statement, scroll_to_top
from pages.lessons.practice.views.quiz_question import render_earlier_steps, render_feedback, render_question
from pages.runtime import browser_storage


def _format_review_note(t: Translator, pools: list[tuple[str, ...]]) -> str:
    """Return how many reviews are due in `pools` and outside them, or else when the next one is."""
    reviews, today = revision_store.load_reviews(), revision_store.get_today()
    due_count = len(list_due_ids(reviews, chain(*pools), today))
    other_count = len(list_due_ids(reviews, reviews, today)) - due_count
    counts = {"due": due_count, "due_elsewhere": other_count}
    if sentences := [t(f"quiz.{key}", count=count) for key, count in counts.items() if count]:
        return " ".join(sentences)
    if not reviews:
        return ""
    due_dates = [review.due_date for review in reviews.values()]
    day_count = (min(due_dates) - today).days
    key = "quiz.due_tomorrow" if day_count == 1 else "quiz.due_later"
    return t(key, count=due_dates.count(min(due_dates)), day_count=day_count)


def _render_start(t: Translator, lessons: tuple[str, ...]) -> None:
    pools = [get_pools()[lesson] for lesson in lessons]

    def start_quiz() -> None:
        reviews, today = revision_store.load_reviews(), revision_store.get_today()
        revision_store.save_quiz(generate_quiz(pools, reviews, today, secrets.randbits(64)))

    with st.container(key="quiz-start", border=True):
        st.markdown(t("quiz.introduction"))
        revision_controls.render_lesson_selector(t)
        if note := _format_review_note(t, pools):
            st.markdown(note)
        st.button(t("quiz.start"), key="action-start-quiz", type="primary", on_click=start_quiz)


def _render_score(t: Translator, results: Sequence[Result]) -> None:
    counts = count_correct_by_topic((result.question.link.page_id, result.is_correct) for result in results)
    total_correct = sum(result.is_correct for result in results)
    st.subheader(t("quiz.score", correct_count=total_correct, question_count=len(results)), anchor=False)
    grid = st.container(key="topic-scores").grid(3, min_column_width=150, gap="small")
    for lesson, (correct_count, question_count) in counts.items():
        label = f"{t.for_lesson(lesson)('name')} **{correct_count}/{question_count}**"
        grid.progress(correct_count / question_count, label)


def _render_mistakes(t: Translator, results: Sequence[Result]) -> None:
    with st.container(key="calculation", gap="xsmall"):
        for number, result in enumerate(results, 1):
            if not result.is_correct:
                with st.expander(t("quiz.mistake", number=number, prompt=result.question.texts.prompt)):
                    render_statement(t, result.question.translation)
                    render_earlier_steps(t, result.question)
                    render_feedback(t, result)
                    revision_controls.render_lesson_link(t, result.question.link)


def render_view(t: Translator) -> None:
    """Render the stored quiz, once the browser has reported it."""
    t, lessons = revision_controls.prepare_view(t), revision_controls.get_selected_lessons()
    if not browser_storage.is_loaded(revision_store.STORE):
        return
    quiz = revision_store.load_quiz()
    if quiz and not quiz.is_finished:
        render_question(t, quiz)
    else:
        results = list_results(t.lang, quiz) if quiz else []
        with st.container(key="revision-column"):
            if results:
                _render_score(t, results)
            _render_start(t, lessons)
            _render_mistakes(t, results)
            revision_controls.render_storage_note(t)
    scroll_to_top(f"quiz {quiz and quiz.question_index}")
