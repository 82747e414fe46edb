"""The validation digits by cell of the confusion matrix."""

from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from core.digits import classifiers, pictures
from core.digits.parameters import SHIFT
from core.digits.pictures import DIGITS, PictureSet
from core.digits.raster import shift_pictures
from core.expressions import Calculation
from core.model_selection.diagnosis import is_clearly_better
from core.parameters import IntParameter
from core.scoring import compute_accuracy, compute_confusion_matrix

type Cell = tuple[int, int]  # the actual and the predicted digit


@dataclass(frozen=True, eq=False)
class Evaluation:
    """The classes that a model has `predicted` for `pictures`."""

    pictures: PictureSet
    predicted: np.ndarray

    @cached_property
    def matrix(self) -> np.ndarray:
        return compute_confusion_matrix(self.pictures.y, self.predicted, DIGITS)

    @property
    def accuracy(self) -> Calculation:
        return compute_accuracy(self.pictures.y, self.predicted)

    @property
    def is_misread(self) -> np.ndarray:
        return self.pictures.y != self.predicted

    @property
    def worst_cell(self) -> Cell:
        """The first of the cells off the diagonal that have the most pictures."""
        return divmod(int((self.matrix * (1 - np.eye(len(DIGITS)))).argmax()), len(DIGITS))

    def list_indices(self, cell: Cell) -> list[int]:
        """Return the rows of the pictures in `cell`, and then those of all other misread pictures."""
        is_in_cell = (self.pictures.y == cell[0]) & (self.predicted == cell[1])
        return [*np.flatnonzero(is_in_cell).tolist(), *np.flatnonzero(self.is_misread & ~is_in_cell).tolist()]

    def is_clearly_worse(self, other: Evaluation) -> bool:
        """Return whether `other` misreads fewer of the same pictures, beyond the noise."""
        return is_clearly_better(other.is_misread, self.is_misread)


@cache
def evaluate_shifts(model_id: str, has_simulated: bool, k: int) -> tuple[Evaluation, ...]:
    """Return the evaluation at each shift, of the classifier of `model_id`, `has_simulated` and `k`."""
    validation_set = pictures.get_validation_set()
    return tuple(
        Evaluation(
            PictureSet(shift_pictures(validation_set.X, shift), validation_set.y),
            classifiers.predict_validation_set(model_id, has_simulated, k, shift),
        )
        for shift in SHIFT.slider_values
    )


def create_cell_parameters(default: Cell) -> tuple[IntParameter, IntParameter]:
    """Return the parameters of the selected cell, which is `default` unless they are set.

    They count from the matrix's bottom left, since that is where the arrow keys count from.
    """
    actual, predicted = default
    last = DIGITS[-1]
    return IntParameter("cell_x", predicted, 0, last), IntParameter("cell_y", last - actual, 0, last)


def convert_to_cell(x: int, y: int) -> Cell:
    """Return the cell that the values `x` and `y` of `create_cell_parameters` select."""
    return DIGITS[-1] - y, x
