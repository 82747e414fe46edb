"""Charts of results: rankings, a comparison of models, a validation curve, errors and a prediction."""

from collections.abc import Mapping

import altair as alt
import pandas as pd

from core.estimators import ModelConfig
from core.model_selection.model_evaluation import ModelResult
from core.model_selection.project import Project
from core.model_selection.tuning import find_best_result
from core.workbench.error_analysis import build_classification_report
from core.workbench.model_comparison import rank_results
from pages.charts import confusion_matrix, score_curves, style
from pages.charts.legend import LegendEntry, draw_legend
from pages.charts.spec import ChartSpec, build_chart, create_layer
from pages.i18n.translator import Translator
from pages.lessons.workbench import labels
from pages.lessons.workbench.charts.axes import create_label_axis

MAX_BARS, MAX_POINTS = 8, 2500
MIN_PLOTTED_SCORE = -1.0  # R² has no lower bound, and one outlier would compress all other scores


def _build_ranking_chart(
    t: Translator,
    values: Mapping[str, float],
    title: str,
    spec: str,
    colors: Mapping[str, str] | str,
    track_length: float | None = None,
) -> ChartSpec:
    """Return the largest `values` as bars, on tracks of `track_length`. A negative value has no bar."""
    largest = pd.Series(values).sort_values(ascending=False, kind="stable")[:MAX_BARS]
    frame = pd.DataFrame(
        {"name": largest.index, "x": largest.clip(lower=0).to_numpy(), "place": range(len(largest))}
    )
    frame["text"] = t.format_numbers(largest, spec)
    frame["colour"] = colors if isinstance(colors, str) else frame["name"].map(colors)
    frame["end"] = frame["x"] if track_length is None else track_length
    padding, thickness = max(0, 4 - len(largest)) / 2, 14 if len(largest) > 4 else 36
    y_scale = alt.Scale(domain=(len(largest) - 0.6 + padding, -0.7 - padding), nice=False)
    x_scale = alt.Scale(domain=(0, 1.3 * frame["end"].max() or 1), nice=False)
    x, end = (alt.X(field, scale=x_scale, axis=None) for field in ("x:Q", "end:Q"))
    base = create_layer("ranked").encode(alt.Y("place:Q", scale=y_scale, axis=None))
    track = base.mark_rule(strokeWidth=thickness, stroke=style.GRAY, opacity=0.15)
    bar = base.mark_rule(strokeWidth=thickness, stroke=alt.ExprRef("datum.colour"), opacity=0.8)
    name = base.mark_text(align="left", x=0, dy=-10 - thickness / 2, limit=alt.ExprRef("width"))
    chart = alt.layer(
        track.encode(end, x2="x:Q"),
        bar.encode(x, x2=alt.datum(0)),
        name.encode(text="name:N"),
        base.mark_text(align="left", dx=6, dy=1, fontWeight=600).encode(end, text="text:N"),
    )
    alt_text = t.format_plain("alt.ranking", title=title, first=largest.index[0])
    return build_chart(t, chart.properties(title=title), {"ranked": frame}, alt=alt_text)


def _label_features(t: Translator, project: Project, values: pd.Series) -> dict[str, float]:
    return {t.get_column_label(project.dataset, name): value for name, value in values.items()}


def build_missing_values_chart(t: Translator, project: Project) -> ChartSpec:
    """Return the features of `project` with the most missing values."""
    counts = _label_features(t, project, project.missing_counts)
    return _build_ranking_chart(t, counts, t.format_plain("titles.missing_values"), "", style.GRAY)


def build_importance_chart(t: Translator, project: Project, importances: pd.Series) -> ChartSpec:
    """Return the features of `project` with the largest `importances`."""
    title = labels.format_importance_title(t, project)
    values = _label_features(t, project, importances)
    return _build_ranking_chart(t, values, title, project.score_format, style.VALIDATION)


def build_probabilities_chart(
    t: Translator, project: Project, probabilities: Mapping[str, float]
) -> ChartSpec:
    """Return the classes of `project` with the largest `probabilities`."""
    dataset = project.dataset
    colors = {
        t.get_value_label(dataset, label): style.get_color(i) for i, label in enumerate(dataset.classes)
    }
    values = {t.get_value_label(dataset, label): probability for label, probability in probabilities.items()}
    return _build_ranking_chart(
        t, values, t.format_plain("titles.probabilities"), ".0%", colors, track_length=1
    )


def build_prediction_chart(t: Translator, project: Project, prediction: float) -> ChartSpec:
    """Return `prediction` on a histogram of the training targets of `project`."""
    target = t.get_column_label(project.dataset, project.dataset.target)
    x = alt.X("x:Q", bin=alt.Bin(maxbins=24), axis=alt.Axis(title=target, tickCount=4, format=",.12~g"))
    y = alt.Y(
        "count():Q", axis=alt.Axis(title=t.format_plain("scores.training_rows"), tickCount=4, tickMinStep=1)
    )
    marker = create_layer("case").encode(x="x:Q")
    chart = alt.layer(
        create_layer("targets").mark_bar(fill=style.TRAINING, fillOpacity=0.45).encode(x, y),
        marker.mark_rule(stroke=style.BLUE, strokeWidth=3),
        marker.mark_text(y=0, dy=-10, fontSize=18, fontWeight=600).encode(text="text:N"),
    ).properties(title=t.format_plain("titles.prediction"))
    tables = {
        "targets": pd.DataFrame({"x": project.y_train}),
        "case": pd.DataFrame({"x": [prediction], "text": t.format_number(prediction)}),
    }
    return build_chart(t, chart, tables, alt=t.format_plain("alt.prediction"))


def _create_score_axis(t: Translator, project: Project, scores: list[float]) -> tuple[alt.Scale, alt.Axis]:
    low, high = max(MIN_PLOTTED_SCORE, min(scores)), max(MIN_PLOTTED_SCORE, *scores)
    title = labels.format_metric(t, project)
    if project.scorer.is_error:  # in the target's unit, so no fixed padding or tick step suits it
        padding = 0.08 * (high - low or high or 1)
        title = t.format_plain("axis.error", metric=title)
        scale = alt.Scale(domain=(max(0, low - padding), high + padding), nice=False)
        return scale, alt.Axis(title=title, format=",.12~g", tickCount=6, grid=True)
    padding = max(0.02, 0.08 * (high - low))
    scale = alt.Scale(domain=(low - padding, high + padding), nice=False, clamp=True)
    spec = ".0%" if project.dataset.classes else ".2~f"
    return scale, alt.Axis(title=title, format=spec, tickCount=6, tickMinStep=0.01, grid=True)


def build_comparison_chart(
    t: Translator, results: tuple[ModelResult, ...], selected: ModelConfig
) -> ChartSpec:
    """Return the fold scores and the mean of each of `results`, best first, with `selected` highlighted."""
    ranked = rank_results(results)
    row_labels = [labels.format_config(t, result.config, " · ") for result in ranked]
    rows = list(zip(row_labels, ranked, strict=True))
    folds = pd.DataFrame(
        [(label, score) for label, result in rows for score in result.validation_scores.defined_values],
        columns=["label", "x"],
    )
    means = pd.DataFrame(
        [
            (
                label,
                result.score,
                t.format_number(result.validation_mean),
                result.config == selected,
                result.is_baseline,
            )
            for label, result in rows
        ],
        columns=["label", "x", "text", "chosen", "baseline"],
    )
    scale, axis = _create_score_axis(t, results[0].project, list(folds.x))
    x = alt.X("x:Q", scale=scale, axis=axis)
    y = create_label_axis(row_labels, "containerSize()[0] * 0.45", padding=0.05)
    y["scale"]["paddingOuter"] = 0.05
    y["axis"]["labelExpr"] = "containerSize()[0] < 600 ? split(datum.value, ' · ')[0] : datum.value"
    mean = create_layer("means").encode(x, y)
    entries = [
        LegendEntry(t.format_plain("legend.fold"), style.VALIDATION),
        LegendEntry(t.format_plain("legend.mean"), style.VALIDATION, style.VALIDATION, "diamond"),
    ]
    chart = alt.layer(
        create_layer("means")
        .transform_filter("datum.chosen")
        .mark_rect(fill=style.VALIDATION, opacity=0.1, cornerRadius=6)
        .encode(y),
        create_layer("means")
        .transform_filter("datum.baseline")
        .mark_rule(stroke=style.GRAY, strokeDash=[4, 4])
        .encode(x),
        create_layer("folds").mark_point(size=70, stroke=style.VALIDATION, strokeWidth=1.5).encode(x, y),
        mean.mark_point(
            shape="diamond", size=260, fill=style.VALIDATION, stroke=style.BACKGROUND_COLOR, opacity=1
        ),
        create_layer("means")
        .mark_text(x="width", dx=8, align="left", fontWeight=600, fontSize=15)
        .encode(y, text="text:N"),
        draw_legend(entries),
    ).properties(title=t.format_plain("titles.comparison"))
    alt_text = t.format_plain("alt.comparison", best=row_labels[0])
    return build_chart(t, chart, {"folds": folds, "means": means}, alt=alt_text)


def build_tuning_chart(t: Translator, results: tuple[ModelResult, ...]) -> ChartSpec:
    """Return the training and validation scores of `results`, evenly spaced from simple to flexible."""
    scores = pd.DataFrame(
        [(level, float(result.training_mean), result.score) for level, result in enumerate(results, start=1)],
        columns=["x", "training", "validation"],
    )
    tick_labels = [labels.format_main_value(t, result.config) for result in results]
    title = t.format_plain("axis.level", parameter=labels.format_main_parameter(t, results[0].config))
    x_axis = alt.Axis(title=title, values=list(scores.x), labelExpr=f"{tick_labels}[datum.value - 1]")
    x = alt.X("x:Q", scale=alt.Scale(domain=(0.8, len(results) + 0.5), nice=False), axis=x_axis)
    y_scale, y_axis = _create_score_axis(t, results[0].project, [*scores.training, *scores.validation])
    y = alt.Y("y:Q", scale=y_scale, axis=y_axis)
    reference_lines = {t.format_plain("legend.best"): results.index(find_best_result(results)) + 1}
    return score_curves.build_score_chart(
        t, "level", scores, x, y, reference_lines=reference_lines, alt_text=t.format_plain("alt.tuning")
    )


def build_errors_chart(t: Translator, result: ModelResult) -> ChartSpec:
    """Return the confusion matrix or the residuals of the out-of-fold predictions of `result`."""
    project, dataset = result.project, result.project.dataset
    if dataset.classes:
        report = build_classification_report(result)
        class_labels = [t.get_value_label(dataset, label) for label in report.classes]
        title = t.format_plain("titles.matrix")
        return confusion_matrix.build_matrix_chart(t, class_labels, {0: report.matrix}, "", title)
    points = pd.DataFrame({"x": result.predictions, "y": project.y_train - result.predictions})[:MAX_POINTS]
    x_title = t.format_plain("axis.predicted", target=t.get_column_label(dataset, dataset.target))
    x = alt.X("x:Q", scale=alt.Scale(zero=False), axis=alt.Axis(title=x_title, tickCount=4))
    y = alt.Y("y:Q", axis=alt.Axis(title=t.format_plain("axis.residual"), tickCount=5))
    dots = create_layer("points").mark_point(size=28, stroke=style.VALIDATION, strokeWidth=1.2, opacity=0.55)
    zero_line = alt.Chart(alt.sequence(0, 1, as_="y")).mark_rule(stroke=style.TEXT_COLOR).encode(y)
    chart = (dots.encode(x, y) + zero_line).properties(
        title=t.format_plain("titles.residuals", n=len(points))
    )
    return build_chart(t, chart, {"points": points}, alt=t.format_plain("alt.residuals"))
