"""The controls and query parameters that all steps share: the project and the selected model."""

from dataclasses import dataclass, replace
from typing import Any

import streamlit as st

from core import registry
from core.datasets import catalog
from core.datasets.catalog import Dataset
from core.datasets.uploaded import UPLOAD
from core.estimators import ModelConfig, ModelSpec
from core.knn.models import KNN
from core.model_selection import tuning
from core.model_selection.model_evaluation import PreprocessedFolds, preprocess_folds
from core.model_selection.project import Project, create_project
from core.model_selection.splits import SplitOptions
from core.parameters import DATASET_PARAMS, ChoiceParameter, IntParameter, Parameter
from core.scoring import Scorer
from core.workbench import scorers
from core.workbench.parameters import IMPUTE_STRATEGY, TEST_PERCENT, create_rows_parameter
from pages.i18n.markdown import escape_markdown
from pages.i18n.translator import Translator
from pages.lessons.workbench import labels
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, evaluation_count, model_selector
from pages.ui.model_selector import MODEL_PARAMS
from pages.ui.room import competition
from pages.ui.stylesheets import inject_lesson_stylesheet

DEFAULT_MODEL_ID = KNN.id
REQUIREMENTS = replace(model_selector.REQUIREMENTS, accepts_text=True)


@dataclass(frozen=True)
class ModelSelection:
    """The model in the URL. The value of `level_parameter` is its position in `grid_configs`, from 1."""

    config: ModelConfig
    grid_configs: list[ModelConfig]
    level_parameter: IntParameter


def select_project(t: Translator) -> Project:
    """Render the sidebar's data controls, and return the project that they define."""
    inject_lesson_stylesheet("workbench")
    with st.sidebar:
        selection = data_selector.select_dataset(t, REQUIREMENTS, default="titanic")
        dataset = selection.dataset
        features = data_selector.select_features(t, selection, dataset.all_features)
        entry = catalog.load_catalog().get(dataset.id)
        with selection.details_container:
            rows_parameter = call_cached(create_rows_parameter, dataset, features)
            max_rows = None if entry and entry.is_generated else controls.render_control(t, rows_parameter)
            options = SplitOptions(
                controls.render_control(t, TEST_PERCENT),
                seed=data_selector.select_seed(t),
                max_rows=max_rows,
                by_time=data_selector.select_by_time(t, selection),
            )
            data_selector.render_credit(t, dataset.id)
        impute_strategy = query_state.get_param(IMPUTE_STRATEGY)
        scorer = _select_scorer(t, dataset)
        project = call_cached(create_project, dataset, features, options, impute_strategy, scorer)
        selection.feature_container.markdown(_describe_project(t, project))
        if note := labels.describe_metric(t, project):
            st.markdown(escape_markdown(note))
    competition.offer_model(
        t, project, lambda: get_model_selection(call_cached(preprocess_folds, project)).config
    )
    return project


def _select_scorer(t: Translator, dataset: Dataset) -> Scorer:
    """Render the choice of a metric for `dataset` and of its positive class, and return their scorer."""
    metric, positive_class = controls.render_control(t, scorers.create_metric_parameter(dataset)), None
    if scorers.needs_positive_class(dataset, metric):
        parameter = call_cached(scorers.create_positive_parameter, dataset)
        class_labels = {label: t.get_value_label(dataset, label) for label in dataset.classes}
        positive_class = controls.render_control(t, parameter, option_labels=class_labels)
    return scorers.create_scorer(dataset, metric, positive_class)


def _describe_project(t: Translator, project: Project) -> str:
    sizes = {"training": len(project.y_train), "test": len(project.y_test)}
    sentences: list[str] = [t("counts", **sizes, evaluation_count=evaluation_count.get_count(t, project))]
    if project.is_sampled:
        sentences.append(t("sampled", n=project.row_count, rows=len(project.dataset.frame)))
        if project.dataset.id == UPLOAD and "rows" not in query_state.get_raw_params():
            sentences.append(t("queue.sampled"))
    if project.is_split_by_time:
        sentences.append(model_selector.format_time_split(t, project))
    elif project.dataset.classes and not project.is_stratified:
        sentences.append(t("unstratified"))
    return " ".join(sentences)


def select_model(t: Translator, project: Project, **widget_options: Any) -> ModelSpec:
    """Render the choice among the models for `project`, and return the selected one."""
    return model_selector.select_model(t, project.dataset.task, DEFAULT_MODEL_ID, **widget_options)


def select_project_and_model(t: Translator) -> Project:
    """Render the sidebar's data controls and its choice of a model, and return the project."""
    project = select_project(t)
    with st.sidebar:
        select_model(t, project)
    return project


def create_feature_parameter(project: Project) -> ChoiceParameter:
    """Return the parameter that selects the feature of `project` to explore."""
    candidates = (*project.dataset.default_features, *project.features)
    default = next(name for name in candidates if name in project.X_train)
    return ChoiceParameter("x", default, tuple(project.features), depends_on=DATASET_PARAMS)


def list_adjustable_parameters(model: ModelSpec) -> list[Parameter]:
    """Return the secondary parameters of `model`, except those that have a single option."""
    return [
        parameter
        for parameter in tuning.list_secondary_parameters(model)
        if not (isinstance(parameter, ChoiceParameter) and len(parameter.options) == 1)
    ]


def get_selected_model(project: Project) -> ModelSpec:
    """Return the model for `project` that the URL names."""
    task = project.dataset.task
    model_id = query_state.get_param(model_selector.create_model_parameter(task, DEFAULT_MODEL_ID))
    return registry.get_models(task)[model_id]


def is_model_chosen(config: ModelConfig) -> bool:
    """Return whether the user has chosen the selected `config`, by naming its model or by tuning it."""
    return "model" in query_state.get_raw_params() or config != config.model.create_config()


def get_model_selection(preprocessed: PreprocessedFolds) -> ModelSelection:
    """Return the configuration in the URL, and the grid that `preprocessed` allows for it."""
    model = get_selected_model(preprocessed.project)
    params = {
        parameter.name: query_state.get_param(parameter.with_dependencies(MODEL_PARAMS))
        for parameter in list_adjustable_parameters(model)
    }
    config = model.create_config(**params)
    grid_configs = tuning.list_grid_configs(preprocessed, config)
    default_level = grid_configs.index(config) + 1 if grid_configs else 1
    # With fewer rows, a model such as kNN loses the first values of its grid, and all positions shift.
    depends_on = (*MODEL_PARAMS, "rows", TEST_PERCENT.name) if model.min_rows_parameter else MODEL_PARAMS
    level_parameter = IntParameter(
        "level", default_level, 1, max(1, len(grid_configs)), depends_on=depends_on
    )
    level = query_state.get_param(level_parameter)
    return ModelSelection(grid_configs[level - 1] if grid_configs else config, grid_configs, level_parameter)
