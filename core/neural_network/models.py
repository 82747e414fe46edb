"""The declarations of the neural network: one for other lessons, and one whose training the lesson shows."""

from dataclasses import replace
from functools import partial

from sklearn.neural_network import MLPClassifier

from core.estimators import ModelSpec, ParameterGrid, Steps
from core.parameters import ChoiceParameter, IntParameter, LogScaleParameter

LAYER_COUNT = IntParameter("layers", 1, 1, 3)
NEURON_COUNT = IntParameter("neurons", 16, 1, 64)  # in each hidden layer
ACTIVATION = ChoiceParameter("activation", "relu", ("tanh", "relu", "logistic"))
ALPHA = LogScaleParameter("alpha", 0.01, 0.0001, 10.0, mantissas=(1,))


def _build_steps(layers: int, neurons: int, activation: str, alpha: float, **solver_options: object) -> Steps:
    sizes = (neurons,) * layers
    return (
        partial(
            MLPClassifier, hidden_layer_sizes=sizes, activation=activation, alpha=alpha, **solver_options
        ),
    )


def build_network_steps(layers: int, neurons: int, activation: str, alpha: float) -> Steps:
    """Return the steps of a network with `layers` hidden layers of `neurons` neurons with `activation`.

    `alpha` is the strength of its L2 penalty. Adam stops by `tol`, long before `max_iter`.
    """
    return _build_steps(
        layers, neurons, activation, alpha, learning_rate_init=0.03, tol=0.001, max_iter=2000, random_state=0
    )


NETWORK = ModelSpec(
    "network",
    "classification",
    (LAYER_COUNT, NEURON_COUNT, ACTIVATION, ALPHA),
    build_network_steps,
    ParameterGrid(NEURON_COUNT.name, (1, 2, 4, 8, 16, 32, 64)),
    standardize=True,
)

LEARNING_RATE = LogScaleParameter("rate", 0.3, 0.001, 30.0, mantissas=(1, 3))
WEIGHT_SEED = IntParameter("init", 3, 0, 20)
BATCH_SIZE = IntParameter("batch", 1, 1, 100)  # has no control: see `training.get_batch_size`


def build_sgd_steps(
    layers: int, neurons: int, activation: str, rate: float, alpha: float, init: int, batch: int
) -> Steps:
    """Return the steps of a network that learns by plain gradient descent, on batches of `batch` rows.

    `rate` is the learning rate, and `init` the seed of the initial weights. `layers`, `neurons`,
    `activation` and `alpha` are as in `build_network_steps`.
    """
    plain_descent = {"solver": "sgd", "momentum": 0, "batch_size": batch, "shuffle": False}
    return _build_steps(
        layers, neurons, activation, alpha, learning_rate_init=rate, random_state=init, **plain_descent
    )


SGD_NETWORK = ModelSpec(
    "sgd_network",
    "classification",
    (
        replace(LAYER_COUNT, low=0),
        replace(NEURON_COUNT, default=4, high=8),
        replace(ACTIVATION, default="tanh", options=(*ACTIVATION.options, "identity")),
        LEARNING_RATE,
        replace(ALPHA, default=0.0001),
        WEIGHT_SEED,
        BATCH_SIZE,
    ),
    build_sgd_steps,
    standardize=True,
)
