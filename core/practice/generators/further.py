"""Exercises on kernels, boosting and belief networks."""

import math
from collections.abc import Callable
from dataclasses import replace

import numpy as np

from core.belief_networks.example_networks import ExampleNetwork
from core.belief_networks.known_structure import LearnedTables, explain_posterior, explain_table_counts
from core.belief_networks.network import fit_tables
from core.ensembles.adaboost import BoostingRound, explain_reweighting
from core.expressions import Calculation
from core.kernels import kernel_trick
from core.practice.exercise import ChoiceStep, Exercise, NumberStep, Table
from core.practice.rng import StableRandom

FEATURE_MAPS: dict[str, Callable[[int, int], int]] = {
    "x₁ + x₂": lambda x1, x2: x1 + x2,
    "x₁ · x₂": lambda x1, x2: x1 * x2,
    "x₁² + x₂²": lambda x1, x2: x1**2 + x2**2,
}
COMMUTE_NETWORK = ExampleNetwork("commute", {"R": (), "S": ("R",)}, {})


def generate_kernel_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on feature maps and on the polynomial and RBF kernels.

    Points a and b are of class A, and u and v of class B. Exactly one feature map separates the classes.
    """
    points = [(rng.sample_int(-3, 3), rng.sample_int(-3, 3)) for _ in range(4)]
    gamma, a, b = rng.sample_item((0.05, 0.1, 0.2)), points[0], points[1]
    features = {name: [feature_map(*point) for point in points] for name, feature_map in FEATURE_MAPS.items()}
    separating_maps = [
        name for name, z in features.items() if max(z[:2]) < min(z[2:]) or max(z[2:]) < min(z[:2])
    ]
    dot_product = float(kernel_trick.LINEAR_KERNEL.explain_kernel(a, b))
    if (
        len(separating_maps) != 1
        or separating_maps == ["x₁ + x₂"]
        or len(set(points)) < 4
        or abs(dot_product) < 2
    ):
        return None
    squared_distance, rbf = kernel_trick.explain_rbf_kernel(a, b, gamma)
    if float(rbf) < 0.02:
        return None
    [answer] = separating_maps
    polynomial = replace(kernel_trick.QUADRATIC_KERNEL.explain_kernel(a, b), number_format=".0f")
    polynomial_distractors = {
        "only_dot": dot_product,
        "squared_separately": (a[0] * b[0]) ** 2 + (a[1] * b[1]) ** 2,
    }
    rbf_distractors = {"no_minus": 1 / float(rbf), "unsquared": math.exp(-gamma * math.dist(a, b))}
    steps = (
        ChoiceStep("feature_map", answer, tuple(FEATURE_MAPS), values={"heights": tuple(features[answer])}),
        NumberStep("polynomial", polynomial, polynomial_distractors),
        NumberStep("rbf", rbf, rbf_distractors, intermediates=(squared_distance,), points=2),
    )
    x1, x2 = zip(*points, strict=True)
    table: Table = (("point", "a", "b", "u", "v"), ("x₁", *x1), ("x₂", *x2), ("class", *"AABB"))
    return Exercise("kernels?view=lift", {"gamma": gamma}, steps, table)


def generate_boosting_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on one round of AdaBoost."""
    weight_percents, misclassified_indices = rng.sample_ints(4, 4, 34, 2), rng.permute_items(range(5))[:2]
    weight_percents.append(100 - sum(weight_percents))
    first_percent, second_percent = (weight_percents[index] for index in misclassified_indices)
    if (
        not 4 <= weight_percents[-1] <= 34
        or first_percent == second_percent
        or first_percent + second_percent > 38
    ):
        return None
    weights, is_misclassified = np.array(weight_percents) / 100, np.isin(range(5), misclassified_indices)
    boosting_round = BoostingRound(None, weights, is_misclassified, class_count=2)
    row_index, (weight_sum, new_weight) = explain_reweighting(boosting_round)
    alpha = float(boosting_round.estimator_weight)
    steps = (
        NumberStep(
            "error",
            replace(boosting_round.error, number_format=".2f"),
            {"unweighted": 2 / 5, "correct_rows": 1 - float(boosting_round.error)},
        ),
        NumberStep(
            "estimator_weight",
            boosting_round.estimator_weight,
            {"halved": alpha / 2, "log10": alpha / math.log(10), "inverted": -alpha},
        ),
        NumberStep(
            "weight",
            new_weight,
            {"not_normalized": float(new_weight) * float(weight_sum)},
            intermediates=(weight_sum,),
            values={"row": row_index + 1},
            points=2,
        ),
    )
    results = ("wrong" if is_error else "right" for is_error in is_misclassified)
    table: Table = (("row", "weight", "stump"), *zip(range(1, 6), weights.tolist(), results, strict=True))
    return Exercise("ensembles?view=adaboost", {}, steps, table)


def generate_probabilities_exercise(rng: StableRandom) -> Exercise:
    """Return an exercise from `rng` on probabilities from counts of days by rain R and slow traffic S."""
    dry_flowing, dry_slow, rainy_flowing, rainy_slow = cell_counts = [
        rng.sample_int(15, 40),
        rng.sample_int(2, 12),
        rng.sample_int(1, 5),
        rng.sample_int(4, 14),
    ]
    samples = {"R": np.repeat([0, 0, 1, 1], cell_counts), "S": np.repeat([0, 1, 0, 1], cell_counts)}
    day_count, rainy_count = sum(cell_counts), rainy_slow + rainy_flowing

    def explain_last_entry(node: str, pseudocount: int) -> Calculation:
        tables = LearnedTables(COMMUTE_NETWORK, samples, pseudocount, {}, {}, 0)
        return replace(explain_table_counts(tables, day_count, node)[-1], number_format=".3f")

    likelihood, joint = explain_last_entry("S", 0), rainy_slow / day_count
    posterior = explain_posterior(
        COMMUTE_NETWORK, fit_tables(COMMUTE_NETWORK.parents, samples), "R", (("S", 1),)
    )
    steps = (
        NumberStep("prior", explain_last_entry("R", 0), {"odds": rainy_count / (dry_flowing + dry_slow)}),
        NumberStep("likelihood", likelihood, {"joint": joint, "reversed": float(posterior)}),
        NumberStep(
            "smoothed",
            explain_last_entry("S", 1),
            {"denominator_plus_one": (rainy_slow + 1) / (rainy_count + 1), "unsmoothed": float(likelihood)},
        ),
        NumberStep(
            "posterior",
            posterior,
            {"joint": joint, "reversed": float(likelihood)},
            values={"both": rainy_slow, "slow": rainy_slow + dry_slow},
        ),
    )
    table: Table = (
        ("days", "slow", "flowing"),
        ("rain", rainy_slow, rainy_flowing),
        ("dry", dry_slow, dry_flowing),
    )
    return Exercise("belief_networks?view=known", {"n": day_count}, steps, table)
