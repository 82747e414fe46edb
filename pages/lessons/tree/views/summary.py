"""A tree's scores: as metrics under the figure, and as placeholder values for sentences and experiments."""

from typing import Any

from core.expressions import Calculation
from core.model_selection.splits import Split
from core.tree.sklearn_tree import DepthFits
from pages.charts import style
from pages.i18n.translator import Translator
from pages.ui.metric import Metric

METRIC_COLORS = {"training": style.TRAINING, "validation": style.VALIDATION}


def build_metrics(t: Translator, split: Split, **scores: Calculation) -> list[Metric]:
    """Return a metric for each of `scores`, whose names are text keys, and for the baseline of `split`."""
    prefix = f"metrics.{split.dataset.task}"

    def build_metric(name: str, score: Calculation) -> Metric:
        if name == "training" or not split.options.holdout_percent:
            rows = t("rows.training", row_count=len(split.y_train))
        else:
            rows = t("rows.validation", row_count=len(split.y_valid))
        help_text = " ".join([t(f"{prefix}.definition", rows=rows), t(f"{prefix}.{name}_help")])
        return Metric(t(f"{prefix}.{name}"), score, help_text, METRIC_COLORS.get(name, ""))

    return [build_metric(*item) for item in (scores | {"baseline": split.baseline_score}).items()]


def build_depth_metrics(t: Translator, fits: DepthFits, depth: int) -> list[Metric]:
    """Return the metrics of the tree of `depth` among `fits`."""
    fit = fits.curve.fits[depth]
    return build_metrics(t, fits.split, training=fit.training, validation=fit.validation)


def get_depth_facts(fits: DepthFits, depth: int) -> dict[str, Any]:
    """Return the placeholder values that describe the tree of `depth` and the best tree of `fits`."""
    curve = fits.curve
    return {
        "depth": depth,
        "training": curve.fits[depth].training,
        "validation": curve.fits[depth].validation,
        "baseline": curve.baseline,
        "best_depth": curve.best_value,
        "best_score": curve.fits[curve.best_value].validation,
        "leaf_count": len(fits.trees[depth].leaves),
    }
