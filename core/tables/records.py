"""The results of reading a table."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any

import pandas as pd

from core.parameters import format_ranges
from core.tables.schema import ColumnType, Correction, ReadOptions, Schema


@dataclass(frozen=True)
class Note:
    """`key` names a message template under `notes` in the texts, and `values` fill its placeholders."""

    key: str
    values: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class Reading:
    """One answer to a question. `key` names its text, and `corrections` select it."""

    key: str
    corrections: tuple[Correction, ...]
    values: dict[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, kw_only=True)
class Question(Note):
    """A note on an ambiguity. Until the user answers, the first of `readings` applies."""

    readings: tuple[Reading, ...]

    def is_answered(self, options: ReadOptions) -> bool:
        """Return whether `options` set the fields in question, to one of the readings or to another value."""
        return all(options.has_field(item.column, item.field) for item in self.readings[0].corrections)

    def find_answer(self, options: ReadOptions) -> Reading | None:
        """Return the reading that `options` select, if any."""
        return next(
            (reading for reading in self.readings if options.has_corrections(reading.corrections)), None
        )


def make_note(key: str, **values: Any) -> Note:
    """Return the note `key` with `values`."""
    return Note(key, values)


def make_question(key: str, readings: Sequence[Reading], **values: Any) -> Question:
    """Return the question `key` with `values`, and `readings` as its answers."""
    return Question(key, values, readings=tuple(readings))


def make_line_notes(key: str, line_numbers: Sequence[int], **values: Any) -> list[Note]:
    """Return a list with the note `key` about `line_numbers`, or an empty list if there are none."""
    if not len(line_numbers):
        return []
    return [make_note(key, lines=format_ranges(line_numbers, max_ranges=6), n=len(line_numbers), **values)]


@dataclass(frozen=True, eq=False)
class Grid:
    """A file's stripped cells, indexed by line number. A cell is "" if empty, and NaN past its line's end."""

    cells: pd.DataFrame
    encoding: str = ""
    separator: str = ""
    notes: tuple[Note, ...] = ()
    # From an ARFF header: the line that holds the names, and the types by column index.
    declared_header: int = 0
    declared_types: dict[int, ColumnType] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Table:
    """The parsed rows, and how they were read. `notes` include the questions."""

    frame: pd.DataFrame
    notes: tuple[Note, ...]
    schema: Schema
    line_numbers: pd.Index  # of each row, in the file
    cells: pd.DataFrame  # the raw text of the first rows

    @property
    def questions(self) -> tuple[Question, ...]:
        return tuple(note for note in self.notes if isinstance(note, Question))

    @property
    def column_types(self) -> dict[str, ColumnType]:
        return {column.name: column.type for column in self.schema.columns}
