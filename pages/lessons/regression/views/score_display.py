"""A fit's scores as metrics, as facts for the sentence, and as a step of Work it out."""

from collections.abc import Hashable
from typing import Any

from core.model_selection.splits import Split
from core.regression.linear_fit import RegressionScores, get_named_scores
from pages.charts import style
from pages.i18n.translator import Translator
from pages.ui import tabs
from pages.ui.metric import Metric


def build_metrics(
    t: Translator, split: Split, scores: RegressionScores, *score_names: str, subject: Hashable = None
) -> list[Metric]:
    """Return each of `score_names` from `scores` on both subsets of `split`, then the baseline's RMSE.

    Each metric gets `subject`.
    """
    subsets = (
        ("training", scores.training, style.TRAINING),
        ("validation", scores.validation, style.VALIDATION),
    )
    row_notes = {
        "training": t("metrics.on_training", n=len(split.y_train)),
        "validation": t("metrics.on_validation", n=len(split.y_valid)),
    }
    metrics = [
        Metric(
            t(f"metrics.{subset}", score=t(f"score_names.{name}")),
            get_named_scores(subset_scores)[name],
            f"{t(f'metric_help.{name}')} {row_notes[subset]}",
            color,
            subject,
        )
        for name in score_names
        for subset, subset_scores, color in subsets
        if subset_scores
    ]
    label = t("metrics.baseline", score=t("score_names.rmse"))
    help_text = f"{t('metric_help.baseline')} {row_notes['validation' if scores.validation else 'training']}"
    return [*metrics, Metric(label, scores.baseline.rmse, help_text, subject=subject)]


def build_facts(split: Split, scores: RegressionScores) -> dict[str, Any]:
    """Return the placeholders for `scores`. `r2` and `rmse` are on the validation rows of `split`, if any."""
    reported_scores = scores.validation or scores.training
    return {
        "n": len(split.y_train),
        "training_r2": scores.training.r2,
        "r2": reported_scores.r2,
        "rmse": reported_scores.rmse,
        "baseline_rmse": scores.baseline.rmse,
    }


def render_scores_step(t: Translator, step_number: int, scores: RegressionScores) -> None:
    """Render the step `step_number` of Work it out: the formulas of `scores`, and a table of their values."""
    reported_scores = get_named_scores(scores.validation or scores.training)
    tabs.render_step(
        t,
        t("calculation.errors", step_number=step_number),
        t("calculation.errors_validation" if scores.validation else "calculation.errors_training"),
        *reported_scores.values(),
    )
    column_scores = {
        "training": scores.training,
        "validation": scores.validation,
        "baseline": scores.baseline,
    }
    columns = [
        (t.format_plain(f"scores.{key}"), t.format_numbers(get_named_scores(metrics).values()))
        for key, metrics in column_scores.items()
        if metrics
    ]
    tabs.render_table([("", [t.format_plain(f"score_names.{name}") for name in reported_scores]), *columns])
