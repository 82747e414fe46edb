"""Ask the class: the button, the form for a typed question, and a question as the projector shows it."""

import streamlit as st

from core.exceptions import DataError
from core.room.records import CHOICE_LETTERS, MAX_CHOICE_LENGTH, MAX_QUESTION_LENGTH, Phase, Question
from core.room.state import RoomState
from pages.i18n.markdown import escape_markdown
from pages.i18n.translator import Translator
from pages.runtime import query_state, room_session
from pages.ui import display_mode
from pages.ui.page_links import Link
from pages.ui.room import actions, labels, screens

TYPED_CHOICE_COUNT = 4


def render_ask_button(t: Translator, source: str, link: Link, *, has_clicker: bool = False) -> None:
    """Render the button that asks the translated question `source`, which the screen at `link` settles.

    With `has_clicker`, the clicker presses it in an open room that has not had this question yet.
    """
    if room_session.get_membership() or not (entry := labels.find_question_entry(source)):
        return
    t, room = t.for_lesson(screens.PAGE_ID), room_session.get_hosted_room()
    asked = [a for a in room.state.activities if isinstance(a, Question)] if room else []

    def ask_question() -> None:
        with actions.report_refusal(t):
            question = Question(
                source=source,
                link=screens.format_link(link),
                choice_count=len(entry["choices"][t.lang]),
                correct_choice=entry["correct_choice"],
            )
            actions.start_activity(question)
            if display_mode.is_projector_mode():  # an open tab covers the figure
                query_state.sync_params({"tab": None})
        st.rerun()

    is_next = has_clicker and room and all(question.source != source for question in asked)
    key = f"action-room-{'start' if is_next else 'ask'}-{source.rpartition('/')[2]}"
    st.button(t("ask"), key=key, icon=":material/how_to_vote:", on_click=ask_question)


def find_revealed_key(page_id: str) -> str | None:
    """Return the text key in `page_id` of the question whose answer the host is showing, if any."""
    room = room_session.get_hosted_room()
    question = room.state.find_active(Question) if room else None
    if question and question.phase == Phase.REVEALED and labels.find_question_entry(question.source):
        source_page_id, _, key = question.source.partition("/")
        return key if source_page_id == page_id else None
    return None


def _ask_typed_question(t: Translator) -> None:
    def get_text(name: str) -> str:
        return st.session_state[f"typed-{name}"].strip()

    with actions.report_refusal(t):
        letters = [letter for letter in CHOICE_LETTERS[:TYPED_CHOICE_COUNT] if get_text(letter)]
        if (correct_letter := st.session_state["typed-correct"]) not in (None, *letters):
            raise DataError("empty_answer", letter=correct_letter)
        question = Question(
            text=get_text("question"),
            choices=tuple(map(get_text, letters)),
            choice_count=len(letters),
            correct_choice=letters.index(correct_letter) + 1 if correct_letter else 0,
            reason=get_text("reason"),
        )
        actions.start_activity(question)


def render_form(t: Translator) -> None:
    """Render the fields of a typed question, and the button that asks it."""
    with st.form("typed-question-form", border=False, enter_to_submit=False):
        options = {"max_chars": MAX_QUESTION_LENGTH, "autocomplete": "off"}
        st.text_input(t("form.question"), key="typed-question", **options)  # type: ignore[call-overload]
        letters = CHOICE_LETTERS[:TYPED_CHOICE_COUNT]
        for letter in letters:
            label = t("form.choice", letter=letter)
            st.text_input(label, key=f"typed-{letter}", max_chars=MAX_CHOICE_LENGTH, autocomplete="off")
        st.segmented_control(t("form.correct"), list(letters), key="typed-correct")
        st.text_input(t("form.reason"), key="typed-reason", **options)  # type: ignore[call-overload]
        st.form_submit_button(
            t("ask"), key="ask-typed", type="primary", on_click=_ask_typed_question, args=(t,)
        )


def _format_bar(t: Translator, counts: tuple[int, ...], index: int, caption: str) -> str:
    share = counts[index] / max(1, sum(counts))
    label = f"{caption}{counts[index]} ({t.format_number(share, '.0%')})"
    return f'<p class="room-bar"><span><i style="width: {share:.1%}"></i></span><b>{label}</b></p>'


def render_question(t: Translator, state: RoomState, question: Question) -> None:
    """Render `question` of `state` with its choices. They have bars only while the vote is closed."""
    texts = labels.get_question_texts(t, question).escape_texts()
    is_revealed, has_bars = question.phase == Phase.REVEALED, question.phase != Phase.OPEN
    counts_by_round = [state.count_votes(question, number) for number in range(1, question.round + 1)]
    captions = [""] if question.round == 1 else [f"{t.format_plain(f'rounds.{n}')}: " for n in (1, 2)]
    st.container(key="room-question").markdown(texts.question)
    for index, choice in enumerate(texts.choices):
        is_correct = is_revealed and index + 1 == question.correct_choice
        with st.container(key=f"room-choice-{index}{'-correct' if is_correct else ''}", gap=None):
            badge = f" :green-badge[✓ {t('correct')}]" if is_correct else ""
            st.markdown(f"**{CHOICE_LETTERS[index]}** {choice}{badge}")
            if has_bars:
                rounds = zip(counts_by_round, captions, strict=True)
                st.html("".join(_format_bar(t, counts, index, caption) for counts, caption in rounds))
    if is_revealed and question.reason:
        st.container(key="room-reason").markdown(escape_markdown(question.reason))
