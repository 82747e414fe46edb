"""The labeled pictures: scikit-learn's scanned digits, and the simulated pen drawings."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
import pandas as pd
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

from core.digits.parameters import Example
from core.digits.raster import DIGIT_NORMALIZATION, PIXEL_COUNT, SHAPE_NORMALIZATION, Pixels
from core.digits.simulation import DIGIT_TEMPLATES, SHAPE_TEMPLATES, simulate_pictures
from core.tables.writer import CsvFile

DIGITS = tuple(range(10))
VALIDATION_SHARE, SPLIT_SEED = 0.3, 0
SIMULATED_PER_DIGIT, SIMULATED_PER_SHAPE = 60, 4
DIGIT_WIDTH = 0.6  # of a simulated digit, relative to its height


@dataclass(frozen=True, eq=False)
class PictureSet:
    """A picture in each row of `X`, and its class index in `y`."""

    X: np.ndarray
    y: np.ndarray

    def __len__(self) -> int:
        return len(self.y)

    def get_pixels(self, index: int) -> Pixels:
        """Return the picture in row `index`."""
        return tuple(map(int, self.X[index]))

    def to_csv_file(self, name: str) -> CsvFile:
        """Return the file `name`, with a column for each pixel and the column "label"."""
        columns = [f"pixel_{j + 1}" for j in range(PIXEL_COUNT)]
        return CsvFile(name, pd.DataFrame(self.X.astype(int), columns=columns).assign(label=self.y))


def build_picture_set(examples: Sequence[Example]) -> PictureSet:
    """Return `examples` in their order."""
    X = np.array([example.pixels for example in examples], dtype=float).reshape(-1, PIXEL_COUNT)
    return PictureSet(X, np.array([example.label for example in examples], dtype=int))


@cache
def split_scanned_digits() -> tuple[PictureSet, PictureSet]:
    """Return the training set and the validation set of the scanned digits."""
    X, y = load_digits(return_X_y=True)
    X_train, X_valid, y_train, y_valid = train_test_split(
        X, y, test_size=VALIDATION_SHARE, stratify=y, random_state=SPLIT_SEED
    )
    return PictureSet(X_train, y_train), PictureSet(X_valid, y_valid)


def get_validation_set() -> PictureSet:
    """Return the held-out digits. All of them are scans of real handwriting."""
    return split_scanned_digits()[1]


@cache
def simulate_digits() -> PictureSet:
    """Return `SIMULATED_PER_DIGIT` simulated pen drawings of each digit."""
    examples = [
        Example(digit, pixels)
        for digit, templates in zip(DIGITS, DIGIT_TEMPLATES, strict=True)
        for pixels in simulate_pictures(
            templates, SIMULATED_PER_DIGIT, DIGIT_WIDTH, DIGIT_NORMALIZATION, digit
        )
    ]
    return build_picture_set(examples)


@cache
def get_training_set(has_simulated: bool) -> PictureSet:
    """Return the scanned training digits, followed by the simulated ones if `has_simulated`."""
    parts = [split_scanned_digits()[0], *([simulate_digits()] if has_simulated else [])]
    return PictureSet(np.concatenate([part.X for part in parts]), np.concatenate([part.y for part in parts]))


@cache
def simulate_shapes() -> tuple[Example, ...]:
    """Return `SIMULATED_PER_SHAPE` simulated hearts, of class 0, and as many stars, of class 1."""
    return tuple(
        Example(label, pixels)
        for label, templates in enumerate(SHAPE_TEMPLATES)
        for pixels in simulate_pictures(templates, SIMULATED_PER_SHAPE, 1, SHAPE_NORMALIZATION, label)
    )


@cache
def list_digit_samples() -> tuple[Example, ...]:
    """Return the first validation picture of each digit."""
    pictures = get_validation_set()
    return tuple(Example(digit, pictures.get_pixels(int(np.argmax(pictures.y == digit)))) for digit in DIGITS)
