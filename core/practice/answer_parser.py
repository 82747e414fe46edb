"""Parses a number as a pupil types it: 0,875 or .875 or 87.5 % or 7/8."""

import re
from dataclasses import dataclass

from core.exceptions import DataError
from core.numbers import DECIMAL_MARK_BY_LANGUAGE, list_readings

MAX_ANSWER_LENGTH = 60
MAX_MAGNITUDE = 1e12
MAX_EXPONENT = 12
ASCII_EQUIVALENTS = str.maketrans("−–—‐⁄÷:’", "----///'")
# Other ways to write a number: "about 3", "(-3)", "minus 3", "7 out of 8", and a price such as "12,-".
PHRASE_REPLACEMENTS = {
    r"^(?:about|ca\.?|etwa|rund) ": "",
    r"^\((.+)\)$": r"\1",
    r"^minus ": "-",
    r"(?<=\d) (?:out of|of|von) (?=\d)": "/",
    r"(?<=\d)[.,]-": "",
}
# Only delimits a numeral within the answer. core/numbers.py decides whether it is a number.
NUMERAL_REGEX = r"[-+]?[ ]?[0-9.,](?:[0-9.,' ]*[0-9.,])?(?:e[-+]?[0-9]+)?"
ANSWER_PATTERN = re.compile(
    rf"""(?: .*[=≈] )? [ ]? (?P<sign> -(?=[ ]?[€£$]) )? [ ]? [€£$~]? [ ]?
    (?P<numerator> {NUMERAL_REGEX} ) (?: [ ]?/[ ]? (?P<denominator> {NUMERAL_REGEX} ) )? [ ]?
    (?: (?P<percent> % | per[ ]?cent | prozent ) [a-z ]* | [a-zäöü°€£$] [a-zäöüß°²/ ]* )? [.…]*""",
    re.VERBOSE,
)


@dataclass(frozen=True)
class ParsedAnswer:
    """Two `numbers` if the text is ambiguous, as 1,250 is. A percentage is already divided by 100."""

    numbers: tuple[float, ...]
    is_percent: bool = False


def clean_text(text: str, max_length: int) -> str:
    """Return `text` on one line, with at most `max_length` characters and none that cannot be printed.

    The two joiners stay, since Persian and Indic names need them.
    """
    words = ("".join(c for c in word if c.isprintable() or c in "\u200c\u200d") for word in text.split())
    return " ".join(filter(None, words))[:max_length].rstrip()


def _parse_numeral(numeral: str, lang: str) -> list[float]:
    """Return the values of `numeral`: a single mark is a decimal mark, or else groups thousands in `lang`."""
    readings = list_readings(re.sub(r"^([-+]?) ", r"\1", numeral).rstrip("."))
    if not readings:
        raise DataError("not_a_number")
    decimal_reading = min(readings.values(), key=abs)
    numbers = [decimal_reading, readings.get(DECIMAL_MARK_BY_LANGUAGE[lang], decimal_reading)]
    exponent = numeral.partition("e")[2]
    if abs(int(exponent or 0)) > MAX_EXPONENT or max(map(abs, numbers)) >= MAX_MAGNITUDE:
        raise DataError("out_of_range")
    return numbers


def parse_answer(text: str, lang: str) -> ParsedAnswer:
    """Return the numbers that `text` can mean in `lang`. Raise DataError if there are none.

    Text before an equals sign, and a unit after the number, are ignored.
    """
    normalized = " ".join(text.lower().translate(ASCII_EQUIVALENTS).split())
    for pattern, replacement in PHRASE_REPLACEMENTS.items():
        normalized = re.sub(pattern, replacement, normalized)
    if not normalized:
        raise DataError("empty")
    match = ANSWER_PATTERN.fullmatch(normalized) if len(normalized) <= MAX_ANSWER_LENGTH else None
    if not match:
        raise DataError("not_a_number")
    numerators = _parse_numeral(match["numerator"], lang)
    denominators = _parse_numeral(match["denominator"] or "1", lang)
    if 0 in denominators:
        raise DataError("division_by_zero")
    divisor = (100 if match["percent"] else 1) * (-1 if match["sign"] else 1)
    numbers = (numerator / denominator / divisor for numerator in numerators for denominator in denominators)
    return ParsedAnswer(tuple(dict.fromkeys(numbers)), is_percent=bool(match["percent"]))
