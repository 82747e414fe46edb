"""A room's votes and submissions as one table."""

from collections.abc import Callable, Iterator
from typing import Any

import pandas as pd

from core.room.records import CHOICE_LETTERS, Activity, Assignment, Question
from core.room.state import RoomState

COLUMNS = ("activity", "kind", "title", "name", "round", "answer", "correct", "submission", "parameters")


def _iter_responses(state: RoomState, activity: Activity) -> Iterator[tuple[str, dict[str, Any]]]:
    if isinstance(activity, Question):
        for round_number in range(1, activity.round + 1):
            for member_id, vote in state.get_votes(activity, round_number).items():
                is_correct = int(vote.choice == activity.correct_choice) if activity.correct_choice else None
                answer = CHOICE_LETTERS[vote.choice - 1]
                yield member_id, {"round": round_number, "answer": answer, "correct": is_correct}
    elif isinstance(activity, Assignment):
        member_ids: list[str] = []
        for item in state.list_submissions(activity):
            member_ids.append(item.member_id)
            cells = {"submission": member_ids.count(item.member_id), "parameters": item.query}
            yield item.member_id, {**item.scores, **cells}


def build_results(
    state: RoomState, format_title: Callable[[Activity], str], format_name: Callable[[str], str]
) -> pd.DataFrame:
    """Return a row for each vote and submission of `state`, with `COLUMNS` and then a column for each score.

    `format_title` describes an activity, and `format_name` names a member id.
    """
    activities = (a for a in state.activities if isinstance(a, Question | Assignment))
    rows = [
        cells
        | {"activity": number, "kind": type(activity).__name__.lower(), "title": format_title(activity)}
        | {"name": format_name(member_id)}
        for number, activity in enumerate(activities, start=1)
        for member_id, cells in _iter_responses(state, activity)
    ]
    columns = dict.fromkeys([*COLUMNS, *(name for row in rows for name in row)])
    text_types = dict.fromkeys(("kind", "title", "name", "answer", "parameters"), "str")
    integer_types = dict.fromkeys(("activity", "round", "correct", "submission"), "Int64")
    return pd.DataFrame(rows, columns=list(columns)).astype(text_types | integer_types)
