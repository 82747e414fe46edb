"""Flash cards: which one comes next, and the file that Anki imports."""

import csv
import html
import io
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from zlib import crc32

KNOWN = 0
# By card id: `KNOWN`, or the card's position, from 1, among those to repeat. An unseen card has no mark.
CardMarks = Mapping[str, int]
ANKI_HEADER = ("separator:tab", "html:true", "notetype:Basic", "guid column:1", "deck column:2")


@dataclass(frozen=True)
class FlashCard:
    """A card in one language, as plain text. Its `id` is the same in every language."""

    id: str
    url: str  # of the view that teaches it
    front: str
    answer: str
    note: str  # an explanation or a translation, below the answer

    @property
    def lesson(self) -> str:
        return self.url.partition("?")[0]


def choose_next_card(cards: Iterable[FlashCard], marks: CardMarks) -> FlashCard | None:
    """Return the next of `cards`, or None if `marks` has all as known.

    Unseen cards come first, in a fixed pseudo-random order, and then the cards to repeat.
    """
    remaining = (card for card in cards if marks.get(card.id) != KNOWN)
    return min(remaining, key=lambda card: (marks.get(card.id, 0), crc32(card.id.encode())), default=None)


def get_repeat_mark(marks: CardMarks) -> int:
    """Return the mark that puts a card after all others in `marks`."""
    return max(marks.values(), default=KNOWN) + 1


def format_anki_file(cards: Iterable[FlashCard], lang: str, deck_names: Mapping[str, str]) -> str:
    """Return `cards`, which are in `lang`, as Anki's tab-separated text. `deck_names` is keyed by lesson.

    Anki recognizes a note by its GUID, so a later import updates it. The GUIDs must not change.
    """
    file = io.StringIO()
    file.writelines(f"#{line}\n" for line in ANKI_HEADER)
    writer = csv.writer(file, delimiter="\t", lineterminator="\n")
    for card in cards:
        front, answer, note = (
            html.escape(text, quote=False) for text in (card.front, card.answer, card.note)
        )
        guid = f"supervised-lab.{lang}.{card.id}"
        writer.writerow((guid, deck_names[card.lesson], front, f"<b>{answer}</b><br><br>{note}"))
    return file.getvalue()
