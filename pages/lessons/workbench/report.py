"""The project's report: one self-contained page of HTML. The template escapes every text."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import pandas as pd
from jinja2 import Environment, FileSystemLoader, StrictUndefined, Template

from core.estimators import ModelConfig
from core.expressions import Calculation
from core.metrics.report import REPORTED_METRICS
from core.model_selection.model_evaluation import (
    ModelResult,
    PreprocessedFolds,
    estimate_evaluation,
)
from core.model_selection.project import FOLD_COUNT, Project
from core.model_selection.tuning import list_grid_configs
from core.model_selection.work_estimate import is_over_limit
from core.workbench import error_analysis
from core.workbench.model_comparison import list_slow_configs
from pages.export.model_selection_cells import get_undefined_reason
from pages.export.script import format_literal
from pages.i18n.translator import Translator
from pages.lessons.workbench import labels

TEMPLATE_DIRECTORY = Path(__file__).with_name("templates")
# These limits make the report of any dataset fit on one page.
MAX_TABLE_ROWS, MAX_LISTED_FEATURES = 5, 8


@dataclass(frozen=True, eq=False)
class ReportResults:
    """The results of the steps. `compared` starts with the baseline, and `tuned` may be empty."""

    selected: ModelResult
    compared: Sequence[ModelResult]
    tuned: Sequence[ModelResult]
    importances: pd.Series


@dataclass(frozen=True)
class _Table:
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    selected_index: int | None = None  # the row in bold


@dataclass(frozen=True)
class _Section:
    paragraphs: Sequence[str] = ()
    tables: Sequence[_Table] = ()
    code: str = ""


@cache
def _load_template() -> Template:
    environment = Environment(
        loader=FileSystemLoader(TEMPLATE_DIRECTORY),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return environment.get_template("report.html")


def _build_score_table(
    t: Translator, heading: str, row_labels: list[str], results: Sequence[ModelResult], selected: ModelConfig
) -> _Table:
    rows = [
        [label, *t.format_numbers([result.training_mean, result.validation_mean])]
        for label, result in zip(row_labels, results, strict=True)
    ]
    header = [heading, t.format_plain("scores.training"), t.format_plain("scores.validation")]
    indices = {result.config: index for index, result in enumerate(results)}
    return _Table(header, rows, indices.get(selected))  # the comparison omits a model that is too slow


def _build_error_table(t: Translator, result: ModelResult) -> _Table:
    dataset = result.project.dataset
    if not dataset.classes:
        errors = error_analysis.compute_regression_errors(result)
        return _Table(
            [t.format_plain("report.error"), t.format_plain("scores.validation")],
            [
                [t.format_plain("scores.mae"), t.format_number(errors.mae)],
                [t.format_plain("scores.rmse"), t.format_number(errors.rmse)],
            ],
        )
    report = error_analysis.build_classification_report(result)
    class_labels = [t.get_value_label(dataset, label) for label in report.classes]
    columns = (t.format_numbers(report.compute_per_class(metric)) for metric in REPORTED_METRICS)
    class_rows = list(zip(class_labels, *columns, strict=True))
    macro_row = [
        t.format_plain("report.macro", n=len(class_labels)),
        *t.format_numbers(map(report.compute_macro_average, REPORTED_METRICS)),
    ]
    header = [
        t.format_plain("calculation.class"),
        *(t.format_plain(f"symbols.{name}") for name in REPORTED_METRICS),
    ]
    return _Table(header, [*class_rows[:MAX_TABLE_ROWS], macro_row])


def _build_importance_table(t: Translator, project: Project, importances: pd.Series) -> _Table:
    rows = [
        [t.get_column_label(project.dataset, feature), t.format_number(importance, project.score_format)]
        for feature, importance in importances[:MAX_TABLE_ROWS].items()
    ]
    return _Table([t.format_plain("calculation.feature"), t.format_plain("report.importance")], rows)


def _build_problem_section(t: Translator, project: Project, target: str) -> _Section:
    features = [
        labels.truncate_middle(t.get_column_label(project.dataset, name)) for name in project.features
    ]
    return _Section(
        [
            t.format_plain(f"report.{project.dataset.task}", target=target, n=len(features)),
            t.format_plain("report.features", names=labels.join_truncated(features, MAX_LISTED_FEATURES)),
        ]
    )


def _build_data_section(t: Translator, project: Project) -> _Section:
    counts = {
        "training": len(project.y_train),
        "test": len(project.y_test),
        "incomplete": project.incomplete_row_count,
    }
    paragraphs = [t.format_plain("report.rows", **counts, seed=str(project.options.seed))]
    if project.is_sampled:
        paragraphs.append(t.format_plain("sampled", n=project.row_count, rows=len(project.dataset.frame)))
    if project.is_split_by_time:
        paragraphs.append(t.for_lesson("models").format_plain("time_split"))
    return _Section(paragraphs)


def _build_comparison_section(t: Translator, results: Sequence[ModelResult], config: ModelConfig) -> _Section:
    project = results[0].project
    scored_count = project.scored_fold_count
    paragraphs = [
        t.format_plain("report.compare", metric=labels.format_metric(t, project), folds=scored_count)
    ]
    if note := labels.describe_metric(t, project):
        paragraphs.append(note)
    if note := labels.describe_slow_models(t, list_slow_configs(project, config)):
        paragraphs.append(note)
    if scored_count < FOLD_COUNT:
        counts = {"n": FOLD_COUNT - scored_count, "total": FOLD_COUNT}
        key = f"{get_undefined_reason(project.scorer)}.folds"
        paragraphs.append(t.for_lesson("models").format_plain(key, **counts))
    row_labels = [labels.format_model(t, result.config) for result in results]
    return _Section(
        paragraphs, [_build_score_table(t, t.format_plain("calculation.model"), row_labels, results, config)]
    )


def list_tuned_configs(preprocessed: PreprocessedFolds, config: ModelConfig) -> list[ModelConfig]:
    """Return the grid of `config` on `preprocessed`, or an empty list if its work exceeds the limit."""
    project, configs = preprocessed.project, list_grid_configs(preprocessed, config)
    return [] if is_over_limit(estimate_evaluation(project, *configs), project.dataset) else configs


def _build_tuning_section(t: Translator, results: Sequence[ModelResult], config: ModelConfig) -> _Section:
    if not results:
        return _Section(
            [t.format_plain("report.slow_grid" if config.model.grid.values else "report.no_grid")]
        )
    row_labels = [labels.format_main_value(t, result.config) for result in results]
    heading = labels.format_main_parameter(t, config)
    return _Section(tables=[_build_score_table(t, heading, row_labels, results, config)])


def build_report(
    t: Translator,
    results: ReportResults,
    evaluation_count: int,
    test_score: Calculation | None,
    *,
    names: str = "",
    conclusion: str = "",
) -> str:
    """Return the HTML report on `results`, after `evaluation_count` evaluations on the test set.

    `test_score` is None while the test set is locked. Blank `names` or `conclusion` leave ruled lines.
    """
    selected, baseline = results.selected, results.compared[0]
    project, config = selected.project, selected.config
    target = labels.truncate_middle(t.get_column_label(project.dataset, project.dataset.target))
    preparation_keys = ["text", "prepare"] if project.text_features else ["prepare"]
    strategy = t.format_plain(f"impute_strategies.{project.impute_strategy}")
    scores = {"validation": selected.validation_mean, "baseline": baseline.validation_mean}
    test_key = "report.test" if test_score else "report.locked"
    conclusions = [
        t.format_plain("report.model", model=labels.format_config(t, config, ", "), **scores),
        t.format_plain(test_key, test=test_score, evaluation_count=evaluation_count),
    ]
    sections = {
        "problem": _build_problem_section(t, project, target),
        "data": _build_data_section(t, project),
        "prepare": _Section([t.format_plain(f"report.{key}", strategy=strategy) for key in preparation_keys]),
        "compare": _build_comparison_section(t, results.compared, config),
        "evaluate": _Section(
            tables=[_build_error_table(t, selected), _build_importance_table(t, project, results.importances)]
        ),
        "tune": _build_tuning_section(t, results.tuned, config),
        "use": _Section(conclusions, code=", ".join(map(format_literal, config.steps_after_scaling))),
    }
    return _load_template().render(
        t=t,
        title=t.format_plain("report.title", target=target),
        sections=sections,
        names=names.strip(),
        conclusion=conclusion.strip(),
    )
