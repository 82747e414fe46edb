"""Charts of the table: the use of its rows, a column's distribution, and the effect of preprocessing."""

import textwrap
from typing import Any

import altair as alt
import pandas as pd

from core.model_selection.model_evaluation import PreprocessedFolds
from core.model_selection.project import Project
from core.workbench.exploration import group_rows
from core.workbench.preprocessing import PreprocessingSummary
from pages.charts import style
from pages.charts.legend import LegendEntry, draw_legend, get_class_entries
from pages.charts.spec import ChartSpec, build_chart, create_layer, create_single_mark, to_expression_refs
from pages.i18n.translator import Translator
from pages.lessons.workbench import labels
from pages.lessons.workbench.charts.axes import create_label_axis

MAX_VISIBLE_COLUMNS = 12  # preprocessed columns that fit into the figure
LABEL_LINE_LENGTH = 20  # characters in each of the two lines of a column's name
RELATION_OFFSET = 1.3  # the x at which the second half of a distribution chart starts; each half is 1 wide
TRAINING_FILL = f"{style.TRAINING}80"  # lighter, so that it differs from validation in grayscale too
LAST_BAND_TOP = "scale('y', peek(domain('y')))"  # in pixels
SHAPE_WIDTH = 16  # pixels for a class's shape inside its bar
BAR_FIELDS = ["label", "x", "end", "colour", "text"]


def _draw_bars(row_labels: list[str], max_x: float) -> tuple[alt.Chart, alt.X, alt.Y]:
    """Return the layer of the table `bars`, which has `BAR_FIELDS`, and its encodings."""
    x, y = (
        alt.X("x:Q", scale=alt.Scale(domain=(0, max_x), nice=False), axis=None),
        create_label_axis(row_labels),
    )
    bars = create_layer("bars").mark_bar(
        fill=alt.ExprRef("datum.colour"), fillOpacity=0.6, stroke=style.BACKGROUND_COLOR, cornerRadius=2
    )
    return bars.encode(x, y, x2="end:Q"), x, y


def _draw_bar_texts(x: alt.X, y: alt.Y, indent: int = 0) -> alt.Chart:
    """Return the text of each bar in which it fits beside `indent` pixels."""
    available_width = f"2 * (scale('x', datum.end) - scale('x', datum.x)) - {indent}"
    opacity = alt.ExprRef(f"{available_width} > 7.5 * length(datum.text) + 4 ? 1 : 0")
    centers = create_layer("bars").transform_calculate(x="(datum.x + datum.end) / 2")
    return centers.mark_text(dx=indent / 2, opacity=opacity).encode(x, y, text="text:N")


def _draw_class_shapes(x: alt.X, y: alt.Y) -> alt.Chart:
    """Return the class's shape at the start of each bar in which it fits."""
    expressions = to_expression_refs(
        shape="datum.shape", opacity=f"scale('x', datum.end - datum.x) > {SHAPE_WIDTH} ? 0.75 : 0"
    )
    marks = create_layer("shapes").mark_point(
        xOffset=SHAPE_WIDTH / 2 + 1, size=70, fill=style.TEXT_COLOR, strokeWidth=0, **expressions
    )
    return marks.encode(x, y)


def _draw_locked_rows(t: Translator, training_count: int) -> list[alt.Chart]:
    """Return an outline and a label for the test rows, which no fold uses."""
    left, bottom = f"scale('x', {training_count})", f"{LAST_BAND_TOP} - 8"
    bounds = to_expression_refs(x=f"{left} + 3", x2="width", y="scale('y', domain('y')[0])", y2=bottom)
    center = to_expression_refs(x=f"({left} + width) / 2", y=f"({bottom}) / 2")
    return [
        create_single_mark().mark_rect(
            fill=style.TRANSPARENT, stroke=style.PINK, strokeDash=[5, 4], cornerRadius=4, **bounds
        ),
        create_single_mark().mark_text(text=t.format_plain("legend.locked"), angle=270, **center),
    ]


def build_row_usage_chart(t: Translator, preprocessed: PreprocessedFolds) -> ChartSpec:
    """Return the training and validation rows of each fold of `preprocessed`, beside the test rows."""
    project, bars, start = preprocessed.project, [], 0
    training_count = len(project.y_train)
    for number, fold in enumerate(preprocessed.folds, start=1):
        label, end = t.format_plain("fold", n=number), start + len(fold.validation_indices)
        bars += [
            (label, 0, start, TRAINING_FILL, ""),
            (label, start, end, style.VALIDATION, t.format_number(end - start)),
            (label, end, training_count, TRAINING_FILL, ""),
        ]
        start = end
    final_label = t.format_plain("final_fit")
    bars += [
        (final_label, 0, training_count, TRAINING_FILL, t.format_number(training_count)),
        (final_label, training_count, project.row_count, style.PINK, t.format_number(len(project.y_test))),
    ]
    bar_layer, x, y = _draw_bars(list(dict.fromkeys(bar[0] for bar in bars)), project.row_count)
    fills = {
        "training": f"{style.TRAINING}4d",
        "validation": f"{style.VALIDATION}99",
        "test": f"{style.PINK}99",
    }
    entries = [
        LegendEntry(t.format_plain(f"scores.{role}"), style.TRANSPARENT, fill, "square")
        for role, fill in fills.items()
    ]
    chart = alt.layer(
        bar_layer, _draw_bar_texts(x, y), *_draw_locked_rows(t, training_count), draw_legend(entries)
    )
    chart = chart.properties(title=t.format_plain("titles.row_usage"))
    return build_chart(
        t, chart, {"bars": pd.DataFrame(bars, columns=BAR_FIELDS)}, alt=t.format_plain("alt.row_usage")
    )


def build_distribution_chart(t: Translator, project: Project, name: str) -> ChartSpec:
    """Return the group sizes of the column `name` of `project` and, for a feature, each group's target."""
    dataset, is_feature = project.dataset, name != project.dataset.target
    groups = group_rows(project, name)
    row_labels = [labels.format_group(t, project, group) for group in groups]
    max_size = max(len(group.y) for group in groups)
    bars: list[tuple[Any, ...]] = []
    notes, shapes = [], []
    for label, group in zip(row_labels, groups, strict=True):
        length = len(group.y) / max_size
        percentage = "" if is_feature else f" ({t.format_number(len(group.y) / len(project.y_train), '.1%')})"
        notes.append((label, length, t.format_number(len(group.y)) + percentage))
        if not len(group.y):
            continue
        if not dataset.classes:
            bars.append((label, 0, length, style.TRAINING, ""))
            continue
        shares = group.y.value_counts(normalize=True).reindex(dataset.classes, fill_value=0)
        for i, (share, end) in enumerate(zip(shares, shares.cumsum(), strict=True)):
            bars.append((label, length * (end - share), length * end, style.get_color(i), ""))
            if is_feature:
                position = label, RELATION_OFFSET + end - share, RELATION_OFFSET + end
                bars.append((*position, style.get_color(i), t.format_number(share, ".0%")))
                shapes.append((*position, style.get_shape(i)))
    if is_feature and not dataset.classes:
        means = {
            label: group.y.mean() for label, group in zip(row_labels, groups, strict=True) if len(group.y)
        }
        low, high = min(0, *means.values()), max(0, *means.values())
        for label, mean in means.items():
            start, end = sorted(
                RELATION_OFFSET + 0.72 * (value - low) / (high - low or 1) for value in (0, mean)
            )
            bars.append((label, start, end, style.BLUE, ""))
            notes.append((label, end, t.format_number(mean)))
    bar_layer, x, y = _draw_bars(row_labels, RELATION_OFFSET + 1 if is_feature else 1.6)
    note_layer = create_layer("notes").mark_text(align="left", dx=5).encode(x, y, text="text:N")
    layers = [bar_layer, _draw_class_shapes(x, y), _draw_bar_texts(x, y, SHAPE_WIDTH), note_layer]
    target = t.get_column_label(dataset, dataset.target)
    headings = [(0.0, t.format_plain("scores.training_rows"))]
    if is_feature:
        headings.append((RELATION_OFFSET, t.format_plain(f"titles.relation.{dataset.task}", target=target)))
        if 0 < len(dataset.classes) <= len(style.COLORS):
            layers.append(draw_legend(get_class_entries(t, dataset)))
    heading_bounds = to_expression_refs(y=f"{LAST_BAND_TOP} + bandwidth('y') + 6", limit="width / 2.3")
    layers.append(
        create_layer("headings")
        .mark_text(align="left", baseline="top", fontWeight=600, **heading_bounds)
        .encode(x, text="text:N")
    )
    tables = {
        "bars": pd.DataFrame(bars, columns=BAR_FIELDS),
        "shapes": pd.DataFrame(shapes, columns=["label", "x", "end", "shape"]),
        "notes": pd.DataFrame(notes, columns=["label", "x", "text"]),
        "headings": pd.DataFrame(headings, columns=["x", "text"]),
    }
    title = t.format_plain(
        "titles.feature" if is_feature else "titles.target", name=t.get_column_label(dataset, name)
    )
    return build_chart(
        t, alt.layer(*layers).properties(title=title), tables, alt=t.format_plain("alt.distribution")
    )


def _wrap_label(label: str) -> str:
    """Return `label` on at most two lines."""
    first_line, *other_lines = textwrap.wrap(label, LABEL_LINE_LENGTH) or [label]
    return f"{first_line}\n{' '.join(other_lines)}" if other_lines else first_line


def _build_cells_chart(
    t: Translator, cells: list[tuple[str, str, str, str]], title: str, min_width: int
) -> ChartSpec:
    """Return a table of `cells`, each a column's label, a row's number, a text and a color.

    The labels shrink until the cells are `min_width` pixels wide in all.
    """
    frame = pd.DataFrame(cells, columns=["label", "row", "text", "colour"])
    frame["label"] = frame["label"].map(_wrap_label)
    axis = alt.Axis(
        title=t.format_plain("calculation.row"), orient="top", labelAngle=0, domain=False, ticks=False
    )
    x = alt.X("row:N", scale=alt.Scale(domain=list(frame.row.unique()), paddingInner=0.05), axis=axis)
    label_width, label_lines = (
        f"clamp(containerSize()[0] - {min_width}, 90, 210)",
        r"split(datum.value, '\n')",
    )
    y = create_label_axis(list(frame.label.unique()), label_width, padding=0.08)
    y["axis"]["labelExpr"], y["axis"]["labelLineHeight"] = label_lines, style.FONT_SIZE
    y["axis"]["labelOffset"] = alt.ExprRef(f"(1 - length({label_lines})) * {style.FONT_SIZE / 2}")
    base = create_layer("cells").encode(x, y)
    rectangles = base.mark_rect(
        fill=alt.ExprRef("datum.colour"),
        fillOpacity=alt.ExprRef(f"datum.colour == '{style.GRAY}' ? 0.12 : 0.4"),
        stroke=style.TEXT_COLOR,
        strokeWidth=alt.ExprRef(f"datum.colour == '{style.ORANGE}' ? 1.5 : 0"),
        cornerRadius=4,
    )
    texts = base.mark_text(limit=alt.ExprRef("bandwidth('x')")).encode(text="text:N")
    return build_chart(
        t, (rectangles + texts).properties(title=title), {"cells": frame}, alt=t.format_plain("alt.rows")
    )


def _find_visible_columns(summary: PreprocessingSummary) -> list[int]:
    """Return the output columns to show: numeric and one-hot in turn, those with a NaN or a 1 first."""
    has_missing = summary.before.isna().any()
    columns = pd.DataFrame(
        [
            (category is None, has_missing[feature] if category is None else summary.after[i].any())
            for i, (feature, category) in enumerate(summary.columns)
        ],
        columns=["is_numeric", "is_informative"],
    )
    ranks = (
        columns.sort_values("is_informative", ascending=False, kind="stable").groupby("is_numeric").cumcount()
    )
    return sorted(ranks.nsmallest(MAX_VISIBLE_COLUMNS).index)


def build_preprocessing_charts(
    t: Translator, project: Project, summary: PreprocessingSummary
) -> tuple[ChartSpec, ChartSpec]:
    """Return the example rows in `summary` of `project`, before and after preprocessing."""
    dataset, column_indices = project.dataset, _find_visible_columns(summary)
    before, after = {}, []
    for column_index in column_indices:
        feature, category = summary.columns[column_index]
        label = t.get_column_label(dataset, feature)
        for row_index, value in summary.before[feature].items():
            is_missing, row_number = pd.isna(value), str(row_index + 1)
            output, color = (
                summary.after.loc[row_index, column_index],
                style.ORANGE if is_missing else style.GRAY,
            )
            text = "?" if is_missing else labels.format_value(t, project, value)
            before[feature, row_index] = (label, row_number, text, color)
            if category is None:
                after.append((label, row_number, t.format_number(output, ".2f"), color))
            else:
                one_hot_label = f"{t.get_value_label(dataset, category)} ({label})"
                one_hot_color = style.SKY if output and not is_missing else color
                after.append((one_hot_label, row_number, t.format_number(output), one_hot_color))
    after_title = t.format_plain("titles.after", n=len(column_indices), total=len(summary.columns))
    return (
        _build_cells_chart(t, list(before.values()), t.format_plain("titles.before"), 290),
        _build_cells_chart(t, after, after_title, 185),
    )
