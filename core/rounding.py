"""Powers of ten and round step sizes, for sliders, axes and histogram bins."""

import math
from collections.abc import Sequence


def get_exponent(value: float) -> int:
    """Return the exponent of nonzero `value` in scientific notation."""
    return math.floor(math.log10(abs(value)))


def floor_to_power_of_ten(value: float) -> float:
    """Return the largest power of ten that does not exceed `abs(value)`."""
    return float(f"1e{get_exponent(value)}")


def round_up_step(min_step: float, mantissas: Sequence[float] = (1, 2, 5)) -> float:
    """Return the smallest step of at least `min_step` that is one of `mantissas` times a power of ten."""
    power = floor_to_power_of_ten(min_step)
    return next(mantissa * power for mantissa in (*mantissas, 10) if mantissa * power >= min_step)


def count_decimals(value: float | None, significant_digits: int = 4) -> int:
    """Return the number of decimals that shows `value` to `significant_digits`."""
    return max(0, significant_digits - 1 - get_exponent(value)) if value else 0
