"""A script made of commented cells, with generated imports and requirements."""

import builtins
import json
import math
import textwrap
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from symtable import SymbolTable, symtable
from typing import Any

from core.tables.writer import CsvFile
from pages.export.requirements import PYTHON_VERSION, list_requirements

LINE_LENGTH = 88
MODULE_IMPORTS = {
    "sys": "import sys",
    "np": "import numpy as np",
    "pd": "import pandas as pd",
    "plt": "import matplotlib.pyplot as plt",
}
# The scikit-learn modules that are searched, in order, for a name that a script does not define.
SKLEARN_MODULES = (
    "model_selection pipeline preprocessing metrics dummy neighbors tree linear_model datasets compose "
    "impute feature_selection inspection ensemble svm naive_bayes neural_network cluster base "
    "feature_extraction.text"
)


@dataclass(frozen=True)
class Cell:
    comment: str
    code: str
    files: tuple[Path | CsvFile, ...] = ()  # the data files that the code reads
    is_plot: bool = False  # then only the notebook has it

    def __str__(self) -> str:
        lines = (line for text in self.comment.splitlines() for line in textwrap.wrap(text, LINE_LENGTH - 2))
        return "".join(f"# {line}\n" for line in lines) + self.code.strip()


def format_literal(value: Any) -> str:
    """Return Python source for `value`: a plain value, or a step held as a partial. Text is always quoted."""
    match value:
        case partial():
            keywords = (f"{name}={format_literal(item)}" for name, item in value.keywords.items())
            return f"{value.func.__name__}({', '.join([*map(format_literal, value.args), *keywords])})"
        case str():
            return json.dumps(value, ensure_ascii=False)
        case list() | tuple():
            brackets = "[]" if isinstance(value, list) else ("(", ",)" if len(value) == 1 else ")")
            return f"{brackets[0]}{', '.join(map(format_literal, value))}{brackets[1]}"
        case dict():
            return (
                "{"
                + ", ".join(f"{format_literal(key)}: {format_literal(item)}" for key, item in value.items())
                + "}"
            )
        case float():
            return repr(float(value)) if math.isfinite(value) else f'float("{value}")'
        case _:
            if not callable(value):
                return str(value)
            return (
                value.__name__
                if getattr(value, "__module__", "").startswith("sklearn")
                else f"np.{value.__name__}"
            )


def wrap_items(start: str, items: Iterable[str], end: str) -> str:
    """Return `items` between `start` and `end`, on one line if that fits and else on indented lines."""
    parts = list(items)
    if len(line := start + ", ".join(parts) + end) <= LINE_LENGTH:
        return line
    lines = [start]
    for part in parts:
        if len(lines) == 1 or len(lines[-1]) + len(part) + 2 > LINE_LENGTH:
            lines.append("   ")
        lines[-1] += f" {part},"
    return "\n".join([*lines, end])


def _list_scopes(table: SymbolTable) -> list[SymbolTable]:
    return [table, *(scope for child in table.get_children() for scope in _list_scopes(child))]


def generate_imports(code: str) -> str:
    """Return an import statement for each name that `code` uses but does not define."""
    symbols = [
        name for scope in _list_scopes(symtable(code, "script", "exec")) for name in scope.get_symbols()
    ]
    defined = {
        name.get_name() for name in symbols if name.is_assigned() or name.is_imported() or name.is_parameter()
    }
    missing = {name.get_name() for name in symbols} - defined - set(dir(builtins))
    names_by_module: dict[str, list[str]] = {}
    for name in sorted(missing - set(MODULE_IMPORTS)):
        modules = (import_module(f"sklearn.{module}") for module in SKLEARN_MODULES.split())
        names_by_module.setdefault(next(m.__name__ for m in modules if name in vars(m)), []).append(name)
    lines = [line for alias, line in MODULE_IMPORTS.items() if alias in missing]
    for module_name, imported_names in sorted(names_by_module.items()):
        line = f"from {module_name} import {', '.join(imported_names)}"
        lines.append(
            line
            if len(line) <= LINE_LENGTH
            else wrap_items(f"from {module_name} import (", imported_names, ")")
        )
    return "\n".join(lines)


def list_files(cells: Iterable[Cell]) -> list[Path | CsvFile]:
    """Return each data file that `cells` read, once."""
    return list(dict.fromkeys(file for cell in cells for file in cell.files))


def _format_metadata(code: str) -> str:
    """Return the inline script metadata (PEP 723) that declares the requirements of `code`."""
    dependencies = format_literal(list_requirements(code))
    return f'# /// script\n# requires-python = ">={PYTHON_VERSION}"\n# dependencies = {dependencies}\n# ///'


def build_script(cells: Iterable[Cell]) -> str:
    """Return `cells` as a Python script with its requirements and imports, and without plots."""
    body = "\n\n".join(str(cell) for cell in cells if not cell.is_plot)
    code = f"{generate_imports(body)}\n\n{body}".strip()
    return f"{_format_metadata(code)}\n\n{code}\n"
