"""The dataset requirements and the split parameter that several regression views use."""

from core.datasets.catalog import DatasetRequirements
from core.parameters import IntParameter

NUMERIC_REQUIREMENTS = DatasetRequirements(("regression",), min_numeric=1, min_rows=2)
VALIDATION_PERCENT = IntParameter("split", 30, 0, 50, step=5)  # textbooks often fit all rows, so 0 is allowed
