"""An exercise's steps: the finished ones, and the current one with its feedback and hint."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import streamlit as st

from core.practice.answer_parser import MAX_ANSWER_LENGTH, clean_text, parse_answer
from core.practice.answers import grade_answer
from core.practice.exercise import Exercise, NumberStep
from core.practice.grading import Grade, Verdict
from core.practice.progress import Action, Attempt, Outcome, Stage, StepId
from pages.i18n.translator import Translator
from pages.lessons.practice.labels import Question, TranslatedExercise
from pages.lessons.practice.views import progress_store
from pages.runtime import run_context

SUBMISSION_KEY = "practice_submission"


# Has the update change the attempt at the step's exercise, in the store that holds that attempt.
ActionRecorder = Callable[[StepId, Callable[[Attempt], Attempt]], None]


@dataclass(frozen=True)
class Submission:
    """The session's last answer, for the feedback."""

    step_id: StepId | None
    grade: Grade
    text: str = ""
    lang: str = ""  # in which `text` was typed


def clear_submission() -> None:
    """In a callback, remove the last answer and its feedback."""
    st.session_state[SUBMISSION_KEY] = Submission(None, Grade(Verdict.EMPTY))


def _format_button_key(name: str, step_id: StepId) -> str:
    """Return a key that names `step_id`, so that a late click cannot reach the next step's callback."""
    return "-".join(map(str, (name, *step_id)))


def _format_input_key(step_id: StepId) -> str:
    """Return a key that an exercise's steps share, so that the input keeps the focus from step to step."""
    return f"answer-{step_id.kind}-{step_id.seed}"


def render_number_form(
    t: Translator, input_key: str, button_key: str, submit_answer: Callable[[str], None]
) -> None:
    """Render the input `input_key` and the button `button_key`, which passes its text to `submit_answer`."""

    def submit_input() -> None:
        submit_answer(clean_text(st.session_state.get(input_key, ""), MAX_ANSWER_LENGTH))

    with st.form("check", border=False), st.container(horizontal=True, gap="xsmall", wrap=False):
        st.text_input(
            t("answer"),
            key=input_key,
            max_chars=MAX_ANSWER_LENGTH,
            placeholder=t.format_plain("answer"),
            label_visibility="collapsed",
            autocomplete="off",
        )
        st.form_submit_button(t("check"), key=button_key, on_click=submit_input, type="primary")


def _render_answer_form(t: Translator, step_id: StepId, submit_answer: Callable[[str], None]) -> None:
    input_key = _format_input_key(step_id)
    if (submission := st.session_state.get(SUBMISSION_KEY)) and submission.step_id != step_id:
        run_context.set_widget_value(input_key, "")
    render_number_form(t, input_key, _format_button_key("submit", step_id), submit_answer)


def _render_options(
    step_id: StepId, question: Question, attempt: Attempt, submit_answer: Callable[[str], None]
) -> None:
    logged_options = [
        entry.text
        for entry in attempt.log
        if entry.step_index == step_id.step_index and entry.action == Action.ANSWER
    ]
    with st.container(key="options", horizontal=True, gap="xsmall"):
        for option, label in question.option_labels.items():
            st.button(
                label,
                key=_format_button_key(f"option-{option}", step_id),
                on_click=partial(submit_answer, option),
                disabled=option in (*attempt.wrong_answers, *logged_options),
            )


def _render_feedback(t: Translator, question: Question, submission: Submission) -> None:
    grade, text = submission.grade, submission.text
    if grade.verdict == Verdict.INCORRECT:
        sentences = [t("incorrect"), question.distractor_feedback.get(grade.distractor, "")]
        if not question.option_labels and len(numbers := parse_answer(text, submission.lang).numbers) > 1:
            sentences.append(t("ambiguous", text=text, first=numbers[0], second=numbers[-1]))
        st.warning(" ".join(filter(None, sentences)))
    elif grade.verdict != Verdict.CORRECT:  # a solved step is current again if another tab has started afresh
        st.info(t(f"feedback.{grade.verdict}", text=text))


def _reveal_solution(record_action: ActionRecorder, step_id: StepId) -> None:
    record_action(step_id, Attempt.with_solution)
    st.session_state[_format_input_key(step_id)] = ""  # also clears a text that was not submitted


def _render_finished_step(t: Translator, question: Question, outcome: Outcome) -> None:
    is_revealed = outcome == Outcome.REVEALED
    label = t("solution_label" if is_revealed else "correct")
    icon = ":material/visibility:" if is_revealed else ":green[:material/check_circle:]"
    with st.expander(f"{question.prompt} {icon} {label}\xa0**{question.answer}**", expanded=is_revealed):
        st.markdown(question.solution)


def render_steps(
    t: Translator,
    exercise: Exercise,
    translation: TranslatedExercise,
    attempt: Attempt,
    record_action: ActionRecorder = progress_store.record_action,
) -> None:
    """Render the steps of `exercise` that `attempt` has reached, with the texts in `translation`.

    `record_action` receives each answer and each request for a hint or a solution.
    """
    step_index, step_count = len(attempt.outcomes), len(exercise.steps)
    with st.container(key="calculation", gap="xsmall"):
        for question, outcome in zip(translation.questions, attempt.outcomes, strict=False):
            _render_finished_step(t, question, outcome)
    if step_index == step_count:
        return
    step, question = exercise.steps[step_index], translation.questions[step_index]
    step_id = StepId(exercise.kind, exercise.seed, step_index)

    def submit_answer(text: str) -> None:
        grade = grade_answer(exercise, attempt, text, t.lang)
        st.session_state[SUBMISSION_KEY] = Submission(step_id, grade, text, t.lang)
        record_action(step_id, lambda current: current.with_grade(grade, text, t.lang))

    with st.container(key="step", border=True):
        heading = t("step", step_number=step_index + 1, step_count=step_count)
        st.markdown(f":violet[**{heading}**]\n\n{question.prompt}")
        if isinstance(step, NumberStep):
            _render_answer_form(t, step_id, submit_answer)
        else:
            _render_options(step_id, question, attempt, submit_answer)
        if (submission := st.session_state.get(SUBMISSION_KEY)) and submission.step_id == step_id:
            _render_feedback(t, question, submission)
        if attempt.stage == Stage.HINTED:
            st.markdown(t("hint_text", hint=question.hint))
            key = _format_button_key("solution", step_id)
            st.button(t("show_solution"), key=key, on_click=partial(_reveal_solution, record_action, step_id))
            return
        with st.container(
            horizontal=True, vertical_alignment="center", horizontal_alignment="distribute", wrap=False
        ):
            st.button(
                t("hint"),
                key=_format_button_key("hint", step_id),
                icon=":material/lightbulb:",
                type="tertiary",
                on_click=partial(record_action, step_id, Attempt.with_hint),
            )
            if isinstance(step, NumberStep):
                st.markdown(t("rounding_note"), width="content")
