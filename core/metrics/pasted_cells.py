"""Splits pasted text into cells: one a line, a list on one line, two columns, or printed Python output."""

import re
from enum import StrEnum, auto

from core.exceptions import DataError
from core.numbers import SYMBOL_PATTERN, list_readings

QUOTED_PATTERN = re.compile(r"""(?<![^\s,;])(?:'[^']*'|"[^"]*")(?![^\s,;])""")
# Tried in order on a line of numbers. The last two keep a detached unit or currency sign with its number.
NUMBER_SEPARATORS = (r",?\s+", r",\s+", "/", r"(?<=[^\d\s.,])\s+", rf"(?<!\s)\s+(?={SYMBOL_PATTERN})")
PANDAS_FOOTER_PATTERN = re.compile(r"^(?:(?:Name|Freq|Length): .*)?dtype: |^Categories \(\d+, ", re.M)
ARRAY_PATTERN = re.compile(r"(?:<\w+>\s*|[\w.]+\()?\[(?P<body>.*)\](?:(?:,\s+\w+=[^\[\]]*)?\))?", re.S)
NUMPY_SCALAR_PATTERN = re.compile(r"""\bnp\.(?:\w+\(('[^']*'|"[^"]*"|[^()]*)\)|(True|False)_)""")
INNER_ARRAY_PATTERN = re.compile(r"\[([^\[\]]*)\]")
ELLIPSIS_PATTERN = re.compile(r"(?<![^\s,])(?:\.{2,3}|…)(?![^\s,])")
INDEX_SEPARATOR = r"\s{2,}|\t"


class Assumption(StrEnum):
    """A decision about ambiguous input, which the view reports. The values are text keys."""

    BOTH_IN_ACTUAL = auto()
    BOTH_IN_PREDICTED = auto()
    COMMAS = auto()  # commas separate values
    DECIMAL_COMMA = auto()
    MIXED_DECIMAL_MARKS = auto()
    HEADER = auto()
    NO_HEADER = auto()  # the first row is data, although its labels never recur
    SWAPPED = auto()  # the header names the predictions first
    CODES = auto()  # integers are class labels
    MERGED = auto()  # different spellings are one class
    DISJOINT_LABELS = auto()  # no label occurs in both columns


def is_number(cell: str) -> bool:
    """Return whether `cell` is a number with either decimal mark."""
    return bool(list_readings(cell))


def _mask_quoted(line: str) -> str:
    """Return `line` with each quoted label replaced by equally many underscores."""
    return QUOTED_PATTERN.sub(lambda match: "_" * len(match[0]), line)


def _split_unquoted(line: str, separator: str) -> list[str]:
    """Return `line` split at each match of the pattern `separator` outside quotes."""
    bounds = [0, *(i for match in re.finditer(separator, _mask_quoted(line)) for i in match.span()), None]
    return [line[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True)]


def _split_lines(text: str) -> list[str]:
    """Return the lines of `text` without leading and trailing blank ones. Any other is a missing value."""
    lines = text.splitlines()
    non_blank_indices = [i for i, line in enumerate(lines) if line.strip()]
    return lines[non_blank_indices[0] : non_blank_indices[-1] + 1] if non_blank_indices else []


def _split_values(line: str, is_comma_separated: bool) -> list[str]:
    """Return the values of an input that consists of the single `line`."""
    line = line.strip().rstrip(",;")
    for separator in ("[\t;]", " / "):
        if len(cells := _split_unquoted(line, separator)) > 1:
            return cells
    for separator in NUMBER_SEPARATORS:
        if len(cells := _split_unquoted(line, separator)) > 1 and all(map(is_number, cells)):
            return cells
    if "," in _mask_quoted(line):
        return _split_unquoted(line, ",") if is_comma_separated else [line]
    return [line] if is_number(line) else _split_unquoted(line, r"\s+")


def _split_array(body: str) -> list[str]:
    """Return the elements of a printed list or array, whose `body` is the text between the outer brackets."""
    body = NUMPY_SCALAR_PATTERN.sub(r"\1\2", " ".join(body.splitlines()))
    if ELLIPSIS_PATTERN.search(_mask_quoted(body)):
        raise DataError("abbreviated")
    if not body.startswith("["):
        return _split_values(body, is_comma_separated=True) if body else []
    rows = [_split_values(row, is_comma_separated=True) for row in INNER_ARRAY_PATTERN.findall(body)]
    if len(rows) > 1 and (column_count := max(map(len, rows))) > 1:
        raise DataError("array_columns", count=column_count)
    return [cell for row in rows for cell in row]


def _split_series(lines: list[str]) -> list[str]:
    """Return the values in the `lines` of a printed Series, without its index and the index's name."""
    if any(ELLIPSIS_PATTERN.fullmatch(line.split()[0]) for line in lines if line.strip()):
        raise DataError("abbreviated")
    rows = [re.split(INDEX_SEPARATOR, line.strip()) for line in lines if line.strip()]
    if all(len(row) == 1 for row in rows):  # copying has collapsed the padding
        rows = [row[0].split(maxsplit=1) for row in rows]
    if len(rows) > 1 and len(rows[0]) < len(rows[1]):
        rows = rows[1:]
    return [row[-1] if len(row) > 1 else "" for row in rows]


def split_printed(text: str) -> list[str] | None:
    """Return the cells of `text` if it is a printed list, NumPy array or pandas Series, and else None."""
    footer = PANDAS_FOOTER_PATTERN.search(text)
    content = text[: footer.start()] if footer else text
    if array := ARRAY_PATTERN.fullmatch(content.strip()):
        body = array["body"].strip()
        if body.startswith("[") or "]" not in _mask_quoted(body):  # not labels such as [a] and [b]
            return _split_array(body)
    lines = _split_lines(content)
    has_index = len(lines) > 1 and all(
        re.fullmatch(r"(?:\d+ {2,}\S+(?: \S+)*|[. ]+)", line.strip()) for line in lines[1:]
    )
    return _split_series(lines) if footer or has_index else None


def _split_two_columns(lines: list[str], separator: str) -> list[list[str]]:
    rows = [_split_unquoted(line.rstrip(), separator) for line in lines]
    for row_number, cells in enumerate(rows, start=1):
        if len(cells) != 2:
            raise DataError("column_count", row=row_number, count=len(cells))
    return [list(column) for column in zip(*rows, strict=True)]


def _split_raw_columns(texts: tuple[str, str]) -> tuple[list[list[str]], list[Assumption]]:
    printed = [split_printed(text) for text in texts]
    inputs = [_split_lines(text) if cells is None else [] for text, cells in zip(texts, printed, strict=True)]
    sources = (Assumption.BOTH_IN_ACTUAL, Assumption.BOTH_IN_PREDICTED)
    for source, lines, other_text in zip(sources, inputs, texts[::-1], strict=True):
        for separator in "\t;" if other_text.strip() else "\t;,":
            if len(lines) > 1 and any(separator in _mask_quoted(x).strip().rstrip(separator) for x in lines):
                assumptions = [source, Assumption.COMMAS] if separator == "," else [source]
                return _split_two_columns(lines, separator), assumptions
    # "1,5" alone is one number. If the other input is "1,2,3", which can only be a list, it is a list too.
    single_lines = [lines[0].strip() for lines in inputs if len(lines) == 1]
    is_comma_separated = any(len(cells or ()) > 1 for cells in printed) or any(
        "," in line and (line.count(",") > 1 or not is_number(line)) for line in single_lines
    )
    columns = [
        cells or (_split_values(lines[0], is_comma_separated) if len(lines) == 1 else lines)
        for cells, lines in zip(printed, inputs, strict=True)
    ]
    is_ambiguous = any(
        re.search(r"\d,\d", line) and _split_values(line, is_comma_separated) != _split_values(line, False)
        for line in single_lines
    )
    return columns, [Assumption.COMMAS] if is_ambiguous else []


def split_columns(actual: str, predicted: str) -> tuple[list[list[str]], list[Assumption]]:
    """Return the unquoted cells of both columns, and the assumptions made.

    Either of the texts `actual` and `predicted` may contain both columns.
    """
    columns, assumptions = _split_raw_columns((actual, predicted))
    return [[" ".join(cell.split()).strip("\"'") for cell in column] for column in columns], assumptions
