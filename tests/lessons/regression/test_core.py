"""Least squares against exact arithmetic, scikit-learn and published results."""

from fractions import Fraction
from math import comb

import numpy as np
import pandas as pd
import pytest
from sklearn.linear_model import LinearRegression

from core.datasets import catalog
from core.exceptions import DataError
from core.model_selection.splits import SplitOptions, split_dataset
from core.regression import POLYNOMIAL, example_cases, feature_engineering, least_squares, normal_equations
from core.regression.feature_engineering import FeatureMap
from core.regression.linear_fit import ILL_CONDITIONED_THRESHOLD, explain_prediction, fit_linear_model
from core.regression.manual_line import (
    Line,
    LineVerdict,
    create_line_setup,
    diagnose_line,
    explain_least_squares,
)


def create_split(dataset_id, *features, holdout_percent=0, max_rows=None):
    dataset = catalog.load_dataset(dataset_id)
    return split_dataset(
        dataset, features or dataset.features, SplitOptions(holdout_percent, max_rows=max_rows)
    )


def compute_powers(x, degree):
    return np.asarray(x, dtype=float)[:, None] ** np.arange(1, degree + 1)


def get_coefficients(solution):
    return [solution.intercept, *solution.weights]


def solve_with_fractions(X, y):
    """Return the intercept and weights for `X` and `y`, by Gauss-Jordan elimination on exact fractions."""
    table = np.vectorize(Fraction, otypes=[object])(np.c_[np.ones(len(y)), X, y])
    system = (table.T @ table)[:-1]
    for i in range(len(system)):
        pivot = system[i] / system[i, i]
        system -= np.outer(system[:, i], pivot)
        system[i] = pivot
    return system[:, -1].astype(float)


@pytest.mark.parametrize("residual_scale", [0, 1, 1000])
def test_least_squares_recovers_wampler_1_with_orthogonal_residuals(residual_scale):
    X = compute_powers(range(21), 5)
    residuals = np.array([(-1) ** i * comb(20, i) for i in range(21)])
    solution = least_squares(X, 1 + X.sum(axis=1) + residual_scale * residuals)
    assert get_coefficients(solution) == pytest.approx([1] * 6, rel=1e-14)


@pytest.mark.parametrize(
    ("low", "high", "degree"), [(-9, -3, 10), (1e5, 3e6, 2), (1970, 1982, 3), (0, 1e-9, 6)]
)
def test_least_squares_matches_rational_arithmetic_on_raw_powers(low, high, degree):
    rng = np.random.default_rng(degree)
    X, y = compute_powers(rng.uniform(low, high, 82), degree), rng.normal(size=82)
    assert get_coefficients(least_squares(X, y)) == pytest.approx(
        solve_with_fractions(X, y), rel=1e-11, abs=0
    )


def test_least_squares_matches_sklearn_on_many_rows():
    X, y = np.split(np.random.default_rng(0).normal(size=(20_000, 6)), [5], axis=1)
    model = LinearRegression().fit(X, y.ravel())
    assert get_coefficients(least_squares(X, y)) == pytest.approx([model.intercept_, *model.coef_])


@pytest.mark.parametrize("X", [[1, 2, 4], [[1], [2], [4]], pd.DataFrame({"a": [1, 2, 4]})])
def test_least_squares_accepts_lists_and_dataframes(X):
    assert get_coefficients(least_squares(X, pd.Series([5, 7, 11]))) == pytest.approx([3, 2])


def test_least_squares_gives_redundant_columns_zero_weight():
    x = np.arange(1.0, 9)
    solution = least_squares(np.c_[x, x / 2.54, 0 * x + 0.1, 0 * x, x**2], 1 + 2 * x + 3 * x**2)
    assert solution.redundant_columns == (1, 2, 3)
    assert get_coefficients(solution) == pytest.approx([1, 2, 0, 0, 0, 3])


@pytest.mark.parametrize(("X", "y"), [([], []), ([1, 2], [1]), ([1, np.nan], [1, 2]), ([1, 2], [1, np.inf])])
def test_least_squares_raises_data_error_for_invalid_input(X, y):
    with pytest.raises(DataError):
        least_squares(X, y)


@pytest.mark.parametrize("number", "1234")
def test_anscombe_datasets_have_same_line_and_r2(number):
    points = create_line_setup(create_split(f"anscombe_{number}")).points
    line = points.least_squares_line
    assert (line.intercept, line.slope, points.compute_metrics(line).r2.value) == pytest.approx(
        (3, 0.5, 0.67), abs=0.004
    )


def test_flats_line_matches_course_values():
    points = create_line_setup(
        split_dataset(
            catalog.generate_dataset("flats", 100, 15, 42), ("area",), SplitOptions(holdout_percent=0)
        )
    ).points
    assert [f"{calculation.value:.4g}" for calculation in explain_least_squares(points)] == ["1.437", "55.73"]
    assert [points.least_squares_line.slope, points.least_squares_line.intercept] == pytest.approx(
        [calculation.value for calculation in explain_least_squares(points)]
    )
    assert round(points.compute_metrics(points.least_squares_line).r2.value, 3) == 0.923


def test_diagnose_line_returns_largest_error_component():
    points = create_line_setup(create_split("anscombe_1")).points
    lines = [Line(0.5, 3), Line(0.5, 1), Line(0.5, 5), Line(0, 7.5), Line(1, -1.5)]
    assert [diagnose_line(points, line) for line in lines] == [
        LineVerdict.OPTIMAL,
        LineVerdict.TOO_LOW,
        LineVerdict.TOO_HIGH,
        LineVerdict.SLOPE_TOO_SMALL,
        LineVerdict.SLOPE_TOO_LARGE,
    ]


def test_five_houses_fit_is_saturated_and_differs_from_course():
    fit, house = fit_linear_model(create_split("five_houses")), [90, 2, 8, 7]
    assert get_coefficients(fit.solution) == pytest.approx([-239.49, 2.795, 55.38, 15.38, 12.82], abs=0.005)
    assert explain_prediction(fit.solution, house).value == pytest.approx(335.64, abs=0.005)
    assert explain_prediction(example_cases.get_course_solution(fit.split), house).value == 362
    assert (fit.is_saturated, fit.scores.training.rmse.value) == (True, 0)


def test_standardized_weights_match_fit_on_standardized_features():
    split = create_split("auto", holdout_percent=30)
    standardized = (split.X_train - split.X_train.mean()) / split.X_train.std(ddof=0)
    assert fit_linear_model(split).standardized_weights == pytest.approx(
        LinearRegression().fit(standardized, split.y_train).coef_
    )


def test_encode_case_matches_training_rows():
    split = create_split("carseats")
    for row_index in range(5):
        assert split.encode_case(split.dataset.frame.loc[row_index]) == tuple(split.X_train.loc[row_index])


def test_inch_copy_makes_system_ill_conditioned_then_singular():
    dataset = normal_equations.to_regression_dataset(catalog.load_dataset("iris"), "petal_length")
    systems = normal_equations.build_systems(
        split_dataset(dataset, ("sepal_length",), SplitOptions(holdout_percent=0, max_rows=20))
    )
    assert [system.is_singular for system in systems] == [False] * 5 + [True]
    is_ill_conditioned = [system.fit.condition_number >= ILL_CONDITIONED_THRESHOLD for system in systems]
    assert is_ill_conditioned == [False] * 2 + [True] * 4
    slope, intercept = normal_equations.explain_solution(systems[0])
    assert [intercept.value, slope.value] == pytest.approx(systems[0].w)
    for system in systems:
        assert system.XtX @ system.w == pytest.approx(system.Xty)


def test_auto_polynomial_fits_match_islr():
    split = create_split("auto", "horsepower")
    degree_fits = feature_engineering.fit_degree_range(split, FeatureMap())
    scores = [round(degree_fits.get_fit(degree).scores.training.r2.value, 4) for degree in range(2, 6)]
    assert scores == [0.6876, 0.6882, 0.6893, 0.6967]
    _, solution, _ = feature_engineering.compute_display_weights(split, degree_fits.get_fit(2))
    assert np.round(get_coefficients(solution), 4).tolist() == [56.9001, -0.4662, 0.0012]


@pytest.mark.parametrize(
    ("dataset_id", "feature"), [("auto", "year"), ("ames", "year_built"), ("ames", "lot_area")]
)
def test_training_r2_never_decreases_with_degree(dataset_id, feature):
    split = create_split(dataset_id, feature, max_rows=300)
    X, y = split.X_train.to_numpy(), split.y_train.to_numpy()
    pipeline_scores = [
        POLYNOMIAL.create_config(degree=degree).fit(X, y).score(X, y) for degree in range(1, 16)
    ]
    polynomial_scores, log_scores = (
        [
            fit.scores.training.r2.value
            for fit in feature_engineering.fit_degree_range(split, feature_map).fits
        ]
        for feature_map in (FeatureMap(), FeatureMap(("log",)))
    )
    assert all(np.all(np.diff(scores) > -1e-9) for scores in (pipeline_scores, polynomial_scores, log_scores))
    assert polynomial_scores == pytest.approx(pipeline_scores[: len(polynomial_scores)])
    assert len(polynomial_scores) >= 10


def test_feature_map_fit_recovers_weight_of_each_column():
    x, z = np.random.default_rng(0).uniform(1, 9, (2, 60))
    y = (
        1
        + 2 * x
        + 3 * np.log(x)
        + 4 * np.sin(np.pi * x)
        + 5 * np.cos(np.pi * x)
        + 6 * z
        + 7 * x * z
        + 8 * x / z
    )
    dataset = catalog.Dataset("synthetic", "regression", "y", pd.DataFrame({"x": x, "z": z, "y": y}), None)
    split = split_dataset(dataset, ("x", "z"), SplitOptions())
    fit = feature_engineering.fit_degree_range(
        split,
        FeatureMap(feature_engineering.ONE_FEATURE_TERMS + feature_engineering.TWO_FEATURE_TERMS, period=2),
    ).get_fit(1)
    assert get_coefficients(feature_engineering.compute_display_weights(split, fit)[1]) == pytest.approx(
        range(1, 9)
    )
    assert fit.scores.validation.rmse.value == 0


@pytest.mark.parametrize("scale", [1e-30, 1e30])
def test_r2_is_invariant_to_extreme_feature_scale(scale):
    def compute_r2_scores(scale):
        frame = catalog.load_dataset("sine").frame * [scale, 1]
        split = split_dataset(
            catalog.Dataset("synthetic", "regression", "y", frame, None), ("x",), SplitOptions()
        )
        fit = feature_engineering.fit_degree_range(split, FeatureMap()).get_fit(15)
        feature_map, solution, _ = feature_engineering.compute_display_weights(split, fit)
        assert solution.predict(feature_map.transform(split.X_train)) == pytest.approx(
            fit.predict(split.X_train)
        )
        return fit_linear_model(split).scores.validation.r2.value, fit.scores.training.r2.value

    assert compute_r2_scores(scale) == pytest.approx(compute_r2_scores(1))
