"""Exercises on cross-validation scores and on learning curves."""

from core.expressions import Calculation, make_variable
from core.model_selection.fold_scores import FoldScores
from core.practice.builders import build_explained_choice
from core.practice.exercise import ChoiceStep, Curves, Exercise, NumberStep, Table
from core.practice.rng import StableRandom

TRAIN_SIZES = (50, 100, 200, 300, 400, 500)
REMAINING_FRACTIONS = (1, 0.6, 0.3, 0.15, 0.06, 0)  # of a curve's total change, at each of TRAIN_SIZES
NEXT_ACTIONS = {"overfits": "more_rows", "underfits": "flexible", "fits": "test"}


def generate_folds_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on the mean and standard deviation of fold scores, and on fold sizes."""
    k, center = rng.sample_int(4, 5), rng.sample_int(72, 91)
    percents = [center + offset for offset in rng.sample_ints(k, -6, 6)]
    row_count = rng.sample_int(200, 1200, 100)
    if sum(percents) % k or len(set(percents)) < 3:
        return None
    scores = FoldScores(tuple(percent / 100 for percent in percents), is_percent=True)
    std, total_size = scores.compute_std(), make_variable("N", row_count)
    validation_size = Calculation("N_{@validation}", total_size / make_variable("k", k), ".0f")
    training_size = Calculation("N_{@training}", total_size - validation_size.result, ".0f")
    std_distractors = {"n_minus_one": float(scores.compute_std("n-1")), "no_root": 100 * float(std) ** 2}
    steps = (
        NumberStep("mean", scores.mean, is_percent=True),
        NumberStep("std", std, std_distractors, (scores.sum_of_squares,), points=2, is_percent=True),
        NumberStep("validation", validation_size, {"training_size": float(training_size)}),
        NumberStep(
            "training", training_size, {"validation_size": float(validation_size), "all_rows": row_count}
        ),
    )
    table: Table = (("fold", *range(1, k + 1)), ("accuracy", *percents))
    url = f"validation?view=folds&source=typed&scores={'+'.join(map(str, percents))}&total={row_count}"
    return Exercise(url, {"k": k, "n": row_count}, steps, table)


def generate_learning_curve_exercise(rng: StableRandom) -> Exercise:
    """Return an exercise from `rng` that diagnoses a model from its learning curves, in percent.

    The curves are labeled A and B, and the pupil has to identify them.
    """
    diagnosis, target_score = rng.sample_item(tuple(NEXT_ACTIONS)), rng.sample_item((85, 90))
    shortfalls = {
        "overfits": rng.sample_int(5, 9),
        "underfits": rng.sample_int(13, 20),
        "fits": -rng.sample_int(2, 4),
    }
    final_score = target_score - shortfalls[diagnosis]
    if diagnosis == "overfits":  # the validation score still rises, far below the training score
        final_training_score, rise = rng.sample_int(97, 99), rng.sample_int(16, 22)
        training = [
            final_training_score + (100 - final_training_score) * fraction for fraction in REMAINING_FRACTIONS
        ]
        validation = [final_score - rise * (1 - (size / TRAIN_SIZES[-1]) ** 0.75) for size in TRAIN_SIZES]
    else:
        drop, rise = min(rng.sample_int(8, 14), 99 - final_score), rng.sample_int(8, 12)
        training = [final_score + 1 + drop * fraction**2 for fraction in REMAINING_FRACTIONS]
        validation = [final_score - rise * fraction**2 for fraction in REMAINING_FRACTIONS]
    training_name, validation_name = rng.permute_items("AB")
    scores = {training_name: training, validation_name: validation}
    curves = {name: tuple(round(score, 1) for score in scores[name]) for name in "AB"}
    steps = (
        ChoiceStep("training_curve", training_name, ("A", "B"), {"swapped": validation_name}),
        build_explained_choice("verdict", diagnosis, ("underfits", "fits", "overfits")),
        ChoiceStep(
            "next_action",
            NEXT_ACTIONS[diagnosis],
            tuple(NEXT_ACTIONS.values()),
            {"curves_converged": "more_rows"} if diagnosis != "overfits" else {"wider_gap": "flexible"},
            values={"reason": f"so_{diagnosis}"},
            alternatives={("verdict", other): action for other, action in NEXT_ACTIONS.items()},
        ),
    )
    values = {
        "goal": target_score,
        "a0": curves["A"][0],
        "a": curves["A"][-1],
        "b0": curves["B"][0],
        "b": curves["B"][-1],
    }
    plot = Curves(TRAIN_SIZES, curves, (0, 500), (50, 100), "rows", "accuracy")
    return Exercise("validation?view=learning", values, steps, plot=plot)
