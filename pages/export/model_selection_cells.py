"""Script code for cross-validation: the preprocessor, the folds, the baseline, a grid and the test score."""

from collections.abc import Callable
from typing import Any

from core.estimators import ModelConfig, Task
from core.model_selection.model_evaluation import BASELINE_CONFIGS
from core.model_selection.project import FOLD_COUNT, Project
from core.scoring import DEFAULT_SCORERS, Scorer
from pages.export.cells import format_print
from pages.export.script import Cell, format_literal, wrap_items
from pages.i18n.translator import Translator


def format_score_print(t: Translator, name: str, expression: str | None, spec: str = "") -> str:
    """Return a statement that prints the label `scores.<name>` and `expression` in the format `spec`.

    If `expression` is None, it prints the word for an undefined value.
    """
    label = t.format_plain(f"scores.{name}")
    if expression is None:
        return format_print(label, format_literal(t.format_plain("undefined")))
    return format_print(label, expression, f"z{spec}" if spec else "")


def build_preprocessor_cell(t: Translator, project: Project) -> Cell:
    """Return the cell that defines the preprocessor of `project` as `preprocessor`."""
    model_texts, lines = t.for_lesson("models"), []
    for name, (steps, features) in project.transformers.items():
        lines.append(wrap_items(f"{name}_features = [", map(format_literal, features), "]"))
        lines.append(wrap_items(f"{name}_pipeline = make_pipeline(", map(format_literal, steps), ")"))
    transformers = [f"({name}_pipeline, {name}_features)" for name in project.transformers]
    comment = model_texts.format_plain("script.preprocess")
    if project.text_features:
        transformers += [format_literal((step, name)) for name, step in project.vectorizers.items()]
        transformers.append("sparse_threshold=0")
        comment += f" {model_texts.format_plain('script.count_words')}"
    lines += [
        wrap_items("preprocessor = make_column_transformer(", transformers, ")"),
        format_score_print(model_texts, "imputed_values", "X_train.isna().sum().sum()"),
        format_score_print(model_texts, "output_columns", "preprocessor.fit_transform(X_train).shape[1]"),
    ]
    return Cell(comment, "\n".join(lines))


def format_pipeline(config: ModelConfig) -> str:
    """Return the statement that assigns `preprocessor` and the steps of `config` to `model`."""
    steps = map(format_literal, config.steps_after_scaling)
    return wrap_items("model = make_pipeline(", ["preprocessor", *steps], ")")


def format_scoring_argument(scorer: Scorer) -> str:
    """Return the argument that passes the script's `scoring`, or "" if `scorer` is scikit-learn's default."""
    return "" if scorer.is_default else ", scoring=scoring"


def get_undefined_reason(scorer: Scorer) -> str:
    """Return the table in the models' texts that says why `scorer` is undefined on some rows."""
    return "constant_target" if scorer.positive_class is None else "no_positive_rows"


def format_sign(scorer: Scorer) -> str:
    """Return the operator that turns scikit-learn's score into that of `scorer`: "-" for an error."""
    return "-" if scorer.is_error else ""


def format_folds(
    t: Translator,
    task: Task,
    splitter: Callable,
    has_excluded_folds: bool,
    suffix: str = "",
    scorer: Scorer | None = None,
) -> str:
    """Return the code that defines `cv` from `splitter`, and the `baseline_scores` of `task` on it.

    `suffix` completes the names X and y. With `has_excluded_folds`, `cv` lists only the folds on which the
    score is defined, and `splitter` yields all of them. With a `scorer` other than the default, the script
    must have defined `scoring`.
    """
    scorer = scorer or DEFAULT_SCORERS[task]
    X, y = f"X{suffix}", f"y{suffix}"
    definition = f"cv = {format_literal(splitter)}"
    if has_excluded_folds:
        comment_key, condition = "exclude_folds", "nunique() > 1"
        if scorer.positive_class is not None:
            comment_key, condition = (
                "exclude_negative_folds",
                f"eq({format_literal(scorer.positive_class)}).any()",
            )
        definition = f"""splitter = {format_literal(splitter)}
# {t.for_lesson("models").format_plain(f"script.{comment_key}")}
cv = [
    (training_indices, validation_indices)
    for training_indices, validation_indices in splitter.split({X}, {y})
    if {y}.iloc[validation_indices].{condition}
]"""
    baseline = format_literal(BASELINE_CONFIGS[task].steps[0])
    arguments = [baseline, X, y, f"cv=cv{format_scoring_argument(scorer)}"]
    scores = wrap_items(f"baseline_scores = {format_sign(scorer)}cross_val_score(", arguments, ")")
    return f"{definition}\n{scores}"


def format_project_folds(t: Translator, project: Project) -> str:
    """Return `format_folds` for the training rows of `project`."""
    has_excluded_folds = project.scored_fold_count < FOLD_COUNT
    code = format_folds(
        t, project.dataset.task, project.splitter, has_excluded_folds, "_train", project.scorer
    )
    if project.is_split_by_time:
        return f"# {t.for_lesson('models').format_plain('script.time_folds')}\n{code}"
    return code


def build_param_grid(configs: list[ModelConfig]) -> dict[str, list[Any]]:
    """Return a grid for `GridSearchCV`: each step argument that differs among `configs`, with its values."""
    return {
        f"{variants[0].func.__name__.lower()}__{name}": values  # as `make_pipeline` names a step
        for variants in zip(*(config.steps_after_scaling for config in configs), strict=True)
        for name in variants[0].keywords
        if len(values := list(dict.fromkeys(step.keywords.get(name) for step in variants))) > 1
    }


def format_test_score(t: Translator, project: Project, is_unlocked: bool) -> str:
    """Return the code that prints the test score of `project`. It is commented out unless `is_unlocked`."""
    model_texts, scorer = t.for_lesson("models"), project.scorer
    if project.has_scorable_test_rows:
        call = "model.score(" if scorer.is_default else f"{format_sign(scorer)}scoring(model, "
        statement = format_score_print(t, "test", f"{call}X_test, y_test)", project.score_format)
    else:
        reason = "constant_test" if scorer.positive_class is None else "negative_test"
        statement = f"{format_score_print(t, 'test', None)}  # {model_texts.format_plain(f'script.{reason}')}"
    if is_unlocked:
        return statement
    placeholder = format_literal(model_texts.format_plain("test_set.locked"))
    return f"# {statement}\n{format_score_print(t, 'test', placeholder)}"
