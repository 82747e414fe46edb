"""A room's records, the queries on them, and the merge of copies."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from core.exceptions import DataError
from core.room.records import Activity, Member, Question, Record, Settings, Submission, Vote

MAX_ROOM_SIZE = 2_000_000  # characters, which fit into the host's browser storage


@dataclass(frozen=True)
class RoomState:
    """The records by group and name. A group is shared between states for as long as it is unchanged."""

    groups: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    size: int = 0

    def iter_records(self) -> Iterator[Record]:
        """Yield every record."""
        for group in self.groups.values():
            yield from group.values()

    def find_record[R: Record](self, record: R) -> R | None:
        """Return the room's version of `record`, if it has one."""
        return self.groups.get(record.group, {}).get(record.name)

    @property
    def settings(self) -> Settings:
        return self.find_record(Settings()) or Settings()

    @property
    def members(self) -> Mapping[str, Member]:
        return self.groups.get(Member.GROUP, {})

    @cached_property
    def present_ids(self) -> frozenset[str]:
        """The ids of the members who have not left. A sleeping phone is present."""
        return frozenset(member.id for member in self.members.values() if not member.has_left)

    @cached_property
    def activities(self) -> tuple[Activity, ...]:
        """The activities in the order of their start."""
        return tuple(sorted(self.groups.get(Activity.GROUP, {}).values(), key=lambda activity: activity.id))

    def find_active[A: Activity](self, kind: type[A]) -> A | None:
        """Return the latest activity of `kind` that has not ended."""
        return next((a for a in reversed(self.activities) if isinstance(a, kind) and not a.is_ended), None)

    def get_votes(self, question: Question, round_number: int) -> Mapping[str, Vote]:
        """Return the votes on `question` in the round `round_number`, by member id."""
        return self.groups.get(f"{Vote.GROUP}/{question.id}/{round_number}", {})

    def count_votes(self, question: Question, round_number: int) -> tuple[int, ...]:
        """Return the number of votes for each choice of `question` in the round `round_number`."""
        counts = Counter(vote.choice for vote in self.get_votes(question, round_number).values())
        return tuple(counts[choice] for choice in range(1, question.choice_count + 1))

    def list_submissions(self, activity: Activity, *, include_removed: bool = False) -> list[Submission]:
        """Return the submissions to `activity`, the earliest first, and removed ones if `include_removed`."""
        group = self.groups.get(f"{Submission.GROUP}/{activity.id}", {})
        included = (item for item in group.values() if include_removed or not item.is_removed)
        return sorted(included, key=lambda item: (item.id or item.version, item.member_id))

    def count_responses(self, activity: Activity) -> tuple[int, int]:
        """Return the number of members who have responded to `activity`, and the number who could have."""
        if isinstance(activity, Question):
            member_ids = set(self.get_votes(activity, activity.round))
        else:
            member_ids = {submission.member_id for submission in self.list_submissions(activity)}
        return len(member_ids), len(member_ids | self.present_ids)


def _get_precedence(record: Record) -> tuple[int, str]:
    return record.version, repr(record)


def merge_records(state: RoomState, records: Iterable[Record]) -> RoomState:
    """Return `state` with each of `records` that is new to it, or newer than its own.

    The result does not depend on the order of `records`. Raise DataError if it exceeds `MAX_ROOM_SIZE`.
    """
    changed_groups: dict[str, dict[str, Record]] = {}
    size = state.size
    for record in records:
        group = changed_groups.get(record.group) or state.groups.get(record.group, {})
        previous = group.get(record.name)
        if previous and _get_precedence(previous) >= _get_precedence(record):
            continue
        if record.group not in changed_groups:
            changed_groups[record.group] = dict(group)
        changed_groups[record.group][record.name] = record
        size += record.size - (previous.size if previous else 0)
        if size > MAX_ROOM_SIZE:
            raise DataError("room_storage_full")
    return RoomState({**state.groups, **changed_groups}, size) if changed_groups else state
