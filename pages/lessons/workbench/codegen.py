"""The workbench's script, with a few cells for each step. A step's Code tab shows those that it needs."""

from collections.abc import Mapping
from textwrap import fill
from typing import Any

from core.estimators import ModelConfig
from core.model_selection.cross_validation import MIN_SCORED_FOLDS
from core.model_selection.model_evaluation import ModelResult
from core.model_selection.project import FOLD_COUNT, Project
from core.workbench import error_analysis
from core.workbench.scorers import build_sklearn_scorer
from pages.export import cells, model_selection_cells
from pages.export.model_selection_cells import format_score_print, format_scoring_argument, format_sign
from pages.export.script import LINE_LENGTH, Cell, format_literal, wrap_items
from pages.i18n.translator import Translator
from pages.lessons.workbench import labels


def _build_cell(t: Translator, comment_key: str, *lines: str) -> Cell:
    return Cell(t.format_plain(f"script.{comment_key}"), "\n".join(lines))


def _count_decimals(project: Project) -> int:
    """Return to how many decimals the script rounds a list of scores of `project`."""
    return int(project.score_format.strip(".f")) if project.scorer.is_error else 3


def build_problem_cells(t: Translator, project: Project) -> list[Cell]:
    """Return the cells that define the training and test rows of `project`, `cv` and `baseline_scores`."""
    options, lines = project.options, []
    if project.is_sampled:
        lines.append(f"data = data.sample({options.max_rows}, random_state={options.seed})")
    time_order = project.dataset.time_order if project.is_split_by_time else None
    if time_order:
        lines.append(f"data = data.sort_index(ascending={time_order.is_ascending})")
    if project.text_features:
        lines.append(f"data = data.fillna({format_literal(dict.fromkeys(project.text_features, ''))})")
    stratify = "stratify=y, " if project.is_stratified else ""
    order = "shuffle=False" if time_order else f"{stratify}random_state={options.seed}"
    arguments = f"test_size={options.holdout_percent / 100}, {order}"
    lines += [
        wrap_items("features = [", map(format_literal, project.features), "]"),
        f"X, y = data[features], data[{format_literal(project.dataset.target)}]",
        f"X_train, X_test, y_train, y_test = train_test_split(\n    X, y, {arguments}\n)",
        format_score_print(t, "features", "len(features)"),
        format_score_print(t, "training_rows", "len(X_train)"),
        format_score_print(t, "test_rows", "len(X_test)"),
    ]
    comment_key = "problem_by_time" if time_order else "problem"
    data_cells = [cells.build_read_cell(t, project.dataset), _build_cell(t, comment_key, *lines)]
    if project.scored_fold_count < MIN_SCORED_FOLDS:  # only the steps without cross-validation are available
        return data_cells
    folds = model_selection_cells.format_project_folds(t, project)
    baseline = format_score_print(t, "baseline", "baseline_scores.mean()", project.score_format)
    return [*data_cells, *_build_scoring_cells(t, project), _build_cell(t, "baseline", folds, baseline)]


def _build_scoring_cells(t: Translator, project: Project) -> list[Cell]:
    """Return the cell that defines the scorer of `project` as `scoring`, or no cell for the default."""
    if project.scorer.is_default:
        return []
    comment = fill(labels.describe_metric(t, project), LINE_LENGTH - 2)
    if project.scorer.is_error:
        comment += f"\n{t.format_plain('script.negated_error')}"
    return [Cell(comment, f"scoring = {format_literal(build_sklearn_scorer(project.scorer))}")]


def build_exploration_cell(t: Translator, feature: str) -> Cell:
    """Return the cell that describes the training rows and their column `feature`."""
    return _build_cell(
        t,
        "explore",
        'print(X_train.describe(include="all").T)',
        format_score_print(t, "incomplete_rows", "X_train.isna().any(axis=1).sum()"),
        f"column = X_train[{format_literal(feature)}]",
        format_score_print(t, "missing_values", "column.isna().sum()"),
        format_score_print(t, "distinct_values", "column.nunique()"),
    )


def build_comparison_cell(t: Translator, project: Project, candidates: list[ModelConfig]) -> Cell:
    """Return the cell that cross-validates `candidates` on `project`, except the first one, the baseline."""
    sign, scoring = format_sign(project.scorer), format_scoring_argument(project.scorer)
    decimals = _count_decimals(project)
    steps_by_name = {labels.format_model(t, config): config.steps_after_scaling for config in candidates[1:]}
    entries = [
        f"    {format_literal(name)}: {format_literal(list(steps))}," for name, steps in steps_by_name.items()
    ]
    return _build_cell(
        t,
        "compare",
        "models = {",
        *entries,
        "}",
        "fold_scores = {}",
        "for name, steps in models.items():",
        "    pipeline = make_pipeline(preprocessor, *steps)",
        f"    scores = {sign}cross_val_score(pipeline, X_train, y_train, cv=cv{scoring})",
        "    fold_scores[name] = scores",
        f'    print(f"{{name}}: {{scores.mean():z{project.score_format}}}", scores.round({decimals}))',
    )


def build_selected_model_cell(t: Translator, project: Project, config: ModelConfig) -> Cell:
    """Return the cell that defines `config` as `model`, and its scores on `project` as `results`."""
    sign, scoring = format_sign(project.scorer), format_scoring_argument(project.scorer)
    return _build_cell(
        t,
        "selected",
        model_selection_cells.format_pipeline(config),
        f"results = cross_validate(\n    model, X_train, y_train, cv=cv{scoring},\n"
        "    return_train_score=True, return_estimator=True, return_indices=True,\n)",
        f'training_scores, validation_scores = {sign}results["train_score"], {sign}results["test_score"]',
        format_score_print(t, "training", "training_scores.mean()", project.score_format),
        format_score_print(t, "validation", "validation_scores.mean()", project.score_format),
    )


def build_model_cells(t: Translator, project: Project, config: ModelConfig) -> list[Cell]:
    """Return all cells from reading the rows of `project` to cross-validating `config`."""
    return [
        *build_problem_cells(t, project),
        model_selection_cells.build_preprocessor_cell(t, project),
        build_selected_model_cell(t, project, config),
    ]


def build_evaluation_cells(t: Translator, result: ModelResult) -> list[Cell]:
    """Return the cells that print the errors of `result` and the permutation importances."""
    project = result.project
    # The errors cover every row, including the folds that `cv` omits because their score is undefined.
    all_folds = "splitter" if project.scored_fold_count < FOLD_COUNT else "cv"
    lines = [f"predicted = cross_val_predict(model, X_train, y_train, cv={all_folds})"]
    if project.dataset.classes:
        macro_f1 = error_analysis.build_classification_report(result).compute_macro_average("f_one")
        lines += [
            "print(confusion_matrix(y_train, predicted))",
            "print(classification_report(y_train, predicted, digits=4, zero_division=0))",
            'macro_f1 = f1_score(y_train, predicted, average="macro")',
            format_score_print(t, "f_one", "macro_f1", macro_f1.format_spec),
        ]
    else:
        errors = error_analysis.compute_regression_errors(result)
        lines += [
            format_score_print(t, "mae", "mean_absolute_error(y_train, predicted)", errors.mae.format_spec),
            format_score_print(
                t, "rmse", "root_mean_squared_error(y_train, predicted)", errors.rmse.format_spec
            ),
        ]
    fold_count = error_analysis.count_importance_folds(project)
    importances = f"""importances = []
for estimator, indices in zip(results["estimator"][:{fold_count}], results["indices"]["test"]):
    X_valid, y_valid = X_train.iloc[indices], y_train.iloc[indices]
    result = permutation_importance(
        estimator, X_valid, y_valid{format_scoring_argument(project.scorer)}, n_repeats=1, random_state=0
    )
    importances.append(result.importances_mean)
mean_importances = pd.DataFrame(importances, columns=features).mean()
print(mean_importances.sort_values(ascending=False).round({_count_decimals(project)}))"""
    return [_build_cell(t, "evaluate", *lines), _build_cell(t, "importance", importances)]


def build_tuning_cells(t: Translator, project: Project, grid_configs: list[ModelConfig]) -> list[Cell]:
    """Return the cell that searches `grid_configs` on `project`, or no cell if there are none."""
    if not grid_configs:
        return []
    sign, scoring = format_sign(project.scorer), format_scoring_argument(project.scorer)
    search = f"""param_grid = {format_literal(model_selection_cells.build_param_grid(grid_configs))}
search = GridSearchCV(
    model, param_grid, cv=cv{scoring}, refit=False, return_train_score=True
)
search.fit(X_train, y_train)
for params, score in zip(search.cv_results_["params"], search.cv_results_["mean_test_score"]):
    print(params, round({sign}score, {_count_decimals(project)}))"""
    return [_build_cell(t, "tune", search)]


def build_inference_cells(
    t: Translator, project: Project, case: Mapping[str, Any], evaluation_count: int, is_unlocked: bool
) -> list[Cell]:
    """Return the cells that predict `case` and print `evaluation_count` and the test score of `project`.

    The test score is commented out unless `is_unlocked`.
    """
    items = (f"{format_literal(name)}: {format_literal(value)}" for name, value in case.items())
    prediction = cells.format_print(
        t.format_plain("script.prediction"), "model.predict(pd.DataFrame([case], columns=features))[0]"
    )
    return [
        _build_cell(t, "use", "model.fit(X_train, y_train)", wrap_items("case = {", items, "}"), prediction),
        _build_cell(
            t,
            "test" if is_unlocked else "locked",
            model_selection_cells.format_test_score(t, project, is_unlocked),
            format_score_print(t, "evaluation_count", str(evaluation_count)),
        ),
    ]
