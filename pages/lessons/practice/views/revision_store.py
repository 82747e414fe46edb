"""The quiz, the reviews and the marks of flash cards, in the browser's storage."""

from collections.abc import Callable, Mapping
from datetime import UTC, date, datetime

import streamlit as st

from core.practice import revision_format
from core.practice.flash_cards import CardMarks
from core.practice.quiz import Quiz
from core.practice.reviews import Review, Reviews, get_local_date
from pages.lessons.practice.quiz_items import get_item_ids
from pages.runtime import browser_storage
from pages.runtime.browser_storage import Store

# One entry per review and per card, so that the writes of two tabs merge.
STORE = Store("browser", f"lab/revision/{revision_format.FORMAT_VERSION}/")
QUIZ_ENTRY, REVIEW_PREFIX, CARD_PREFIX = "quiz", "review/", "card/"


def get_today() -> date:
    """Return today's date in the browser's time zone."""
    return get_local_date(datetime.now(UTC), st.context.timezone_offset or 0)


def _parse_entries[T](prefix: str, parse_text: Callable[[str], T | None]) -> dict[str, T]:
    """Return the valid entries whose names start with `prefix`, by the rest of their names."""
    return {
        name.removeprefix(prefix): value
        for name, text in browser_storage.get_entries(STORE).items()
        if name.startswith(prefix) and (value := parse_text(text)) is not None
    }


def load_quiz() -> Quiz | None:
    """Return the running or the last finished quiz, if there is one."""
    return revision_format.parse_quiz(browser_storage.get_entries(STORE).get(QUIZ_ENTRY, ""), get_item_ids())


def save_quiz(quiz: Quiz | None) -> None:
    """Store `quiz`. None deletes it."""
    text = revision_format.serialize_quiz(quiz) if quiz else None
    browser_storage.update_entries(STORE, {QUIZ_ENTRY: text})


def load_reviews() -> Reviews:
    """Return the reviews of the items that exist."""
    reviews = _parse_entries(REVIEW_PREFIX, revision_format.parse_review)
    return {item_id: review for item_id, review in reviews.items() if item_id in get_item_ids()}


def save_review(item_id: str, review: Review | None) -> None:
    """Store `review` for `item_id`. None deletes it."""
    text = revision_format.serialize_review(review) if review else None
    browser_storage.update_entries(STORE, {REVIEW_PREFIX + item_id: text})


def load_card_marks() -> CardMarks:
    """Return the marks of the flash cards."""
    return _parse_entries(CARD_PREFIX, revision_format.parse_card_mark)


def save_card_marks(marks: Mapping[str, int | None]) -> None:
    """Store `marks` by card id. None deletes a mark."""
    texts = {CARD_PREFIX + card_id: None if mark is None else str(mark) for card_id, mark in marks.items()}
    browser_storage.update_entries(STORE, texts)


def has_entries() -> bool:
    """Return whether anything is stored."""
    return bool(browser_storage.get_entries(STORE))


def delete_entries() -> None:
    """Delete the quiz, the reviews and the marks, in every tab."""
    browser_storage.update_entries(STORE, dict.fromkeys(browser_storage.get_entries(STORE)))
