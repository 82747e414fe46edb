"""The forward pass of one row, and the backpropagation step of one weight, as calculations."""

from collections.abc import Sequence
from copy import deepcopy
from dataclasses import dataclass, replace

import numpy as np
from scipy.special import logsumexp

from core.expressions import Calculation, Expression, apply_operation, make_variable, sum_expressions
from core.logistic.binary import SATURATION_Z, explain_sigmoid
from core.neural_network.network import (
    Network,
    backpropagate_errors,
    compute_outputs,
    encode_targets,
    run_forward_pass,
)
from core.neural_network.training import TrainingRun

GRADIENT_SYMBOL = r"\frac{\partial L}{\partial w}"
DIFFERENCE_STEP = 1e-5  # h of the numerical gradient
OUTPUT_FORMAT = ".4f"
MAX_EXPANDED_TERMS = 3  # a longer sum is written with Σ


def explain_sum(
    symbol: str, bias: Expression, weights: Sequence[Expression], inputs: Sequence[Expression]
) -> Calculation:
    """Return `symbol` as `bias` plus the products of `weights` and `inputs`."""
    terms = [weight * value for weight, value in zip(weights, inputs, strict=True)]
    formula = rf"{bias.symbol} + \sum_j w_j a_j" if len(terms) > MAX_EXPANDED_TERMS else ""
    return Calculation(symbol, sum_expressions([bias, *terms]), formula=formula)


def explain_activation(symbol: str, activation: str, z: Expression) -> Calculation:
    """Return `symbol` as the function `activation` of the weighted sum `z`."""
    is_positive = (z.value or 0) > 0
    match activation:
        case "logistic":
            return Calculation(symbol, explain_sigmoid(z).expression, OUTPUT_FORMAT)
        case "tanh" if is_positive:  # of two equal forms, that whose power cannot overflow
            return Calculation(symbol, 2 / (1 + apply_operation("exp", -2 * z)) - 1, OUTPUT_FORMAT)
        case "tanh":
            return Calculation(symbol, 1 - 2 / (1 + apply_operation("exp", 2 * z)), OUTPUT_FORMAT)
        case "relu":
            return Calculation(
                symbol, z if is_positive else make_variable("", 0), formula=rf"\max(0, {z.symbol})"
            )
        case _:
            return Calculation(symbol, z)


def explain_delta(symbol: str, activation: str, a: Expression, terms: Sequence[Expression]) -> Calculation:
    """Return `symbol`, the δ of a hidden neuron whose `activation` has the output `a`.

    `terms` are the products of its outgoing weights and the δ of the neurons that they lead to.
    """
    match activation:
        case "logistic":
            slope = a * (1 - a)
        case "tanh":
            slope = 1 - a**2
        case _:
            slope = make_variable("f'(z)", activation == "identity" or (a.value or 0) > 0)
    return Calculation(symbol, sum_expressions(terms) * slope)


def explain_update(
    weight: float, rate: float, gradient: Expression, penalty: Expression | None = None
) -> Calculation:
    """Return `weight` after a step with the learning `rate` against `gradient`.

    `penalty` is the factor on the weight in the derivative of the penalty term.
    """
    w = make_variable("w", weight)
    slope = gradient + penalty * w if penalty else gradient
    return Calculation("w'", w - make_variable(r"\eta", rate) * slope)


@dataclass(frozen=True)
class NeuronValues:
    """A neuron's weighted sum, output and δ for one row. `layer` and `number` count from 1."""

    layer: int
    number: int
    z: float
    a: float
    delta: float


@dataclass(frozen=True)
class RowCalculations:
    """The steps for one row, through one neuron in each layer, and for the weight from x₁ to the first."""

    label: str
    scaling: list[Calculation]
    forward: list[Calculation]
    loss: Calculation | None  # None where the probability of `label` rounds to 0
    backward: list[Calculation]
    gradient: Calculation
    numerical_gradient: Calculation
    update: Calculation
    neurons: list[NeuronValues]


def _list_variables(symbol: str, values: np.ndarray) -> list[Expression]:
    return [make_variable(f"{symbol}_{{{j}}}", value) for j, value in enumerate(values, start=1)]


def _explain_output(z: np.ndarray, index: int, symbol: str) -> Calculation:
    """Return the probability p from neuron `index`. `symbol` names the weighted sums `z` of its layer."""
    variables = _list_variables(symbol, z)
    if len(z) == 1:
        return explain_activation("p", "logistic", variables[0])
    if np.abs(z).max() > SATURATION_Z:  # subtracting the maximum cancels, and prevents an overflow
        variables = [variable - make_variable(r"z_{\max}", z.max()) for variable in variables]
    powers = [apply_operation("exp", variable) for variable in variables]
    return Calculation("p", powers[index] / sum_expressions(powers), OUTPUT_FORMAT)


def _explain_numerical_gradient(
    network: Network, X: np.ndarray, class_index: int, neuron: int
) -> Calculation:
    """Return the slope of the loss of the one row in `X` along the weight from x₁ to `neuron`."""

    def compute_loss(shift: float) -> float:
        shifted = deepcopy(network)
        shifted.weights[0][0, neuron] += shift
        [z] = run_forward_pass(shifted, X)[1][-1]
        logits = np.r_[0, z] if len(z) == 1 else z
        # Rounded as it is displayed, because the difference of two close losses magnifies any further digits.
        return float(f"{logsumexp(logits - logits[class_index]):.15g}")

    above = make_variable("L(w + h)", compute_loss(DIFFERENCE_STEP))
    below = make_variable("L(w - h)", compute_loss(-DIFFERENCE_STEP))
    return Calculation(r"@slope", (above - below) / (2 * make_variable("h", DIFFERENCE_STEP)))


def explain_row(run: TrainingRun, epoch_number: int, row_index: int, neuron_index: int) -> RowCalculations:
    """Return the steps for training row `row_index` of `run`, with the weights after `epoch_number`.

    They go through neuron `neuron_index` of each hidden layer. With more than two classes, the output
    neuron is that of the row's class.
    """
    network, config = run.epochs[epoch_number].network, run.config
    row, label = run.split.X_train.to_numpy()[row_index], run.split.y_train.iloc[row_index]
    X, class_index = run.standardize_rows(row[None]), list(run.classes).index(label)
    inputs, sums = run_forward_pass(network, X)
    outputs, targets = compute_outputs(sums[-1]), encode_targets(np.array([class_index]), len(run.classes))
    deltas = backpropagate_errors(network, inputs, outputs - targets)
    output_index = 0 if len(run.classes) == 2 else class_index
    path = [*[neuron_index] * config["layers"], output_index]

    scaling = [
        Calculation(
            f"x_{{{j}}}",
            (make_variable("@value", x) - make_variable("@mean", mean)) / make_variable("s", scale),
        )
        for j, (x, mean, scale) in enumerate(zip(row, run.scaler.mean_, run.scaler.scale_, strict=True), 1)
    ]
    forward: list[Calculation] = []
    backward: list[Calculation] = []
    for i, index in enumerate(path):
        suffix, bias = f"^{{({i + 1})}}_{{{index + 1}}}", make_variable("b", network.biases[i][index])
        variables = _list_variables(f"a^{{({i})}}" if i else "x", inputs[i][0])
        z = explain_sum(f"z{suffix}", bias, _list_variables("w", network.weights[i][:, index]), variables)
        if i < config["layers"]:
            a = explain_activation(f"a{suffix}", network.activation, z.result)
            outgoing = _list_variables("v", network.weights[i + 1][index])
            next_deltas = _list_variables(rf"\delta^{{({i + 2})}}", deltas[i + 1][0])
            terms = [weight * delta for weight, delta in zip(outgoing, next_deltas, strict=True)]
            delta = explain_delta(rf"\delta{suffix}", network.activation, a.result, terms)
        else:
            a = _explain_output(sums[i][0], index, f"z^{{({i + 1})}}")
            delta = Calculation(rf"\delta{suffix}", a.result - make_variable("y", targets[0, index]))
        forward += [z, a]
        backward.insert(0, delta)

    p = forward[-1].result
    likelihood = p if targets[0, output_index] else 1 - p
    loss = Calculation("L", -apply_operation("ln", likelihood), OUTPUT_FORMAT)
    gradient = Calculation(GRADIENT_SYMBOL, backward[-1].result * scaling[0].result)
    penalty = make_variable(r"\alpha", config["alpha"]) / make_variable("m", config["batch"])
    layers = zip(sums, [*inputs[1:], outputs], deltas, strict=True)
    return RowCalculations(
        label,
        scaling,
        forward,
        loss if (likelihood.value or 0) > 1e-9 else None,
        backward,
        gradient,
        replace(
            _explain_numerical_gradient(network, X, class_index, path[0]), number_format=gradient.format_spec
        ),
        explain_update(network.weights[0][0, path[0]], config["rate"], gradient.result, penalty),
        [
            NeuronValues(layer, number, *values)
            for layer, arrays in enumerate(layers, start=1)
            for number, values in enumerate(np.vstack(arrays).T.tolist(), start=1)
        ],
    )
