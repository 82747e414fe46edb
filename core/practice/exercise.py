"""The records that make up an exercise. Strings are ids, which pages/lessons/practice/labels.py translates.

The tests' checksums cover the `repr` of the plot records, including their class and field names.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

from core.expressions import Calculation, Expression

DisplayValue = float | str | tuple[float | str, ...]  # a tuple is shown as a list


@dataclass(frozen=True)
class Point:
    name: str
    x: float
    y: float
    label: str  # the point's class


@dataclass(frozen=True)
class Scatter:
    """Labeled points and a query point, to be drawn to scale with a grid line at each integer."""

    points: tuple[Point, ...]
    query: tuple[float, float]
    x_range: tuple[float, float] = (0, 10)
    y_range: tuple[float, float] = (0, 10)
    x_name: str = "x₁"
    y_name: str = "x₂"


@dataclass(frozen=True)
class Curves:
    """Named curves, each with one value for every `x`."""

    x: tuple[float, ...]
    curves: Mapping[str, tuple[float, ...]]
    x_range: tuple[float, float]
    y_range: tuple[float, float]
    x_name: str
    y_name: str


Plot = Scatter | Curves
Table = tuple[tuple[DisplayValue, ...], ...]  # rows, the first being the header
# A wrong answer: the id of its step, and the chosen option or the id of the number's distractor.
WrongAnswer = tuple[str, str]


@dataclass(frozen=True)
class NumberStep:
    """A step that asks for a number. `distractors` are the results of typical mistakes, by id.

    `alternatives` has the calculations that follow from an earlier wrong answer, ending in their result.
    """

    id: str
    answer: Calculation
    distractors: Mapping[str, float] = field(default_factory=dict)
    intermediates: tuple[Calculation, ...] = ()  # shown in the solution before `answer`
    values: Mapping[str, DisplayValue] = field(default_factory=dict)  # placeholders of this step's texts
    points: int = 1
    is_percent: bool = False  # the exercise gives percentages, so the answer needs no % sign
    alternatives: Mapping[WrongAnswer, tuple[Calculation, ...]] = field(default_factory=dict)

    @property
    def value(self) -> float:
        """The value of `answer`, which is defined in every well-posed exercise."""
        return float(self.answer)


@dataclass(frozen=True)
class ChoiceStep:
    """A step that asks for one of `options`. `distractors` are the options of typical mistakes, by id.

    `compared` has the two values whose order decides between two options, if one is an earlier step's result.
    `alternatives` has the option that follows from an earlier wrong answer.
    """

    id: str
    answer: str
    options: tuple[str, ...]
    distractors: Mapping[str, str] = field(default_factory=dict)
    intermediates: tuple[Calculation, ...] = ()
    values: Mapping[str, DisplayValue] = field(default_factory=dict)
    points: int = 1
    compared: tuple[Expression, Expression] | None = None
    alternatives: Mapping[WrongAnswer, str] = field(default_factory=dict)


Step = NumberStep | ChoiceStep


@dataclass(frozen=True)
class Exercise:
    """`lesson_url` opens the view that teaches it. `generate_exercise` sets `kind`, `topic` and `seed`."""

    lesson_url: str
    values: Mapping[str, DisplayValue]  # placeholders of all its texts
    steps: tuple[Step, ...]
    table: Table = ()
    plot: Plot | None = None
    kind: str = ""
    topic: str = ""
    seed: int = 0

    @property
    def points(self) -> int:
        """The total points of all steps."""
        return sum(step.points for step in self.steps)
