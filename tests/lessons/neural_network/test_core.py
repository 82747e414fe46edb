"""The network against scikit-learn and a numerical gradient, and its maps against its predictions."""

import re
from copy import deepcopy
from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest
from matplotlib.path import Path
from sklearn.metrics import log_loss

from core.datasets import catalog
from core.exceptions import DataError
from core.geometry import fit_bounding_box
from core.model_selection.diagnosis import Verdict
from core.model_selection.splits import SplitOptions, split_dataset
from core.neural_network import gates, maps, network
from core.neural_network.calculations import explain_row
from core.neural_network.models import SGD_NETWORK
from core.neural_network.training import SHUFFLE_SEED, diagnose_epochs, train_network
from tests.helpers.app import sample_cases

CASES = [
    ("circles", "tanh", 1),
    ("iris", "relu", 2),
    ("xor", "logistic", 3),
    ("iris", "identity", 1),
    ("moons", "tanh", 0),
    ("iris", "tanh", 0),
]


@cache
def create_split(dataset_id):
    dataset = catalog.load_dataset(dataset_id)
    return split_dataset(dataset, dataset.default_features[:2], SplitOptions())


@cache
def get_run(dataset_id, activation, layers, **params):
    config = SGD_NETWORK.create_config(activation=activation, layers=layers, alpha=0.1)
    return train_network(config.with_params(**params), create_split(dataset_id))


def assert_equals_scikit_learn(run, epoch_count):
    split, model = run.split, run.config.steps_after_scaling[0]()
    X_train, X_valid = map(run.scaler.transform, (split.X_train, split.X_valid))
    order = np.random.RandomState(SHUFFLE_SEED).permutation(len(X_train))
    for _ in range(epoch_count):
        model.partial_fit(X_train[order], split.y_train.iloc[order], classes=run.classes)
    epoch, fit = run.epochs[epoch_count], run.curve.fits[epoch_count]
    actual = [*epoch.network.weights, *epoch.network.biases]
    for array, expected in zip(actual, [*model.coefs_, *model.intercepts_], strict=True):
        assert array == pytest.approx(expected, abs=1e-9)
    assert epoch.training_loss == pytest.approx(log_loss(split.y_train, model.predict_proba(X_train)))
    assert epoch.validation_loss == pytest.approx(log_loss(split.y_valid, model.predict_proba(X_valid)))
    assert list(fit.predicted) == list(model.predict(X_valid))
    assert fit.training.value == pytest.approx(model.score(X_train, split.y_train))
    assert fit.validation.value == pytest.approx(model.score(X_valid, split.y_valid))


@pytest.mark.parametrize("case", CASES)
def test_training_equals_scikit_learn(case):
    assert_equals_scikit_learn(get_run(*case), 8)


@pytest.mark.thorough
@pytest.mark.parametrize(("case", "rate"), list(product(CASES[:3], (0.3, 10.0))))
def test_last_epoch_equals_scikit_learn_even_where_training_is_chaotic(case, rate):
    run = get_run(*case, rate=rate)
    assert_equals_scikit_learn(run, len(run.epochs))


@pytest.mark.parametrize(("activation", "class_count"), list(product(network.ACTIVATIONS, (2, 3))))
def test_step_of_every_weight_follows_numerical_gradient(activation, class_count):
    X, y = np.random.default_rng(0).normal(size=(6, 2)), np.arange(6) % class_count
    targets, alpha = network.encode_targets(y, class_count), 0.5
    start = network.initialize_network([2, 3, 3, targets.shape[1]], activation, seed=1)
    stepped = network.take_gradient_step(start, X, targets, rate=1.0, alpha=alpha)

    def compute_loss(kind, layer, index, shift):
        shifted = deepcopy(start)
        getattr(shifted, kind)[layer][index] += shift
        probabilities = network.compute_probabilities(network.run_forward_pass(shifted, X)[1][-1])
        penalty = alpha / 2 * sum(np.sum(weights**2) for weights in shifted.weights) / len(X)
        return penalty - np.log(probabilities[np.arange(len(y)), y]).mean()

    for kind, layer in product(("weights", "biases"), range(3)):
        for index, step in np.ndenumerate(getattr(start, kind)[layer] - getattr(stepped, kind)[layer]):
            slope = (compute_loss(kind, layer, index, 1e-6) - compute_loss(kind, layer, index, -1e-6)) / 2e-6
            assert step == pytest.approx(slope, abs=1e-7)


@pytest.mark.parametrize("case", CASES)
def test_worked_step_equals_numerical_gradient_and_training_step(case):
    run = get_run(*case)
    weights = run.epochs[5].network
    for row_index, neuron_index in product((0, 7), (0, 3)):
        steps = explain_row(run, 5, row_index, neuron_index)
        assert float(steps.gradient) == pytest.approx(float(steps.numerical_gradient), abs=1e-8)
        X = run.scaler.transform(run.split.X_train.iloc[[row_index]])
        y = np.flatnonzero(run.classes == steps.label)
        probabilities = network.compute_probabilities(network.run_forward_pass(weights, X)[1][-1])
        assert float(steps.loss) == pytest.approx(-np.log(probabilities[0, y[0]]))
        # A batch of copies of the row has the row's gradient.
        rows = [0] * run.config["batch"]
        targets = network.encode_targets(y[rows], len(run.classes))
        stepped = network.take_gradient_step(
            weights, X[rows], targets, run.config["rate"], run.config["alpha"]
        )
        column = neuron_index if run.config["layers"] else y[0] * (len(run.classes) > 2)
        assert float(steps.update) == pytest.approx(stepped.weights[0][0, column])


def contains_points(svg_path, points):
    """Return for each of `points` whether it lies within an odd number of the polygons of `svg_path`."""
    is_inside = np.zeros(len(points), dtype=bool)
    for polygon in re.findall(r"M([^z]+)z", svg_path):
        steps = np.array(re.findall(r"-?\d+", polygon), dtype=int).reshape(-1, 2)
        is_inside ^= Path(steps.cumsum(axis=0)).contains_points(points)
    return is_inside


@pytest.mark.parametrize("case", sample_cases([[case] for case in CASES], 5, 1))
def test_maps_agree_with_forward_pass(case):
    run = get_run(*case[0])
    box, fractions = fit_bounding_box(run.split.X.to_numpy()), np.random.default_rng(0).random((500, 2))
    X = np.c_[np.interp(fractions[:, 0], (0, 1), box.x), np.interp(fractions[:, 1], (0, 1), box.y[::-1])]
    cell_units = fractions * (1, 2 / 3) * maps.UNITS_PER_CELL
    regions, neurons = maps.trace_regions(run, box), maps.trace_neurons(run, box)
    assert len(neurons) == 3 * 4 * run.config["layers"]
    for number in (1, 40, 100):
        _, sums = network.run_forward_pass(run.epochs[number].network, run.standardize_rows(X))
        predicted = run.classes[network.compute_probabilities(sums[-1]).argmax(axis=1)]
        for label, _, paths in regions[:: len(maps.REGION_LEVELS)]:
            is_inside = contains_points(paths[number - 1], cell_units * maps.REGION_COLUMNS)
            assert np.mean(is_inside == (predicted == label)) > 0.98
        levels = maps.RELU_LEVELS if run.config["activation"] == "relu" else maps.SYMMETRIC_LEVELS
        for (index, paths), level in zip(neurons, levels * (len(neurons) // 3), strict=True):
            is_inside = contains_points(paths[number - 1], cell_units * maps.NEURON_COLUMNS)
            assert np.mean(is_inside == (np.hstack(sums)[:, index] > level)) > 0.94


def test_paths_of_empty_and_full_grids():
    empty, full = maps.trace_paths(np.array([np.zeros((3, 4)), np.ones((3, 4))]), 0.5)
    assert empty == maps.EMPTY_PATH
    assert list(contains_points(full, [(1, 1), (23, 15), (25, 15), (23, 17)])) == [True, True, False, False]


@pytest.mark.thorough
@pytest.mark.parametrize(("case", "rate"), list(product(CASES, (0.03, 0.3, 10.0))))
def test_overfitting_and_underfitting_agree_with_both_losses(case, rate):
    run = get_run(*case, rate=rate) if rate < 1 or case[1] != "identity" else get_run(*case)
    best = run.epochs[run.best_epoch]
    for number, diagnosis in diagnose_epochs(run).items():
        epoch = run.epochs[number]
        if diagnosis.comparison == Verdict.OVERFITTING:
            assert number > run.best_epoch
            assert epoch.training_loss < best.training_loss
        if diagnosis.comparison == Verdict.UNDERFITTING:
            assert number < run.best_epoch
            assert epoch.training_loss >= best.training_loss
        assert (
            diagnosis.comparison in (Verdict.GOOD, Verdict.FLAT)
            or epoch.validation_loss > best.validation_loss
        )


def test_exploding_weights_and_single_class_are_refused():
    with pytest.raises(DataError, match="weights_too_large"):
        get_run("circles", "identity", 3, rate=30.0)
    split = create_split("circles")
    constant = replace(
        split, y_train=split.y_train.replace("B", "A"), y_valid=split.y_valid.replace("B", "A")
    )
    with pytest.raises(DataError, match="one_class"):
        train_network(SGD_NETWORK.create_config(), constant)


def test_one_neuron_solves_and_and_or_but_not_xor():
    def find_best_accuracy(gate):
        settings = (
            dict(zip(("w1", "w2", "b"), values, strict=True)) for values in product(range(-3, 4), repeat=3)
        )
        return max(
            gates.evaluate_gate(gates.SINGLE_NEURON, weights, gate).accuracy.value for weights in settings
        )

    assert list(map(find_best_accuracy, ("and", "or", "xor"))) == [1, 1, 0.75]


def test_solution_solves_xor_and_its_calculation_agrees():
    result = gates.evaluate_gate(gates.HIDDEN_NETWORK, gates.XOR_SOLUTION, "xor")
    assert [[round(output) for output in row] for row in result.outputs] == [
        [0, 0, 0],
        [1, 0, 1],
        [1, 0, 1],
        [1, 1, 0],
    ]
    assert result.loss.value == pytest.approx(log_loss(result.targets, [row[-1] for row in result.outputs]))
    for row, outputs in zip(gates.ROWS, result.outputs, strict=True):
        calculations = gates.explain_forward_pass(gates.HIDDEN_NETWORK, gates.XOR_SOLUTION, row)
        assert list(map(float, calculations[1::2])) == pytest.approx(outputs)
