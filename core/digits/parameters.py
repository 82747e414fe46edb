"""The lesson's query parameters, and the URL formats of strokes, pixels and labeled examples."""

import re
from dataclasses import dataclass
from itertools import batched
from string import ascii_lowercase, ascii_uppercase, digits
from typing import NamedTuple

from core.digits.raster import MAX_INK, PIXEL_COUNT, SIDE, Pixels
from core.parameters import (
    BoolParameter,
    ChoiceParameter,
    IntParameter,
    Parameter,
    StringParameter,
    parse_members,
)

COORDINATE_ALPHABET = f"{ascii_uppercase}{ascii_lowercase}{digits}-_"  # one character for each coordinate
INK_ALPHABET = f"{digits}{ascii_lowercase}"[: MAX_INK + 1]
PIXELS_PATTERN = f"[{INK_ALPHABET}]{{{PIXEL_COUNT}}}"
MAX_POINT_COUNT, MAX_EXAMPLE_COUNT, MAX_CLASS_COUNT = 1000, 60, 4

type Strokes = tuple[tuple[tuple[int, ...], ...], ...]  # each stroke is a sequence of (x, y) points


class Example(NamedTuple):
    """A picture of the class with the index `label`."""

    label: int
    pixels: Pixels


def format_pixels(pixels: Pixels) -> str:
    """Return `pixels` with one character for each."""
    return "".join(INK_ALPHABET[ink] for ink in pixels)


def format_example(example: Example) -> str:
    """Return `example` as its label and its pixels."""
    return f"{example.label}{format_pixels(example.pixels)}"


@dataclass(frozen=True)
class StrokesParameter(Parameter[Strokes]):
    """Strokes separated by ".", each with two characters for every point."""

    def parse(self, text: str) -> Strokes:
        items = text.split(".") if text else []
        self._check_text(
            sum(map(len, items)) <= 2 * MAX_POINT_COUNT, f"at most {MAX_POINT_COUNT} points", text
        )
        is_valid = all(re.fullmatch(r"([A-Za-z0-9_-]{2})+", item) for item in items)
        self._check_text(is_valid, "pairs of coordinates", text)
        return tuple(tuple(batched(map(COORDINATE_ALPHABET.index, item), 2, strict=True)) for item in items)

    def serialize(self, value: Strokes) -> str:
        return ".".join(
            "".join(COORDINATE_ALPHABET[i] for point in stroke for i in point) for stroke in value
        )


@dataclass(frozen=True)
class PixelsParameter(Parameter[Pixels]):
    """The pixels of one picture, or none."""

    def parse(self, text: str) -> Pixels:
        self._check_text(not text or bool(re.fullmatch(PIXELS_PATTERN, text)), f"{PIXEL_COUNT} pixels", text)
        return tuple(map(INK_ALPHABET.index, text))

    def serialize(self, value: Pixels) -> str:
        return format_pixels(value)


@dataclass(frozen=True)
class ExamplesParameter(Parameter[tuple[Example, ...]]):
    """Distinct examples, separated by "."."""

    def parse(self, text: str) -> tuple[Example, ...]:
        items = dict.fromkeys(filter(None, text.split(".")))
        self._check_text(len(items) <= MAX_EXAMPLE_COUNT, f"at most {MAX_EXAMPLE_COUNT} examples", text)
        return parse_members(items, self._parse_example, tuple)

    def _parse_example(self, item: str) -> Example:
        is_valid = bool(re.fullmatch(f"[0-{MAX_CLASS_COUNT - 1}]{PIXELS_PATTERN}", item))
        self._check_text(is_valid, f"a class index and {PIXEL_COUNT} pixels", item)
        return Example(int(item[0]), tuple(map(INK_ALPHABET.index, item[1:])))

    def serialize(self, value: tuple[Example, ...]) -> str:
        return ".".join(map(format_example, value))


def _declare_strokes(default_text: str) -> StrokesParameter:
    return StrokesParameter(
        "strokes", StrokesParameter("strokes", ()).parse(default_text), depends_on=("view",)
    )


# A picture belongs to its view: a digit is no default for a heart.
DIGIT_STROKES = _declare_strokes("SMVKbIiHoHrH.rHpMmVigerbx.Yebefeldrbua")  # a crossed 7
SHAPE_STROKES = _declare_strokes(
    "iPiPhOfMcKaIXHUIQJOLMOLSLWMbOgSkXpascvew.iPjPkOmMoKqItHvIyJzL0O1S1W0bxgskmpisfvew"
)  # a heart
PIXELS = PixelsParameter("pixels", (), depends_on=("view",))  # if set, they replace the strokes
NORMALIZE = BoolParameter("normalize", True)
SIMULATED = BoolParameter("simulated", True)
MODEL = ChoiceParameter("model", "knn", ("knn", "logistic", "network"))
K = IntParameter("k", 5, 1, 9)
SHIFT = IntParameter("shift", 0, 0, SIDE // 2 - 1)
SHAPE_K = IntParameter("k", 3, 1, K.high, depends_on=("view",))
SHAPE_SIMULATED = BoolParameter("starters", True)
CLASS_COUNT = IntParameter("classes", 2, 2, MAX_CLASS_COUNT)
CLASS_NAMES = tuple(StringParameter(f"name{i + 1}", max_length=12) for i in range(MAX_CLASS_COUNT))
EXAMPLES = ExamplesParameter("examples", ())
