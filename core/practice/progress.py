"""A pupil's progress in one exercise and in each topic."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, replace
from enum import IntEnum, StrEnum
from typing import NamedTuple, Self

from core.parameters import IntParameter
from core.practice.catalog import TOPICS, generate_exercise
from core.practice.exercise import Exercise
from core.practice.grading import Grade, Verdict

SEED = IntParameter("seed", 1, 0, 999_999)
MAX_ATTEMPT_COUNT = 300
MAX_WRONG_ANSWER_COUNT = 8  # at least the number of options of any step
MAX_STEP_ENTRY_COUNT = MAX_WRONG_ANSWER_COUNT + 4  # with two wrong answers, the hint and the step's end


class Outcome(StrEnum):
    """How a step ended, from best to worst. The values are stored in browsers, and are text keys."""

    FIRST_TRY = "f"
    ASSISTED = "h"
    REVEALED = "s"


class Stage(IntEnum):
    """The state of the current step. The values are stored in browsers."""

    UNTRIED = 0
    FAILED_ONCE = 1
    HINTED = 2


class Action(StrEnum):
    """What a pupil did in a step. The values are stored in browsers and in hand-in files."""

    ANSWER = "answer"
    HINT = "hint"
    SOLUTION = "solution"


class LogEntry(NamedTuple):
    """An action in a step. An answer has its `text`, and the `lang` whose notation of numbers applies."""

    step_index: int
    action: Action
    text: str = ""
    lang: str = "en"


@dataclass(frozen=True)
class Attempt:
    """A pupil's state in one exercise. `outcomes` and `accepted_numbers` have one entry per finished step."""

    outcomes: tuple[Outcome, ...] = ()
    stage: Stage = Stage.UNTRIED
    accepted_numbers: tuple[float | None, ...] = ()
    wrong_answers: tuple[str, ...] = ()  # the options or texts that failed in the current step
    log: tuple[LogEntry, ...] = ()  # of all steps

    def _append_entry(self, action: Action, *answer: str) -> Self:
        return replace(self, log=(*self.log, LogEntry(len(self.outcomes), action, *answer)))

    def _finish_step(self, outcome: Outcome, accepted_number: float | None) -> Self:
        return replace(
            self,
            outcomes=(*self.outcomes, outcome),
            stage=Stage.UNTRIED,
            accepted_numbers=(*self.accepted_numbers, accepted_number),
            wrong_answers=(),
        )

    def with_grade(self, grade: Grade, answer: str, lang: str = "en") -> Self:
        """Return the attempt after `answer`, which was typed in `lang` and has `grade`.

        A second incorrect answer shows the hint. A nearly correct or invalid one is only logged.
        """
        logged = self._append_entry(Action.ANSWER, answer, lang)
        is_first_try = self.stage == Stage.UNTRIED
        if grade.verdict == Verdict.CORRECT:
            outcome = Outcome.FIRST_TRY if is_first_try else Outcome.ASSISTED
            return logged._finish_step(outcome, grade.accepted_number)
        step_entries = [entry for entry in self.log if entry.step_index == len(self.outcomes)]
        is_log_full = len(step_entries) >= MAX_WRONG_ANSWER_COUNT
        if grade.verdict != Verdict.INCORRECT:
            is_omitted = is_log_full or logged.log[-1] in step_entries or grade.verdict == Verdict.EMPTY
            return self if is_omitted else logged
        if answer in self.wrong_answers:
            return self
        # An answer that changes the stage is always logged, so that a replay gives the same outcome.
        failed = replace(
            self if is_log_full and self.stage == Stage.HINTED else logged,
            wrong_answers=(*self.wrong_answers, answer)[-MAX_WRONG_ANSWER_COUNT:],
        )
        return replace(failed, stage=Stage.FAILED_ONCE) if is_first_try else failed.with_hint()

    def with_hint(self) -> Self:
        """Return the attempt after the current step's hint is shown."""
        if self.stage == Stage.HINTED:
            return self
        return replace(self._append_entry(Action.HINT), stage=Stage.HINTED)

    def with_solution(self) -> Self:
        """Return the attempt after the current step's solution is shown, which finishes the step."""
        return self._append_entry(Action.SOLUTION)._finish_step(Outcome.REVEALED, None)

    def get_outcome(self, exercise: Exercise) -> Outcome | None:
        """Return the worst outcome among the steps of `exercise`, or None until all are finished."""
        if len(self.outcomes) != len(exercise.steps):
            return None
        return max(self.outcomes, key=list(Outcome).index)

    def count_earned_points(self, exercise: Exercise) -> int:
        """Return the points of the steps of `exercise` that were finished without their solution."""
        finished_steps = zip(exercise.steps, self.outcomes, strict=False)
        return sum(step.points for step, outcome in finished_steps if outcome != Outcome.REVEALED)

    def count_first_try_points(self, exercise: Exercise) -> int:
        """Return the points of the steps of `exercise` that were right at the first try, with no hint."""
        finished_steps = zip(exercise.steps, self.outcomes, strict=False)
        return sum(step.points for step, outcome in finished_steps if outcome == Outcome.FIRST_TRY)


Progress = Mapping[tuple[str, int], Attempt]  # keyed by kind and seed, the oldest attempt first


class StepId(NamedTuple):
    kind: str
    seed: int
    step_index: int


@dataclass(frozen=True)
class StepAction:
    """An answer, or a request for a hint or a solution, with the step that it was made for."""

    step_id: StepId
    update: Callable[[Attempt], Attempt]


def apply_actions(progress: Progress, actions: Iterable[StepAction]) -> Progress:
    """Return `progress` after `actions`. An action for a step other than the current one is ignored."""
    result = dict(progress)
    for action in actions:
        kind, seed, step_index = action.step_id
        attempt = result.get((kind, seed), Attempt())
        if step_index == len(attempt.outcomes) and (updated := action.update(attempt)) != attempt:
            result.pop((kind, seed), None)
            result[kind, seed] = updated
    return result


def _find_latest_solved_seeds(progress: Progress) -> dict[str, int]:
    return {
        kind: seed
        for (kind, seed), attempt in progress.items()
        if attempt.get_outcome(generate_exercise(kind, seed)) in (Outcome.FIRST_TRY, Outcome.ASSISTED)
    }


def get_solved_kinds(progress: Progress) -> set[str]:
    """Return the kinds of which `progress` has an exercise that was finished without a solution."""
    return set(_find_latest_solved_seeds(progress))


def list_evicted_keys(progress: Progress) -> list[tuple[str, int]]:
    """Return the oldest keys of `progress` beyond `MAX_ATTEMPT_COUNT`. A solved kind stays solved."""
    protected_keys = _find_latest_solved_seeds(progress).items()
    return [key for key in progress if key not in protected_keys][: max(0, len(progress) - MAX_ATTEMPT_COUNT)]


def count_solved_by_topic(progress: Progress) -> dict[str, tuple[int, int]]:
    """Return, for each topic, the number of kinds that are solved in `progress` and the number of kinds."""
    solved_kinds = get_solved_kinds(progress)
    return {topic: (len(solved_kinds & set(kinds)), len(kinds)) for topic, kinds in TOPICS.items()}


def choose_next_exercise(kinds: tuple[str, ...], kind: str, seed: int, progress: Progress) -> tuple[str, int]:
    """Return the kind that follows `kind` in `kinds`, and the first seed after `seed` not in `progress`.

    Both wrap around, and unsolved kinds come first.
    """
    index, solved_kinds = kinds.index(kind), get_solved_kinds(progress)
    candidates = kinds[index + 1 :] + kinds[:index] or kinds
    next_kind = min(candidates, key=lambda candidate: candidate in solved_kinds)
    while (next_kind, seed := (seed + 1) % (SEED.high + 1)) in progress:
        pass
    return next_kind, seed
