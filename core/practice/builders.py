"""Builders that the generators share: inputs for the lessons' functions, calculations and steps."""

from collections.abc import Iterable, Sequence
from functools import partial

import pandas as pd

from core.datasets.catalog import Dataset
from core.estimators import Task
from core.expressions import Calculation, Expression, make_variable, sum_expressions
from core.model_selection.splits import Split, SplitOptions
from core.practice.exercise import ChoiceStep


def build_training_split(
    task: Task, rows: Sequence[Sequence[float]], targets: Sequence[float | str]
) -> Split:
    """Return a split for `task` whose training set is all of `rows` and `targets`."""
    X, y = pd.DataFrame(rows, columns=[f"x{j}" for j in range(len(rows[0]))]), pd.Series(targets)
    dataset = Dataset("exercise", task, "y", X.assign(y=y), partial(pd.DataFrame, rows))
    return Split(
        dataset, tuple(X), SplitOptions(holdout_percent=0), X, X[:0], y, y[:0], incomplete_row_count=0
    )


def build_count(symbol: str, count: float) -> Calculation:
    """Return `symbol` = `count`, for an integer that is counted and has no formula."""
    return Calculation(symbol, make_variable("", count), ".0f")


def build_expanded_sum(symbol: str, terms: Iterable[Expression]) -> Calculation:
    """Return `symbol` as the sum of all `terms`. The lessons have many rows, and show only the total."""
    return Calculation(symbol, sum_expressions(terms), formula=symbol)


def build_explained_choice(step_id: str, answer: str, options: Iterable[str], **values: str) -> ChoiceStep:
    """Return the step `step_id` that asks for `answer` among `options`, with `values` for its texts.

    The text `because_<answer>` explains the answer, and `not_<option>` each other option.
    """
    options = tuple(options)
    distractors = {f"not_{option}": option for option in options if option != answer}
    return ChoiceStep(step_id, answer, options, distractors, values={"reason": f"because_{answer}", **values})
