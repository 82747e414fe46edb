"""The query parameters that define a workbench project, and a new case for it."""

from core import registry
from core.datasets import free_text
from core.datasets.catalog import Dataset
from core.datasets.uploaded import MAX_MAGNITUDE
from core.discrete_features import restrict_discrete_parameter
from core.model_selection.project import DEFAULT_IMPUTE_STRATEGY, MIN_ROWS, Project
from core.model_selection.work_estimate import choose_row_count, measure_table
from core.parameters import DATASET_PARAMS, ChoiceParameter, FloatParameter, IntParameter, StringParameter

IMPUTE_STRATEGY = ChoiceParameter("fill", DEFAULT_IMPUTE_STRATEGY, ("median", "mean"))
TEST_PERCENT = IntParameter("split", 20, 10, 50, step=5)
MIN_DEFAULT_ROWS, MAX_DEFAULT_ROWS, MAX_DEFAULT_CELLS = 200, 3000, 300_000
MAX_CASE_TEXT_LENGTH = 300

type CaseParameter = ChoiceParameter | FloatParameter | StringParameter


def create_rows_parameter(dataset: Dataset, features: tuple[str, ...]) -> IntParameter:
    """Return the sample size of `dataset`, by its encoded `features` and, for an upload, by their work."""
    size = measure_table(dataset.frame[list(features)], dataset)
    usual_count = min(MAX_DEFAULT_ROWS, max(MIN_DEFAULT_ROWS, MAX_DEFAULT_CELLS // max(1, size.column_count)))
    default = choose_row_count(dataset, registry.get_models(dataset.task).values(), size, usual_count)
    if text_features := [name for name in dataset.text_features if name in features]:
        default = min(default, max(MIN_ROWS, free_text.limit_row_count(dataset.frame[text_features])))
    parameter = IntParameter(
        "rows", default, MIN_ROWS, max(default, 4 * usual_count), depends_on=DATASET_PARAMS
    )
    return parameter.with_max(len(dataset.frame))


def create_case_parameters(project: Project) -> dict[str, CaseParameter]:
    """Return a parameter for each feature of `project` that has any value: f1, f2, … in table order.

    Its default is the median, the most frequent category or the first text. A discrete feature accepts only
    integers.
    """
    frame, limits = project.dataset.frame, (-MAX_MAGNITUDE, MAX_MAGNITUDE)
    names = {feature: f"f{number}" for number, feature in enumerate(project.dataset.all_features, start=1)}
    numeric_features = set(project.numeric_features)

    def create_parameter(feature: str) -> CaseParameter:
        name, values = names[feature], project.X_train[feature].dropna()
        if feature in project.text_features:
            text = " ".join(values.iloc[0].split())[:MAX_CASE_TEXT_LENGTH]
            return StringParameter(name, text, MAX_CASE_TEXT_LENGTH, depends_on=DATASET_PARAMS)
        if feature not in numeric_features:
            categories = tuple(sorted(values.unique()))
            return ChoiceParameter(name, values.mode()[0], categories, depends_on=DATASET_PARAMS)
        parameter = FloatParameter(name, float(values.median()), *limits, 1, depends_on=DATASET_PARAMS)
        return restrict_discrete_parameter(parameter, frame[feature])

    return {
        feature: create_parameter(feature)
        for feature in project.features
        if project.X_train[feature].notna().any()
    }
