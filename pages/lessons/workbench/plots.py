"""The notebook's plot for each step. They read the variables that the cells in `codegen.py` define."""

from core.estimators import ModelConfig
from core.model_selection.project import Project
from pages.export.model_selection_cells import format_sign
from pages.export.plot_cells import build_confusion_matrix_cell, build_plot_cell, format_label
from pages.export.script import Cell, format_literal
from pages.i18n.translator import Translator
from pages.lessons.workbench import labels

MAX_PLOTTED_GROUPS = 12


def build_target_cell(t: Translator, project: Project) -> Cell:
    """Return the plot of the target's distribution in the training rows of `project`."""
    code = "y_train.value_counts().plot.bar()" if project.dataset.classes else "y_train.plot.hist(bins=20)"
    return build_plot_cell(
        t, "plot.target", code, axis_labels=(project.dataset.target, t.format_plain("scores.training_rows"))
    )


def build_feature_cell(t: Translator, project: Project, feature: str) -> Cell:
    """Return the plot of `column`, which is `feature` of `project`, against the target."""
    target, is_numeric = project.dataset.target, feature in project.numeric_features
    if feature in project.text_features:
        return build_plot_cell(
            t,
            "plot.words",
            f"vectorizer = CountVectorizer(binary=True, max_features={MAX_PLOTTED_GROUPS})",
            "row_counts = vectorizer.fit_transform(column).toarray().sum(axis=0)",
            "plt.barh(vectorizer.get_feature_names_out(), row_counts)",
            axis_labels=(t.format_plain("scores.training_rows"), feature),
        )
    if not project.dataset.classes:
        values = "column" if is_numeric else 'column.fillna("?")'
        return build_plot_cell(
            t, "plot.feature", f"plt.scatter({values}, y_train, alpha=0.4)", axis_labels=(feature, target)
        )
    is_binned = is_numeric and project.X_train[feature].nunique() > MAX_PLOTTED_GROUPS
    groups = f"pd.cut(column, {MAX_PLOTTED_GROUPS})" if is_binned else 'column.astype(object).fillna("?")'
    code = f"pd.crosstab({groups}, y_train).plot.bar(stacked=True)"
    return build_plot_cell(
        t, "plot.feature", code, axis_labels=(feature, t.format_plain("scores.training_rows"))
    )


def build_preprocessed_cell(t: Translator) -> Cell:
    """Return a box plot of the first output columns of `preprocessor`."""
    return build_plot_cell(
        t,
        "plot.preprocessed",
        'names = [name.partition("__")[2] for name in preprocessor.get_feature_names_out()]',
        "preprocessed = pd.DataFrame(preprocessor.transform(X_train), columns=names)",
        f"preprocessed.iloc[:, :{MAX_PLOTTED_GROUPS}].plot.box(rot=90)",
        axis_labels=(t.format_plain("calculation.feature"), t.format_plain("plot.preprocessed_value")),
    )


def build_comparison_cell(t: Translator, project: Project) -> Cell:
    """Return the plot of each model's `fold_scores` on `project`, beside the baseline."""
    return build_plot_cell(
        t,
        "plot.comparison",
        "for name, scores in fold_scores.items():",
        '    plt.plot(scores, [name] * len(scores), "o", alpha=0.6)',
        f'plt.axvline(baseline_scores.mean(), color="gray", label={format_label(t, "scores.baseline")})',
        "plt.legend()",
        axis_labels=(labels.format_metric(t, project), t.format_plain("calculation.model")),
    )


def build_errors_cell(t: Translator, project: Project) -> Cell:
    """Return the confusion matrix or the residual plot of `predicted` for `project`."""
    if project.dataset.classes:
        return build_confusion_matrix_cell(t, "_train", "predicted")
    return build_plot_cell(
        t,
        "plot.residuals",
        "plt.scatter(predicted, y_train - predicted, alpha=0.4)",
        'plt.axhline(0, color="gray")',
        axis_labels=(
            t.format_plain("axis.predicted", target=project.dataset.target),
            t.format_plain("axis.residual"),
        ),
    )


def build_tuning_cell(t: Translator, project: Project, grid_configs: list[ModelConfig]) -> Cell:
    """Return the plot of the training and validation scores on `project`, by `grid_configs` or by fold."""
    if grid_configs:
        x_label = labels.format_main_parameter(t, grid_configs[0])
        ticks = format_literal([labels.format_main_value(t, config) for config in grid_configs])
        template = f'{format_sign(project.scorer)}search.cv_results_["mean_{{}}_score"]'
        training, validation = template.format("train"), template.format("test")
    else:
        x_label = t.format_plain("plot.fold")
        ticks = format_literal([str(index + 1) for index in project.scored_fold_indices])
        training, validation = "training_scores", "validation_scores"
    return build_plot_cell(
        t,
        "plot.tuning",
        f"ticks = {ticks}",
        f'plt.plot(ticks, {training}, "o-", label={format_label(t, "scores.training")})',
        f'plt.plot(ticks, {validation}, "s--", label={format_label(t, "scores.validation")})',
        "plt.legend()",
        axis_labels=(x_label, labels.format_metric(t, project)),
    )
