"""Box plots of the features before and after scaling, and the scores of three models."""

import altair as alt
import pandas as pd

from core.preprocessing.scaling import SCALERS, ScalerComparison, scale_training_rows
from pages.charts import style
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator
from pages.lessons.preprocessing.charts.score_bars import build_score_bar_chart

MAX_FEATURES = 13
LABEL_WIDTH, GUTTER_WIDTH = 150, 28  # for the feature labels and between the two x axes, in pixels


def _draw_box_plots(
    scaler_index: str, column_index: int, color: str, caption_index: str
) -> alt.LayerChart | alt.FacetChart:
    """Return a box plot of each feature in `color`, in the left (0) or right (1) `column_index`.

    `scaler_index` and `caption_index` are Vega expressions that select the statistics and the caption.
    """
    start = f"{column_index} * (width + {GUTTER_WIDTH}) / 2"
    pixel_range = [alt.ExprRef(start), alt.ExprRef(f"{start} + (width - {GUTTER_WIDTH}) / 2")]
    domain = [alt.ExprRef(f"ends[{scaler_index}][{i}]") for i in (0, 1)]
    scale = alt.Scale(domain=domain, range=pixel_range, nice=False, zero=False)
    axis = alt.Axis(title=None, tickCount=4, grid=True, orient="bottom", format=".6~g", labelFlush=True)
    y = alt.Y("name:N", sort=None, title=None).axis(
        domain=False,
        ticks=False,
        labelLimit=LABEL_WIDTH,
        labelOverlap=False,
        labelFlush=False,
        labelPadding=8,
    )

    def create_x(field: str) -> alt.X:
        return alt.X(f"{field}:Q", scale=scale, axis=axis)

    boxes = create_layer("spreads").transform_filter(f"datum.scaler == {scaler_index}")
    caption = create_layer("captions").transform_filter(f"datum.scaler == {caption_index}")
    return alt.layer(
        boxes.mark_rule(stroke=color, strokeWidth=2).encode(create_x("low"), y, x2="high:Q"),
        boxes.mark_bar(fill=color, size=13, cornerRadius=2).encode(create_x("lower"), y, x2="upper:Q"),
        boxes.mark_tick(fill=style.TEXT_COLOR, size=15, thickness=2, opacity=1).encode(create_x("median"), y),
        caption.mark_text(x=pixel_range[0], y=-10, align="left", fontWeight=600).encode(text="text:N"),
    )


def build_box_plot_chart(t: Translator, comparison: ScalerComparison) -> ChartSpec:
    """Return box plots of the features of `comparison`: raw (left) and with the live `scaler` (right)."""
    split, features = comparison.split, list(comparison.feature_ranges.index)
    title = t.format_plain("scale.box_plots")
    if len(features) > MAX_FEATURES:
        title = t.format_plain(
            "scale.box_plots_truncated", shown_count=MAX_FEATURES, total_count=len(features)
        )
        features = features[: MAX_FEATURES - 3] + features[-3:]
    labels = [t.get_column_label(split.dataset, name) for name in features]
    summaries, domains = [], []
    for scaler_index, scaler in enumerate(SCALERS):
        quantiles = scale_training_rows(split, scaler)[features].quantile([0, 0.25, 0.5, 0.75, 1]).T
        quantiles.columns = ["low", "lower", "median", "upper", "high"]
        summaries.append(quantiles.assign(scaler=scaler_index, name=labels))
        low, high = min(0.0, float(quantiles["low"].min())), max(0.0, float(quantiles["high"].max()))
        domains.append([low, high if high > low else 1.0])
    captions = [(-1, t.format_plain("scale.before"))]
    captions += [
        (i, t.format_plain("scale.after", scaler=t.format_plain(f"scalers.{name}")))
        for i, name in enumerate(SCALERS)
    ]
    chart = alt.layer(
        _draw_box_plots("0", 0, style.GRAY, "-1"),
        _draw_box_plots("way", 1, style.BLUE, "way"),
        title=title,
    ).resolve_scale(x="independent")
    return build_chart(
        t,
        chart,
        {"spreads": pd.concat(summaries), "captions": pd.DataFrame(captions, columns=["scaler", "text"])},
        alt=t.format_plain("alt.box_plots"),
        live_signals=["scaler"],
        derived_signals={"ends": str(domains), "way": "scaler || 0"},
    )


def build_scaler_score_chart(t: Translator, comparison: ScalerComparison) -> ChartSpec:
    """Return the bar chart of the scores of `comparison`, with the live `scaler` highlighted."""
    groups = {
        t.format_plain(f"models.{model}.description"): {
            t.format_plain(f"scalers.{name}"): score for name, score in by_scaler.items()
        }
        for model, by_scaler in comparison.scores.items()
    }
    split = comparison.split
    return build_score_bar_chart(
        t, split.dataset, groups, split.baseline_score, "datum.bar == scaler", ["scaler"]
    )
