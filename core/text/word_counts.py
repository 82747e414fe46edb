"""The bag of words: each message becomes a row with a count for each word of the training messages."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple
from urllib.parse import quote, unquote

import numpy as np
import pandas as pd
from scipy.sparse import csr_matrix
from sklearn.feature_extraction.text import CountVectorizer

from core.datasets.free_text import check_character_count, count_words
from core.exceptions import DataError
from core.model_selection.splits import Split
from core.parameters import IntParameter, Parameter, parse_members

MAX_MESSAGE_LENGTH = 300
MAX_ADDED_COUNT = 20
MIN_DF = IntParameter("min_df", 1, 1, 10)


class Example(NamedTuple):
    class_index: int  # 0 or 1
    text: str


class ExamplesParameter(Parameter[tuple[Example, ...]]):
    """Labeled messages, separated by commas. Each is a class index, a colon and its percent-encoded text."""

    def parse(self, text: str) -> tuple[Example, ...]:
        items = [item for item in text.split(",") if item]
        self._check_text(len(items) <= MAX_ADDED_COUNT, f"at most {MAX_ADDED_COUNT} examples", text)
        return parse_members(items, self._parse_example, tuple)

    def _parse_example(self, item: str) -> Example:
        class_text, _, message = unquote(item).partition(":")
        is_valid = class_text in ("0", "1") and 0 < len(message) <= MAX_MESSAGE_LENGTH
        self._check_text(is_valid, f"0 or 1, a colon and 1 to {MAX_MESSAGE_LENGTH} characters", item)
        return Example(int(class_text), message)

    def serialize(self, value: tuple[Example, ...]) -> str:
        return ",".join(f"{class_index}:{quote(text, safe=' ')}" for class_index, text in value)


@dataclass(frozen=True, eq=False)
class Corpus:
    """The messages in `column` of `split` as word counts. The training rows end with the `added` ones."""

    split: Split
    column: str
    added: tuple[Example, ...]
    texts: list[str]  # of the training rows
    vocabulary: dict[str, int]  # each word's column, in alphabetical order
    X_train: csr_matrix
    X_valid: csr_matrix
    y_train: np.ndarray  # class indices
    y_valid: np.ndarray

    @cached_property
    def document_frequencies(self) -> np.ndarray:
        """For each word, the number of training messages that contain it."""
        return self.X_train.getnnz(axis=0)

    def get_document_frequency(self, word: str) -> int:
        """Return the number of training messages that contain `word`."""
        return int(self.document_frequencies[self.vocabulary[word]]) if word in self.vocabulary else 0


def count_message_words(message: str) -> Counter[str]:
    """Return the count of each word of `message`, in the order of first occurrence."""
    return Counter(CountVectorizer().build_analyzer()(message))


def build_corpus(split: Split, column: str, added: tuple[Example, ...] = ()) -> Corpus:
    """Return the word counts of `column` of `split`, with `added` as further training rows.

    Raise DataError if there is too much text or no word, or if the training rows lack a class.
    """
    dataset = split.dataset
    frame = dataset.frame.loc[split.y.index, [column]]
    check_character_count(frame)
    texts = [*frame.loc[split.y_train.index, column], *(example.text for example in added)]
    words, X_train = count_words(pd.Series(texts, name=column))
    X_valid = CountVectorizer(vocabulary=words).transform(frame.loc[split.y_valid.index, column])
    y_train, y_valid = ((y == dataset.classes[1]).to_numpy(int) for y in (split.y_train, split.y_valid))
    if not np.ptp(y_train):
        raise DataError("constant_target")
    y_train = np.array([*y_train, *(example.class_index for example in added)])
    vocabulary = {word: index for index, word in enumerate(words)}
    return Corpus(split, column, added, texts, vocabulary, X_train, X_valid, y_train, y_valid)


def get_min_df_parameter(corpus: Corpus) -> IntParameter:
    """Return `MIN_DF`, limited to the values that leave a word of `corpus`."""
    return MIN_DF.with_max(int(corpus.document_frequencies.max()))


def find_similar_examples(corpus: Corpus, message: str, count: int) -> list[Example]:
    """Return each class's `count` training messages of `corpus` that share most words with `message`."""
    columns = [corpus.vocabulary[word] for word in count_message_words(message) if word in corpus.vocabulary]
    order = np.argsort(-corpus.X_train[:, columns].getnnz(axis=1), kind="stable")
    return [
        Example(class_index, corpus.texts[index])
        for class_index in (1, 0)
        for index in order[corpus.y_train[order] == class_index][:count]
    ]
