"""A network's forward pass and backpropagation.

The operations are those of `MLPClassifier`, in the same order. A large learning rate amplifies rounding
errors, so only then does an exported script print the same scores.
"""

from collections.abc import Callable
from dataclasses import dataclass
from itertools import pairwise

import numpy as np
from scipy.special import expit, softmax

ACTIVATIONS: dict[str, Callable[[np.ndarray], np.ndarray]] = {
    "tanh": np.tanh,
    "relu": lambda z: np.maximum(z, 0),
    "logistic": expit,
    "identity": lambda z: z,
}
# Each multiplies `gradient` by the slope of the activation function where its output is `a`.
CHAIN_RULES: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "tanh": lambda gradient, a: gradient * (1 - a**2),
    "relu": lambda gradient, a: gradient * (a > 0),
    "logistic": lambda gradient, a: gradient * a * (1 - a),
    "identity": lambda gradient, _: gradient,
}
MIN_PROBABILITY = np.finfo(float).eps  # as in scikit-learn's `log_loss`, which keeps a loss finite


@dataclass(frozen=True, eq=False)
class Network:
    """The layers of a classifier. `weights[i][j, k]` leads from input j of layer i to its neuron k.

    For two classes, the last layer has one neuron, for the second class. Otherwise it has one for each.
    """

    weights: list[np.ndarray]
    biases: list[np.ndarray]
    activation: str  # of the hidden layers


def initialize_network(layer_sizes: list[int], activation: str, seed: int) -> Network:
    """Return a network with `activation` and Glorot's random weights from `seed`.

    `layer_sizes` starts with the number of features.
    """
    rng, weights, biases = np.random.RandomState(seed), [], []
    for input_count, neuron_count in pairwise(layer_sizes):
        limit = np.sqrt((2 if activation == "logistic" else 6) / (input_count + neuron_count))
        weights.append(rng.uniform(-limit, limit, (input_count, neuron_count)))
        biases.append(rng.uniform(-limit, limit, neuron_count))
    return Network(weights, biases, activation)


def run_forward_pass(network: Network, X: np.ndarray) -> tuple[list[np.ndarray], list[np.ndarray]]:
    """Return the inputs and the weighted sums of each layer of `network`, for the rows of `X`."""
    inputs, sums = [X], [X @ network.weights[0] + network.biases[0]]
    for weights, biases in zip(network.weights[1:], network.biases[1:], strict=True):
        inputs.append(ACTIVATIONS[network.activation](sums[-1]))
        sums.append(inputs[-1] @ weights + biases)
    return inputs, sums


def compute_outputs(z: np.ndarray) -> np.ndarray:
    """Return the outputs of the last layer, whose weighted sums are `z`: a sigmoid, or else a softmax."""
    return expit(z) if z.shape[-1] == 1 else softmax(z, axis=-1)


def compute_probabilities(z: np.ndarray) -> np.ndarray:
    """Return the probability of each class, from the weighted sums `z` of the last layer."""
    outputs = compute_outputs(z)
    return np.concatenate([1 - outputs, outputs], axis=-1) if z.shape[-1] == 1 else outputs


def compute_log_losses(probabilities: np.ndarray, y: np.ndarray) -> np.ndarray:
    """Return each row's log loss, from its class `probabilities` and its class index in `y`."""
    return -np.log(probabilities[np.arange(len(y)), y].clip(MIN_PROBABILITY, 1 - MIN_PROBABILITY))


def encode_targets(y: np.ndarray, class_count: int) -> np.ndarray:
    """Return the correct outputs of the last layer for the class indices `y`, out of `class_count`."""
    return np.eye(class_count)[y, 1:] if class_count == 2 else np.eye(class_count)[y]


def backpropagate_errors(network: Network, inputs: list[np.ndarray], errors: np.ndarray) -> list[np.ndarray]:
    """Return for each layer of `network` the derivatives δ of each row's loss by the weighted sums.

    `inputs` are those of the forward pass, and `errors` are the outputs minus the targets.
    """
    deltas = [errors]
    for weights, outputs in zip(network.weights[:0:-1], inputs[:0:-1], strict=True):
        deltas.insert(0, CHAIN_RULES[network.activation](deltas[0] @ weights.T, outputs))
    return deltas


def take_gradient_step(
    network: Network, X: np.ndarray, targets: np.ndarray, rate: float, alpha: float
) -> Network:
    """Return `network` after one step on the batch `X` with `targets`.

    `rate` is the learning rate, and `alpha` the strength of the L2 penalty on the weights.
    """
    inputs, sums = run_forward_pass(network, X)
    deltas = backpropagate_errors(network, inputs, compute_outputs(sums[-1]) - targets)
    weights, biases = [], []
    for w, b, a, delta in zip(network.weights, network.biases, inputs, deltas, strict=True):
        weights.append(w - rate * ((a.T @ delta + alpha * w) / len(X)))
        biases.append(b - rate * (delta.sum(axis=0) / len(X)))
    return Network(weights, biases, network.activation)
