"""The number format and the metrics of the descent views."""

from collections.abc import Mapping

from core.descent.calculations import create_loss_score, get_number_format
from core.expressions import Calculation
from pages.i18n.markdown import Markdown
from pages.i18n.translator import Translator
from pages.ui.metric import Metric


def format_value(t: Translator, value: float) -> Markdown:
    """Return `value` as text, in scientific notation if it is very large or very small."""
    return Markdown(t.format_number(value, get_number_format(value)))


def create_loss_scores(losses: Mapping[str, float], baseline_loss: float) -> dict[str, Calculation]:
    """Return `losses` and then `baseline_loss` as scores, by their text keys."""
    return {
        key: create_loss_score(loss, baseline_loss)
        for key, loss in {**losses, "baseline_mse": baseline_loss}.items()
    }


def build_metrics(
    t: Translator, scores: Mapping[str, Calculation], row_count: int, colors: Mapping[str, str]
) -> list[Metric]:
    """Return a metric for each of `scores`, measured on `row_count` rows. `colors` has the same keys."""
    row_note = t("metrics.on_training", n=row_count)
    return [
        Metric(t(f"metrics.{key}"), score, f"{t(f'metric_help.{key}')} {row_note}", colors.get(key, ""))
        for key, score in scores.items()
    ]
