"""Sigmoid neurons whose weights are set by hand, on the four rows of a logic gate."""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from core import scoring
from core.expressions import Calculation, apply_operation, make_variable, sum_expressions
from core.neural_network.calculations import explain_activation, explain_sum
from core.parameters import ChoiceParameter, IntParameter

ROWS = ((0, 0), (0, 1), (1, 0), (1, 1))
TARGETS = {"and": (0, 0, 0, 1), "or": (0, 1, 1, 1), "xor": (0, 1, 1, 0)}
GATE = ChoiceParameter("gate", "xor", tuple(TARGETS))
MAX_WEIGHT = 10
# Integer weights often give exactly one half, which is class 0. Rounding errors must not decide that.
THRESHOLD = 0.5 + 1e-9

type Weights = Mapping[str, float]  # by parameter name


@dataclass(frozen=True)
class Neuron:
    """A neuron's name, the names of its two inputs, and its parameters: two weights, then the bias."""

    name: str
    input_names: tuple[str, str]
    parameters: tuple[IntParameter, ...]


def _create_neuron(name: str, input_names: tuple[str, str], **defaults: int) -> Neuron:
    parameters = (IntParameter(key, default, -MAX_WEIGHT, MAX_WEIGHT) for key, default in defaults.items())
    return Neuron(name, input_names, tuple(parameters))


SINGLE_NEURON = (_create_neuron("p", ("x1", "x2"), w1=4, w2=1, b=-2),)
# h1 computes OR, and the output "h1 and not h2". XOR needs only that h2 computes AND.
HIDDEN_NETWORK = (
    _create_neuron("h1", ("x1", "x2"), w11=6, w21=6, b1=-3),
    _create_neuron("h2", ("x1", "x2"), w12=3, w22=3, b2=-8),
    _create_neuron("p", ("h1", "h2"), v1=10, v2=-10, c=-5),
)
EDITED_NEURON = ChoiceParameter("edit", "h2", tuple(neuron.name for neuron in HIDDEN_NETWORK))
XOR_SOLUTION = {"w11": 6, "w21": 6, "b1": -3, "w12": 6, "w22": 6, "b2": -9, "v1": 10, "v2": -10, "c": -5}


def _to_symbol(name: str) -> str:
    return f"{name[0]}_{{{name[1:]}}}" if name[1:] else name


def explain_forward_pass(
    neurons: tuple[Neuron, ...], weights: Weights, row: tuple[int, int]
) -> list[Calculation]:
    """Return the weighted sum and the output of each of `neurons` with `weights`, for `row`."""
    values = {name: make_variable(_to_symbol(name), x) for name, x in zip(("x1", "x2"), row, strict=True)}
    calculations = []
    for neuron in neurons:
        *factors, bias = (make_variable(_to_symbol(p.name), weights[p.name]) for p in neuron.parameters)
        z = explain_sum(
            _to_symbol(f"z{neuron.name[1:]}"), bias, factors, [values[n] for n in neuron.input_names]
        )
        output = explain_activation(_to_symbol(neuron.name), "logistic", z.result)
        values[neuron.name] = output.result
        calculations += [z, output]
    return calculations


@dataclass(frozen=True)
class GateResult:
    """For each of `ROWS`, its target and the output of each neuron. The last is the probability of 1."""

    targets: tuple[int, ...]
    outputs: list[list[float]]

    @property
    def predictions(self) -> list[int]:
        return [int(outputs[-1] > THRESHOLD) for outputs in self.outputs]

    @property
    def wrong_rows(self) -> list[tuple[int, int]]:
        rows = zip(ROWS, self.targets, self.predictions, strict=True)
        return [row for row, target, prediction in rows if target != prediction]

    @property
    def accuracy(self) -> Calculation:
        return scoring.compute_accuracy(self.targets, self.predictions)

    @property
    def loss(self) -> Calculation:
        """The mean log loss."""
        probabilities = (make_variable("p", outputs[-1]) for outputs in self.outputs)
        likelihoods = (p if y else 1 - p for p, y in zip(probabilities, self.targets, strict=True))
        total = sum_expressions(apply_operation("ln", likelihood) for likelihood in likelihoods)
        return Calculation("L", -total / len(ROWS), ".3f")


def evaluate_gate(neurons: tuple[Neuron, ...], weights: Weights, gate: str) -> GateResult:
    """Return the result of `neurons` with `weights` on the rows of `gate`."""

    def compute_outputs(row: tuple[int, int]) -> list[float]:
        values: dict[str, float] = dict(zip(("x1", "x2"), row, strict=True))
        for neuron in neurons:
            w1, w2, b = (weights[parameter.name] for parameter in neuron.parameters)
            x1, x2 = (values[name] for name in neuron.input_names)
            values[neuron.name] = 1 / (1 + math.exp(-(b + w1 * x1 + w2 * x2)))
        return [values[neuron.name] for neuron in neurons]

    return GateResult(TARGETS[gate], list(map(compute_outputs, ROWS)))


def score_baseline(gate: str) -> Calculation:
    """Return the accuracy of always predicting the more frequent target of `gate`."""
    return scoring.score_baseline("classification", TARGETS[gate], TARGETS[gate])
