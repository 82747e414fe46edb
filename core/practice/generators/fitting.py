"""Exercises on gradient descent, regularization, overfitting and the bias-variance decomposition."""

import numpy as np

from core.bias_variance.decomposition import decompose_at
from core.bias_variance.simulation import Predictions, TrainingSets
from core.bias_variance.true_functions import TrueFunction
from core.descent.calculations import explain_step
from core.descent.optimizer import DescentRun, DescentStep
from core.descent.quadratic_loss import QuadraticLoss
from core.expressions import Calculation, make_variable
from core.parameters import FloatParameter
from core.practice.builders import build_expanded_sum, build_explained_choice, build_training_split
from core.practice.exercise import ChoiceStep, DisplayValue, Exercise, NumberStep, Table
from core.practice.rng import StableRandom
from core.regression.manual_line import Line, ScatterData
from core.regularization.penalties import LASSO, RIDGE, explain_objective

DIAGNOSES = ("underfits", "fits", "overfits")
ERROR_CHANGES = ("falls", "stays", "rises")
REGULARIZATION_METHODS = ("ridge", "lasso", "elastic")
REMEDIES = {
    "overfits": ("more_rows", "more_penalty", "fewer_features", "stop_early", "simpler"),
    "underfits": ("new_features", "less_penalty", "flexible"),
    "fits": ("keep",),
}


def generate_descent_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on one step of gradient descent for a line."""
    x, y = sorted(rng.permute_items(range(1, 5))[:3]), sorted(rng.sample_ints(3, 1, 9))
    w, b, learning_rate = rng.sample_int(1, 3), rng.sample_int(-1, 2), rng.sample_item((0.01, 0.02, 0.05))
    errors = [w * xi + b - yi for xi, yi in zip(x, y, strict=True)]
    if abs(sum(errors)) < 2 or max(map(abs, errors)) > 6:
        return None
    split, points = (
        build_training_split("regression", [[xi] for xi in x], y),
        ScatterData(np.array(x), np.array(y)),
    )
    loss = QuadraticLoss(split, points, is_scaled=False, feature_mean=0, feature_std=1)
    line, batch = Line(w, b), np.arange(3)
    initial_step = DescentStep(line, loss.compute_loss(line), batch, loss.compute_gradient(line, batch))
    dw, db, new_w, new_b = explain_step(
        DescentRun(loss, learning_rate, "batch", (initial_step,)), initial_step
    )

    def build_derivative_step(step_id: str, derivative: Calculation) -> NumberStep:
        value = float(derivative)
        distractors = {"reversed": -value, "no_factor_two": value / 2, "no_mean": value * 3}
        return NumberStep(step_id, derivative, distractors, values={"misses": tuple(errors)})

    def build_update_step(
        name: str, update: Calculation, old_value: float, derivative: Calculation
    ) -> NumberStep:
        distractors = {
            "ascent": 2 * old_value - float(update),
            "no_learning_rate": old_value - float(derivative),
        }
        return NumberStep("update", update, distractors, values={"name": name})

    steps = (
        build_derivative_step("dw", dw),
        build_derivative_step("db", db),
        build_update_step("w", new_w, w, dw),
        build_update_step("b", new_b, b, db),
    )
    table: Table = (("row", 1, 2, 3), ("x", *x), ("y", *y))
    return Exercise("descent?view=bowl", {"w": w, "b": b, "rate": learning_rate}, steps, table)


def generate_penalty_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on the L1 and L2 penalties and the ridge objective."""
    weights, residuals = np.array(rng.sample_ints(3, -8, 8)) / 2, np.array(rng.sample_ints(4, -3, 3))
    alpha, method = rng.sample_item((0.1, 0.2, 0.5, 2, 3)), rng.sample_item(REGULARIZATION_METHODS)
    if not weights.min() < 0 < weights.max() or residuals @ residuals < 4:
        return None
    lasso, ridge = (
        explain_objective(model.create_config(alpha=alpha), residuals, weights) for model in (LASSO, RIDGE)
    )
    l1 = build_expanded_sum(lasso.weight_sums[0].symbol, (abs(make_variable("", w)) for w in weights))
    l2 = build_expanded_sum(ridge.weight_sums[0].symbol, (make_variable("", w) ** 2 for w in weights))
    loss = build_expanded_sum(ridge.loss.symbol, (make_variable("", r) ** 2 for r in residuals.tolist()))
    lasso_distractors = {"canceled": alpha * weights.sum(), "no_alpha": float(l1), "l2": float(ridge.penalty)}
    ridge_distractors = {"sum_squared": alpha * float(l1) ** 2, "no_alpha": float(l2)}
    cost_distractors = {
        "subtracted": float(ridge.total) - 2 * float(ridge.penalty),
        "no_penalty": float(loss),
    }
    steps = (
        NumberStep("lasso", lasso.penalty, lasso_distractors, intermediates=(l1,)),
        NumberStep("ridge", ridge.penalty, ridge_distractors, intermediates=(l2,)),
        NumberStep("cost", ridge.total, cost_distractors, intermediates=(loss,)),
        build_explained_choice("method", method, REGULARIZATION_METHODS),
    )
    values: dict[str, DisplayValue] = {
        "weights": tuple(weights.tolist()),
        "residuals": tuple(residuals.tolist()),
        "alpha": alpha,
    }
    return Exercise("regularization?view=paths", values, steps)


def _generate_penalty_effect_step(rng: StableRandom, diagnosis: str) -> ChoiceStep:
    """Return a step on how a change of the penalty affects one error.

    A stronger penalty raises both errors, except the validation error if `diagnosis` is "overfits".
    """
    subset = "training" if diagnosis == "fits" else rng.sample_item(("training", "validation"))
    change = rng.sample_item(("stronger", "weaker"))

    def get_effect(assumed_diagnosis: str) -> str:
        is_stronger_better = subset == "validation" and assumed_diagnosis == "overfits"
        return "falls" if is_stronger_better == (change == "stronger") else "rises"

    answer = get_effect(diagnosis)
    opposite = "rises" if answer == "falls" else "falls"
    alternatives = {("verdict", other): get_effect(other) for other in ("underfits", "overfits")}
    return ChoiceStep(
        f"{subset}_error",
        answer,
        ERROR_CHANGES,
        {f"{subset}_reversed": opposite},
        values={"change": change},
        alternatives=alternatives,
    )


def generate_diagnosis_exercise(rng: StableRandom) -> Exercise:
    """Return an exercise from `rng` that diagnoses a model from its error rates and a human's, in percent."""
    diagnosis = rng.sample_item(("overfits", "overfits", "underfits", "underfits", "fits"))
    human_error = rng.sample_int(3, 6)
    training_offsets = {"overfits": -rng.sample_int(1, 2), "underfits": rng.sample_int(14, 25), "fits": 0}
    training_error = human_error + training_offsets[diagnosis]
    generalization_gap = rng.sample_int(11, 22) if diagnosis == "overfits" else rng.sample_int(1, 2)
    validation_error = training_error + generalization_gap
    test_error, photo_count = validation_error + rng.sample_int(1, 2), rng.sample_int(200, 900, 100)
    remedies = {candidate: rng.sample_item(REMEDIES[candidate]) for candidate in DIAGNOSES}
    remedy_distractors = {
        f"only_if_{other}": remedy for other, remedy in remedies.items() if other != diagnosis
    }
    error_count = Calculation(
        "m", make_variable("e", test_error) / 100 * make_variable("n", photo_count), ".0f"
    )
    count_distractors = {
        "training_rate": training_error * photo_count / 100,
        "validation_rate": validation_error * photo_count / 100,
    }
    steps = (
        build_explained_choice("verdict", diagnosis, DIAGNOSES),
        ChoiceStep(
            "remedy",
            remedies[diagnosis],
            tuple(rng.permute_items(remedies.values())),
            remedy_distractors,
            values={"reason": f"cure_{diagnosis}"},
            alternatives={("verdict", other): remedy for other, remedy in remedies.items()},
        ),
        _generate_penalty_effect_step(rng, diagnosis),
        NumberStep("error_count", error_count, count_distractors, values={"photos": photo_count}),
    )
    table: Table = (
        ("rows", "error"),
        ("training", training_error),
        ("validation", validation_error),
        ("test", test_error),
    )
    return Exercise("bias_variance?view=sample", {"person": human_error}, steps, table)


def generate_bias_variance_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on the bias, variance and expected error of five predictions."""
    true_value, noise = rng.sample_int(8, 20), rng.sample_item((0.5, 1.5, 2))
    offset = rng.sample_int(-3, 3)
    predictions = [true_value + offset + deviation for deviation in rng.sample_ints(5, -3, 3)]
    if sum(predictions) % 5 or len(set(predictions)) < 3:
        return None
    true_function = TrueFunction(
        "exercise",
        lambda grid: np.full_like(grid, true_value),
        FloatParameter("x", 0, 0, 0, 1),
        default_noise=1,
    )
    empty = np.empty(0)  # the decomposition does not use the training rows
    training_sets = TrainingSets(true_function, noise, 0, empty, empty)
    point = decompose_at(training_sets, Predictions(np.array([predictions]).T, empty), 0)
    decomposition = point.decomposition
    variance = float(decomposition.variance)
    sum_of_squares = build_expanded_sum(
        r"\sum (\hat y - \bar f)^2",
        ((make_variable("", prediction) - point.mean.result) ** 2 for prediction in predictions),
    )
    variance_distractors = {
        "around_true_value": variance + float(decomposition.squared_bias),
        "n_minus_one": variance * 5 / 4,
    }
    reducible_error = decomposition.total - noise**2
    steps = (
        NumberStep("mean", point.mean),
        NumberStep("bias", point.bias, {"bias_reversed": -float(point.bias)}),
        NumberStep("variance", decomposition.variance, variance_distractors, intermediates=(sum_of_squares,)),
        NumberStep(
            "error",
            decomposition.error,
            {"no_noise": reducible_error, "noise_unsquared": reducible_error + noise},
            intermediates=(decomposition.squared_bias, decomposition.noise),
        ),
    )
    table: Table = (("fit", *range(1, 6)), ("prediction", *predictions))
    return Exercise("bias_variance?view=fits", {"true": true_value, "noise": noise}, steps, table)
