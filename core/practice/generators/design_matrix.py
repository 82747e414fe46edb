"""Exercises on the design matrix: its shape, the normal equations, collinear and engineered columns."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from core.expressions import Calculation, Expression, apply_operation, make_variable
from core.practice.builders import (
    build_count,
    build_expanded_sum,
    build_explained_choice,
    build_training_split,
)
from core.practice.exercise import ChoiceStep, Exercise, NumberStep, Table
from core.practice.rng import StableRandom
from core.regression.linear_fit import fit_linear_model
from core.regression.normal_equations import NormalEquations, explain_solution

Shape = tuple[int, int]

CASES_BY_CONDITIONING = {
    "singular": ("temperatures", "total", "one_hot"),
    "unstable": ("feet", "rounded_inches", "volume"),
    "stable": ("birthday", "floor", "fertilizer"),
}
SINGULARITY_REMEDIES = ("drop_feature", "add_ridge", "add_elastic_net")
INEFFECTIVE_REMEDIES = ("collect_rows", "standardize", "shuffle_rows")
ENGINEERED_FEATURES: dict[str, Callable[[Expression, Expression], Expression]] = {
    "square": lambda x1, _: x1**2,
    "product": lambda x1, x2: x1 * x2,
    "ratio": lambda x1, x2: x1 / x2,
    "logarithm": lambda x1, _: apply_operation("log2", x1),
}
LINEAR_MODELS = ("cubic", "weighted_sine", "weighted_logarithm", "interaction")
NONLINEAR_MODELS = ("frequency", "reciprocal", "growth_rate")


def _format_shape(shape: Shape) -> str:
    return f"{shape[0]} × {shape[1]}"


def _build_shape_step(
    rng: StableRandom, step_id: str, answer: Shape, distractors: Mapping[str, Shape]
) -> ChoiceStep:
    """Return the step `step_id`, whose options are `answer` and `distractors` in an order from `rng`."""
    labels = {shape: _format_shape(shape) for shape in (answer, *distractors.values())}
    options = tuple(rng.permute_items(labels.values()))
    return ChoiceStep(step_id, labels[answer], options, {id_: labels[s] for id_, s in distractors.items()})


def generate_shapes_exercise(rng: StableRandom) -> Exercise:
    """Return an exercise from `rng` on the shapes of the matrices in the normal equations."""
    n, p = rng.sample_int(40, 400, 10), rng.sample_int(2, 12)
    k = p + 1
    design_distractors = {"no_ones": (n, p), "transposed": (k, n), "with_target": (n, k + 1)}
    gram_distractors = {"wrong_order": (n, n), "no_ones": (p, p), "elementwise": (n, k)}
    vector_step = rng.sample_item(
        (
            _build_shape_step(rng, "xty", (k, 1), {"per_row": (n, 1), "no_ones": (p, 1), "scalar": (1, 1)}),
            _build_shape_step(
                rng, "xw", (n, 1), {"per_weight": (k, 1), "elementwise": (n, k), "scalar": (1, 1)}
            ),
        )
    )
    min_row_count = Calculation(r"n_{\min}", make_variable("p", p) + 1, ".0f")
    design_step = _build_shape_step(rng, "design", (n, k), design_distractors)
    gram_step = _build_shape_step(rng, "gram", (k, k), gram_distractors)
    wrong_shapes = {("design", _format_shape(shape)): shape for shape in design_distractors.values()}
    grams = {key: _format_shape((columns, columns)) for key, (_, columns) in wrong_shapes.items()}
    vectors = {
        key: _format_shape((columns if vector_step.id == "xty" else rows, 1))
        for key, (rows, columns) in wrong_shapes.items()
    }
    row_counts = {key: (build_count("n", columns),) for key, (_, columns) in wrong_shapes.items()}
    row_counts["gram", _format_shape((p, p))] = (build_count("n", p),)
    steps = (
        design_step,
        replace(gram_step, alternatives=grams),
        replace(vector_step, alternatives=vectors),
        NumberStep("min_rows", min_row_count, {"no_ones": p, "entry_count": k * k}, alternatives=row_counts),
    )
    return Exercise("regression?view=exact", {"n": n, "p": p}, steps)


def generate_normal_equations_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` that sets up and solves the normal equations of a line."""
    n = rng.sample_int(3, 4)
    x, y = sorted(rng.permute_items(range(1, 7))[:n]), rng.sample_ints(n, 1, 9)
    x_sum, y_sum, dot_product = sum(x), sum(y), math.sumprod(x, y)
    covariance, variance = n * dot_product - x_sum * y_sum, n * math.sumprod(x, x) - x_sum**2  # times n²
    if covariance == 0 or 10 * covariance % variance:  # the slope has at most one decimal
        return None
    fit = fit_linear_model(build_training_split("regression", [[xi] for xi in x], y))
    system = NormalEquations(fit, np.c_[np.ones(n), x], np.array(y), leave_one_out_weights=np.empty(0))
    slope, intercept = (replace(weight, number_format=".2f") for weight in explain_solution(system))
    square_sum = build_expanded_sum(r"\sum x_1^2", (make_variable("", xi) ** 2 for xi in x))
    product_sum = build_expanded_sum(
        r"\sum x_1 y", (make_variable("", xi) * yi for xi, yi in zip(x, y, strict=True))
    )
    slope_distractors = {"through_origin": dot_product / float(square_sum), "intercept": float(intercept)}
    steps = (
        NumberStep(
            "square_sum",
            replace(square_sum, number_format=".0f"),
            {"sum_squared": x_sum**2, "off_diagonal": x_sum},
        ),
        NumberStep(
            "product_sum",
            replace(product_sum, number_format=".0f"),
            {"product_of_sums": x_sum * y_sum, "first_entry": y_sum},
        ),
        NumberStep("slope", slope, slope_distractors, points=2),
        NumberStep("intercept", intercept, {"mean_target": y_sum / n, "undivided": n * float(intercept)}),
    )
    table: Table = (("row", *range(1, n + 1)), ("x₁", *x), ("y", *y))
    return Exercise("regression?view=exact", {}, steps, table)


def generate_collinearity_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` that tells exactly dependent features from strongly correlated ones."""
    x1, unrelated = rng.permute_items(range(2, 10))[:4], rng.sample_ints(4, 5, 40)
    factor, near_factor = rng.permute_items(range(2, 7))[:2]
    near_copy = [
        near_factor * x + noise for x, noise in zip(x1, rng.permute_items((0, 0, 1, -1)), strict=True)
    ]
    if len(set(unrelated)) < 4 or abs(np.corrcoef(x1, unrelated)[0, 1]) > 0.51:
        return None
    if np.corrcoef(x1, near_copy)[0, 1] < 0.95:
        return None
    names = ("x₂", "x₃", "x₄")
    copy_name, near_name, unrelated_name = rng.permute_items(names)
    columns: dict[str, Sequence[float]] = {
        copy_name: [factor * x for x in x1],
        near_name: near_copy,
        unrelated_name: unrelated,
    }
    w, v = rng.sample_int(2, 9), rng.sample_item((-3, -2, 2, 3, 4, 5))
    combined_weight = Calculation(
        "w", make_variable("w_1", w) + make_variable("c", factor) * make_variable("v", v), ".0f"
    )
    remedy, ineffective = rng.sample_item(SINGULARITY_REMEDIES), rng.permute_items(INEFFECTIVE_REMEDIES)[:2]
    conditioning = rng.sample_item(tuple(CASES_BY_CONDITIONING))
    steps = (
        ChoiceStep(
            "copy",
            copy_name,
            names,
            {"near_copy": near_name, "unrelated": unrelated_name},
            values={"copy": copy_name, "near": near_name, "factor": factor},
        ),
        NumberStep(
            "combined",
            combined_weight,
            {"no_factor": w + v, "divided": w + v / factor, "unchanged": w},
            values={"w": w, "v": v},
            alternatives={("copy", near_name): (build_count("w", w + near_factor * v),)},
        ),
        ChoiceStep(
            "remedy",
            remedy,
            tuple(rng.permute_items((remedy, *ineffective))),
            {option: option for option in ineffective},
        ),
        build_explained_choice(
            "case",
            conditioning,
            CASES_BY_CONDITIONING,
            case=rng.sample_item(CASES_BY_CONDITIONING[conditioning]),
        ),
    )
    rows: list[tuple[str | float, ...]] = [(name, *columns[name]) for name in names]
    table: Table = (("row", 1, 2, 3, 4), ("x₁", *x1), *rows)
    return Exercise("regression?view=exact&inches=5", {}, steps, table)


def _explain_feature(feature_id: str, x1: int, x2: int) -> Calculation:
    expression = ENGINEERED_FEATURES[feature_id](make_variable("x_1", x1), make_variable("x_2", x2))
    return Calculation("u", expression, ".6g")


def generate_features_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on the new feature in which a nonlinear relation is linear."""
    feature_id = rng.sample_item(tuple(ENGINEERED_FEATURES))
    *rows, new_row = zip(rng.permute_items((2, 4, 8, 16)), rng.permute_items((1, 2, 4, 8)), strict=True)
    rows.sort()
    intercept, weight, p = rng.sample_int(1, 9), rng.sample_int(2, 6), rng.sample_int(2, 7)
    columns = {id_: [float(_explain_feature(id_, *row)) for row in rows] for id_ in ENGINEERED_FEATURES}
    u = columns.pop(feature_id)
    y = [intercept + weight * value for value in u]
    # No other feature may be proportional to u, and u may not be constant.
    for column in [*columns.values(), [1.0] * len(u)]:
        if len({value / other for value, other in zip(u, column, strict=True)}) == 1:
            return None
    w0 = make_variable("w_0", intercept)

    def explain_slope(first_u: float) -> Calculation:
        return Calculation("w_1", (make_variable("y_1", y[0]) - w0) / make_variable("u_1", first_u), ".0f")

    def explain_prediction(chosen_id: str) -> tuple[Calculation, Calculation]:
        new_u = _explain_feature(chosen_id, *new_row)
        return new_u, Calculation(r"\hat y", w0 + slope.result * new_u.result, ".6g")

    slope = explain_slope(u[0])
    new_u, prediction = explain_prediction(feature_id)
    feature_count = make_variable("p", p)
    weight_count = Calculation("m", 1 + 2 * feature_count + feature_count * (feature_count - 1) / 2, ".0f")
    count_distractors = {
        "no_products": 1 + 2 * p,
        "intercept_uncounted": float(weight_count) - 1,
        "products_twice": 1 + p + p * p,
    }
    model, nonlinear_models = rng.sample_item(LINEAR_MODELS), rng.permute_items(NONLINEAR_MODELS)[:2]
    steps = (
        ChoiceStep(
            "feature",
            feature_id,
            tuple(ENGINEERED_FEATURES),
            values={"differences": tuple(weight * value for value in u), "column": tuple(u)},
        ),
        NumberStep(
            "slope",
            slope,
            {"intercept_kept": y[0] / u[0]},
            alternatives={("feature", id_): (explain_slope(column[0]),) for id_, column in columns.items()},
        ),
        NumberStep(
            "prediction",
            prediction,
            {"raw_feature": intercept + weight * new_row[0], "no_intercept": float(prediction) - intercept},
            (new_u,),
            values={"x1": new_row[0], "x2": new_row[1]},
            alternatives={("feature", id_): explain_prediction(id_) for id_ in columns},
        ),
        NumberStep("weight_count", weight_count, count_distractors, values={"p": p}),
        ChoiceStep(
            "linear_model",
            model,
            tuple(rng.permute_items((model, *nonlinear_models))),
            {option: option for option in nonlinear_models},
        ),
    )
    x1, x2 = zip(*rows, strict=True)
    table: Table = (("row", 1, 2, 3), ("x₁", *x1), ("x₂", *x2), ("y", *y))
    return Exercise("regression?view=engineered", {"intercept": intercept}, steps, table)
