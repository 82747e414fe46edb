"""The controls that select a quadratic loss and the start of a run on it."""

from core.datasets.catalog import DatasetRequirements
from core.descent.quadratic_loss import SCALE, QuadraticLoss, create_quadratic_loss
from core.estimators import Task
from core.regression.manual_line import Line
from pages.i18n.translator import Translator
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector

REQUIREMENTS = DatasetRequirements(("regression",), min_numeric=1, min_rows=2)
UPLOAD_ROW_COUNT = 200_000  # that are fitted within a second


def select_loss_function(t: Translator, *, drawing_task: Task | None = None) -> QuadraticLoss:
    """Render the data and scaling controls, and return the loss. `drawing_task` allows drawn points."""
    selection = data_selector.select_dataset(t, REQUIREMENTS, default="flats", drawing_task=drawing_task)
    features = data_selector.select_one_feature(t, selection)
    split = data_selector.select_split(
        t, selection, features, percent_parameter=None, default_rows=200, upload_rows=UPLOAD_ROW_COUNT
    )
    return call_cached(create_quadratic_loss, split, controls.render_control(t, SCALE))


def get_start_line(loss_function: QuadraticLoss) -> Line:
    """Return the initial weights on `loss_function` from the query parameters."""
    return Line(*(query_state.get_param(parameter) for parameter in loss_function.start_parameters))
