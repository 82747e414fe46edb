"""A quiz of mixed questions, each with one attempt.

An item is what a question asks, whatever its numbers. Its id is "<kind>.<step index>" for a step of an
exercise, and "concept.<name>" for a concept question.
"""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from datetime import date
from itertools import chain, cycle, islice
from typing import NamedTuple

from core.practice.answers import grade_answer
from core.practice.exercise import Exercise
from core.practice.grading import Grade
from core.practice.progress import SEED, Attempt
from core.practice.reviews import Reviews, list_due_ids
from core.practice.rng import StableRandom

QUESTION_COUNT = 10
CONCEPT_KIND = "concept"


class QuizQuestion(NamedTuple):
    item_id: str
    seed: int  # of the exercise's numbers, or of the order of a concept question's options


class QuizAnswer(NamedTuple):
    text: str  # an option's id or a typed number; empty if the question was skipped
    lang: str  # whose notation of numbers applies


@dataclass(frozen=True)
class Quiz:
    """`question_index` is that of the question on screen. It equals their number once the quiz is over."""

    questions: tuple[QuizQuestion, ...]
    answers: tuple[QuizAnswer, ...] = ()
    question_index: int = 0

    @property
    def is_finished(self) -> bool:
        return self.question_index == len(self.questions)


def get_item_kind(item_id: str) -> str:
    """Return the kind of exercise of `item_id`, or `CONCEPT_KIND`."""
    return item_id.partition(".")[0]


def _choose_item(pool: Sequence[str], chosen_ids: Sequence[str], reviews: Reviews) -> str:
    """Return the first item of `pool` that adds the most variety to `chosen_ids`."""

    def get_rank(item_id: str) -> tuple[int, ...]:
        kind = get_item_kind(item_id)
        is_concept = kind == CONCEPT_KIND
        same_type_ids = [id_ for id_ in chosen_ids if (get_item_kind(id_) == CONCEPT_KIND) == is_concept]
        return (
            is_concept and item_id in chosen_ids,  # a step can repeat with new numbers, a concept cannot
            chosen_ids.count(item_id),
            item_id in reviews,  # it is not due yet
            sum(id_ in pool for id_ in same_type_ids),  # balances concepts and steps within the lesson
            len(same_type_ids),  # and within the quiz
            sum(get_item_kind(id_) == kind for id_ in same_type_ids),
        )

    return min(pool, key=get_rank)


def generate_quiz(pools: Sequence[Sequence[str]], reviews: Reviews, today: date, seed: int) -> Quiz:
    """Return a quiz from `seed` on the item ids in `pools`, which has one pool for each lesson.

    The items whose `reviews` are due `today` have priority. The lessons take turns to supply the rest.
    """
    rng = StableRandom(f"quiz:{seed}")
    item_ids = list_due_ids(reviews, chain(*pools), today)[:QUESTION_COUNT]
    for pool in islice(cycle(rng.permute_items(pools)), QUESTION_COUNT - len(item_ids)):
        item_ids.append(_choose_item(rng.permute_items(pool), item_ids, reviews))
    seeds = rng.sample_ints(len(item_ids), SEED.low, SEED.high)
    return Quiz(tuple(map(QuizQuestion, rng.permute_items(item_ids), seeds, strict=True)))


def grade_step(exercise: Exercise, step_index: int, answer: QuizAnswer) -> Grade:
    """Return the grade of `answer` to the step at `step_index` of `exercise`, given the earlier results."""
    attempt = Attempt()
    for _ in range(step_index):
        attempt = attempt.with_solution()
    return grade_answer(exercise, attempt, answer.text, answer.lang)


def count_correct_by_topic(results: Iterable[tuple[str, bool]]) -> dict[str, tuple[int, int]]:
    """Return the numbers of correct answers and of questions for each topic, the weakest topic first.

    `results` has each question's topic, and whether its answer was correct.
    """
    counts: dict[str, tuple[int, int]] = {}
    for topic, is_correct in results:
        correct_count, question_count = counts.get(topic, (0, 0))
        counts[topic] = correct_count + is_correct, question_count + 1
    return dict(sorted(counts.items(), key=lambda item: item[1][0] / item[1][1]))
