import math
import random

import pytest

from core.expressions import Calculation, apply_operation, make_variable, sum_expressions


def test_expression_value_matches_arithmetic():
    a, b = make_variable("a", 3), make_variable("b", -4)
    assert apply_operation("sqrt", a**2 + b**2).value == 5
    assert (1 - abs(b) / a * 2).value == pytest.approx(1 - 4 / 3 * 2)
    assert (1 / (1 + apply_operation("exp", -a))).value == pytest.approx(1 / (1 + math.exp(-3)))
    assert sum_expressions([a, b, a]).value == 2


def test_undefined_value_propagates_as_none():
    zero = make_variable("n", 0)
    assert (zero / zero).value is None
    assert (Calculation("p", zero / zero).result + 1).value is None
    assert apply_operation("ln", zero).value is None


def test_rounded_inputs_reproduce_displayed_result():
    rng = random.Random(0)
    for _ in range(300):
        x = rng.uniform(-1, 1) * 10 ** rng.randint(-3, 5)
        near, s = x * rng.uniform(0.99, 1.01), rng.uniform(0.1, 9)
        calculation = Calculation(
            "d", (make_variable("x", x) - make_variable("y", near)) / make_variable("s", s)
        )
        (shown_x, shown_near), shown_s = (
            calculation.rounded_expression.operands[0].operands,
            calculation.rounded_expression.operands[1],
        )
        by_calculator = (shown_x.number - shown_near.number) / shown_s.number
        assert format(by_calculator, calculation.format_spec) == format(
            (x - near) / s, calculation.format_spec
        )
        assert len(repr(shown_s.number)) < 14


def test_rounding_tie_gets_extra_digit():
    fractions = [Calculation("p", make_variable("a", a) / 32, ".2%") for a in (1, 2)]
    assert [format(fraction.value, fraction.exact_format_spec) for fraction in fractions] == [
        "3.125%",
        "6.25%",
    ]
