"""A calculation as LaTeX: in symbols, with numbers, and its result."""

import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import replace

from core.expressions import Calculation, Expression
from pages.i18n.markdown import Markdown
from pages.i18n.translator import THIN_SPACE, Translator

# An operand whose precedence is lower than its context requires gets parentheses.
PRECEDENCE = {"+": 1, "-": 1, "neg": 1, "*": 2, "ln": 2, "log2": 2, "/": 3, "^": 3, "exp": 3}
ATOM_PRECEDENCE = 4

# Within `mask_results`, the results of the equations that have been formatted so far.
_masked_results: ContextVar[list[Expression] | None] = ContextVar("masked_results", default=None)


def format_latex_number(t: Translator, value: float | Calculation | None, spec: str = "") -> str:
    """Return `value` in the format `spec` as localized LaTeX."""
    digits = t.format_number(value, spec)
    if digits == t.format_plain("undefined"):
        return rf"\text{{{digits}}}"
    digits = digits.translate({ord(","): "{,}", ord("%"): r"\%", ord("−"): "-", ord(THIN_SPACE): r"\,"})
    return re.sub(r"e\+?(-?)0*(\d+)", r" \\cdot 10^{\1\2}", digits)


def translate_symbols(t: Translator, latex: str) -> str:
    """Return `latex` with each `@key` replaced by the text `symbols.key`."""
    return re.sub(r"@([a-z_]*[a-z])", lambda key: rf"\text{{{t.format_plain(f'symbols.{key[1]}')}}}", latex)


def format_expression(expression: Expression, format_leaf: Callable[[Expression], str]) -> str:
    """Return `expression` as LaTeX. `format_leaf` formats its variables and constants."""

    def format_operand(index: int, min_precedence: int = 0) -> str:
        operand = expression.operands[index]
        latex = format_expression(operand, format_leaf)
        precedence = PRECEDENCE.get(
            operand.operation, 2 if r"\cdot" in latex and not operand.operands else ATOM_PRECEDENCE
        )
        # A leading minus needs parentheses except at the start of a sum or product.
        needs_sign_parentheses = (
            latex.startswith("-") and min_precedence > 0 and (index > 0 or expression.operation not in "+-*")
        )
        if precedence >= min_precedence and not needs_sign_parentheses:
            return latex
        return rf"\left({latex}\right)" if r"\frac" in latex else f"({latex})"

    match expression.operation:
        case "":
            return format_leaf(expression)
        case "+":
            return " + ".join(format_operand(i, 1) for i in range(len(expression.operands)))
        case "-":
            return f"{format_operand(0, 1)} - {format_operand(1, 2)}"
        case "*":
            return rf"{format_operand(0, 2)} \cdot {format_operand(1, 2)}"
        case "/":
            return rf"\frac{{{format_operand(0)}}}{{{format_operand(1)}}}"
        case "^":
            return f"{{{format_operand(0, ATOM_PRECEDENCE)}}}^{{{format_operand(1)}}}"
        case "neg":
            return f"-{format_operand(0, 2)}"
        case "abs":
            return rf"\left|{format_operand(0)}\right|"
        case "sqrt":
            return rf"\sqrt{{{format_operand(0)}}}"
        case "exp":
            return f"e^{{{format_operand(0)}}}"
        case logarithm:
            return {"ln": r"\ln ", "log2": r"\log_2 "}[logarithm] + format_operand(0, 3)


@contextmanager
def mask_results() -> Iterator[None]:
    """Within this context, an equation ends in a question mark, and later ones use its result's symbol."""
    token = _masked_results.set([])
    try:
        yield
    finally:
        _masked_results.reset(token)


def _mask_inputs(exact: Expression, rounded: Expression, results: list[Expression]) -> Expression:
    """Return `rounded`, the rounded copy of `exact`, with a symbol only for each input in `results`."""
    if exact.operands:
        pairs = zip(exact.operands, rounded.operands, strict=True)
        return replace(rounded, operands=tuple(_mask_inputs(*pair, results) for pair in pairs))
    # An integer can equal a result by coincidence, so it must have that result's symbol too.
    is_fractional = exact.number is not None and exact.number % 1 != 0
    for result in results:
        if exact == result or (is_fractional and exact.number == result.number):
            return Expression(symbol=exact.symbol or result.symbol)
    return replace(rounded, symbol="")


def format_equation(t: Translator, calculation: Calculation) -> Markdown:
    """Return `calculation` as inline math, so that a long line wraps."""

    def format_value(expression: Expression) -> str:
        return format_latex_number(t, expression.number, ".15g")

    def format_symbol(expression: Expression) -> str:
        return expression.symbol or format_value(expression)

    result = format_latex_number(t, calculation, calculation.exact_format_spec)
    if (masked_results := _masked_results.get()) is None:
        substitution = format_expression(calculation.rounded_expression, format_value)
        ending = rf"\quad {result}" if calculation.value is None else rf"= \mathbf{{{result}}}"
    else:
        masked = _mask_inputs(calculation.expression, calculation.rounded_expression, masked_results)
        substitution, ending = format_expression(masked, format_symbol), r"= \boxed{?}"
        masked_results.append(calculation.result)
    formula = calculation.formula or format_expression(calculation.expression, format_symbol)
    steps = (calculation.symbol, formula, substitution)
    line = " = ".join(dict.fromkeys(step for step in steps if step != result))
    return Markdown(rf"$\displaystyle {translate_symbols(t, line)} {ending}$")
