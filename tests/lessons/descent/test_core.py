"""Gradient descent against numerical gradients, least squares and the course's flats."""

import numpy as np
import pytest

from core.datasets import catalog
from core.descent import calculations, nonconvex_loss
from core.descent.nonconvex_loss import Convergence
from core.descent.optimizer import STEP_COUNT, RunVerdict, compare_learning_rates, diagnose_run, run_descent
from core.descent.quadratic_loss import create_quadratic_loss
from core.model_selection.splits import SplitOptions, split_dataset
from core.regression import least_squares
from core.regression.manual_line import Line

FLATS = split_dataset(
    catalog.generate_dataset("flats", 100, 15, 42), ("area",), SplitOptions(holdout_percent=0)
)
SINE = split_dataset(catalog.generate_dataset("sine", 100, 0.3, 0), ("x",), SplitOptions(holdout_percent=0))
SCALED, UNSCALED = create_quadratic_loss(FLATS, True), create_quadratic_loss(FLATS, False)


def get_default_start(loss_function):
    return Line(*(parameter.default for parameter in loss_function.start_parameters))


@pytest.mark.parametrize("loss_function", [SCALED, UNSCALED])
def test_gradient_matches_finite_differences(loss_function):
    w, b, h = 3.0, -20.0, 1e-4
    dw = (loss_function.compute_loss(Line(w + h, b)) - loss_function.compute_loss(Line(w - h, b))) / (2 * h)
    db = (loss_function.compute_loss(Line(w, b + h)) - loss_function.compute_loss(Line(w, b - h))) / (2 * h)
    assert loss_function.compute_gradient(Line(w, b), np.arange(100)) == pytest.approx((dw, db))


def test_scaled_batch_descent_converges_to_least_squares():
    line = SCALED.to_original_units(run_descent(SCALED, get_default_start(SCALED), 0.2).trace[-1].line)
    solution = least_squares(FLATS.X_train, FLATS.y_train)
    assert (line.slope, line.intercept) == pytest.approx((solution.weights[0], solution.intercept))
    assert (round(line.slope, 3), round(line.intercept, 2)) == (1.437, 55.73)


@pytest.mark.parametrize(("loss_function", "expected_rate"), [(SCALED, 1.0), (UNSCALED, 0.000106)])
def test_batch_descent_diverges_above_max_learning_rate(loss_function, expected_rate):
    assert float(f"{loss_function.max_learning_rate:.3g}") == expected_rate
    assert calculations.explain_max_learning_rate(loss_function).value == pytest.approx(
        loss_function.max_learning_rate
    )
    start = get_default_start(loss_function)
    runs = (run_descent(loss_function, start, factor * expected_rate) for factor in (0.99, 1.01))
    changes_below, changes_above = (np.diff([step.loss for step in run.trace]) for run in runs)
    assert (changes_below < 0).all()
    assert changes_above[-1] > 0


@pytest.mark.parametrize("loss_function", [SCALED, UNSCALED])
def test_contour_lines_have_equal_loss(loss_function):
    losses = [loss_function.compute_loss(line) for line in loss_function.compute_contour(500, 9)]
    assert losses == pytest.approx([loss_function.min_loss + 500] * 9)


def test_diverging_run_stops_before_overflow():
    run = run_descent(UNSCALED, get_default_start(UNSCALED), 2.0)
    assert run.last_index < 3
    assert np.isfinite(run.get_step(STEP_COUNT).loss)


@pytest.mark.parametrize(
    ("loss_function", "learning_rate", "method", "step_index", "expected"),
    [
        (SCALED, 0.1, "batch", 5, RunVerdict.DESCENDING),
        (SCALED, 0.1, "batch", 60, RunVerdict.CONVERGED),
        (SCALED, 0.01, "batch", 60, RunVerdict.SLOW),
        (SCALED, 0.9, "batch", 2, RunVerdict.OVERSHOOTING),
        (SCALED, 1.0, "batch", 2, RunVerdict.OSCILLATING),
        (SCALED, 1.1, "batch", 2, RunVerdict.DIVERGING),
        (SCALED, 1.1, "batch", 60, RunVerdict.STOPPED),
        (SCALED, 0.1, "mini", 60, RunVerdict.FLUCTUATING),
        (SCALED, 0.9, "stochastic", 1, RunVerdict.UNSTABLE),
        (UNSCALED, 0.0001, "batch", 60, RunVerdict.ILL_CONDITIONED),
    ],
)
def test_diagnose_run_returns_expected_verdict(loss_function, learning_rate, method, step_index, expected):
    run = run_descent(loss_function, get_default_start(loss_function), learning_rate, method)
    assert diagnose_run(run, step_index) == expected


def test_compared_learning_rates_are_slow_converged_and_diverging():
    runs = compare_learning_rates(SCALED, get_default_start(SCALED))
    assert [diagnose_run(run, 30) for run in runs.values()] == [
        RunVerdict.SLOW,
        RunVerdict.CONVERGED,
        RunVerdict.DIVERGING,
    ]


@pytest.mark.parametrize(("method", "batch_size"), [("batch", 100), ("mini", 8), ("stochastic", 1)])
def test_explain_step_matches_next_step(method, batch_size):
    run = run_descent(SCALED, get_default_start(SCALED), 0.1, method)
    step, next_line = run.get_step(3), run.get_step(4).line
    assert len(set(step.batch_indices)) == batch_size
    values = [calculation.value for calculation in calculations.explain_step(run, step)]
    assert values == pytest.approx([*step.gradient, next_line.slope, next_line.intercept])
    line = SCALED.to_original_units(step.line)
    slope, intercept = calculations.explain_unscaling(SCALED, step)
    assert (slope.value, intercept.value) == (line.slope, line.intercept)


@pytest.mark.parametrize("model_id", nonconvex_loss.MODELS)
def test_single_weight_gradient_matches_finite_differences(model_id):
    curve = nonconvex_loss.compute_loss_curve(model_id, SINE)
    left, middle, right = (
        nonconvex_loss.evaluate_loss(model_id, curve.data, 2 + h) for h in (-1e-5, 0, 1e-5)
    )
    assert middle.gradient == pytest.approx((right.loss - left.loss) / 2e-5)
    assert calculations.explain_single_weight_step(curve, middle, 0.05)[1].value == pytest.approx(
        nonconvex_loss.trace_descent(curve, 2, 0.05)[1].w
    )


def test_start_affects_only_nonconvex_loss():
    def diagnose_starts(model_id):
        curve = nonconvex_loss.compute_loss_curve(model_id, SINE)
        learning_rate = nonconvex_loss.LEARNING_RATE.default
        traces = (nonconvex_loss.trace_descent(curve, w, learning_rate) for w in (-0.8, 0.6, 2.2, 4))
        return [nonconvex_loss.diagnose_convergence(curve, trace) for trace in traces]

    assert diagnose_starts("nonconvex") == [
        Convergence.LOCAL_MINIMUM,
        Convergence.GLOBAL_MINIMUM,
        Convergence.LOCAL_MINIMUM,
        Convergence.LOCAL_MINIMUM,
    ]
    assert diagnose_starts("convex") == [Convergence.GLOBAL_MINIMUM] * 4
