"""Exercises on the types of learning and on preprocessing."""

from dataclasses import replace

import pandas as pd

from core.expressions import Calculation, make_variable, sum_expressions
from core.model_selection.fold_scores import FoldScores
from core.practice.builders import build_explained_choice
from core.practice.exercise import ChoiceStep, Exercise, NumberStep, Table
from core.practice.rng import StableRandom
from core.preprocessing.cleaning import explain_mean, explain_median
from core.preprocessing.partitioning import compute_holdout_sizes
from core.preprocessing.scaling import explain_scaling

TASKS_BY_LEARNING_TYPE = {
    "classification": ("birds", "postcodes", "loans", "mushrooms"),
    "regression": ("solar", "bakery", "cars", "delivery"),
    "unsupervised": ("songs", "reviews", "sensors", "shoppers"),
    "reinforcement": ("drone", "go", "lights", "gripper"),
}
SUBSET_PURPOSES = {"training": "preparing", "validation": "tuning", "test": "reporting"}
TRANSPORT_MODES = ("bike", "bus", "foot", "train")


def generate_learning_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` that asks for the type of learning in four tasks."""
    tasks = rng.permute_items(
        (task, learning_type)
        for learning_type, task_ids in TASKS_BY_LEARNING_TYPE.items()
        for task in task_ids
    )[:4]
    if len({learning_type for _, learning_type in tasks}) < 3:
        return None
    steps = (
        build_explained_choice("task", learning_type, TASKS_BY_LEARNING_TYPE, task=task)
        for task, learning_type in tasks
    )
    return Exercise("basics?view=kinds", {}, tuple(steps))


def generate_split_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on the sizes and purposes of the subsets of a stratified split."""
    row_count, minority_percent = rng.sample_int(400, 3000, 200), rng.sample_int(10, 40, 5)
    ratio = rng.sample_item(("80-10-10", "70-15-15", "60-20-20"))
    validation_size, test_size = (
        replace(size, number_format=".0f") for size in compute_holdout_sizes(ratio, row_count).values()
    )
    n = make_variable("n", row_count)
    training_size = Calculation("n_{@training}", n - validation_size.result - test_size.result, ".0f")
    minority_count = row_count * minority_percent // 100
    test_minority = Calculation("m_{@test}", make_variable("m", minority_count) / n * test_size.result, ".0f")
    test_count = float(test_size)
    if test_count * minority_percent % 100:
        return None
    subset = rng.sample_item(tuple(SUBSET_PURPOSES))
    purpose = SUBSET_PURPOSES[subset]
    subset_distractors = {f"{purpose}_on_{other}": other for other in SUBSET_PURPOSES if other != subset}
    minority_distractors = {"half": test_count / 2, "other_class": test_count - float(test_minority)}
    steps = (
        NumberStep("test", test_size, {"both_subsets": 2 * test_count}),
        NumberStep("training", training_size, {"one_subset": row_count - test_count}),
        NumberStep("stratified", test_minority, minority_distractors),
        ChoiceStep(purpose, subset, tuple(SUBSET_PURPOSES), subset_distractors),
    )
    subset_percents = dict(zip(SUBSET_PURPOSES, map(int, ratio.split("-")), strict=True))
    values = {"n": row_count, "rare": minority_count} | subset_percents
    return Exercise(f"preprocessing?view=split&ratio={ratio}", values, steps)


def generate_scaling_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on standardization and min-max scaling."""
    minutes, row_index = rng.sample_ints(5, 2, 30), rng.sample_int(0, 4)
    x, column = minutes[row_index], pd.Series(minutes)
    if sum(minutes) % 5 or len(set(minutes)) < 5 or x in (min(minutes), max(minutes), sum(minutes) / 5):
        return None
    statistics, scaled = FoldScores(tuple(minutes), is_percent=False), explain_scaling(column, row_index)
    std = replace(statistics.compute_std(), symbol=r"\sigma")
    mean = explain_mean(column)
    squares = ((make_variable("x_i", value) - mean.result) ** 2 for value in minutes)
    sum_of_squares = Calculation("Q", sum_expressions(squares), formula=r"\sum (x_i - \bar x)^2")
    z = scaled["standard"]
    std_distractors = {"n_minus_one": float(statistics.compute_std("n-1")), "variance": float(std) ** 2}
    steps = (
        NumberStep("mean", mean),
        NumberStep("std", std, std_distractors, intermediates=(sum_of_squares,)),
        NumberStep("standardized", z, {"reversed": -float(z), "by_variance": float(z) / float(std)}),
        NumberStep("minmax", scaled["minmax"], {"by_max": (x - min(minutes)) / max(minutes)}),
    )
    table: Table = (("row", *range(1, 6)), ("minutes", *minutes))
    return Exercise("preprocessing?view=scale", {"x": x}, steps, table)


def _format_one_hot(category: str, categories: list[str]) -> str:
    return "(" + ", ".join("1" if other == category else "0" for other in categories) + ")"


def generate_encoding_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on imputation and one-hot encoding.

    The first five rows are the training set, and one of them has a missing value.
    """
    minutes, missing_index = rng.sample_ints(7, 5, 45), rng.sample_int(0, 4)
    modes = [rng.sample_item(TRANSPORT_MODES) for _ in minutes]
    categories, row_index = sorted(set(modes[:5])), rng.sample_int(0, 4)
    if len(categories) < 3 or not set(modes[5:]) <= set(categories):
        return None
    known_minutes = pd.Series(minutes).drop(missing_index)
    training_minutes = known_minutes[:4]
    mean, category_index = explain_mean(training_minutes), categories.index(modes[row_index])
    one_hot_codes = [_format_one_hot(category, categories) for category in categories]
    ordinal_code = f"({category_index + 1})"
    district_count = rng.sample_int(3, 12)
    column_count = Calculation(
        "p", 1 + make_variable("K_1", len(categories)) + make_variable("K_2", district_count), ".0f"
    )
    steps = (
        NumberStep(
            "mean", mean, {"leakage": known_minutes.mean(), "missing_as_zero": training_minutes.sum() / 5}
        ),
        NumberStep(
            "median",
            explain_median(training_minutes),
            {"unsorted": training_minutes[1:3].mean(), "mean": float(mean)},
        ),
        NumberStep(
            "column_count",
            column_count,
            {"only_indicators": float(column_count) - 1, "old_columns": float(column_count) + 2},
            values={"districts": district_count},
        ),
        ChoiceStep(
            "one_hot",
            one_hot_codes[category_index],
            (*one_hot_codes, ordinal_code),
            {"ordinal": ordinal_code},
        ),
    )
    rows = (
        (i + 1, "training" if i < 5 else "validation", "?" if i == missing_index else minutes[i], modes[i])
        for i in range(7)
    )
    table: Table = (("row", "part", "minutes", "way"), *rows)
    return Exercise(
        "preprocessing?view=clean",
        {"row": row_index + 1, "way": modes[row_index], "order": tuple(categories)},
        steps,
        table,
    )
