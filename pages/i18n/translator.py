"""Translated texts from data/text, with numbers formatted for each language."""

import tomllib
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache
from numbers import Real
from pathlib import Path
from string import Formatter
from threading import Lock
from typing import TYPE_CHECKING, Any

from core.expressions import Calculation
from core.rounding import count_decimals
from pages.i18n.markdown import Markdown, escape_markdown

if TYPE_CHECKING:  # the home page must not wait for pandas
    from core.datasets.catalog import Dataset
    from core.model_selection.splits import Split

LANGUAGES = ("en", "de")
TEXT_DIRECTORY = Path(__file__).parents[2] / "data" / "text"
THIN_SPACE = "\u202f"

_parse_lock = Lock()


@cache
def _parse_texts(name: str) -> dict[str, Any]:
    return tomllib.loads((TEXT_DIRECTORY / f"{name}.toml").read_text(encoding="utf-8"))


@cache
def load_texts(name: str) -> dict[str, Any]:
    """Return the parsed file data/text/`name`.toml."""
    with _parse_lock:  # otherwise each session that reconnects after a restart parses it too
        return _parse_texts(name)


@lru_cache(10_000)
def _find_entry(name: str, key: str) -> Any:
    entry: Any = load_texts(name)
    for part in key.split("."):
        entry = entry and entry.get(part)
    return entry


@dataclass(frozen=True)
class Translator:
    """One lesson's texts in one language. A key that the lesson lacks falls back to common.toml."""

    lang: str
    lesson: str = "common"

    def __call__(self, key: str, /, **values: Any) -> Markdown:
        """Return the text at `key` as Markdown, with `values` filled in. String values are escaped."""
        escaped = {
            name: escape_markdown(value) if isinstance(value, str) else value
            for name, value in values.items()
        }
        return Markdown(self.format_plain(key, **escaped))

    def format_plain(self, key: str, /, **values: Any) -> str:
        """Return the text at `key` with unescaped `values`, for charts, scripts and select boxes."""
        template = self.find_entry(key)[self.lang]
        return _LocalizedFormatter(self).format(template, **values) if values else template

    def find_argument(self, name: str) -> str:
        """Return scikit-learn's name for the parameter `name`, or "" if there is none to add."""
        argument = self.find_entry(f"parameters.{name}.argument") or ""
        label = (self.find_entry(f"parameters.{name}.label") or {}).get(self.lang, "")
        return "" if len(argument) == 1 and label.endswith(f" {argument}") else argument  # such as C

    def for_lesson(self, lesson: str) -> Translator:
        """Return a translator for the text file `lesson` in the same language."""
        return Translator(self.lang, lesson)

    def find_entry(self, key: str) -> Any:
        """Return the raw entry at the dotted `key`, or None."""
        return _find_entry(self.lesson, key) or _find_entry("common", key) or None

    def format_number(self, value: float | Calculation | None, spec: str = "") -> str:
        """Return `value` in the format `spec`, or else with up to four significant digits."""
        if isinstance(value, Calculation):
            return self.format_number(value.value, spec or value.format_spec)
        if value is None:
            return self.format_plain("undefined")
        grouping = "," if abs(value) >= 10_000 else ""  # a year is not 1,970
        sign, spec = ("+", spec[1:]) if spec.startswith("+") else ("", spec)
        digits = format(value, f"{sign}z{grouping}{spec or f'.{min(count_decimals(value), 15)}f'}")
        if not spec and "." in digits:
            digits = digits.rstrip("0").rstrip(".")
        if self.lang == "de":
            digits = digits.translate({ord(","): THIN_SPACE, ord("."): ",", ord("%"): f"{THIN_SPACE}%"})
        return digits.replace("-", "−")

    def format_numbers(self, values: Iterable[float | Calculation | None], spec: str = "") -> list[str]:
        """Return each of `values` in the format `spec`."""
        return [self.format_number(value, spec) for value in values]

    def format_exact(self, value: float) -> str:
        """Return `value` with up to 12 significant digits, as it was typed or measured."""
        return self.format_number(value, ".12g")

    def get_column_label(self, dataset: Dataset, name: str) -> str:
        """Return the translated name and unit of the column `name` of `dataset`."""
        return self._get_dataset_label(dataset, "columns", name)

    def get_value_label(self, dataset: Dataset, name: str) -> str:
        """Return the translation of the class or category `name` of `dataset`."""
        return self._get_dataset_label(dataset, "values", name)

    def get_feature_label(self, split: Split, column: str) -> str:
        """Return the label of `column` of the X of `split`, which may be a one-hot column."""
        feature, category = split.get_source_feature(column)
        name = self.get_column_label(split.dataset, feature)
        return name if category is None else f"{name} = {self.get_value_label(split.dataset, category)}"

    def join_items(self, items: list[str]) -> str:
        """Return `items` as an enumeration: "a, b and c"."""
        return f" {self.format_plain('and')} ".join(filter(None, [", ".join(items[:-1]), items[-1]]))

    def _get_dataset_label(self, dataset: Dataset, section: str, name: str) -> str:
        return (
            load_texts("sets")["sets"].get(dataset.id, {}).get(section, {}).get(name, {}).get(self.lang, name)
        )


class _LocalizedFormatter(Formatter):
    """`str.format` with localized numbers, and with plurals: "{n} {n:row|rows}"."""

    def __init__(self, translator: Translator) -> None:
        self.translator = translator

    def format_field(self, value: Any, format_spec: str) -> str:
        if "|" in format_spec:
            return format_spec.split("|")[int(value != 1)]
        if value is None or isinstance(value, Real | Calculation):
            return self.translator.format_number(value, format_spec)  # type: ignore[arg-type]
        return format(value, format_spec)
