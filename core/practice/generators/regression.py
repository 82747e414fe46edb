"""Exercises on the predictions of a linear model and on regression metrics."""

from dataclasses import replace

import numpy as np

from core.expressions import Calculation, make_variable
from core.practice.builders import build_expanded_sum
from core.practice.exercise import ChoiceStep, Exercise, NumberStep, Table
from core.practice.rng import StableRandom
from core.regression.linear_fit import explain_prediction
from core.regression.solver import Solution
from core.scoring import compute_regression_metrics

FEATURES = ("area", "rooms", "distance", "age")


def generate_prediction_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on a linear model's prediction, its residual and its weights."""
    intercept = rng.sample_int(100, 250, 10)
    weights = [
        rng.sample_int(55, 95, 5) / 10,
        rng.sample_int(20, 60, 5),
        -rng.sample_int(8, 25),
        -rng.sample_int(1, 4),
    ]
    x = [rng.sample_int(40, 100, 2), rng.sample_int(2, 4), rng.sample_int(2, 12), rng.sample_int(5, 40)]
    stds = [rng.sample_int(8, 20), 1, rng.sample_int(3, 9), rng.sample_int(10, 35, 5)]
    extra_distance, error = rng.sample_int(2, 5), rng.sample_int(15, 90, 5) * rng.sample_item((-1, 1))
    prediction = explain_prediction(Solution(intercept, np.array(weights)), x)
    standardized_weights = tuple(
        Calculation(f"w_{j} s_{j}", make_variable("", weight) * make_variable("", std))
        for j, (weight, std) in enumerate(zip(weights, stds, strict=True), 1)
    )
    importances = [abs(float(weight)) for weight in standardized_weights]
    if sorted(importances)[-1] - sorted(importances)[-2] < 5 or not 300 <= float(prediction) <= 990:
        return None
    change = Calculation(
        r"\Delta \hat y",
        make_variable("w_3", weights[2]) * make_variable(r"\Delta x_3", extra_distance),
        ".0f",
    )
    actual = float(prediction) + error
    residual = Calculation("r", make_variable("y", actual) - prediction.result, ".0f")
    unsigned_prediction = intercept + float(np.dot(np.abs(weights), x))
    top_feature = FEATURES[importances.index(max(importances))]
    steps = (
        NumberStep(
            "rent",
            replace(prediction, number_format=".0f"),
            {"no_intercept": float(prediction) - intercept, "signs": unsigned_prediction},
        ),
        NumberStep("residual", residual, {"reversed": -error}, values={"actual": actual}),
        NumberStep(
            "change",
            change,
            {"change_reversed": -float(change), "one_unit": weights[2]},
            values={"further": extra_distance},
        ),
        ChoiceStep("top_feature", top_feature, FEATURES, {"raw_weight": "rooms"}, standardized_weights),
    )
    table: Table = (("feature", "weight", "flat", "spread"), *zip(FEATURES, weights, x, stds, strict=True))
    return Exercise("regression?view=several", {"intercept": intercept}, steps, table)


def generate_errors_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on MAE, MSE, RMSE and R².

    For some seeds the model is worse than the mean, so that R² is negative.
    """
    n = rng.sample_int(4, 5)
    actual, errors = rng.sample_ints(n, 10, rng.sample_item((18, 30, 30))), rng.sample_ints(n, -6, 6)
    if sum(actual) % n or len(set(actual)) < n or not min(errors) < 0 < max(errors):
        return None
    predicted, mean = [y - error for y, error in zip(actual, errors, strict=True)], sum(actual) / n
    metrics = compute_regression_metrics(actual, predicted)
    residuals = [make_variable("", y) - y_hat for y, y_hat in zip(actual, predicted, strict=True)]
    absolute_sum = build_expanded_sum(r"\sum |y - \hat y|", map(abs, residuals))
    residual_squares = build_expanded_sum(r"\sum (y - \hat y)^2", (residual**2 for residual in residuals))
    total_squares = build_expanded_sum(
        r"\sum (y - \bar y)^2", ((make_variable("", y) - mean) ** 2 for y in actual)
    )
    mae, mse, r2 = float(metrics.mae), float(metrics.mse), float(metrics.r2)
    if r2 < -1:
        return None
    steps = (
        NumberStep("mae", metrics.mae, {"canceled": sum(errors) / n, "no_mean": mae * n}, (absolute_sum,)),
        NumberStep("mse", metrics.mse, {"no_mean": mse * n, "mae_squared": mae**2}, (residual_squares,)),
        NumberStep("rmse", metrics.rmse, {"no_root": mse, "root_of_sum": (mse * n) ** 0.5}),
        NumberStep("r2", metrics.r2, {"unexplained": 1 - r2}, (total_squares,), values={"mean": mean}),
    )
    table: Table = (("day", *range(1, n + 1)), ("actual", *actual), ("predicted", *predicted))
    return Exercise("metrics?view=predictions", {"n": n}, steps, table)
