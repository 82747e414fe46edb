"""Exercises on the sigmoid function and on decision thresholds."""

import numpy as np

from core.expressions import make_variable
from core.logistic.binary import WeightedSum, explain_sigmoid
from core.logistic.boundary import explain_logit
from core.metrics.confusion_counts import compute_metrics
from core.metrics.threshold import ClassScores
from core.practice.builders import build_count
from core.practice.exercise import ChoiceStep, Exercise, NumberStep, Table
from core.practice.rng import StableRandom


def generate_sigmoid_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` that goes from a weighted sum to a probability and a class."""
    b, w1, w2 = -rng.sample_int(5, 30, 5) / 10, rng.sample_int(2, 9) / 10, -rng.sample_int(2, 8) / 10
    x1, x2 = rng.sample_int(2, 9), rng.sample_int(1, 5)
    threshold = rng.sample_item((0.2, 0.3, 0.4, 0.6, 0.7, 0.8))
    z = WeightedSum(b, np.array([w1, w2])).explain_sum([x1, x2])
    p, logit = explain_sigmoid(z.result), explain_logit(threshold)
    if not 0.15 < abs(float(z)) < 2.05 or abs(float(p) - threshold) < 0.03:
        return None
    prediction, default_prediction = (
        "passes" if float(p) > cutoff else "fails" for cutoff in (threshold, 0.5)
    )
    prediction_distractors = (
        {"default_threshold": default_prediction} if default_prediction != prediction else {}
    )
    steps = (
        NumberStep("z", z, {"no_intercept": float(z) - b, "signs": float(z) - 2 * w2 * x2}),
        NumberStep("p", p, {"no_minus": 1 - float(p), "no_brackets": 1 / float(p)}),
        ChoiceStep(
            "prediction",
            prediction,
            ("passes", "fails"),
            prediction_distractors,
            compared=(p.result, make_variable("t", threshold)),
        ),
        NumberStep("logit", logit, {"inverted": -float(logit), "no_logarithm": threshold / (1 - threshold)}),
    )
    values = {"b": b, "w1": w1, "w2": w2, "x1": x1, "x2": x2, "threshold": threshold}
    return Exercise("logistic?view=case", values, steps)


def generate_threshold_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on precision and recall at two thresholds.

    No score equals a threshold. A row with a higher score is more likely to be positive.
    """
    scores = sorted((percent / 100 for percent in rng.permute_items(range(3, 100, 2))[:10]), reverse=True)
    is_positive = np.array([rng.sample_int(-20, 120) < 100 * score for score in scores])
    threshold, new_threshold = rng.sample_int(3, 6) / 10, rng.sample_int(2, 8) / 10
    class_scores = ClassScores(
        np.array(scores)[~is_positive], np.array(scores)[is_positive], is_majority_positive=False
    )
    counts, new_counts = map(class_scores.count_at_threshold, (threshold, new_threshold))
    if not (counts.tp and counts.fp and counts.fn and counts.tn) or new_counts.tp in (0, counts.tp):
        return None
    metrics, new_recall = compute_metrics(counts), compute_metrics(new_counts)["recall"]
    precision, recall = metrics["precision"], metrics["recall"]
    steps = (
        NumberStep(
            "false_positives",
            build_count(r"\mathrm{FP}", counts.fp),
            {"false_negatives": counts.fn, "predicted_positives": counts.predicted_positives},
        ),
        NumberStep("precision", precision, {"recall": float(recall)}),
        NumberStep("recall", recall, {"precision": float(precision)}),
        NumberStep("new_recall", new_recall, {"unchanged": float(recall)}, values={"other": new_threshold}),
    )
    labels = ("yes" if is_row_positive else "no" for is_row_positive in is_positive)
    table: Table = (("score", "actual"), *zip(scores, labels, strict=True))
    return Exercise("metrics?view=threshold", {"threshold": threshold}, steps, table)
