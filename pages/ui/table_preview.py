"""The preview of a table: its schema above its first rows, and the notes on how it was read."""

import pandas as pd
import streamlit as st

from core.tables import Question, Table
from core.tables.schema import ColumnSchema
from pages.i18n.translator import Translator
from pages.ui import tabs

MAX_COLUMNS, MAX_VISIBLE_NOTES = 40, 5
ROUTINE_NOTE_KEYS = ("missing", "renamed")
CONTROL_NOTE_KEYS = ("encoding", "integer_codes")  # each is shown with a control of its own


def format_schema(t: Translator, schema: ColumnSchema) -> str:
    """Return the notation and the unit in `schema`, as plain text."""
    match schema.type:
        case "number":
            notation = {".": "1,234.5", ",": "1.234,5", None: ""}[schema.decimal_mark]
            return " ".join(filter(None, [notation, schema.unit]))
        case "date":
            return t.format_plain("days_since", date=schema.date_origin)
        case "duration":
            return t.format_plain("duration_unit")
    return ""


def _format_value(t: Translator, schema: ColumnSchema, cell: str, value: str | float) -> str:
    if pd.isna(value):
        return ""
    if isinstance(value, str):
        return value[:40]
    return t.format_exact(value) if schema.type == "number" else f"{cell[:25]} = {t.format_number(value)}"


def render_preview(t: Translator, key: str, table: Table) -> None:
    """Render the schema and the first rows of `table`, column by column, in the container `key`."""
    row_count = len(table.cells)
    labels = [t.format_plain(f"schema_rows.{name}") for name in ("type", "format", "missing")]
    columns = [(t.format_plain("line"), [*labels, *map(str, table.line_numbers[:row_count])])]
    for schema in table.schema.columns[:MAX_COLUMNS]:
        pairs = zip(table.cells[schema.name], table.frame[schema.name][:row_count], strict=True)
        column_type, codes = t.format_plain(f"column_types.{schema.type}"), " ".join(schema.missing_codes[:4])
        values = (_format_value(t, schema, cell, value) for cell, value in pairs)
        columns.append((schema.name[:60], [column_type, format_schema(t, schema), codes, *values]))
    with st.container(key=f"preview-{key}"):
        tabs.render_table(columns)


def render_notes(t: Translator, table: Table) -> None:
    """Render the notes of `table` that are not questions."""
    notes = (
        note for note in table.notes if not isinstance(note, Question) and note.key not in CONTROL_NOTE_KEYS
    )
    # Notes on possible misreadings come first, so that routine ones cannot push them into the expander.
    ordered = sorted(notes, key=lambda note: note.key in ROUTINE_NOTE_KEYS)
    lines = [f"- {t(f'notes.{note.key}', **note.values)}" for note in ordered]
    if lines:
        st.markdown("\n".join(lines[:MAX_VISIBLE_NOTES]))
    if hidden := lines[MAX_VISIBLE_NOTES:]:
        st.expander(t("more_notes", n=len(hidden))).markdown("\n".join(hidden))
