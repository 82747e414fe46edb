"""The size of a text feature's vocabulary in a project."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from core.datasets.free_text import MAX_WORD_COLUMNS, count_words
from core.exceptions import DataError


def choose_min_df(texts: pd.Series, fold_indices: Iterable[np.ndarray]) -> int:
    """Return the lowest `min_df` at which `CountVectorizer` keeps at most `MAX_WORD_COLUMNS` of `texts`.

    `max_features` would choose among equally frequent words by an unstable sort, which depends on the CPU.
    Raise DataError if no word is left in the training rows of one of the folds, at `fold_indices`.
    """
    _, counts = count_words(texts)
    min_df = int(np.sort(counts.getnnz(axis=0))[:-MAX_WORD_COLUMNS].max(initial=0)) + 1
    if any(counts[indices].getnnz(axis=0).max() < min_df for indices in fold_indices):
        raise DataError("no_words", column=texts.name)
    return min_df
