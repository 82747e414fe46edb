"""The current question of a quiz: its statement, the input for one answer, and then the feedback."""

from dataclasses import replace
from functools import partial

import streamlit as st

from core.practice.grading import Verdict
from core.practice.quiz import Quiz, QuizAnswer
from core.practice.reviews import compute_next_review
from pages.i18n.markdown import Markdown
from pages.i18n.translator import Translator
from pages.lessons.practice.quiz_items import Result, TranslatedQuestion, translate_question
from pages.lessons.practice.views import revision_controls, revision_store
from pages.lessons.practice.views.exercise_layout import render_statement
from pages.lessons.practice.views.steps import render_number_form
from pages.runtime import browser_storage

RETRY_KEY = "quiz_retry"  # the quiz, verdict and text of the last answer that was neither right nor wrong


def _format_key(name: str, quiz: Quiz) -> str:
    """Return a key that names the current question of `quiz`, so that a late click cannot reach the next."""
    return f"action-{name}-{quiz.questions[quiz.question_index].seed}-{quiz.question_index}"


def _save_answer(quiz: Quiz, question: TranslatedQuestion, answer: QuizAnswer) -> None:
    """In a callback, add `answer` to `quiz` and schedule the review, unless the stored quiz has changed."""
    if revision_store.load_quiz() != quiz:
        return
    item_id = quiz.questions[quiz.question_index].item_id
    is_correct = Result(question, answer).is_correct
    review, today = revision_store.load_reviews().get(item_id), revision_store.get_today()
    revision_store.save_review(item_id, compute_next_review(review, today, is_correct=is_correct))
    revision_store.save_quiz(replace(quiz, answers=(*quiz.answers, answer)))


def _advance_quiz(quiz: Quiz) -> None:
    if revision_store.load_quiz() == quiz:
        revision_store.save_quiz(replace(quiz, question_index=quiz.question_index + 1))


def _render_answer_form(t: Translator, quiz: Quiz, question: TranslatedQuestion) -> None:
    """Render the input for a number. An unreadable or nearly correct one does not use up the attempt."""
    t = t.for_lesson("practice")

    def submit_answer(text: str) -> None:
        answer = QuizAnswer(text, t.lang)
        verdict = Result(question, answer).grade.verdict
        if verdict in (Verdict.CORRECT, Verdict.INCORRECT):
            _save_answer(quiz, question, answer)
        else:
            st.session_state[RETRY_KEY] = quiz, verdict, answer.text

    render_number_form(t, _format_key("answer", quiz), _format_key("submit", quiz), submit_answer)
    retried_quiz, verdict, text = st.session_state.get(RETRY_KEY, (None, None, ""))
    if retried_quiz == quiz:
        st.info(t(f"feedback.{verdict}", text=text))
    st.markdown(t("rounding_note"))


def _render_input(t: Translator, quiz: Quiz, question: TranslatedQuestion) -> None:
    def save_text(text: str) -> None:
        _save_answer(quiz, question, QuizAnswer(text, t.lang))

    if option_labels := question.texts.option_labels:
        with st.container(key="options", horizontal=bool(question.translation.statement), gap="xsmall"):
            for option, label in option_labels.items():
                st.button(
                    label, key=_format_key(f"option-{option}", quiz), on_click=partial(save_text, option)
                )
    else:
        _render_answer_form(t, quiz, question)
    st.button(t("quiz.skip"), key=_format_key("skip", quiz), type="tertiary", on_click=partial(save_text, ""))


def render_feedback(t: Translator, result: Result) -> None:
    """Render whether `result` is correct, its mistake if that has a name, and the solution."""
    texts, answer = result.question.texts, result.answer
    if result.is_correct:
        st.success(t("quiz.correct", answer=Markdown(texts.answer)))
    else:
        paragraphs = [
            answer.text and t("quiz.incorrect", answer=texts.option_labels.get(answer.text, answer.text)),
            texts.distractor_feedback.get(result.grade.distractor, ""),
            t("quiz.solution", answer=Markdown(texts.answer)),
        ]
        st.warning("\n\n".join(filter(None, paragraphs)))
    st.markdown(texts.solution)


def render_earlier_steps(t: Translator, question: TranslatedQuestion) -> None:
    """Render the steps before `question` in its exercise, with their answers, on which it may build."""
    if earlier_steps := question.translation.questions[: question.step_index]:
        lines = (f"- {step.prompt} **{step.answer}**" for step in earlier_steps)
        st.markdown("\n".join([t("quiz.given"), *lines]))


def _render_step(t: Translator, quiz: Quiz, question: TranslatedQuestion) -> None:
    index = quiz.question_index
    render_earlier_steps(t, question)
    with st.container(key="step", border=True):
        heading = t("quiz.question", number=index + 1, question_count=len(quiz.questions))
        st.markdown(f":violet[**{heading}**]\n\n{question.texts.prompt}")
        if index == len(quiz.answers):
            _render_input(t, quiz, question)
            return
        render_feedback(t, Result(question, quiz.answers[index]))
        with st.container(horizontal=True, vertical_alignment="center"):
            label = t("quiz.next" if index + 1 < len(quiz.questions) else "quiz.finish")
            st.button(
                label, key=_format_key("next", quiz), type="primary", on_click=partial(_advance_quiz, quiz)
            )
            revision_controls.render_lesson_link(t, question.link)


def render_question(t: Translator, quiz: Quiz) -> None:
    """Render the current question of the unfinished `quiz`."""
    question = translate_question(t.lang, quiz.questions[quiz.question_index])
    with st.container(key="exercise"):
        if question.translation.statement:
            statement_column, step_column = st.columns([5, 6], gap="medium")
            with statement_column.container(key="statement"):
                render_statement(t, question.translation)
        else:
            step_column = st.container(key="revision-column")
        with step_column:
            _render_step(t, quiz, question)
            cancel_quiz = partial(revision_store.save_quiz, None)
            st.button(
                t("quiz.cancel"), key=_format_key("cancel", quiz), type="tertiary", on_click=cancel_quiz
            )
    if browser_storage.has_failed():
        st.markdown(t("storage.failed"))
