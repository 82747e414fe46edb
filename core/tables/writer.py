"""CSV files for download, escaped so that a spreadsheet does not evaluate their text."""

from dataclasses import dataclass

import pandas as pd

# A spreadsheet evaluates a cell that starts with one of these. A leading apostrophe escapes it.
FORMULA_PATTERN = r"[=+\-@\t\r]"
HARMLESS_PATTERN = (
    r"[+-]+|[+-][0-9][0-9.,' ]*(?:[eE][+-]?[0-9]+)? ?[%€$£]?"  # a sign alone, or a signed number
)


def _is_formula(texts: pd.Series) -> pd.Series:
    return texts.str.match(FORMULA_PATTERN) & ~texts.str.fullmatch(HARMLESS_PATTERN)


def _escape_formulas(texts: pd.Series) -> pd.Series:
    return texts.mask(_is_formula(texts), "'" + texts)


def format_csv(frame: pd.DataFrame, *, separator: str = ",", has_header: bool = True) -> bytes:
    """Return `frame` as CSV with `separator`, and with formulas in its text cells and names escaped."""
    columns = (frame.iloc[:, i] for i in range(frame.shape[1]))
    escaped = [
        column if pd.api.types.is_numeric_dtype(column) else _escape_formulas(column) for column in columns
    ]
    names = _escape_formulas(pd.Series(frame.columns, dtype="str")).tolist()
    text = pd.concat(escaped, axis=1).to_csv(
        sep=separator, index=False, header=has_header and names, lineterminator="\n"
    )
    return text.encode("utf-8-sig")  # Excel takes a file for UTF-8 only if it has a byte order mark


@dataclass(frozen=True, eq=False)
class CsvFile:
    """A file whose content is generated on demand."""

    name: str
    frame: pd.DataFrame

    @property
    def text_columns(self) -> list[str]:
        return list(self.frame.select_dtypes(exclude="number"))

    @property
    def has_escaped_names(self) -> bool:
        return bool(_is_formula(pd.Series(self.frame.columns, dtype="str")).any())

    @property
    def has_escaped_cells(self) -> bool:
        return any(_is_formula(self.frame[name]).any() for name in self.text_columns)

    def read_bytes(self) -> bytes:
        """Return the file's content, as `Path.read_bytes` does."""
        return format_csv(self.frame)
