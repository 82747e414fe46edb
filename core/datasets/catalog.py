"""The built-in datasets: the shipped files and generators that data/sets/catalogue.toml lists."""

import tomllib
from dataclasses import dataclass, field
from functools import cache, cached_property, partial
from pathlib import Path

import pandas as pd

from core.datasets.free_text import is_prose
from core.datasets.generators import GENERATORS
from core.datasets.row_leakage import TimeOrder
from core.estimators import Task
from core.exceptions import DataError
from core.geometry import BoundingBox
from core.tables.writer import CsvFile

DATASET_DIRECTORY = Path(__file__).parents[2] / "data" / "sets"
LICENSE_DIRECTORY = DATASET_DIRECTORY / "licenses"


@dataclass(frozen=True)
class CatalogEntry:
    """A dataset's metadata. Only a generated dataset has `row_count` and `noise`."""

    id: str
    task: Task
    target: str
    default_features: list[str]  # the features that a chart shows first
    text_features: list[str] = field(default_factory=list)
    credit: str = ""
    url: str = ""  # where the original is published
    changes: str = ""  # how the file differs from the original
    license: str = ""
    license_url: str = ""
    license_file: str = ""  # in LICENSE_DIRECTORY, for a license whose text must accompany the file
    row_count: int = 0
    noise: float = 0
    max_noise: float = 0

    @property
    def is_generated(self) -> bool:
        return self.row_count > 0


@dataclass(frozen=True, eq=False)
class Dataset:
    """A table and its target. `source` is the file or the call that produces its rows."""

    id: str
    task: Task
    target: str
    frame: pd.DataFrame
    source: Path | partial | CsvFile
    default_features: tuple[str, ...] = ()
    # A drawing sets these three, so that they do not change with each new point.
    fixed_box: BoundingBox | None = None
    validation_mask: tuple[bool, ...] | None = None
    fixed_classes: tuple[str, ...] = ()  # including classes with no row
    is_private: bool = False  # it belongs to one user, so nothing derived from it may enter a shared cache
    copy_count: int = 0  # rows that were dropped as copies of others
    time_order: TimeOrder | None = None
    text_features: tuple[str, ...] = ()  # free text, which only a view that counts words can use

    @cached_property
    def all_features(self) -> tuple[str, ...]:
        return tuple(self.frame.columns.drop(self.target))

    @cached_property
    def features(self) -> tuple[str, ...]:
        """The numeric and the categorical features."""
        return tuple(name for name in self.all_features if name not in self.text_features)

    @cached_property
    def numeric_features(self) -> tuple[str, ...]:
        return tuple(self.frame[list(self.features)].select_dtypes("number"))

    @cached_property
    def categorical_features(self) -> tuple[str, ...]:
        return tuple(name for name in self.features if name not in self.numeric_features)

    @cached_property
    def message_features(self) -> tuple[str, ...]:
        """The text features, and those with so few sentences that they count as categorical."""
        return *self.text_features, *(
            name for name in self.categorical_features if is_prose(self.frame[name])
        )

    @cached_property
    def classes(self) -> tuple[str, ...]:
        """The class labels in scikit-learn's order. Empty for regression."""
        if self.task != "classification":
            return ()
        return self.fixed_classes or tuple(sorted(self.frame[self.target].unique()))


@cache
def load_catalog() -> dict[str, CatalogEntry]:
    """Return the catalog's entries by id."""
    entries = tomllib.loads((DATASET_DIRECTORY / "catalogue.toml").read_text(encoding="utf-8"))
    return {dataset_id: CatalogEntry(dataset_id, **fields) for dataset_id, fields in entries.items()}


def generate_dataset(dataset_id: str, row_count: int, noise: float, seed: int) -> Dataset:
    """Return `row_count` rows from the generator `dataset_id`, with `noise` and `seed`."""
    entry = load_catalog()[dataset_id]
    call = partial(GENERATORS[dataset_id], row_count=row_count, noise=noise, seed=seed)
    return Dataset(dataset_id, entry.task, entry.target, call(), call, tuple(entry.default_features))


@cache
def load_dataset(dataset_id: str) -> Dataset:
    """Return the shipped dataset `dataset_id`, or the generated one with its default arguments."""
    entry, path = load_catalog()[dataset_id], DATASET_DIRECTORY / f"{dataset_id}.csv"
    if entry.is_generated:
        return generate_dataset(dataset_id, entry.row_count, entry.noise, seed=0)
    frame, defaults, texts = pd.read_csv(path), tuple(entry.default_features), tuple(entry.text_features)
    return Dataset(dataset_id, entry.task, entry.target, frame, path, defaults, text_features=texts)


@dataclass(frozen=True)
class DatasetRequirements:
    """What a view requires of a dataset: one of `tasks`, and minimum numbers of features and rows."""

    tasks: tuple[Task, ...]
    min_numeric: int = 0
    min_categorical: int = 0
    min_features: int = 1
    min_rows: int = 20
    is_binary: bool = False
    accepts_text: bool = False  # then text features count towards `min_features`
    needs_messages: bool = False

    def find_violation(self, dataset: Dataset) -> DataError | None:
        """Return the error for the first requirement that `dataset` fails, or None."""
        if dataset.task not in self.tasks:
            return DataError(f"needs_{self.tasks[0]}")
        if self.is_binary and len(dataset.classes) != 2:
            return DataError("needs_two_classes", actual=len(dataset.classes))
        if self.needs_messages and not dataset.message_features:
            return DataError("needs_messages")
        features = dataset.all_features if self.accepts_text else dataset.features
        if not features and dataset.text_features:
            return DataError("only_text")
        for key, actual, minimum in (
            ("needs_numeric", len(dataset.numeric_features), self.min_numeric),
            ("needs_categorical", len(dataset.categorical_features), self.min_categorical),
            ("needs_features", len(features), self.min_features),
            ("needs_rows", len(dataset.frame), self.min_rows),
        ):
            if actual < minimum:
                return DataError(key, n=minimum, actual=actual)
        return None


@cache
def find_suitable_datasets(requirements: DatasetRequirements) -> tuple[str, ...]:
    """Return the ids of the built-in datasets that meet `requirements`."""
    return tuple(
        dataset_id
        for dataset_id in load_catalog()
        if not requirements.find_violation(load_dataset(dataset_id))
    )
