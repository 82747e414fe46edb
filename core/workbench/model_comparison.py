"""Which models are compared, and whether the best one is clearly ahead."""

from collections.abc import Iterable, Sequence
from enum import StrEnum

from core import registry
from core.estimators import ModelConfig, ModelSpec
from core.exceptions import DataError
from core.model_selection.diagnosis import GOOD_VERDICTS
from core.model_selection.model_evaluation import (
    BASELINE_CONFIGS,
    ModelResult,
    PreprocessedFolds,
    estimate_evaluation,
)
from core.model_selection.project import Project, fit_preprocessed
from core.model_selection.tuning import diagnose_results, list_grid_configs
from core.model_selection.work_estimate import OPTIONAL_MODEL_IDS, Work, is_over_limit


class Lead(StrEnum):
    NO_BETTER_THAN_BASELINE = "none"
    WITHIN_NOISE = "close"
    CLEAR = "clear"


def _get_simplest_config(preprocessed: PreprocessedFolds, model: ModelSpec) -> ModelConfig:
    return list_grid_configs(preprocessed, model.create_config())[0]


def can_fit(preprocessed: PreprocessedFolds, model: ModelSpec) -> bool:
    """Return whether the simplest configuration of `model` can be fitted on each fold of `preprocessed`."""
    if not model.fit_error_key:
        return True
    y, simplest = preprocessed.project.y_train.to_numpy(), _get_simplest_config(preprocessed, model)
    try:
        for fold in preprocessed.folds:
            fit_preprocessed(simplest, fold.X_train, y[fold.training_indices])
    except DataError:
        return False
    return True


def _list_configs(selected: ModelConfig) -> list[ModelConfig]:
    models = registry.get_models(selected.model.task).values()
    return [selected if model is selected.model else model.create_config() for model in models]


def list_slow_configs(project: Project, selected: ModelConfig) -> list[ModelConfig]:
    """Return the models to omit, so that the comparison on `project` is within the limit."""
    configs = _list_configs(selected)
    slow_configs = [
        config for config in configs if is_over_limit(estimate_evaluation(project, config), project.dataset)
    ]
    remaining = [config for config in configs if config not in slow_configs]
    remaining.sort(key=lambda config: estimate_evaluation(project, config).seconds)
    remaining.sort(key=lambda config: config is not selected and config.model.id in OPTIONAL_MODEL_IDS)
    baseline = BASELINE_CONFIGS[selected.model.task]
    while is_over_limit(estimate_evaluation(project, baseline, *remaining), project.dataset):
        slow_configs.append(remaining.pop())
    return slow_configs


def estimate_candidates(preprocessed: PreprocessedFolds) -> Work:
    """Return the work of `list_candidates` on `preprocessed`, which skips each fit with too long a step."""
    models = registry.get_models(preprocessed.project.dataset.task).values()
    configs = [_get_simplest_config(preprocessed, model) for model in models if model.fit_error_key]
    return Work(estimate_evaluation(preprocessed.project, *configs).seconds)


def list_candidates(preprocessed: PreprocessedFolds, selected: ModelConfig) -> list[ModelConfig]:
    """Return the baseline, then each model that can fit `preprocessed`: `selected`, or else its defaults.

    Those of `list_slow_configs` are omitted.
    """
    slow_configs = list_slow_configs(preprocessed.project, selected)
    configs = [
        config
        for config in _list_configs(selected)
        if config not in slow_configs and can_fit(preprocessed, config.model)
    ]
    return [BASELINE_CONFIGS[selected.model.task], *configs]


def rank_results(results: Iterable[ModelResult]) -> list[ModelResult]:
    """Return `results` from best to worst. Equal scores keep their order."""
    return sorted(results, key=lambda result: -result.signed_score)


def classify_lead(results: Sequence[ModelResult]) -> Lead:
    """Return whether the best of `results` clearly beats the first one, the baseline, and all others."""
    baseline, *others = results
    first, second, *_ = diagnose_results(rank_results(others), baseline).values()
    if not first.beats_baseline:
        return Lead.NO_BETTER_THAN_BASELINE
    return Lead.WITHIN_NOISE if second.comparison in GOOD_VERDICTS else Lead.CLEAR
