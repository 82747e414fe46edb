"""Recomputes the equations of an English page from their displayed digits, as a calculator would."""

import math
import re

# LaTeX as Python. Braces become brackets, so a fraction is frac(numerator)(denominator).
LATEX_TO_PYTHON = {
    r"\left|": "abs(", r"\right|": ")", r"\left": "", r"\right": "", r"\frac": "frac", r"\sqrt": "sqrt",
    r"\ln": "ln**", r"\log_2": "log2**", r"\cdot": "*", r"\%": "/100",
    "^": "**", "{": "(", "}": ")",
}  # fmt: skip


class Logarithm:
    """Written before its argument, with no brackets."""

    def __init__(self, base):
        self.base = base

    def __pow__(self, value):
        return math.log(value, self.base)


NAMES = {
    "frac": lambda numerator: lambda denominator: numerator / denominator,
    "sqrt": math.sqrt,
    "abs": abs,
    "e": math.e,
    "ln": Logarithm(math.e),
    "log2": Logarithm(2),
}


def evaluate_latex(latex):
    """Return the value of `latex`, or None if it contains symbols."""
    for key, python in LATEX_TO_PYTHON.items():
        latex = latex.replace(key, python)
    if re.fullmatch(rf"({'|'.join(NAMES)}|[-+*/().\d ])*\d({'|'.join(NAMES)}|[-+*/().\d ])*", latex):
        return eval(latex, NAMES)
    return None


def iter_equations(markdown):
    """Yield each numeric equation with its computed value, displayed result and last digit's unit."""
    markdown = markdown.replace("{,}", "")
    for line, result in re.findall(r"\$\\displaystyle ([^$]*) = \\mathbf\{([^$]*)\}\$", markdown):
        if (computed := evaluate_latex(line.rpartition(" = ")[2])) is not None:
            last_digit = re.sub(r"^[-+]?\d+\.?(\d*)", lambda digits: f"10^{{-{len(digits[1])}}}", result)
            yield line, computed, evaluate_latex(result), evaluate_latex(last_digit)


def assert_formulas_correct(markdown):
    for line, computed, displayed, digit in iter_equations(markdown):
        assert abs(computed - displayed) <= digit / 2 + 1e-12 * abs(displayed), (
            f"{line} gives {computed}, not {displayed}"
        )
