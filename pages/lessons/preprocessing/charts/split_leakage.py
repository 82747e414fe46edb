"""Charts of the traps `duplicates` and `time`: the random split above the honest one, and their scores."""

import math
from collections.abc import Iterable

import altair as alt
import pandas as pd

from core.preprocessing.split_leakage import (
    COPY_COUNT,
    DISTINCT_ROW_COUNT,
    DRIFT,
    SERIES_ROW_COUNT,
    DuplicateResult,
    SeriesResult,
    Simulation,
)
from pages.charts import style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.spec import ChartSpec, build_chart, create_layer, create_single_mark, to_expression_refs
from pages.i18n.translator import Translator
from pages.lessons.preprocessing.charts.leak import (
    HONEST_COLOR,
    LEAKY_COLOR,
    build_score_chart,
    create_accuracy_axis,
)

PANEL_SPACING = 1.25  # offset of the upper panel in units of a panel's height; the gap holds a title


def _stack_panels(
    results: Simulation[DuplicateResult] | Simulation[SeriesResult], offset: float
) -> pd.DataFrame:
    """Return the rows of all `results` with their slider value as `frame`. The random split gets `offset`."""
    return pd.concat(
        rows.assign(frame=value, offset=offset if method == "random" else 0.0)
        for value, result in results.frames.items()
        for method, rows in result.rows.items()
    )


def _create_panel_axis(title: str, low: float, high: float, ticks: Iterable[int]) -> alt.Y:
    """Return a y channel on `y` with two panels from `low` to `high`, each labeled at `ticks`."""
    offset = PANEL_SPACING * (high - low)
    return alt.Y("y:Q", scale=alt.Scale(domain=(low, low + 2 * offset), nice=False), title=title).axis(
        values=[tick + panel_offset for tick in ticks for panel_offset in (0, offset)],
        labelExpr=f"format(datum.value - (datum.value > {high} ? {offset} : 0), 'd')",
        domain=False,
    )


def _draw_panel_titles(titles: Iterable[str]) -> list[alt.Chart]:
    """Return the two `titles`, for the upper and the lower panel, and a line between the panels."""
    layers = [
        create_single_mark().mark_text(
            text=title, x=6, y=alt.ExprRef(f"{i} * height / 2 + 18"), align="left", fontWeight=600
        )
        for i, title in enumerate(titles)
    ]
    position = to_expression_refs(x2="width", y="height / 2")
    return [*layers, create_single_mark().mark_rect(x=0, height=1, fill=style.GRAY, **position)]


def build_duplicate_chart(t: Translator, results: Simulation[DuplicateResult]) -> ChartSpec:
    """Return the first fold of `results` at `copies`, with one column of marks for each distinct row."""
    low, high = 0.5, COPY_COUNT.high + 0.5
    rows = _stack_panels(results, PANEL_SPACING * (high - low))
    rows["y"] = rows["offset"] + rows.groupby(["frame", "offset", "group"]).cumcount().to_numpy() + 1
    rows["x"] = rows["group"] + 1
    x_scale = alt.Scale(domain=(0, DISTINCT_ROW_COUNT + 1), nice=False)
    x = alt.X("x:Q", scale=x_scale, title=t.format_plain("duplicates.row_axis"))
    x = x.axis(values=[1, *range(10, DISTINCT_ROW_COUNT + 1, 10)])
    y = _create_panel_axis(t.format_plain("duplicates.copy_axis"), low, high, COPY_COUNT.slider_values)
    entries = {
        "datum.fold != 0": LegendEntry(t.format_plain("subsets.training"), style.TRAINING, style.TRAINING),
        "datum.fold == 0 && datum.has_twin": LegendEntry(
            t.format_plain("duplicates.twin"), LEAKY_COLOR, shape="triangle-up"
        ),
        "datum.fold == 0 && !datum.has_twin": LegendEntry(t.format_plain("duplicates.new"), HONEST_COLOR),
    }
    current_rows = create_layer("rows").transform_filter("datum.frame == copies")
    twin_links = (
        current_rows.transform_filter("datum.fold == 0 && datum.has_twin")
        .transform_calculate(y="datum.offset + 0.6", y2="datum.offset + copies + 0.4")
        .mark_rule(
            stroke=LEAKY_COLOR, opacity=0.18, strokeWidth=alt.ExprRef(f"width / {DISTINCT_ROW_COUNT + 10}")
        )
        .encode(x, y, alt.Y2("y2:Q"))
    )
    points = [
        current_rows.transform_filter(test)
        .mark_point(
            shape=entry.shape,
            stroke=entry.stroke,
            fill=entry.fill,
            strokeWidth=2 if entry.fill == style.TRANSPARENT else 0,
            size=alt.ExprRef(f"pow(0.8 * width / {DISTINCT_ROW_COUNT}, 2)"),
            opacity=1,
        )
        .encode(x, y)
        for test, entry in entries.items()
    ]
    titles = _draw_panel_titles(t.format_plain(f"duplicates.panels.{name}") for name in ("random", "grouped"))
    chart = alt.layer(twin_links, *points, *titles, draw_legend(list(entries.values())))
    tables = {"rows": rows[["frame", "offset", "x", "y", "fold", "has_twin"]]}
    return build_chart(t, chart, tables, alt=t.format_plain("alt.duplicates"), live_signals=["copies"])


def build_series_chart(t: Translator, results: Simulation[SeriesResult]) -> ChartSpec:
    """Return the series of `results` at `drift` for both splits, with each validation row's error."""
    values = pd.concat(result.rows["random"]["y"] for result in results.frames.values())
    low, high = 10 * math.floor(values.min() / 10), 10 * math.ceil(values.max() / 10)
    margin = (high - low) / 16  # separates the tick labels of the two panels from the line between them
    rows = _stack_panels(results, PANEL_SPACING * (high - low + margin))
    rows[["y", "prediction"]] = rows[["y", "prediction"]].add(rows["offset"].to_numpy(), axis=0)
    rows["is_held_out"] = rows["prediction"].notna()
    x_scale = alt.Scale(domain=(0, SERIES_ROW_COUNT), nice=False)
    x = alt.X("time:Q", scale=x_scale, title=t.format_plain("time.time_axis")).axis(tickCount=6)
    y = _create_panel_axis(t.format_plain("split.target"), low - margin, high, (low, 0, high))
    current_rows = create_layer("rows").transform_filter("datum.frame == drift")
    training, validation = (current_rows.transform_filter(f"{sign}datum.is_held_out") for sign in ("!", ""))
    entries = [
        LegendEntry(t.format_plain("subsets.training"), style.TRAINING, style.TRAINING),
        LegendEntry(t.format_plain("subsets.validation"), style.VALIDATION),
        LegendEntry(t.format_plain("time.error"), style.ORANGE, shape="stroke"),
    ]
    chart = alt.layer(
        training.mark_circle(size=26, fill=style.TRAINING, opacity=0.9).encode(x, y),
        validation.mark_rule(stroke=style.ORANGE, strokeWidth=2).encode(x, y, alt.Y2("prediction:Q")),
        validation.mark_point(size=40, stroke=style.VALIDATION, strokeWidth=1.6, opacity=1).encode(x, y),
        *_draw_panel_titles(t.format_plain(f"time.panels.{name}") for name in ("random", "latest")),
        draw_legend(entries),
    )
    tables = {"rows": rows[["frame", "time", "y", "prediction", "is_held_out"]]}
    return build_chart(t, chart, tables, alt=t.format_plain("alt.time"), live_signals=["drift"])


def build_duplicate_score_chart(t: Translator, results: Simulation[DuplicateResult]) -> ChartSpec:
    """Return the accuracies of `results` by the number of copies."""
    labels = [t.format_plain(f"duplicates.{method}") for method in ("random", "grouped")]
    scores = [
        (r.explain_score("random"), r.explain_score("grouped"), r.baseline) for r in results.frames.values()
    ]
    return build_score_chart(
        t, COPY_COUNT, labels, scores, create_accuracy_axis(t), t.format_plain("alt.duplicates_curves")
    )


def build_series_score_chart(t: Translator, results: Simulation[SeriesResult]) -> ChartSpec:
    """Return the mean absolute errors of `results` by the drift."""
    labels = [t.format_plain(f"time.{method}") for method in ("random", "latest")]
    scores = [
        (r.explain_score("random"), r.explain_score("latest"), r.baseline) for r in results.frames.values()
    ]
    y_scale = alt.Scale(
        domain=(0, max(float(score) for frame_scores in scores for score in frame_scores)), nice=True
    )
    y = alt.Y("y:Q", scale=y_scale, title=t.format_plain("time.error_axis")).axis(tickCount=5, grid=True)
    return build_score_chart(t, DRIFT, labels, scores, y, t.format_plain("alt.time_curves"))
