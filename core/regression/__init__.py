"""Linear regression: the weights that minimize the sum of squared residuals."""

from core.regression.models import DEGREE, POLYNOMIAL
from core.regression.solver import Solution, least_squares

__all__ = ["DEGREE", "POLYNOMIAL", "Solution", "least_squares"]
