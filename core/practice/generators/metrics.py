"""Exercises on the metrics of a confusion matrix, and on choosing one by the cost of errors."""

from dataclasses import replace

from core.metrics.confusion_counts import (
    ConfusionCounts,
    compute_baseline_accuracy,
    compute_metrics,
    explain_f1,
)
from core.metrics.threshold import ErrorCosts
from core.practice.builders import build_explained_choice
from core.practice.exercise import ChoiceStep, Exercise, NumberStep, Table
from core.practice.rng import StableRandom

# The scenarios in which each metric matters most.
SCENARIOS_BY_METRIC = {
    "precision": ("applications", "cheats", "weeds"),
    "recall": ("screening", "cracks", "fires"),
}


def _build_lesson_url(counts: ConfusionCounts) -> str:
    return f"metrics?view=counts&tp={counts.tp}&fp={counts.fp}&fn={counts.fn}&tn={counts.tn}"


def _build_confusion_table(counts: ConfusionCounts) -> Table:
    return (("", "said_no", "said_yes"), ("is_no", counts.tn, counts.fp), ("is_yes", counts.fn, counts.tp))


def generate_matrix_exercise(rng: StableRandom) -> Exercise:
    """Return an exercise from `rng` on the accuracy, precision, recall and F1 of a confusion matrix."""
    scenario = rng.sample_item(("spam", "parts", "ticks"))
    positive_count, negative_count = rng.sample_int(40, 120, 10), rng.sample_int(80, 200, 10)
    fn, fp = rng.sample_int(3, positive_count // 2), rng.sample_int(3, 40)
    counts = ConfusionCounts(positive_count - fn, fp, fn, negative_count - fp)
    metrics = compute_metrics(counts)
    scores = {name: float(metric) for name, metric in metrics.items()}
    tp_fraction = counts.tp / counts.total
    f1_distractors = {
        "arithmetic_mean": (scores["precision"] + scores["recall"]) / 2,
        "no_factor_two": scores["f_one"] / 2,
    }
    steps = (
        NumberStep(
            "accuracy", metrics["accuracy"], {"error_rate": 1 - scores["accuracy"], "only_tp": tp_fraction}
        ),
        NumberStep("precision", metrics["precision"], {"recall": scores["recall"], "by_total": tp_fraction}),
        NumberStep(
            "recall", metrics["recall"], {name: scores[name] for name in ("precision", "specificity")}
        ),
        NumberStep("f_one", explain_f1(counts), f1_distractors),
    )
    return Exercise(
        _build_lesson_url(counts),
        {"story": scenario, "n": counts.total},
        steps,
        _build_confusion_table(counts),
    )


def generate_harm_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` that compares two models when the two error types differ in cost."""
    metric = rng.sample_item(tuple(SCENARIOS_BY_METRIC))
    scenario, high_cost = rng.sample_item(SCENARIOS_BY_METRIC[metric]), rng.sample_item((5, 10, 20))
    costs = ErrorCosts(fp=high_cost, fn=1) if metric == "precision" else ErrorCosts(fp=1, fn=high_cost)
    row_count, positive_count = rng.sample_item((500, 1000, 2000)), rng.sample_int(40, 90, 5)
    error_counts = {model: rng.sample_ints(2, 2, 30) for model in "AB"}
    counts_by_model = {
        model: ConfusionCounts(positive_count - fn, fp, fn, row_count - positive_count - fp)
        for model, (fp, fn) in error_counts.items()
    }
    a, b = counts_by_model.values()
    total_costs = {
        model: replace(costs.compute_total(counts), symbol=f"@cost_{{{model}}}")
        for model, counts in counts_by_model.items()
    }
    cheaper, costlier = sorted(total_costs, key=lambda model: float(total_costs[model]))
    if (a.fp - b.fp) * (a.fn - b.fn) >= 0 or float(total_costs[cheaper]) == float(total_costs[costlier]):
        return None
    is_costlier_more_accurate = sum(error_counts[costlier]) < sum(error_counts[cheaper])
    steps = (
        build_explained_choice("metric", metric, ("accuracy", *SCENARIOS_BY_METRIC)),
        NumberStep("baseline", compute_baseline_accuracy(a), {"always_positive": positive_count / row_count}),
        NumberStep(
            "cost",
            total_costs["A"],
            {"swapped": float(ErrorCosts(costs.fn, costs.fp).compute_total(a)), "unweighted": a.fp + a.fn},
            values={"dear": high_cost, "fp": costs.fp, "fn": costs.fn},
        ),
        ChoiceStep(
            "cheaper",
            cheaper,
            tuple(counts_by_model),
            {"fewer_errors": costlier} if is_costlier_more_accurate else {},
            intermediates=tuple(total_costs.values()),
            compared=(total_costs["A"].result, total_costs["B"].result),
        ),
    )
    table: Table = (("model", "alarms", "misses"), ("A", a.fp, a.fn), ("B", b.fp, b.fn))
    return Exercise(
        _build_lesson_url(a), {"story": scenario, "n": row_count, "positives": positive_count}, steps, table
    )
