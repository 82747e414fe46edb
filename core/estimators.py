"""Model declarations. A model's widgets, query parameters, estimator and exported code derive from one."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import KW_ONLY, dataclass, replace
from functools import partial
from typing import Any, Literal, Self

from sklearn.pipeline import Pipeline, make_pipeline
from sklearn.preprocessing import StandardScaler

from core.exceptions import DataError
from core.parameters import BoolParameter, IntParameter, Parameter

Task = Literal["classification", "regression"]
Steps = tuple[partial, ...]  # each is called to get an estimator, or printed into a script


def build_pipeline(steps: Steps) -> Pipeline:
    """Return an unfitted pipeline of `steps`."""
    return make_pipeline(*(step() for step in steps))


@dataclass(frozen=True)
class ParameterGrid:
    """The name of a model's main parameter, and the values to try, from simple to flexible.

    The values include the default. An empty grid means that there is nothing to tune.
    """

    name: str = ""
    values: tuple[float, ...] = ()


@dataclass(frozen=True)
class ModelSpec:
    """A model's declaration. `build_steps` takes the values of `parameters` as keyword arguments."""

    id: str
    task: Task
    parameters: tuple[Parameter, ...]
    build_steps: Callable[..., Steps]
    grid: ParameterGrid = ParameterGrid()
    _: KW_ONLY
    # Whether a StandardScaler precedes the steps. A parameter given here is not passed to `build_steps`.
    standardize: bool | BoolParameter = False
    # The parameter whose value is a lower bound on the number of training rows.
    min_rows_parameter: IntParameter | None = None
    # The DataError to raise if scikit-learn rejects uninformative training rows.
    fit_error_key: str = ""

    def create_config(self, **params: Any) -> ModelConfig:
        """Return this model with `params`, and defaults for all other parameters."""
        defaults = {parameter.name: parameter.default for parameter in self.parameters}
        return ModelConfig(self, tuple((defaults | params).items()))

    @contextmanager
    def translate_fit_errors(self) -> Iterator[None]:
        """Re-raise a ValueError as the DataError that `fit_error_key` names, if there is one."""
        try:
            yield
        except ValueError as error:
            if self.fit_error_key:
                raise DataError(self.fit_error_key) from error
            raise


@dataclass(frozen=True)
class ModelConfig:
    """An unfitted model with a value for each parameter. It is hashable, so it can be a cache key."""

    model: ModelSpec
    params: tuple[tuple[str, Any], ...]

    def __getitem__(self, name: str) -> Any:
        return dict(self.params)[name]

    def with_params(self, **params: Any) -> Self:
        """Return a copy in which `params` replace the current values."""
        return replace(self, params=tuple((dict(self.params) | params).items()))

    @property
    def steps_after_scaling(self) -> Steps:
        """The steps without the StandardScaler, for features that are already standardized."""
        params = dict(self.params)
        if isinstance(toggle := self.model.standardize, BoolParameter):
            del params[toggle.name]
        return self.model.build_steps(**params)

    @property
    def steps(self) -> Steps:
        standardize = self.model.standardize
        is_scaled = self[standardize.name] if isinstance(standardize, BoolParameter) else standardize
        return (partial(StandardScaler), *self.steps_after_scaling) if is_scaled else self.steps_after_scaling

    @property
    def min_training_rows(self) -> int:
        parameter = self.model.min_rows_parameter
        return self[parameter.name] if parameter else 0

    def fit(self, X: Any, y: Any) -> Pipeline:
        """Return a pipeline of `steps`, fitted on `X` and `y`."""
        with self.model.translate_fit_errors():
            return build_pipeline(self.steps).fit(X, y)
