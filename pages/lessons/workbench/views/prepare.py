"""Step 3: a few training rows, before and after preprocessing."""

from core.model_selection.project import Project
from core.workbench.parameters import IMPUTE_STRATEGY
from core.workbench.preprocessing import PreprocessingSummary, summarize_preprocessing
from pages.export.model_selection_cells import build_preprocessor_cell
from pages.i18n.translator import Translator
from pages.lessons.workbench import codegen, labels, plots
from pages.lessons.workbench.charts.table import build_preprocessing_charts
from pages.lessons.workbench.views import layout, sidebar
from pages.runtime.cache import call_cached
from pages.ui import controls, figure, job_progress, tabs


def render_view(t: Translator) -> None:
    """Render the example rows before and after preprocessing."""
    project, model_texts = sidebar.select_project(t), t.for_lesson("models")

    with layout.open_frame() as progress_slot:
        work = project.estimate_preprocessing()
        summary = job_progress.call_queued(t, progress_slot, work, summarize_preprocessing, project)
        facts = {"output_columns": len(summary.columns), "imputed_values": project.missing_counts.sum()}
        charts = call_cached(build_preprocessing_charts, t, project, summary)
        for column, chart, key in zip(figure.create_columns(4, 3), charts, ("before", "after"), strict=True):
            with column:
                figure.render_chart(chart, key=key)
        metrics = [
            layout.build_count_metric(t, "features", len(project.features)),
            *(layout.build_count_metric(model_texts, name, count) for name, count in facts.items()),
        ]
        layout.render_footer(
            t, "prepare", metrics, lambda: controls.render_control(t, IMPUTE_STRATEGY, width=240)
        )
    incomplete_count = project.incomplete_row_count
    figure.render_sentence(
        t("sentences.prepare.imputed", n=incomplete_count)
        if incomplete_count
        else t("sentences.prepare.complete"),
        t("sentences.prepare.numeric") if project.numeric_features else "",
        t("sentences.prepare.categorical") if project.categorical_features else "",
        t("sentences.prepare.text") if project.text_features else "",
        t("sentences.prepare.no_leakage"),
    )

    tabs.render_tabs(
        t,
        render_calculation=lambda: _render_calculation(t, project, summary),
        build_cells=lambda: [
            *codegen.build_problem_cells(t, project),
            build_preprocessor_cell(t, project),
            plots.build_preprocessed_cell(t),
        ],
        get_facts=lambda: facts,
    )


def _render_calculation(t: Translator, project: Project, summary: PreprocessingSummary) -> None:
    if project.numeric_features:
        feature, row_indices = project.numeric_features[0], summary.before.index
        row_numbers = t.join_items([str(index + 1) for index in row_indices])
        note = t(
            "calculation.scale_note", feature=t.get_column_label(project.dataset, feature), rows=row_numbers
        )
        calculations = (summary.explain_scaling(feature, index) for index in row_indices)
        tabs.render_step(t, t("calculation.scale"), note, *calculations)
    for name, step in project.vectorizers.items():
        words = [word for feature, word in summary.columns if word and feature == name]
        fields = {"min_df": step.keywords["min_df"], "n": len(words), "words": ", ".join(words)}
        title = t("calculation.vocabulary", feature=t.get_column_label(project.dataset, name))
        tabs.render_step(t, title, t("calculation.vocabulary_note", **fields))
    if summary.fill_values:
        _render_statistics(t, project, summary)


def _render_statistics(t: Translator, project: Project, summary: PreprocessingSummary) -> None:
    tabs.render_step(t, t("calculation.statistics"))
    features, fill_values = summary.fill_values.keys(), summary.fill_values.values()
    scales = [
        t.format_numbers(summary.scales[name]) if name in summary.scales else ["", ""] for name in features
    ]
    tabs.render_table(
        {
            t.format_plain("calculation.feature"): [
                t.get_column_label(project.dataset, name) for name in features
            ],
            t.format_plain("calculation.fill_value"): [
                labels.format_value(t, project, value) for value in fill_values
            ],
            "μ": [mean for mean, _ in scales],
            "σ": [std for _, std in scales],
        }
    )
