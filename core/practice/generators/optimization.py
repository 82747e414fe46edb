"""Exercises on convex losses, the iteration of gradient descent, and the choice of a penalty."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from core.expressions import Calculation, make_variable
from core.practice.builders import build_count, build_explained_choice
from core.practice.exercise import ChoiceStep, Curves, Exercise, NumberStep, Table
from core.practice.generators.fitting import DIAGNOSES, REGULARIZATION_METHODS
from core.practice.rng import StableRandom

MAX_WEIGHT, SAMPLES_PER_UNIT = 10, 5  # of the plotted loss curves
MODELS_BY_CONVEXITY = {
    "convex": ("linear_model", "polynomial_model", "ridge_model", "logistic_model"),
    "nonconvex": ("network_model", "frequency_model"),
}
DESCENT_PARTS = ("initialize", "differentiate", "update", "repeat")
WRONG_ORDERS = {"update_first": (0, 2, 1, 3), "gradient_first": (1, 0, 2, 3), "repeat_early": (0, 1, 3, 2)}
# On a parabola, each step multiplies the weight's signed distance from the minimum by a constant factor.
FACTORS_BY_BEHAVIOR = {
    "approaches": (0.8, 0.6, 0.4, 0.2),
    "oscillates": (-0.2, -0.4, -0.6, -0.8),
    "diverges": (-1.2, -1.4, -1.6, -2),
}
ALPHAS = (0.001, 0.01, 0.1, 1, 10, 100, 1000)
MODEL_NAMES = ("A", "B", "C", "D", "E")
CASES_BY_METHOD = {
    "ridge": ("weather_stations", "questionnaire"),
    "lasso": ("blood_values", "machine_sensors"),
    "elastic": ("genes", "wavelengths"),
}


def _interpolate_loss(extrema: Sequence[tuple[int, int]], w: float) -> float:
    """Return the loss at `w` on a smooth curve that is monotonic between `extrema`, which are (w, loss).

    The first and the last of `extrema` are the curve's ends, where its slope is not 0.
    """
    start, end = next(pair for pair in pairwise(extrema) if w <= pair[1][0])
    position = (w - start[0]) / (end[0] - start[0])
    if start == extrema[0]:
        fraction = position * (2 - position)
    elif end == extrema[-1]:
        fraction = position * position
    else:
        fraction = position * position * (3 - 2 * position)
    return round(start[1] + fraction * (end[1] - start[1]), 2)


def generate_convexity_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on where gradient descent ends on a convex and on a nonconvex loss."""
    left, peak, right = rng.sample_int(1, 3), rng.sample_int(4, 6), rng.sample_int(7, 9)
    minimum, start = rng.sample_int(3, 7), rng.sample_int(1, MAX_WEIGHT - 1)
    if min(peak - left, right - peak) < 2 or start in (left, peak, right, minimum):
        return None
    left_loss, right_loss = rng.permute_items((rng.sample_int(2, 3), rng.sample_int(4, 5)))
    extrema = ((0, 9), (left, left_loss), (peak, rng.sample_int(7, 8)), (right, right_loss), (MAX_WEIGHT, 9))
    curvature = 6 / max(minimum, MAX_WEIGHT - minimum) ** 2
    weights = tuple(index / SAMPLES_PER_UNIT for index in range(MAX_WEIGHT * SAMPLES_PER_UNIT + 1))
    convex_name, nonconvex_name = rng.permute_items("AB")
    losses = {
        convex_name: tuple(round(1 + curvature * (w - minimum) * (w - minimum), 2) for w in weights),
        nonconvex_name: tuple(_interpolate_loss(extrema, w) for w in weights),
    }
    end, other_end = (left, right) if start < peak else (right, left)
    low, radius = rng.sample_int(0, 4), rng.sample_int(1, 3)
    low_loss, high_loss = rng.permute_items(range(2, 13))[:2]
    bound = Calculation(
        r"L_{\max}",
        (make_variable(f"L({low})", low_loss) + make_variable(f"L({low + 2 * radius})", high_loss)) / 2,
        ".1f",
    )
    convexity = rng.sample_item(tuple(MODELS_BY_CONVEXITY))
    model = rng.sample_item(MODELS_BY_CONVEXITY[convexity])
    swapped = ("convex_curve", nonconvex_name)
    steps = (
        ChoiceStep("convex_curve", convex_name, ("A", "B"), {"two_minima": nonconvex_name}),
        NumberStep(
            "nonconvex_end",
            build_count("w", end),
            {"other_minimum": other_end, "maximum": peak},
            alternatives={swapped: (build_count("w", minimum),)},
        ),
        NumberStep(
            "convex_end",
            build_count("w", minimum),
            {"loss_value": 1, "other_curve": end},
            alternatives={swapped: (build_count("w", end),)},
        ),
        NumberStep(
            "bound",
            bound,
            {"higher_end": max(low_loss, high_loss), "lower_end": min(low_loss, high_loss)},
            values={
                "low": low,
                "middle": low + radius,
                "high": low + 2 * radius,
                "low_loss": low_loss,
                "high_loss": high_loss,
            },
        ),
        build_explained_choice("model", convexity, MODELS_BY_CONVEXITY, model=model),
    )
    curves = {name: losses[name] for name in "AB"}
    values = {name.lower(): curve[::SAMPLES_PER_UNIT] for name, curve in curves.items()}
    plot = Curves(weights, curves, (0, MAX_WEIGHT), (0, 10), "weight", "loss")
    return Exercise("descent?view=bumpy", {"start": start, **values}, steps, plot=plot)


def _generate_order_step(rng: StableRandom) -> ChoiceStep:
    """Return a step that asks for the order of `DESCENT_PARTS`, which `rng` assigns to letters."""
    letters = rng.permute_items("ABCD")
    answer = " → ".join(letters)
    distractors = {id_: " → ".join(letters[index] for index in order) for id_, order in WRONG_ORDERS.items()}
    values = dict(zip(map(str.lower, letters), DESCENT_PARTS, strict=True))
    return ChoiceStep(
        "order", answer, tuple(sorted((answer, *distractors.values()))), distractors, (), values
    )


def generate_descent_steps_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on the order of gradient descent's parts, and on two of its steps."""
    behavior = rng.sample_item(tuple(FACTORS_BY_BEHAVIOR))
    scale, minimum, start = rng.sample_item((2, 4, 5)), rng.sample_int(1, 6), rng.sample_int(-3, 9)
    rate = round((1 - rng.sample_item(FACTORS_BY_BEHAVIOR[behavior])) / (2 * scale), 6)
    if not 2 <= abs(start - minimum) <= 5:
        return None

    def explain_update(index: int, weight: float) -> tuple[Calculation, Calculation]:
        w = make_variable(f"w^{{({index})}}", weight)
        derivative = Calculation(f"L'({w.symbol})", 2 * scale * (w - minimum), ".6g")
        update = w - make_variable(r"\eta", rate) * derivative.result
        return derivative, Calculation(f"w^{{({index + 1})}}", update, ".2f")

    first_derivative, first = explain_update(0, start)
    second_derivative, second = explain_update(1, float(first))
    first_distractors = {
        "ascent": 2 * start - float(first),
        "no_learning_rate": start - float(first_derivative),
    }
    second_distractors = {
        "old_derivative": 2 * float(first) - start,
        "ascent": 2 * float(first) - float(second),
    }
    steps = (
        _generate_order_step(rng),
        NumberStep("first", first, first_distractors, (first_derivative,)),
        NumberStep("second", second, second_distractors, (second_derivative,)),
        # Each distractor of the first step is further from the minimum than the start.
        replace(
            build_explained_choice("behavior", behavior, FACTORS_BY_BEHAVIOR),
            alternatives={("first", distractor): "diverges" for distractor in first_distractors},
        ),
    )
    values = {"scale": scale, "slope": 2 * scale, "minimum": minimum, "start": start, "rate": rate}
    return Exercise("descent?view=rates", values, steps)


def _generate_weights_step(rng: StableRandom) -> ChoiceStep:
    """Return a step that identifies a method by its weights on uncorrelated, standardized features.

    There, ridge multiplies each least-squares weight by one factor, and the lasso soft-thresholds it.
    """
    threshold, factor = rng.sample_int(3, 6), rng.sample_item((0.5, 0.6, 0.8))
    tenths = rng.permute_items(
        (rng.sample_int(20, 45, 5), -rng.sample_int(10, 30, 5), rng.sample_item((-2, -1, 1, 2)))
    )
    weights = {
        "unpenalized": tuple(w / 10 for w in tenths),
        "ridge": tuple(round(w * factor / 10, 2) for w in tenths),
        "lasso": tuple((w - max(-threshold, min(threshold, w))) / 10 for w in tenths),
    }
    names, method = (
        dict(zip(weights, rng.permute_items("PQR"), strict=True)),
        rng.sample_item(("ridge", "lasso")),
    )
    distractors = {f"is_{other}": name for other, name in names.items() if other != method}
    lists = {name.lower(): weights[other] for other, name in names.items()}
    return ChoiceStep("weights", names[method], ("P", "Q", "R"), distractors, (), {"method": method, **lists})


def generate_penalty_choice_exercise(rng: StableRandom) -> Exercise:
    """Return an exercise from `rng` on choosing α from validation errors, and on choosing the method."""
    first_index, best_index = rng.sample_int(0, 2), rng.sample_int(1, 3)
    min_error, extreme_index = rng.sample_int(20, 30), rng.sample_item((0, 4))
    # Training and validation errors by the signed distance from the best α, relative to `min_error`.
    training_offsets = {-3: -17, -2: -15, -1: -12, 0: -4, 1: 10, 2: 21, 3: 30}
    validation_offsets = {-3: 28, -2: 19, -1: 10, 0: 0, 1: 12, 2: 22, 3: 31}
    rows = [
        (
            name,
            ALPHAS[first_index + index],
            min_error + training_offsets[index - best_index] - rng.sample_int(0, 1),
            min_error + validation_offsets[index - best_index] + rng.sample_int(0, 2),
        )
        for index, name in enumerate(MODEL_NAMES)
    ]
    best_distractors = {"training_error": MODEL_NAMES[0], "strongest": MODEL_NAMES[-1]}
    diagnosis = "overfits" if extreme_index == 0 else "underfits"
    method = rng.sample_item(REGULARIZATION_METHODS)
    steps = (
        ChoiceStep("best", MODEL_NAMES[best_index], MODEL_NAMES, best_distractors),
        replace(
            build_explained_choice("verdict", diagnosis, DIAGNOSES, model=MODEL_NAMES[extreme_index]),
            alternatives={("best", MODEL_NAMES[extreme_index]): "fits"},
        ),
        _generate_weights_step(rng),
        build_explained_choice(
            "method", method, REGULARIZATION_METHODS, case=rng.sample_item(CASES_BY_METHOD[method])
        ),
    )
    table: Table = (("model", "α", "training", "validation"), *rows)
    return Exercise("regularization?view=paths", {}, steps, table)
