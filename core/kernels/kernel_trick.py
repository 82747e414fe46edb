"""The kernel trick: a kernel's value for two points is the dot product of their mapped features."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from sklearn.preprocessing import MinMaxScaler

from core.expressions import Calculation, Expression, apply_operation, make_variable, sum_expressions

Point = Sequence[float]


def explain_scaling(scaler: MinMaxScaler, row: Point, symbol: str) -> list[Calculation]:
    """Return how `scaler` maps each value of `row` from its training range to [−1, 1], named `symbol`ⱼ."""
    calculations = []
    for j, (value, low, high) in enumerate(zip(row, scaler.data_min_, scaler.data_max_, strict=True), 1):
        minimum = make_variable(r"\min", low)
        span = make_variable(r"\max", high) - minimum if high > low else make_variable("", 1)
        calculations.append(
            Calculation(f"{symbol}_{j}", 2 * (make_variable("v", value) - minimum) / span - 1)
        )
    return calculations


def _make_variable_pairs(a: Point, b: Point) -> list[tuple[Expression, Expression]]:
    return [(make_variable(f"a_{j + 1}", a[j]), make_variable(f"b_{j + 1}", b[j])) for j in range(len(a))]


def explain_rbf_kernel(a: Point, b: Point, gamma: float) -> tuple[Calculation, Calculation]:
    """Return the squared distance between `a` and `b`, and their RBF kernel value with `gamma`."""
    squared_distance = Calculation(
        "d^2", sum_expressions((x - y) ** 2 for x, y in _make_variable_pairs(a, b))
    )
    value = apply_operation("exp", -(make_variable(r"\gamma", gamma) * squared_distance.result))
    return squared_distance, Calculation("K(a, b)", value, ".4g")


@dataclass(frozen=True)
class Monomial:
    """The feature √`weight` · x₁ⁱ · x₂ʲ, where i is `x1_power` and j is `x2_power`."""

    weight: float
    x1_power: int
    x2_power: int

    def evaluate_at(self, point: Point) -> float:
        """Return the feature's value at `point`."""
        return math.sqrt(self.weight) * point[0] ** self.x1_power * point[1] ** self.x2_power


@dataclass(frozen=True)
class PolynomialKernel:
    """The kernel (gamma · a·b + constant) ^ degree, on two features."""

    degree: int
    gamma: float = 1
    constant: float = 0

    def explain_kernel(self, a: Point, b: Point) -> Calculation:
        """Return the kernel's value for `a` and `b`, computed without the mapped features."""
        dot_product = sum_expressions(x * y for x, y in _make_variable_pairs(a, b))
        base = dot_product if self.gamma == 1 else self.gamma * dot_product
        base = base + self.constant if self.constant else base
        return Calculation("K(a, b)", base**self.degree if self.degree > 1 else base, ".4f")

    @property
    def features(self) -> list[Monomial]:
        """The mapped features. Each term of the kernel's expansion is one of them at a, times it at b."""
        d = self.degree
        terms = (
            Monomial(math.comb(d, n) * math.comb(n, j) * self.gamma**n * self.constant ** (d - n), n - j, j)
            for n in range(d + 1)
            for j in range(n + 1)
        )
        return [term for term in terms if term.weight]

    def explain_feature_dot_product(self, a: Point, b: Point) -> Calculation:
        """Return the dot product of the mapped features of `a` and `b`."""
        products = sum_expressions(
            make_variable("", feature.evaluate_at(a)) * make_variable("", feature.evaluate_at(b))
            for feature in self.features
        )
        return Calculation(
            r"\varphi(a) \cdot \varphi(b)", products, ".4f", r"\sum_i \varphi_i(a)\,\varphi_i(b)"
        )


LINEAR_KERNEL, QUADRATIC_KERNEL = PolynomialKernel(1), PolynomialKernel(2)


def create_svm_kernel(degree: int) -> PolynomialKernel:
    """Return the polynomial kernel of `degree` that the SVM uses on two features."""
    return PolynomialKernel(degree, gamma=1 / 2, constant=1)
