"""Flash cards, one at a time, and their download for Anki."""

from collections.abc import Sequence
from functools import partial

import streamlit as st

from core.parameters import ChoiceParameter
from core.practice.flash_cards import KNOWN, CardMarks, FlashCard, choose_next_card, get_repeat_mark
from pages.i18n.translator import Translator
from pages.lessons.practice.card_decks import build_concept_cards, build_term_cards, export_cards
from pages.lessons.practice.views import revision_controls, revision_store
from pages.runtime import browser_storage
from pages.ui import controls
from pages.ui.page_links import Link

CARD_TYPE = ChoiceParameter("cards", "all", ("all", "terms", "concepts"))
REVEALED_KEY = "revealed_card_id"


def _select_cards(t: Translator) -> list[FlashCard]:
    """Render the controls for lessons and card type, and return the selected cards."""
    with st.container(key="deck-selector", horizontal=True):
        revision_controls.render_lesson_selector(t)
        card_type = controls.render_control(t, CARD_TYPE)
    terms, concepts = build_term_cards(t), build_concept_cards(t.lang)
    cards = {"all": terms + concepts, "terms": terms, "concepts": concepts}[card_type]
    lessons = revision_controls.get_selected_lessons()
    return [card for card in cards if card.lesson in lessons]


def _set_revealed_id(card_id: str | None) -> None:
    st.session_state[REVEALED_KEY] = card_id


def _render_card(t: Translator, card: FlashCard, marks: CardMarks) -> None:
    """Render `card`. The keys of its buttons name it, so that a late click cannot mark the next card."""

    def save_mark(mark: int) -> None:
        _set_revealed_id(None)
        revision_store.save_card_marks({card.id: mark})

    is_revealed = st.session_state.get(REVEALED_KEY) == card.id
    with st.container(key="flash-card", border=True, vertical_alignment="center"):
        st.container(key="front").markdown(card.front)
        if is_revealed:
            st.container(key="back").markdown(f"**{card.answer}**\n\n{card.note}")
    with st.container(key="flash-card-actions", horizontal=True, vertical_alignment="center"):
        if not is_revealed:
            reveal_card = partial(_set_revealed_id, card.id)
            st.button(t("cards.reveal"), key=f"action-reveal-{card.id}", type="primary", on_click=reveal_card)
            return
        for name, mark in (("known", KNOWN), ("repeat", get_repeat_mark(marks))):
            st.button(t(f"cards.{name}"), key=f"action-{name}-{card.id}", on_click=partial(save_mark, mark))
        revision_controls.render_lesson_link(t, Link.parse(card.url))


def _render_deck(t: Translator, cards: Sequence[FlashCard]) -> None:
    marks = revision_store.load_card_marks()
    known_count = sum(marks.get(card.id) == KNOWN for card in cards)
    st.progress(known_count / len(cards), t("cards.progress", known_count=known_count, card_count=len(cards)))
    if next_card := choose_next_card(cards, marks):
        _render_card(t, next_card, marks)
        return
    st.markdown(t("cards.finished"))
    reset_marks = partial(revision_store.save_card_marks, dict.fromkeys(card.id for card in cards))
    st.button(t("cards.restart"), key="action-restart-cards", type="primary", on_click=reset_marks)


def render_view(t: Translator) -> None:
    """Render the next of the selected flash cards, and the download of all of them."""
    t = revision_controls.prepare_view(t)
    with st.container(key="revision-column"):
        cards = _select_cards(t)
        if not cards:
            st.info(t("cards.empty"))
            return
        with st.container(key="deck"):
            if browser_storage.is_loaded(revision_store.STORE):
                _render_deck(t, cards)
        with st.expander(t("cards.anki")):
            st.markdown(t("cards.anki_instructions"))
            st.download_button(
                t("cards.download", card_count=len(cards)),
                partial(export_cards, t, cards),
                f"{t.format_plain('cards.file_name')}.txt",
                "text/plain",
                key="download-anki",
                on_click="ignore",
            )
        revision_controls.render_storage_note(t)
