"""The format of a pupil's progress in the browser's storage. All that is parsed here is untrusted."""

import json
import re
from collections.abc import Mapping, Sequence
from typing import Any

from core.numbers import DECIMAL_MARK_BY_LANGUAGE
from core.practice.answer_parser import MAX_ANSWER_LENGTH
from core.practice.catalog import KINDS, generate_exercise
from core.practice.progress import (
    MAX_ATTEMPT_COUNT,
    MAX_STEP_ENTRY_COUNT,
    MAX_WRONG_ANSWER_COUNT,
    Action,
    Attempt,
    LogEntry,
    Outcome,
    Progress,
    Stage,
)

FORMAT_VERSION = 2
MAX_ENTRY_COUNT = 2 * MAX_ATTEMPT_COUNT  # tabs that write concurrently can exceed MAX_ATTEMPT_COUNT
MAX_ENTRY_LENGTH = 60_000
MAX_NUMBER = 1e15
NAME_PATTERN = re.compile(r"(?P<kind>\w+)\.(?P<seed>0|[1-9][0-9]{0,5})")
STATE_PATTERN = re.compile(r"(?P<outcomes>[fhs]*)(?P<stage>[012])")


def format_entry_name(kind: str, seed: int) -> str:
    """Return the name of the entry for the exercise with `kind` and `seed`."""
    return f"{kind}.{seed}"


def serialize_attempt(attempt: Attempt, timestamp: int) -> str:
    """Return the entry for `attempt`. Its `timestamp` orders the entries, which the storage does not."""
    state = f"{''.join(attempt.outcomes)}{attempt.stage.value}"
    fields: dict[str, object] = {"numbers": attempt.accepted_numbers, "wrong": attempt.wrong_answers}
    if attempt.log:
        fields["log"] = attempt.log
    return json.dumps({"time": timestamp, "state": state, **fields}, separators=(",", ":"))


def parse_log_entry(fields: object) -> LogEntry | None:
    """Return the entry whose `fields` are those of a `LogEntry`, in order, or None if they are invalid."""
    match fields:
        case [int(step_index), str(action), str(text), str(lang)] if (
            step_index >= 0
            and action in Action
            and len(text) <= MAX_ANSWER_LENGTH
            and lang in DECIMAL_MARK_BY_LANGUAGE
        ):
            return LogEntry(step_index, Action(action), text, lang)
    return None


def _parse_attempt(
    name: str,
    state: str,
    numbers: Sequence[object] = (),
    wrong_answers: Sequence[object] = (),
    log: object = None,
) -> Progress:
    """Return a progress with the one attempt that the arguments describe, or an empty one if invalid."""
    name_match, state_match = NAME_PATTERN.fullmatch(name), STATE_PATTERN.fullmatch(state)
    if not (name_match and state_match and name_match["kind"] in KINDS):
        return {}
    kind, seed = name_match["kind"], int(name_match["seed"])
    step_count = len(generate_exercise(kind, seed).steps)
    outcomes = tuple(map(Outcome, state_match["outcomes"][:step_count]))
    log_entries = log[: step_count * MAX_STEP_ENTRY_COUNT] if isinstance(log, list) else []
    padded_numbers = [*numbers, *[None] * len(outcomes)][: len(outcomes)]
    attempt = Attempt(
        outcomes,
        Stage(int(state_match["stage"])),
        tuple(n if isinstance(n, float) and abs(n) < MAX_NUMBER else None for n in padded_numbers),
        tuple(answer for answer in wrong_answers[-MAX_WRONG_ANSWER_COUNT:] if isinstance(answer, str)),
        tuple(filter(None, map(parse_log_entry, log_entries))),
    )
    return {(kind, seed): attempt}


def load_json(text: str) -> Any:
    """Return the value of the stored entry `text`, or None if it is invalid or too long."""
    try:
        return json.loads(text[:MAX_ENTRY_LENGTH])
    except ValueError, RecursionError:
        return None


def parse_entries(entries: Mapping[str, str]) -> Progress:
    """Return the progress in `entries`, with the oldest attempt first. Invalid entries are skipped."""
    records = []
    for name, text in list(entries.items())[-MAX_ENTRY_COUNT:]:
        match record := load_json(text):
            case {"time": int(timestamp), "state": str(state), "numbers": [*numbers], "wrong": [*answers]}:
                progress = _parse_attempt(name, state, numbers, answers, record.get("log"))
                records.append((timestamp, name, progress))
    return {key: attempt for *_, progress in sorted(records) for key, attempt in progress.items()}


def parse_version_1(text: str) -> Progress:
    """Return the progress in a `text` such as "gini.7.ffh1 vote.1.2". Invalid words are skipped."""
    parts = (word.rpartition(".") for word in text.split()[-MAX_ATTEMPT_COUNT:])
    return {key: attempt for name, _, state in parts for key, attempt in _parse_attempt(name, state).items()}
