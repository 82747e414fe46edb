"""The sidebar controls that the views share: the split, the positive class and the penalty."""

from dataclasses import replace

from core.datasets.catalog import Dataset
from core.datasets.drawing import DRAWN
from core.estimators import ModelConfig
from core.logistic.models import ADJUSTABLE_LOGISTIC, LOG_SCALE_ALPHA, PENALTY, get_tolerance
from core.metrics.threshold import get_positive_parameter
from core.model_selection.splits import Split
from core.parameters import DATASET_PARAMS, ChoiceParameter
from pages.i18n.translator import Translator
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector

VALIDATION_PERCENT = replace(data_selector.VALIDATION_PERCENT, low=0)  # textbooks often fit all rows


def select_positive_class(t: Translator, dataset: Dataset) -> str:
    """Render a select box for the positive class of `dataset`, and return the class."""
    if dataset.id == DRAWN:  # the minority class would change as points are added, and some classes are empty
        classes = tuple(sorted(set(dataset.frame[dataset.target])))
        parameter = ChoiceParameter("positive", classes[-1], classes, depends_on=DATASET_PARAMS)
    else:
        parameter = call_cached(get_positive_parameter, dataset)
    labels = {name: t.get_value_label(dataset, name) for name in parameter.options}
    return controls.render_control(t, parameter, option_labels=labels)


def select_model_config(t: Translator, split: Split) -> ModelConfig:
    """Render the controls for the penalty and its strength, and return the configuration for `split`."""
    config = ADJUSTABLE_LOGISTIC.create_config(tol=get_tolerance(len(split.y_train)))
    if controls.render_control(t, PENALTY):
        return config.with_params(alpha=controls.render_control(t, LOG_SCALE_ALPHA))
    return config.with_params(penalty=False)
