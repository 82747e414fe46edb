"""A network's training, with its weights, scores and diagnosis after each epoch."""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np
from sklearn.preprocessing import StandardScaler

from core.estimators import ModelConfig
from core.exceptions import DataError
from core.model_selection.diagnosis import Diagnosis, Verdict, diagnose_settings
from core.model_selection.splits import Split
from core.model_selection.validation_curve import FitResult, ValidationCurve, diagnose_curve
from core.neural_network.network import (
    Network,
    compute_log_losses,
    compute_probabilities,
    encode_targets,
    initialize_network,
    run_forward_pass,
    take_gradient_step,
)
from core.parameters import StepParameter
from core.scoring import compute_accuracy

EPOCHS = StepParameter("epochs", 100, 1, 100)
BATCH_COUNT = 10  # in an epoch, at most, so that the work hardly depends on the number of rows
SHUFFLE_SEED = 0
MAX_WEIGHT = 10_000  # training stops beyond it, before a weighted sum can overflow
DIVERGENCE_FACTOR = 1.25  # by which the training loss exceeds that of an untrained network


@dataclass(frozen=True, eq=False)
class Epoch:
    """The network at the end of an epoch, and its log losses without the penalty term."""

    network: Network
    training_loss: float
    validation_losses: np.ndarray  # for each row
    is_dead: np.ndarray  # for each hidden neuron, layer by layer: a ReLU that is 0 on all training rows

    @property
    def validation_loss(self) -> float:
        return float(self.validation_losses.mean())


@dataclass(frozen=True, eq=False)
class TrainingRun:
    """The `epochs` of `config` by number, from 1, and their accuracies in `curve`."""

    config: ModelConfig
    scaler: StandardScaler
    classes: np.ndarray  # those that have a row
    epochs: dict[int, Epoch]
    curve: ValidationCurve
    untrained_loss: float  # of the initial weights or of equal probabilities, whichever is higher

    @property
    def split(self) -> Split:
        return self.curve.split

    @property
    def epoch_parameter(self) -> StepParameter:
        return EPOCHS.with_max(len(self.epochs))

    @property
    def best_epoch(self) -> int:
        """The first epoch with the lowest validation loss."""
        return min(self.epochs, key=lambda number: self.epochs[number].validation_loss)

    @property
    def is_stopped(self) -> bool:
        """Whether a weight exceeded `MAX_WEIGHT` before the last epoch."""
        return len(self.epochs) < EPOCHS.high

    def is_diverging(self, number: int) -> bool:
        """Return whether the training loss after epoch `number` is far above that of an untrained network."""
        return self.epochs[number].training_loss > DIVERGENCE_FACTOR * self.untrained_loss

    def standardize_rows(self, X: np.ndarray) -> np.ndarray:
        """Return `X` as the network receives it."""
        return (X - self.scaler.mean_) / self.scaler.scale_


def get_batch_size(split: Split) -> int:
    """Return the number of rows in a batch of `split`. The last batch may have fewer."""
    return math.ceil(len(split.y_train) / BATCH_COUNT)


def _iter_networks(network: Network, config: ModelConfig, X: np.ndarray, Y: np.ndarray) -> Iterator[Network]:
    """Yield `network` after each epoch on `X` with the targets `Y`."""
    # Drawn points arrive class by class.
    order = np.random.RandomState(SHUFFLE_SEED).permutation(len(X))
    batches = [
        (X[rows], Y[rows]) for rows in np.split(order, range(config["batch"], len(X), config["batch"]))
    ]
    rate, alpha = config["rate"], config["alpha"]
    for _ in range(EPOCHS.high):
        for X_batch, Y_batch in batches:
            network = take_gradient_step(network, X_batch, Y_batch, rate, alpha)
        yield network


def train_network(config: ModelConfig, split: Split) -> TrainingRun:
    """Return the run of `config` on `split`. Raise DataError if its rows have a single class."""
    classes, y = np.unique(split.y.to_numpy(), return_inverse=True)
    if len(classes) < 2:
        raise DataError("one_class")
    config = config.with_params(batch=get_batch_size(split))
    is_training = np.arange(len(y)) < len(split.y_train)
    scaler = StandardScaler().fit(split.X_train)
    X, targets = scaler.transform(split.X), encode_targets(y[is_training], len(classes))
    layer_sizes = [X.shape[1], *[config["neurons"]] * config["layers"], targets.shape[1]]
    initial = initialize_network(layer_sizes, config["activation"], config["init"])

    def evaluate_network(network: Network) -> tuple[Epoch, FitResult]:
        inputs, sums = run_forward_pass(network, X)
        probabilities = compute_probabilities(sums[-1])
        losses = compute_log_losses(probabilities, y)
        is_zero = ~np.hstack(inputs)[is_training, X.shape[1] :].any(axis=0)
        is_dead = is_zero & (network.activation == "relu")
        epoch = Epoch(network, float(losses[is_training].mean()), losses[~is_training], is_dead)
        predicted = probabilities.argmax(axis=1)
        training, validation = (
            compute_accuracy(y[rows], predicted[rows]) for rows in (is_training, ~is_training)
        )
        return epoch, FitResult(classes[predicted[~is_training]], training, validation)

    epochs, fits = {}, {}
    with np.errstate(over="ignore", invalid="ignore"):
        for number, network in enumerate(_iter_networks(initial, config, X[is_training], targets), 1):
            if not all(np.abs(weights).max() <= MAX_WEIGHT for weights in network.weights):
                break
            epochs[number], fits[number] = evaluate_network(network)
    if not epochs:
        raise DataError("weights_too_large", limit=MAX_WEIGHT)
    untrained_loss = max(evaluate_network(initial)[0].training_loss, math.log(len(classes)))
    return TrainingRun(config, scaler, classes, epochs, ValidationCurve(split, fits), untrained_loss)


def diagnose_epochs(run: TrainingRun) -> dict[int, Diagnosis]:
    """Return the diagnosis of each epoch of `run`: against the baseline by accuracy, and otherwise by loss.

    An epoch overfits only if its training loss is below that of the best epoch, and underfits only if above.
    """
    losses = {number: epoch.validation_losses for number, epoch in run.epochs.items()}
    by_loss = diagnose_settings(losses, np.full(len(run.split.y_valid), math.log(len(run.classes))))
    best_training_loss = run.epochs[run.best_epoch].training_loss

    def get_comparison(number: int) -> Verdict:
        fits_closer = run.epochs[number].training_loss < best_training_loss
        contradicted = Verdict.UNDERFITTING if fits_closer else Verdict.OVERFITTING
        return Verdict.WORSE if by_loss[number].comparison == contradicted else by_loss[number].comparison

    return {
        number: replace(diagnosis, comparison=get_comparison(number))
        for number, diagnosis in diagnose_curve(run.curve, larger_is_simpler=False).items()
    }
