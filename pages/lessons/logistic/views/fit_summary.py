"""The texts and metrics that describe a binary fit."""

from typing import Any, Literal

from core.expressions import Calculation
from core.logistic.binary import BinaryFit
from pages.charts import style
from pages.i18n.translator import Translator
from pages.lessons.logistic.charts.class_legend import get_binary_entries
from pages.ui.metric import Metric

MAX_NAMED_COLUMNS = 3


def get_class_labels(t: Translator, fit: BinaryFit) -> dict[str, Any]:
    """Return the class labels of `fit`, for the placeholders {negative} and {positive}."""
    negative, positive = get_binary_entries(t, fit)
    return {"negative": negative.label, "positive": positive.label}


def format_penalty(t: Translator, fit: BinaryFit, remedy_key: str = "penalty.remedy") -> str:
    """Return the sentence that states the penalty of `fit`. Every view shows one.

    Under quasi-complete separation it names the columns, and ends with the text of `remedy_key`.
    """
    if fit.config["penalty"]:
        return t("penalty.l2", alpha=fit.config["alpha"])
    if not fit.separation:
        return t("penalty.none")
    if fit.separation.is_complete:
        return t("penalty.divergent")
    labels = [t.get_feature_label(fit.split, column) for column in fit.separation.columns]
    names = ", ".join(labels[:MAX_NAMED_COLUMNS])
    if len(labels) > MAX_NAMED_COLUMNS:
        names = t.format_plain("penalty.more_columns", names=names, n=len(labels) - MAX_NAMED_COLUMNS)
    text = t("penalty.quasi", names=names, column_count=len(labels), row_count=fit.separation.row_count)
    return f"{text} {t(remedy_key)}"


def build_accuracy_metric(
    t: Translator, fit: BinaryFit, subset: Literal["training", "validation"], accuracy: Calculation
) -> Metric:
    """Return the metric for `accuracy`, which `fit` has on the rows of `subset`."""
    row_counts = {"training": len(fit.split.y_train), "validation": len(fit.split.y_valid)}
    help_text = t(f"scores.{subset}_accuracy", **row_counts)
    color = style.TRAINING if subset == "training" else style.VALIDATION
    return Metric(t(f"scores.{subset}"), accuracy, help_text, color, subject=fit.positive_class)


def build_baseline_metric(t: Translator, fit: BinaryFit) -> Metric:
    """Return the metric for the baseline accuracy of `fit`."""
    negative, positive = get_binary_entries(t, fit)
    majority = positive if fit.training_scores.is_majority_positive else negative
    help_key = (
        "scores.baseline_accuracy" if fit.split.options.holdout_percent else "metrics.baseline_training"
    )
    help_text = t(help_key, majority=majority.label)
    return Metric(t("scores.baseline"), fit.baseline_score, help_text, subject=fit.positive_class)
