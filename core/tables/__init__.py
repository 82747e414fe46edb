"""Reads a file as raw cells and a schema, and parses the cells by that schema.

Nothing is changed silently: an assumption gives a note, and an ambiguity a question.
"""

from core.tables.reader import read_table
from core.tables.records import Note, Question, Table
from core.tables.schema import ReadOptions

__all__ = ["Note", "Question", "ReadOptions", "Table", "read_table"]
