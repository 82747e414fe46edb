"""The records that make up a room, and their limits.

A record is replaced only by one with the same `group` and `name` and a higher `version`. So copies from
several browsers can be merged in any order, and any number of times.
"""

from dataclasses import dataclass, field
from enum import StrEnum, auto
from typing import ClassVar
from urllib.parse import parse_qsl

from core.exceptions import DataError
from core.parameters import Parameter

MAX_MEMBER_COUNT, MAX_ACTIVITY_COUNT = 600, 200
MAX_QUESTION_LENGTH, MAX_CHOICE_LENGTH, MAX_LINK_LENGTH, MAX_SUBMISSION_LENGTH = 300, 100, 20_000, 8000
MAX_SUBMISSION_LIMIT, MAX_ROUND_COUNT = 30, 2
CHOICE_LETTERS = "ABCDE"
RECORD_OVERHEAD = 200  # stored characters of a record without its texts


class Phase(StrEnum):
    """The progress of an activity. Each value is also a text key."""

    OPEN = auto()  # members may vote or submit
    CLOSED = auto()
    SETTLED = auto()  # the screen that settles a question is shown
    REVEALED = auto()


def _check_length(key: str, text: str, limit: int) -> None:
    if len(text) > limit:
        raise DataError(key, n=len(text), limit=limit)


def _check_range(name: str, value: int, low: int, high: int) -> None:
    if not low <= value <= high:
        raise ValueError(f"{name} must be in [{low}, {high}], got {value}")


@dataclass(frozen=True, slots=True, kw_only=True)
class Record:
    GROUP: ClassVar[str]
    version: int = 0  # the time of the last change, in milliseconds since the epoch

    @property
    def group(self) -> str:
        return self.GROUP

    @property
    def name(self) -> str:
        """The record's identifier within its group."""
        return ""

    @property
    def owner_id(self) -> str:
        """The id of the member whose browser keeps a copy, or "" if only the host's browser does."""
        return ""

    @property
    def size(self) -> int:
        """The approximate number of characters that a browser stores."""
        return RECORD_OVERHEAD


@dataclass(frozen=True, slots=True, kw_only=True)
class Settings(Record):
    """Every room has one. `table_query` describes the upload that the host has given to the class."""

    GROUP = "settings"
    table_query: str = ""

    def __post_init__(self) -> None:
        _check_length("link_too_long", self.table_query, MAX_LINK_LENGTH)


@dataclass(frozen=True, slots=True, kw_only=True)
class Member(Record):
    GROUP = "members"
    id: str
    number: int  # in order of arrival, from 1
    has_left: bool = False

    @property
    def name(self) -> str:
        return self.id

    @property
    def owner_id(self) -> str:
        return self.id


@dataclass(frozen=True, slots=True, kw_only=True)
class Activity(Record):
    """Something that the host has started. `link` is a relative URL, such as "knn?k=1"."""

    GROUP = "activities"
    id: int = 0  # the time of its start, so that an id is not used again after a restart
    link: str = ""
    phase: Phase = Phase.OPEN
    is_ended: bool = False

    def __post_init__(self) -> None:
        _check_length("link_too_long", self.link, MAX_LINK_LENGTH)

    @property
    def name(self) -> str:
        return str(self.id)

    @property
    def size(self) -> int:
        return 2 * RECORD_OVERHEAD + len(self.link)

    @property
    def is_open(self) -> bool:
        return self.phase == Phase.OPEN and not self.is_ended


@dataclass(frozen=True, slots=True, kw_only=True)
class Broadcast(Activity):
    """The screen at `link`, sent to every member."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Question(Activity):
    """A vote. `link` is the screen that settles it, if any.

    `source` names a translated question, as "<text file>/<key>". A typed one has `text` and `choices`.
    """

    choice_count: int
    correct_choice: int = 0  # from 1, or 0 if there is none
    source: str = ""
    text: str = ""
    choices: tuple[str, ...] = ()
    reason: str = ""
    round: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        if not self.source and not (self.text and len(self.choices) == self.choice_count >= 2):
            raise DataError("incomplete_question")
        _check_range("choice_count", self.choice_count, max(2, len(self.choices)), len(CHOICE_LETTERS))
        _check_range("correct_choice", self.correct_choice, 0, self.choice_count)
        _check_range("round", self.round, 1, MAX_ROUND_COUNT)
        for text in (self.source, self.text, self.reason):
            _check_length("text_too_long", text, MAX_QUESTION_LENGTH)
        for choice in self.choices:
            _check_length("text_too_long", choice, MAX_CHOICE_LENGTH)

    @property
    def size(self) -> int:
        return super().size + sum(map(len, (self.source, self.text, self.reason, *self.choices)))


@dataclass(frozen=True, slots=True, kw_only=True)
class Assignment(Activity):
    """Work on the screen at `link`. A member submits `limit` times or, if that is 1, replaces their work."""

    limit: int = 1

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_range("limit", self.limit, 1, MAX_SUBMISSION_LIMIT)

    @property
    def is_replaceable(self) -> bool:
        return self.limit == 1


@dataclass(frozen=True, slots=True, kw_only=True)
class Collection(Assignment):
    """An assignment whose view shows the submissions."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Competition(Assignment):
    """An assignment on the dataset that the query `table_query` describes. Every submission counts."""

    table_query: str
    is_regression: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        _check_length("link_too_long", self.table_query, MAX_LINK_LENGTH)

    @property
    def score_format(self) -> str:
        """The number format of R² or of accuracy."""
        return ".3f" if self.is_regression else ".1%"

    @property
    def size(self) -> int:
        return super().size + len(self.table_query)

    @property
    def is_replaceable(self) -> bool:
        return False


@dataclass(frozen=True, slots=True, kw_only=True)
class Vote(Record):
    GROUP = "votes"
    activity_id: int
    round: int
    member_id: str
    choice: int  # from 1

    def __post_init__(self) -> None:
        _check_range("choice", self.choice, 1, len(CHOICE_LETTERS))

    @property
    def group(self) -> str:
        return f"{self.GROUP}/{self.activity_id}/{self.round}"

    @property
    def name(self) -> str:
        return self.member_id

    @property
    def owner_id(self) -> str:
        return self.member_id


@dataclass(frozen=True, slots=True, kw_only=True)
class Submission(Record):
    """A view's parameters as a `query`, with the `scores` that the server has computed for them."""

    GROUP = "submissions"
    activity_id: int
    member_id: str
    id: int  # the time of its arrival, or 0 if the member's next submission replaces it
    query: str
    scores: dict[str, float] = field(default_factory=dict, hash=False)
    is_removed: bool = False

    def __post_init__(self) -> None:
        _check_length("submission_too_long", self.query, MAX_SUBMISSION_LENGTH)

    @property
    def group(self) -> str:
        return f"{self.GROUP}/{self.activity_id}"

    @property
    def name(self) -> str:
        return f"{self.member_id}/{self.id}"

    @property
    def owner_id(self) -> str:
        return self.member_id

    @property
    def size(self) -> int:
        return 2 * RECORD_OVERHEAD + len(self.query)

    @property
    def params(self) -> dict[str, str]:
        return dict(parse_qsl(self.query, keep_blank_values=True))

    def get_value[T](self, parameter: Parameter[T]) -> T:
        """Return the submitted value of `parameter`, or its default if that is missing or invalid."""
        try:
            return parameter.parse(self.params[parameter.name])
        except KeyError, ValueError:
            return parameter.default
