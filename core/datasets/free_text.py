"""Columns of free text: how to recognize one, and how much of it is counted word by word."""

import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer

from core.exceptions import DataError

MIN_PROSE_WORD_COUNT = 3
PROSE_SAMPLE_SIZE = 1000
MAX_CHARACTER_COUNT = 1_000_000  # of all sampled rows; counting their words takes about 0.3 s
CHARACTER_SECONDS = 3e-7
MAX_WORD_COLUMNS = 200  # for each text feature of a project


def is_prose(column: pd.Series) -> bool:
    """Return whether the text cells of `column` are mostly distinct, and typically have several words."""
    cells = column.dropna()[:PROSE_SAMPLE_SIZE]
    return bool(cells.nunique() > len(cells) / 2 and cells.str.count(r"\S+").median() >= MIN_PROSE_WORD_COUNT)


def count_characters(texts: pd.DataFrame) -> int:
    """Return the total length of the cells of `texts`."""
    return int(sum(column.str.len().sum() for _, column in texts.items()))


def check_character_count(texts: pd.DataFrame) -> None:
    """Raise DataError if the cells of `texts` have more than `MAX_CHARACTER_COUNT` characters in all."""
    if count_characters(texts) > MAX_CHARACTER_COUNT:
        raise DataError("too_much_text", limit=MAX_CHARACTER_COUNT)


def limit_row_count(texts: pd.DataFrame) -> int:
    """Return a sample size for `texts` that is expected to use at most half of `MAX_CHARACTER_COUNT`."""
    return len(texts) * MAX_CHARACTER_COUNT // max(MAX_CHARACTER_COUNT, 2 * count_characters(texts))


def count_words(texts: pd.Series) -> tuple[list[str], csr_matrix]:
    """Return the sorted vocabulary of `texts`, and a row of word counts for each text.

    A word is a run of two or more letters or digits, in lower case. Raise DataError if there is none.
    """
    vectorizer = CountVectorizer()
    try:
        counts = vectorizer.fit_transform(texts)
    except ValueError as error:
        raise DataError("no_words", column=texts.name) from error
    return vectorizer.get_feature_names_out().tolist(), counts
