"""Spaced repetition: the day on which a question that was answered wrongly is asked again."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from datetime import date, datetime, timedelta

INTERVAL_DAYS = (1, 3, 7)  # until the next review, by the number of correct reviews so far
MAX_OFFSET_MINUTES = 14 * 60  # no time zone is further from UTC


@dataclass(frozen=True)
class Review:
    """A question's next review. `correct_count` counts the reviews since its last wrong answer."""

    due_date: date
    correct_count: int = 0


Reviews = Mapping[str, Review]  # by item id


def get_local_date(utc_time: datetime, offset_minutes: int) -> date:
    """Return the date at `utc_time` in a time zone that is `offset_minutes` behind UTC, as browsers count."""
    offset = max(-MAX_OFFSET_MINUTES, min(offset_minutes, MAX_OFFSET_MINUTES))
    return (utc_time - timedelta(minutes=offset)).date()


def compute_next_review(review: Review | None, today: date, *, is_correct: bool) -> Review | None:
    """Return what replaces `review` after an answer `today`, or None if the question needs no review.

    An answer that `is_correct` counts only if the review is due.
    """
    if not is_correct:
        correct_count = 0
    elif review and review.due_date <= today:
        correct_count = review.correct_count + 1
    else:
        return review
    if correct_count == len(INTERVAL_DAYS):
        return None
    return Review(today + timedelta(INTERVAL_DAYS[correct_count]), correct_count)


def list_due_ids(reviews: Reviews, item_ids: Iterable[str], today: date) -> list[str]:
    """Return those of `item_ids` whose entry in `reviews` is due `today`, the longest overdue first."""
    due_ids = (id_ for id_ in dict.fromkeys(item_ids) if id_ in reviews and reviews[id_].due_date <= today)
    return sorted(due_ids, key=lambda id_: reviews[id_].due_date)
