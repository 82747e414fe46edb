"""Step 2: a feature's distribution, its relation to the target, and the missing values."""

import pandas as pd

from core.workbench import exploration
from pages.i18n.translator import Translator
from pages.lessons.workbench import codegen, labels, plots
from pages.lessons.workbench.charts.results import build_missing_values_chart
from pages.lessons.workbench.charts.table import build_distribution_chart
from pages.lessons.workbench.views import layout, sidebar
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, figure, tabs


def render_view(t: Translator) -> None:
    """Render the distribution of the selected feature, and the missing values of all features."""
    project = sidebar.select_project(t)
    dataset, parameter = project.dataset, sidebar.create_feature_parameter(project)
    feature = query_state.get_param(parameter)
    contrast = exploration.find_contrast(project, call_cached(exploration.group_rows, project, feature))
    statistics = call_cached(exploration.describe_features, project)
    feature_labels = {name: t.get_column_label(dataset, name) for name in project.features}

    with layout.open_frame():
        left, right = figure.create_columns(5, 2)
        with left:
            figure.render_chart(call_cached(build_distribution_chart, t, project, feature))
        with right:
            figure.render_chart(call_cached(build_missing_values_chart, t, project))
        metrics = [
            layout.build_count_metric(t, "distinct_values", statistics.distinct_count[feature]),
            layout.build_count_metric(t, "missing_values", statistics.missing_count[feature]),
            layout.build_count_metric(t, "incomplete_rows", project.incomplete_row_count),
        ]
        layout.render_footer(
            t,
            "data",
            metrics,
            lambda: controls.render_control(t, parameter, option_labels=feature_labels, width=240),
        )
    extremes = {"low": contrast.low, "high": contrast.high} if contrast else {}
    label = contrast.label if contrast else None
    facts = {name: group.summarize_target(label) for name, group in extremes.items()}
    group_labels = {
        f"{name}_group": labels.format_group(t, project, group) for name, group in extremes.items()
    }
    subject = t.get_value_label(dataset, label) if label else t.get_column_label(dataset, dataset.target)
    key = dataset.task if contrast else "too_few_groups"
    fields = {"subject": subject, "min_size": exploration.MIN_GROUP_SIZE, "feature": feature_labels[feature]}
    figure.render_sentence(
        t("sentences.data.words") if feature in project.text_features else "",
        t(f"sentences.data.{key}", **fields, **facts, **group_labels),
    )

    def render_calculation() -> None:
        for name, calculation in facts.items():
            title = t(
                "calculation.group", feature=feature_labels[feature], group=group_labels[f"{name}_group"]
            )
            tabs.render_step(t, title, "", calculation)
        tabs.render_step(t, t("calculation.features"))
        columns = [
            (
                t.format_plain(f"calculation.{name}"),
                ["" if pd.isna(value) else t.format_number(value) for value in column],
            )
            for name, column in statistics.items()
        ]
        tabs.render_table([(t.format_plain("calculation.feature"), list(feature_labels.values())), *columns])

    tabs.render_tabs(
        t,
        render_calculation=render_calculation,
        build_cells=lambda: [
            *codegen.build_problem_cells(t, project),
            codegen.build_exploration_cell(t, feature),
            plots.build_feature_cell(t, project, feature),
        ],
        get_facts=lambda: facts,
    )
