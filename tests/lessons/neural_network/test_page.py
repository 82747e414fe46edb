"""The neural network lesson's claims, calculations and scripts."""

import re
from unittest.mock import patch

import numpy as np
import pytest

from core.neural_network.network import run_forward_pass
from pages.i18n.translator import load_texts
from pages.lessons.neural_network import codegen
from tests.helpers.app import (
    assert_page_valid,
    assert_script_prints_metrics,
    get_metric_values,
    get_page_text,
    open_page,
    run_app,
    run_exported_script,
)
from tests.helpers.drawings import COINCIDENT_DRAWING, LARGE_DRAWING, MINIMAL_DRAWING, build_drawing_link

TRAINING_LINK = "neural_network?view=training"


def capture_run(experiment_id, extra_query=""):
    """Return the `TrainingRun` behind `experiment_id`, with `extra_query` added to its link."""
    query = load_texts("neural_network")["experiments"][experiment_id]["query"]
    with patch.object(codegen, "build_training_cells", return_value=[]) as build_cells:
        open_page(f"neural_network?{query}&tab=code&{extra_query}")
    return build_cells.call_args.args[1]


@pytest.mark.experiment("neural_network", "xor")
def test_one_neuron_gets_three_points_of_xor(experiment_app):
    assert get_metric_values(experiment_app)["Accuracy"] == 75


@pytest.mark.experiment("neural_network", "linear")
def test_linear_layers_draw_a_straight_line(experiment_app):
    assert get_metric_values(experiment_app)["Validation"] < 65
    X = np.random.default_rng(0).normal(size=(20, 2))
    z = run_forward_pass(capture_run("linear").epochs[100].network, X)[1][-1]
    assert np.linalg.matrix_rank(np.c_[np.ones(len(X)), X, z], tol=1e-9) == 3
    assert capture_run("linear", "activation=tanh").curve.get_score(100) > 0.8


@pytest.mark.experiment("neural_network", "divergence")
def test_large_learning_rate_diverges(experiment_app):
    assert "**diverges**" in get_page_text(experiment_app)
    run = capture_run("divergence")
    losses = np.array([epoch.training_loss for epoch in run.epochs.values()])
    assert np.mean(losses > run.untrained_loss) > 0.9
    assert np.sum(np.diff(losses) > 0.1) >= 3


@pytest.mark.experiment("neural_network", "dead")
def test_dead_neurons_stay_dead(experiment_app):
    assert "**dead**" in get_page_text(experiment_app)
    is_dead = np.array([epoch.is_dead for epoch in capture_run("dead").epochs.values()])
    assert is_dead[-1].sum() >= 2
    assert (is_dead[1:] >= is_dead[:-1]).all()
    assert not capture_run("dead", "rate=0.3").epochs[100].is_dead.any()


@pytest.mark.experiment("neural_network", "overfitting")
def test_large_network_overfits_few_rows(experiment_app):
    assert "**overfits**" in get_page_text(experiment_app)
    run = capture_run("overfitting")
    last, best = run.epochs[100], run.epochs[run.best_epoch]
    assert sum(array.size for array in (*last.network.weights, *last.network.biases)) == 105
    assert last.validation_loss > 1.3 * best.validation_loss
    assert capture_run("overfitting", "alpha=0.1").epochs[100].validation_loss < 0.85 * last.validation_loss


def test_solution_waits_for_its_button():
    app = open_page("neural_network?view=hidden")
    assert get_metric_values(app)["Accuracy"] == 75
    assert get_metric_values(run_app(app.button(key="solution").click()))["Accuracy"] == 100


@pytest.mark.thorough
def test_script_prints_the_losses_of_the_screen():
    app, printed = run_exported_script(f"{TRAINING_LINK}&data=penguins&epochs=30")
    [loss] = re.findall(r"Validation loss: (\S+)", printed)
    assert f"validation loss is {loss}" in get_page_text(app)


@pytest.mark.thorough
@pytest.mark.parametrize(
    "link",
    [
        "neural_network?w1=0&w2=0&b=0",
        "neural_network?gate=and&w1=10&w2=10&b=10",
        "neural_network?view=hidden&w12=-6&w22=-6&b2=3&v1=5&v2=5&c=-5&edit=p",
        f"{TRAINING_LINK}&layers=0&data=iris",
        f"{TRAINING_LINK}&layers=3&neurons=8&activation=logistic&rate=30&neuron=8&row=140",
        f"{TRAINING_LINK}&layers=3&neurons=8&activation=relu&rate=1&data=iris",
        f"{TRAINING_LINK}&alpha=10&rate=3",
        *(
            build_drawing_link(TRAINING_LINK, drawing)
            for drawing in (MINIMAL_DRAWING, COINCIDENT_DRAWING, LARGE_DRAWING)
        ),
    ],
)
def test_extreme_screen_has_correct_formulas_and_script(link):
    assert_page_valid(open_page(link))
    assert_script_prints_metrics(link)
