"""What the host and the members can do. Each command takes a state and the time, and returns the next state.

The time `now` is in milliseconds since the epoch. A refusal is a DataError.
"""

from collections.abc import Mapping
from dataclasses import replace
from enum import StrEnum, auto

from core.exceptions import DataError
from core.room.records import (
    MAX_ACTIVITY_COUNT,
    MAX_MEMBER_COUNT,
    Activity,
    Assignment,
    Broadcast,
    Competition,
    Member,
    Phase,
    Question,
    Record,
    Settings,
    Submission,
    Vote,
)
from core.room.state import RoomState, merge_records


class Step(StrEnum):
    """What the host can do next with an activity. Each value is also a text key."""

    CLOSE = auto()
    REOPEN = auto()
    REVOTE = auto()
    SETTLE = auto()
    REVEAL = auto()
    END = auto()


def _write_records(state: RoomState, now: int, *records: Record) -> RoomState:
    """Return `state` with `records`, whose versions rise even if the clock has been set back."""

    def set_version(record: Record) -> Record:
        previous = state.find_record(record)
        return replace(record, version=max(now, previous.version + 1 if previous else 0))

    return merge_records(state, map(set_version, records))


def set_table(state: RoomState, now: int, table_query: str) -> RoomState:
    """Return `state` in which the class has the table `table_query`, or none if that is empty."""
    return _write_records(state, now, Settings(table_query=table_query))


def join_room(state: RoomState, now: int, member_id: str) -> RoomState:
    """Return `state` in which `member_id` is present. Joining again changes nothing."""
    if member := state.members.get(member_id):
        return _write_records(state, now, replace(member, has_left=False)) if member.has_left else state
    if len(state.members) >= MAX_MEMBER_COUNT:
        raise DataError("too_many_members", limit=MAX_MEMBER_COUNT)
    number = 1 + max((member.number for member in state.members.values()), default=0)
    return _write_records(state, now, Member(id=member_id, number=number))


def leave_room(state: RoomState, now: int, member_id: str) -> RoomState:
    """Return `state` in which `member_id` is absent. Their votes and submissions stay."""
    member = state.members.get(member_id)
    return _write_records(state, now, replace(member, has_left=True)) if member else state


def start_activity(state: RoomState, now: int, activity: Activity) -> RoomState:
    """Return `state` with `activity`, which ends any question, any broadcast and any activity of its kind."""
    if len(state.activities) >= MAX_ACTIVITY_COUNT:
        raise DataError("too_many_activities", limit=MAX_ACTIVITY_COUNT)
    # A question only interrupts the work on a screen that has been sent.
    kinds = (Question,) if isinstance(activity, Question) else (Question, Broadcast, type(activity))
    ended = (replace(a, is_ended=True) for a in state.activities if isinstance(a, kinds) and not a.is_ended)
    activity_id = max([now, *(previous.id + 1 for previous in state.activities)])
    return _write_records(state, now, *ended, replace(activity, id=activity_id))


def is_class_divided(state: RoomState, question: Question) -> bool:
    """Return whether between one and two thirds of the first round's votes on `question` are correct."""
    counts = state.count_votes(question, 1)
    correct_count = counts[question.correct_choice - 1] if question.correct_choice else 0
    return 0 < sum(counts) <= 3 * correct_count <= 2 * sum(counts)


def list_steps(state: RoomState, activity: Activity) -> tuple[Step, ...]:
    """Return the steps that the host can take with `activity`. The first is the recommended one."""
    match activity:
        case Activity(is_ended=True):
            return ()
        case Question(phase=Phase.OPEN) | Competition(phase=Phase.OPEN):
            return (Step.CLOSE,)
        case Question(phase=Phase.CLOSED):
            has_answer = activity.correct_choice or activity.reason
            step = Step.SETTLE if activity.link else Step.REVEAL if has_answer else Step.END
            if activity.round == 1 and is_class_divided(state, activity):
                return Step.REVOTE, step, Step.REOPEN
            is_opinion_poll = activity.round == 1 and not activity.correct_choice
            return (step, Step.REVOTE, Step.REOPEN) if is_opinion_poll else (step, Step.REOPEN)
        case Activity(phase=Phase.OPEN | Phase.SETTLED):
            return (Step.REVEAL,)
        case Question() | Competition():
            return (Step.END,)
    return Step.END, Step.REOPEN


def apply_step(state: RoomState, now: int, activity: Activity, step: Step) -> RoomState:
    """Return `state` after `step`, or unchanged if `activity` is outdated or does not allow it."""
    if state.find_record(activity) != activity or step not in list_steps(state, activity):
        return state
    if step == Step.END:
        return _write_records(state, now, replace(activity, is_ended=True))
    if step == Step.REVOTE and isinstance(activity, Question):
        activity = replace(activity, round=activity.round + 1)
    phases = {Step.CLOSE: Phase.CLOSED, Step.SETTLE: Phase.SETTLED, Step.REVEAL: Phase.REVEALED}
    return _write_records(state, now, replace(activity, phase=phases.get(step, Phase.OPEN)))


def _require_open[A: Activity](state: RoomState, activity: A, member_id: str) -> A:
    """Return the room's version of `activity`. Raise DataError unless `member_id` may respond to it."""
    current = state.find_record(activity)
    if not (current and current.is_open and member_id in state.members):
        raise DataError("activity_closed")
    return current


def cast_vote(state: RoomState, now: int, question: Question, member_id: str, choice: int) -> RoomState:
    """Return `state` in which `choice` is the vote of `member_id` in the round that `question` has."""
    if _require_open(state, question, member_id).round != question.round:
        raise DataError("activity_closed")
    if not 1 <= choice <= question.choice_count:
        raise ValueError(f"choice must be in [1, {question.choice_count}], got {choice}")
    vote = Vote(activity_id=question.id, round=question.round, member_id=member_id, choice=choice)
    return _write_records(state, now, vote)


def list_own_submissions(state: RoomState, assignment: Assignment, member_id: str) -> list[Submission]:
    """Return the submissions of `member_id` to `assignment` that count towards its limit."""
    submissions = state.list_submissions(assignment, include_removed=not assignment.is_replaceable)
    return [submission for submission in submissions if submission.member_id == member_id]


def check_submission(state: RoomState, assignment: Assignment, member_id: str, query: str) -> None:
    """Raise DataError unless `member_id` may submit `query` to `assignment`."""
    _require_open(state, assignment, member_id)
    if not assignment.is_replaceable:
        previous = list_own_submissions(state, assignment, member_id)
        if any(submission.query == query for submission in previous):
            raise DataError("already_submitted")
        if len(previous) >= assignment.limit:
            raise DataError("no_submissions_left", limit=assignment.limit)


def add_submission(
    state: RoomState,
    now: int,
    assignment: Assignment,
    member_id: str,
    query: str,
    scores: Mapping[str, float],
) -> RoomState:
    """Return `state` with the submission `query` of `member_id` to `assignment`, and its `scores`."""
    check_submission(state, assignment, member_id, query)
    previous_ids = (submission.id + 1 for submission in list_own_submissions(state, assignment, member_id))
    submission = Submission(
        activity_id=assignment.id,
        member_id=member_id,
        id=0 if assignment.is_replaceable else max([now, *previous_ids]),
        query=query,
        scores=dict(scores),
    )
    return _write_records(state, now, submission)


def remove_submission(state: RoomState, now: int, submission: Submission) -> RoomState:
    """Return `state` without the content of `submission`. A marker stays, so that no copy brings it back."""
    return _write_records(state, now, replace(submission, query="", scores={}, is_removed=True))


def edit_submission(state: RoomState, now: int, submission: Submission, query: str) -> RoomState:
    """Return `state` with `query` as the content of `submission`, for a host who removes a part of it."""
    return _write_records(state, now, replace(submission, query=query))


def reveal_scores(
    state: RoomState, now: int, competition: Competition, scores: Mapping[str, Mapping[str, float]]
) -> RoomState:
    """Return `state` with `competition` revealed, and `scores`, by submission name, added to its entries."""
    current = state.find_record(competition)
    if not current or current.phase == Phase.OPEN:
        return state
    scored = (
        replace(submission, scores={**submission.scores, **scores[submission.name]})
        for submission in state.list_submissions(current)
        if submission.name in scores
    )
    return _write_records(state, now, replace(current, phase=Phase.REVEALED), *scored)
