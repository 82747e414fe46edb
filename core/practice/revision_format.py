"""The format of the quiz, the reviews and the card marks in the browser's storage. Its input is untrusted."""

import json
import re
from collections.abc import Container
from datetime import date

from core.numbers import DECIMAL_MARK_BY_LANGUAGE
from core.practice.answer_parser import MAX_ANSWER_LENGTH, clean_text
from core.practice.progress import SEED
from core.practice.progress_format import load_json
from core.practice.quiz import QUESTION_COUNT, Quiz, QuizAnswer, QuizQuestion
from core.practice.reviews import INTERVAL_DAYS, Review

FORMAT_VERSION = 1


def serialize_quiz(quiz: Quiz) -> str:
    """Return the entry for `quiz`."""
    fields = {"questions": quiz.questions, "answers": quiz.answers, "index": quiz.question_index}
    return json.dumps(fields, separators=(",", ":"))


def _parse_question(fields: object, item_ids: Container[str]) -> QuizQuestion:
    match fields:
        case [str(item_id), int(seed)] if item_id in item_ids and SEED.low <= seed <= SEED.high:
            return QuizQuestion(item_id, int(seed))
    raise ValueError("a question must be a known item id and a seed")


def _parse_answer(fields: object) -> QuizAnswer:
    match fields:
        case [str(text), str(lang)] if lang in DECIMAL_MARK_BY_LANGUAGE:
            return QuizAnswer(clean_text(text, MAX_ANSWER_LENGTH), lang)
    raise ValueError("an answer must be a text and a known language")


def parse_quiz(text: str, item_ids: Container[str]) -> Quiz | None:
    """Return the quiz in `text`, or None if it is invalid or has a question that is not in `item_ids`."""
    match load_json(text):
        case {"questions": [*questions], "answers": [*answers], "index": int(index)} if len(
            questions
        ) == QUESTION_COUNT and 0 <= index <= len(answers) <= min(index + 1, QUESTION_COUNT):
            try:
                parsed_questions = tuple(_parse_question(fields, item_ids) for fields in questions)
                return Quiz(parsed_questions, tuple(map(_parse_answer, answers)), int(index))
            except ValueError:
                pass
    return None


def serialize_review(review: Review) -> str:
    """Return the entry for `review`."""
    return json.dumps({"due": str(review.due_date), "correct": review.correct_count}, separators=(",", ":"))


def parse_review(text: str) -> Review | None:
    """Return the review in `text`, or None if it is invalid."""
    match load_json(text):
        case {"due": str(due_date), "correct": int(count)} if 0 <= count < len(INTERVAL_DAYS):
            try:
                return Review(date.fromisoformat(due_date), int(count))
            except ValueError:
                pass
    return None


def parse_card_mark(text: str) -> int | None:
    """Return the mark of a card in `text`, or None if it is invalid."""
    return int(text) if re.fullmatch("[0-9]{1,9}", text) else None
