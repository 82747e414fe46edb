"""Contracts for every model in the registry."""

import numpy as np
import pytest
from sklearn.dummy import DummyClassifier, DummyRegressor

from core import registry
from core.datasets import catalog
from core.model_selection.splits import SplitOptions, split_dataset
from core.parameters import BoolParameter, ChoiceParameter
from pages.export import cells, script
from pages.i18n.translator import LANGUAGES, Translator

every_model = pytest.mark.parametrize("model", registry.MODELS, ids=lambda m: f"{m.task}-{m.id}")


def build_split(model):
    dataset = catalog.load_dataset("iris" if model.task == "classification" else "auto")
    return split_dataset(dataset, dataset.numeric_features, SplitOptions(max_rows=120))


def get_limits(parameter):
    if isinstance(parameter, BoolParameter):
        return False, True
    return parameter.options if isinstance(parameter, ChoiceParameter) else (parameter.low, parameter.high)


def test_registry_has_unique_ids_and_expected_models():
    assert {"knn", "logistic", "tree"} <= set(registry.get_models("classification"))
    assert {"knn", "linear", "tree"} <= set(registry.get_models("regression"))
    assert "polynomial" not in registry.get_models("regression")
    assert len({(model.task, model.id) for model in registry.MODELS}) == len(registry.MODELS)


@every_model
def test_model_fits_at_parameter_limits(model):
    split = build_split(model)
    for values in [
        {},
        *({parameter.name: limit} for parameter in model.parameters for limit in get_limits(parameter)),
    ]:
        predicted = model.create_config(**values).fit(split.X_train, split.y_train).predict(split.X_valid)
        assert predicted.shape == split.y_valid.shape
        if model.task == "classification":
            assert set(predicted) <= set(split.dataset.classes)
        else:
            assert np.abs(predicted - split.y_train.mean()).max() < 2 * np.ptp(split.y_train)


@every_model
def test_default_model_beats_baseline(model):
    split = build_split(model)
    estimator = model.create_config().fit(split.X_train, split.y_train)
    dummy = (DummyClassifier if model.task == "classification" else DummyRegressor)()
    baseline = dummy.fit(split.X_train, split.y_train).score(split.X_valid, split.y_valid)
    assert estimator.score(split.X_valid, split.y_valid) > baseline + 0.5


@every_model
def test_grid_is_ordered_and_serializable(model):
    if values := model.grid.values:
        [parameter] = [parameter for parameter in model.parameters if parameter.name == model.grid.name]
        assert parameter.default in values
        assert 3 <= len(values) <= 10
        assert list(values) in (sorted(values), sorted(values, reverse=True))
        assert tuple(parameter.parse(parameter.serialize(value)) for value in values) == values


@every_model
@pytest.mark.parametrize("lang", LANGUAGES)
def test_model_and_parameters_have_labels(model, lang):
    keys = [f"models.{model.id}", *(f"parameters.{parameter.name}.label" for parameter in model.parameters)]
    keys += [
        f"parameters.{parameter.name}.options.{option}"
        for parameter in model.parameters
        for option in getattr(parameter, "options", ())
    ]
    assert all(Translator(lang, "models").format_plain(key) for key in keys)


@every_model
def test_printed_steps_rebuild_estimator(model):
    split, config, names = build_split(model), model.create_config(), {}
    exec(script.build_script([script.Cell("", cells.format_model(config))]), names)
    rebuilt = names["model"].fit(split.X_train, split.y_train).predict(split.X_valid)
    assert list(rebuilt) == list(config.fit(split.X_train, split.y_train).predict(split.X_valid))
