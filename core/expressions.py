"""Expression trees, which give a value, a formula in symbols and a formula with numbers.

All three come from one tree, so they cannot disagree:

    tp, fp = make_variable("TP", 105), make_variable("FP", 10)
    precision = Calculation("@precision", tp / (tp + fp), ".1%")

Symbols are LaTeX. `@key` is a placeholder for the word under `symbols.key` in the texts.
"""

import math
import operator
import re
from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace

from core.rounding import count_decimals

OPERATIONS: dict[str, Callable[..., float]] = {
    "+": lambda *operands: math.fsum(operands),
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "^": math.pow,
    "neg": operator.neg,
    "abs": abs,
    "sqrt": math.sqrt,
    "exp": math.exp,
    "ln": math.log,
    "log2": math.log2,
}


@dataclass(frozen=True)
class Expression:
    """An `operation` on `operands` or, with no operands, a `number` and its `symbol`."""

    operation: str = ""
    operands: tuple[Expression, ...] = ()
    symbol: str = ""
    number: float | None = None

    @property
    def value(self) -> float | None:
        """The numeric value, or None where it is undefined, as in 0/0."""
        if not self.operands:
            return self.number
        values = [operand.value for operand in self.operands]
        try:
            return None if None in values else OPERATIONS[self.operation](*values)
        except ArithmeticError, ValueError:
            return None

    def round_inputs(self, significant_digits: int) -> Expression:
        """Return a copy with each input rounded to `significant_digits`, or to an integer if it has more."""
        if self.number is None:
            return replace(
                self, operands=tuple(operand.round_inputs(significant_digits) for operand in self.operands)
            )
        return replace(self, number=round(self.number, count_decimals(self.number, significant_digits)))

    def __add__(self, other: Expression | float) -> Expression:
        return apply_operation("+", self, other)

    def __radd__(self, other: float) -> Expression:
        return apply_operation("+", other, self)

    def __sub__(self, other: Expression | float) -> Expression:
        return apply_operation("-", self, other)

    def __rsub__(self, other: float) -> Expression:
        return apply_operation("-", other, self)

    def __mul__(self, other: Expression | float) -> Expression:
        return apply_operation("*", self, other)

    def __rmul__(self, other: float) -> Expression:
        return apply_operation("*", other, self)

    def __truediv__(self, other: Expression | float) -> Expression:
        return apply_operation("/", self, other)

    def __rtruediv__(self, other: float) -> Expression:
        return apply_operation("/", other, self)

    def __pow__(self, other: Expression | float) -> Expression:
        return apply_operation("^", self, other)

    def __neg__(self) -> Expression:
        return apply_operation("neg", self)

    def __abs__(self) -> Expression:
        return apply_operation("abs", self)


def make_variable(symbol: str, number: float | None) -> Expression:
    """Return a leaf expression that has the value `number` and is written as `symbol`."""
    return Expression(symbol=symbol, number=None if number is None else float(number))


def apply_operation(operation: str, *operands: Expression | float) -> Expression:
    """Return the expression that applies `operation`, a key of `OPERATIONS`, to `operands`."""
    return Expression(
        operation,
        tuple(
            operand if isinstance(operand, Expression) else make_variable("", operand) for operand in operands
        ),
    )


def sum_expressions(expressions: Iterable[Expression]) -> Expression:
    """Return the sum of `expressions`, or the constant 0 if there are none."""
    operands = tuple(expressions) or (make_variable("", 0),)
    return apply_operation("+", *operands) if len(operands) > 1 else operands[0]


@dataclass(frozen=True)
class Calculation:
    """A named expression. `formula`, if given, replaces its symbolic form, for example by a Σ."""

    symbol: str
    expression: Expression
    number_format: str = ""
    formula: str = ""

    @property
    def value(self) -> float | None:
        return self.expression.value

    def __float__(self) -> float:
        """Return the value of a calculation that cannot be undefined. Raise ValueError if it is."""
        if (value := self.value) is None:
            raise ValueError(f"{self.symbol} is undefined")
        return value

    @property
    def format_spec(self) -> str:
        """The result's format: `number_format`, or else four significant digits."""
        return self.number_format or f".{min(count_decimals(self.value), 12)}f"

    @property
    def exact_format_spec(self) -> str:
        """`format_spec`, with one more digit at a tie, which Python and pupils round differently."""
        value, spec = self.value, self.format_spec
        if value is None:
            return spec
        if format(value * (1 - 1e-14), spec) == format(value * (1 + 1e-14), spec) or abs(value) > 1e6:
            return spec
        return re.sub(r"\d+", lambda digits: str(int(digits[0]) + 1), spec)

    @property
    def result(self) -> Expression:
        """The result as a variable for a later expression."""
        return make_variable(self.symbol, self.value)

    @property
    def rounded_expression(self) -> Expression:
        """The expression with the fewest input digits from which a calculator reproduces the result."""

        def format_result(expression: Expression) -> set[str]:
            """Return the formatted value, or both neighbors at a rounding tie."""
            perturbed = (
                ()
                if expression.value is None
                else (expression.value * (1 - 1e-14), expression.value * (1 + 1e-14))
            )
            return {format(value, f"z{self.exact_format_spec}") for value in perturbed}

        candidates = (self.expression.round_inputs(digits) for digits in range(4, 16))
        return next(
            (
                expression
                for expression in candidates
                if format_result(expression) == format_result(self.expression)
            ),
            self.expression,
        )


def compute_displayed_difference(before: Calculation, after: Calculation) -> Calculation | None:
    """Return `after` minus `before` as they are displayed, or None if either is undefined or units differ."""
    if before.value is None or after.value is None or before.format_spec[-1] != after.format_spec[-1]:
        return None
    coarser_spec = min(
        after.format_spec.lstrip("+"), before.format_spec.lstrip("+"), key=lambda spec: len(format(0.0, spec))
    )
    displayed = (format(calculation.value, coarser_spec) for calculation in (after, before))
    new, old = (float(text.rstrip("%")) / (100 if "%" in text else 1) for text in displayed)
    return Calculation(r"\Delta", make_variable("", new) - make_variable("", old), coarser_spec)
