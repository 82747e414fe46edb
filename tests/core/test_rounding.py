import pytest

from core.rounding import count_decimals, floor_to_power_of_ten, round_up_step


@pytest.mark.parametrize(("value", "expected"), [(0.001, 0.001), (0.07, 0.01), (-250, 100), (999, 100)])
def test_floor_to_power_of_ten(value, expected):
    assert floor_to_power_of_ten(value) == expected


@pytest.mark.parametrize(("min_step", "expected"), [(1, 1), (0.11, 0.2), (30, 50), (5.1, 10)])
def test_round_up_step_uses_round_mantissas(min_step, expected):
    assert round_up_step(min_step) == pytest.approx(expected)


def test_count_decimals_gives_significant_digits():
    assert [count_decimals(value) for value in (0.012345, 12.345, 123456, 0, None)] == [5, 2, 0, 0, 0]
