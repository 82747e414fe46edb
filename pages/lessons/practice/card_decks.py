"""The flash cards from the glossary and the concept questions."""

from collections.abc import Sequence

from core.practice.flash_cards import FlashCard, format_anki_file
from pages.i18n.translator import LANGUAGES, Translator
from pages.lessons.practice.concepts import load_concepts
from pages.ui import glossary


def build_term_cards(t: Translator) -> list[FlashCard]:
    """Return a card for each glossary entry in the language of `t`, which has the texts of revision."""
    [other_lang] = set(LANGUAGES) - {t.lang}
    return [
        FlashCard(
            f"term.{entry.id}",
            entry.url,
            entry.terms[t.lang],
            entry.definitions[t.lang],
            t.format_plain("cards.translation", term=entry.terms[other_lang]),
        )
        for entry in glossary.load_entries()
    ]


def build_concept_cards(lang: str) -> list[FlashCard]:
    """Return a card in `lang` for each concept question."""
    return [
        FlashCard(item_id, concept.url, concept.question, concept.options[0], concept.explanation)
        for item_id, concept in load_concepts(lang).items()
    ]


def export_cards(t: Translator, cards: Sequence[FlashCard]) -> str:
    """Return `cards`, which are in the language of `t`, as a file for Anki with a subdeck for each lesson."""
    deck_name = t.format_plain("cards.deck_name")
    deck_names = {
        card.lesson: f"{deck_name}::{t.for_lesson(card.lesson).format_plain('name')}" for card in cards
    }
    return format_anki_file(cards, t.lang, deck_names)
