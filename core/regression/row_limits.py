"""How many rows of an upload a linear model fits by default.

The limits are measured to take about a second at most. They depend only on the table, never on a timer,
so that a link gives the same fit on every machine.
"""

from core.datasets.catalog import Dataset

MAX_CELL_COUNT = 6_000_000  # rows times columns, for one fit on a narrow table
WIDE_COLUMN_COUNT = 50  # at this many columns, a cell costs twice as much


def get_row_limit(dataset: Dataset, features: tuple[str, ...], fit_count: int = 1) -> int:
    """Return the number of rows on which `fit_count` fits on `features` of `dataset` take about a second."""
    categorical = [feature for feature in features if feature in dataset.categorical_features]
    one_hot_count = sum(dataset.frame[feature].nunique() - 1 for feature in categorical)
    column_count = 1 + len(features) - len(categorical) + one_hot_count  # with the intercept
    return round(MAX_CELL_COUNT / (fit_count * column_count * (1 + column_count / WIDE_COLUMN_COUNT)))
