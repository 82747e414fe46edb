"""Grades a hand-in from its logs, on exercises that are generated again from its seeds."""

from dataclasses import dataclass

from core.practice.answers import GradedEntry, replay_log
from core.practice.catalog import generate_exercise
from core.practice.exercise import Exercise
from core.practice.homework.hand_in import HandIn, Log
from core.practice.progress import Attempt


@dataclass(frozen=True)
class MarkedExercise:
    """`first_try_points` need no wrong answer and no hint, and `final_points` no solution seen."""

    kind: str
    seed: int
    attempt: Attempt
    entries: tuple[GradedEntry, ...]
    first_try_points: int
    final_points: int
    max_points: int
    is_finished: bool

    @property
    def exercise(self) -> Exercise:
        """The exercise, which is not a field because a class's exercises would take much memory."""
        return generate_exercise(self.kind, self.seed)


@dataclass(frozen=True)
class MarkedHandIn:
    hand_in: HandIn
    exercises: tuple[MarkedExercise, ...]

    @property
    def first_try_points(self) -> int:
        return sum(exercise.first_try_points for exercise in self.exercises)

    @property
    def final_points(self) -> int:
        return sum(exercise.final_points for exercise in self.exercises)

    @property
    def max_points(self) -> int:
        return sum(exercise.max_points for exercise in self.exercises)

    @property
    def finished_count(self) -> int:
        return sum(exercise.is_finished for exercise in self.exercises)


def mark_exercise(exercise: Exercise, log: Log) -> MarkedExercise:
    """Return the grades and points that `log` earns in `exercise`."""
    attempt, entries = replay_log(exercise, log)
    return MarkedExercise(
        exercise.kind,
        exercise.seed,
        attempt,
        tuple(entries),
        attempt.count_first_try_points(exercise),
        attempt.count_earned_points(exercise),
        exercise.points,
        is_finished=attempt.get_outcome(exercise) is not None,
    )


def mark_hand_in(hand_in: HandIn) -> MarkedHandIn:
    """Return the grades and points of each exercise of `hand_in`."""
    exercises = (generate_exercise(kind, hand_in.derive_seed(kind)) for kind in hand_in.assignment.kinds)
    return MarkedHandIn(hand_in, tuple(map(mark_exercise, exercises, hand_in.logs, strict=True)))
