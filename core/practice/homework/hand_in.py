"""One pupil's work on an assignment, and its format: TOML, in the downloaded file and in the browser.

It holds what the pupil did, and neither a grade nor an exercise. All that is parsed here is untrusted.
"""

import json
import re
import secrets
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, replace
from hashlib import sha256
from typing import Any, Self

from core.exceptions import DataError
from core.practice.answer_parser import MAX_ANSWER_LENGTH, clean_text
from core.practice.homework.assignment import Assignment, parse_assignment
from core.practice.progress import MAX_STEP_ENTRY_COUNT, Action, LogEntry
from core.practice.progress_format import parse_log_entry

FORMAT_NAME, FORMAT_VERSION = "Supervised Lab homework", 1
MAX_FILE_BYTES = 500_000
MAX_NAME_LENGTH = 60
MAX_LOG_LENGTH = 10 * MAX_STEP_ENTRY_COUNT  # no exercise has more than 10 steps
TOKEN_PATTERN = re.compile("[0-9a-f]{12}")

Log = tuple[LogEntry, ...]
# The key is () for the file's header, an exercise's index for its title, and both indices for a log entry.
Comments = Mapping[tuple[int, ...], str]


@dataclass(frozen=True)
class HandIn:
    """`logs` has one log for each kind of `assignment`. `token` is random, and tells two starts apart."""

    assignment: Assignment
    name: str
    token: str
    logs: tuple[Log, ...]
    is_edited: bool = False  # the file that it was read from does not match its checksum

    def derive_seed(self, kind: str) -> int:
        """Return the seed of this pupil's exercise of `kind`, which must be the same in every release.

        A second start gets other numbers, and so does a copy under another name. Bit 256 puts the seed
        beyond the range of the `seed` parameter, so that Practice cannot show its solution.
        """
        message = json.dumps([self.assignment.text, self.name, self.token, kind])
        return 1 << 256 | int.from_bytes(sha256(message.encode()).digest())

    @property
    def checksum(self) -> str:
        """Detects an edit by hand. It has no secret, so a program can forge it."""
        message = json.dumps([self.assignment.text, self.name, self.token, self.logs])
        return sha256(message.encode()).hexdigest()[:12]

    @property
    def entry_count(self) -> int:
        """The length of all logs, which only grows while the pupil works."""
        return sum(map(len, self.logs))

    def with_log(self, exercise_index: int, log: Log) -> Self:
        """Return a copy that has `log` at `exercise_index`."""
        return replace(self, logs=(*self.logs[:exercise_index], log, *self.logs[exercise_index + 1 :]))


def create_hand_in(assignment: Assignment, name: str) -> HandIn:
    """Return a new start of `assignment` by the pupil `name`."""
    return HandIn(assignment, name, secrets.token_hex(6), ((),) * len(assignment.kinds))


def format_file_stem(*parts: str) -> str:
    """Return the non-empty `parts` as a file name without extension that every operating system accepts."""
    return "_".join(
        filter(None, (re.sub(r"[\s\\/:*?\"<>|.%#]+", "-", part[:36]).strip("-") for part in parts))
    )


def _quote_text(text: str) -> str:
    return json.dumps(text, ensure_ascii=False)  # a TOML string too, for text that `clean_text` returned


def _iter_comment_lines(comments: Comments, *key: int) -> Iterator[str]:
    return (f"# {line}" for line in comments.get(key, "").splitlines())


def serialize_hand_in(hand_in: HandIn, comments: Comments | None = None) -> str:
    """Return the text of `hand_in`, with `comments` for human readers."""
    comments = comments or {}
    lines = [
        *_iter_comment_lines(comments),
        f'format = "{FORMAT_NAME}"',
        f"version = {FORMAT_VERSION}",
        f"name = {_quote_text(hand_in.name)}",
        f'assignment = "{hand_in.assignment.text}"',
        f'token = "{hand_in.token}"',
        f'checksum = "{hand_in.checksum}"',
    ]
    for exercise_index, (kind, log) in enumerate(zip(hand_in.assignment.kinds, hand_in.logs, strict=True)):
        lines += ["", *_iter_comment_lines(comments, exercise_index), f"log.{kind} = ["]
        for entry_index, entry in enumerate(log):
            lines += (f"  {line}" for line in _iter_comment_lines(comments, exercise_index, entry_index))
            if entry.action == Action.ANSWER:
                fields = f'answer = {_quote_text(entry.text)}, lang = "{entry.lang}"'
            else:
                fields = f'seen = "{entry.action}"'
            lines.append(f"  {{ step = {entry.step_index + 1}, {fields} }},")
        lines.append("]")
    return "\n".join(lines) + "\n"


def _parse_entry(table: object) -> LogEntry:
    match table:
        case {"step": int(step), "answer": str(text), "lang": lang}:
            entry = parse_log_entry([step - 1, Action.ANSWER, clean_text(text, MAX_ANSWER_LENGTH), lang])
        case {"step": int(step), "seen": Action.HINT | Action.SOLUTION as action}:
            entry = parse_log_entry([step - 1, action, "", "en"])
        case _:
            entry = None
    if entry is None or entry.step_index >= MAX_LOG_LENGTH:
        raise DataError("damaged_file")
    return entry


def _parse_log(tables: object) -> Log:
    if not isinstance(tables, list) or len(tables) > MAX_LOG_LENGTH:
        raise DataError("damaged_file")
    return tuple(map(_parse_entry, tables))


def _load_document(raw: bytes) -> dict[str, Any]:
    check_file_size(len(raw))
    if FORMAT_NAME.encode() not in raw:
        raise DataError("foreign_file")
    try:
        return tomllib.loads(raw.decode("utf-8-sig"))
    except (ValueError, RecursionError) as error:
        raise DataError("damaged_file") from error


def check_file_size(size: int) -> None:
    """Raise DataError if a file of `size` bytes is too large to be a hand-in file."""
    if size > MAX_FILE_BYTES:
        raise DataError("oversized_file", limit=MAX_FILE_BYTES // 1000)


def parse_hand_in(raw: bytes) -> HandIn:
    """Return the hand-in in the file `raw`. Raise DataError if it has none, or only a part of one."""
    match _load_document(raw):
        case {"version": int(version)} if version > FORMAT_VERSION:
            raise DataError("newer_file")
        case {
            "version": 1,
            "name": str(raw_name),
            "assignment": str(assignment_text),
            "token": str(token),
            "checksum": checksum,
            "log": dict(tables),
        } if TOKEN_PATTERN.fullmatch(token) and (name := clean_text(raw_name, MAX_NAME_LENGTH)):
            try:
                assignment = parse_assignment(assignment_text)
            except DataError as error:
                raise DataError(
                    "newer_file" if error.key == "newer_assignment" else "damaged_file"
                ) from error
            logs = tuple(_parse_log(tables.get(kind)) for kind in assignment.kinds)
            hand_in = HandIn(assignment, name, token, logs)
            return replace(hand_in, is_edited=checksum != hand_in.checksum)
    raise DataError("damaged_file")
