"""The grammar of numbers as people write them, for uploads, pasted values and typed answers alike.

The patterns work in both `re` and Arrow, so core/tables applies the same ones to whole columns.
"""

import re
from collections.abc import Iterable
from typing import Literal

DecimalMark = Literal[".", ","]

DECIMAL_MARKS: tuple[DecimalMark, ...] = (".", ",")
DECIMAL_MARK_BY_LANGUAGE: dict[str, DecimalMark] = {"en": ".", "de": ","}
THOUSANDS_MARKS = {".": ",", ",": "."}  # by decimal mark
SYMBOL_PATTERN = r"%|‰|US\$|[€$£¥₹]|EUR|USD|CHF|GBP"  # before or after the digits
UNIT_PATTERN = rf"{SYMBOL_PATTERN}|°C|°F|km/h|[kcm]?m[²³]?|[km]?g|ml|l|min|h|s|kWh|kW"  # after them
# Valid with either decimal mark, but with different values: 1.250 and 1,250.
AMBIGUOUS_PATTERN = r"[+-]?[1-9][0-9]{0,2}[.,][0-9]{3}"
# Applied in order, these reduce a formatted number to its sign, digits, marks and exponent.
FORMATTING_RULES = (
    ("[\u00a0\u202f\u2009]", " "),
    ("[−–]", "-"),
    (r"^\(([^0-9]*[0-9].*)\)$", r"-\1"),  # an accountant's minus
    (rf"^([+-]?) ?(?:{SYMBOL_PATTERN}) ?", r"\1"),
    (rf"([0-9.,-]) ?(?:{UNIT_PATTERN})$", r"\1"),
    (r"([0-9])[.,]-$", r"\1"),  # a round price: 12,-
    (r"^(.*[.,][0-9]+)-$", r"-\1"),  # a trailing minus needs decimals, because 2- is a school grade
    ("[ ’]", "'"),  # a space and an apostrophe can only group thousands
)


def build_number_pattern(decimal_mark: DecimalMark) -> str:
    """Return the pattern of a number with `decimal_mark`, after `FORMATTING_RULES`."""
    grouped = (rf"[1-9][0-9]{{0,2}}(?:[{mark}][0-9]{{3}})+" for mark in (THOUSANDS_MARKS[decimal_mark], "'"))
    integer = "|".join(["[0-9]+", *grouped])
    return rf"[+-]?(?:(?:{integer})(?:[{decimal_mark}][0-9]*)?|[{decimal_mark}][0-9]+)(?:[eE][+-]?[0-9]+)?"


def get_float_replacements(decimal_mark: DecimalMark) -> tuple[tuple[str, str], ...]:
    """Return the replacements that turn a match of `build_number_pattern` into the syntax of `float`."""
    return ("'", ""), (THOUSANDS_MARKS[decimal_mark], ""), (decimal_mark, ".")


def strip_formatting(text: str) -> str:
    """Return `text` without currency, percent sign or unit, and with an ASCII minus in front."""
    text = text.strip()
    for pattern, replacement in FORMATTING_RULES:
        text = re.sub(pattern, replacement, text)
    return text


def find_unit(text: str) -> str:
    """Return the currency, percent sign or unit of the number `text`, or "" if it has none."""
    match = re.search(rf"({SYMBOL_PATTERN})|({UNIT_PATTERN})\)?$", text.strip())
    return match[1] or match[2] if match else ""


def list_readings(text: str) -> dict[DecimalMark, float]:
    """Return the value of `text` under each decimal mark with which it is a number. 12 % is 12."""
    stripped, readings = strip_formatting(text), {}
    for decimal_mark in DECIMAL_MARKS:
        if re.fullmatch(build_number_pattern(decimal_mark), stripped):
            digits = stripped
            for old, new in get_float_replacements(decimal_mark):
                digits = digits.replace(old, new)
            readings[decimal_mark] = float(digits)
    return readings


def parse_number(text: str, decimal_mark: DecimalMark) -> float | None:
    """Return `text` read with `decimal_mark`, or with the other mark if only that fits, or else None."""
    readings = list_readings(text)
    return readings.get(decimal_mark, next(iter(readings.values()), None))


def infer_decimal_mark(texts: Iterable[str]) -> DecimalMark | None:
    """Return the decimal mark that some of `texts` require and none contradicts, if there is one."""
    required = {mark for readings in map(list_readings, texts) if len(readings) == 1 for mark in readings}
    return required.pop() if len(required) == 1 else None
