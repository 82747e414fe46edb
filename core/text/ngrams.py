"""An n-gram language model: the next word is a class, and the words before it are the features.

If the training text lacks a context, the model backs off: it drops the context's first word, until it has it.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from core.datasets.catalog import DATASET_DIRECTORY
from core.expressions import Calculation, make_variable
from core.parameters import IntParameter, LogScaleParameter
from core.scoring import compute_accuracy
from core.tables.writer import CsvFile

TOKEN_PATTERN = r"\w+(?:['-]\w+)*|[.,;:!?]"  # a word or a punctuation mark
TRAINING_PERCENT = 90
CONTEXT_LENGTH = IntParameter("context", 2, 0, 4)
TEMPERATURE = LogScaleParameter("temperature", 1.0, 0.2, 3)
STEP = IntParameter("step", 0, 0, 30, depends_on=("prompt", "book"))


@dataclass(frozen=True, eq=False)
class Book:
    """A text as indices into its sorted `vocabulary`. The start is the training set, the rest validates."""

    file: CsvFile
    vocabulary: list[str]
    tokens: np.ndarray

    @property
    def training_count(self) -> int:
        return len(self.tokens) * TRAINING_PERCENT // 100

    @cached_property
    def indices(self) -> dict[str, int]:
        return {word: index for index, word in enumerate(self.vocabulary)}


@dataclass(frozen=True, eq=False)
class Followers:
    """The words that follow `context` in the training text: by falling count, and then in sorted order."""

    context: tuple[str, ...]
    words: list[str]
    counts: np.ndarray

    def compute_weights(self, temperature: float) -> np.ndarray:
        """Return each word's count to the power of 1 / `temperature`."""
        return self.counts ** (1 / temperature)

    def explain_probability(self, index: int, temperature: float) -> Calculation:
        """Return the probability of the word at `index` at `temperature`."""
        exponent = 1 / make_variable("T", temperature)
        total = make_variable(r"\sum n^{1/T}", self.compute_weights(temperature).sum())
        return Calculation("P", make_variable("n", self.counts[index]) ** exponent / total, ".1%")


@dataclass(frozen=True, eq=False)
class Draw:
    """One step of sampling: `random_number` selects the word at `index` of `followers`."""

    followers: Followers
    probabilities: np.ndarray
    random_number: float
    index: int

    @property
    def word(self) -> str:
        return self.followers.words[self.index]


def split_tokens(text: str) -> list[str]:
    """Return the words and punctuation marks of `text`."""
    return re.findall(TOKEN_PATTERN, text.replace("’", "'"))


def join_tokens(tokens: Sequence[str]) -> str:
    """Return `tokens` as text, with no space before a punctuation mark."""
    return re.sub(r" (?=\W)", "", " ".join(tokens))


def load_book(book_id: str) -> Book:
    """Return the shipped book `book_id`."""
    text = (DATASET_DIRECTORY / "books" / f"{book_id}.txt").read_text(encoding="utf-8")
    tokens, vocabulary = pd.factorize(np.array(split_tokens(text), dtype=object), sort=True)
    file = CsvFile(f"{book_id}.csv", pd.DataFrame({"paragraph": text.splitlines()}))
    return Book(file, vocabulary.tolist(), tokens)


def count_followers(book: Book, context: Sequence[str]) -> Followers:
    """Return the followers of the longest end of `context` that occurs in the training text of `book`."""
    tokens, length = book.tokens[: book.training_count], 0
    follows_context = np.ones(len(tokens), dtype=bool)  # for each position from `length`
    for word in reversed(context):
        follows_longer = follows_context[1:] & (tokens[: -length - 1] == book.indices.get(word, -1))
        if not follows_longer.any():
            break
        follows_context, length = follows_longer, length + 1
    indices, counts = np.unique(tokens[length:][follows_context], return_counts=True)
    order = np.argsort(-counts, kind="stable")
    words = [book.vocabulary[index] for index in indices[order].tolist()]
    return Followers(tuple(context[len(context) - length :]), words, counts[order])


@dataclass(frozen=True, eq=False)
class Continuations:
    """The `draws` that continue `prompt`, by temperature. They share their random numbers."""

    prompt: list[str]
    draws: dict[float, list[Draw]]

    def get_tokens(self, temperature: float, step: int) -> list[str]:
        """Return the prompt and the first `step` words that were drawn at `temperature`."""
        return [*self.prompt, *(draw.word for draw in self.draws[temperature][:step])]


def sample_continuations(book: Book, prompt: str, context_length: int, seed: int) -> Continuations:
    """Return `prompt` continued from `book` at each temperature, with `context_length` and `seed`."""
    random_numbers = np.random.RandomState(seed).random_sample(STEP.high + 1)
    followers_by_context: dict[tuple[str, ...], Followers] = {}

    def sample_words(temperature: float) -> list[Draw]:
        tokens, draws = split_tokens(prompt), []
        for random_number in random_numbers:
            context = tuple(tokens[max(0, len(tokens) - context_length) :])
            if context not in followers_by_context:
                followers_by_context[context] = count_followers(book, context)
            followers = followers_by_context[context]
            weights = followers.compute_weights(temperature)
            index = int(np.argmax(weights.cumsum() > random_number * weights.sum()))
            draws.append(Draw(followers, weights / weights.sum(), random_number, index))
            tokens.append(followers.words[index])
        return draws

    return Continuations(
        split_tokens(prompt), {value: sample_words(value) for value in TEMPERATURE.slider_values}
    )


def score_context_lengths(book: Book) -> list[tuple[Calculation, Calculation]]:
    """Return the training and validation accuracy of the most probable word, for each context length from 0.

    Each length is one pass over `book`, which numbers the distinct contexts and finds their top follower.
    """
    tokens, size, cut = book.tokens, len(book.vocabulary), book.training_count
    contexts, predicted, scores = np.zeros_like(tokens), np.zeros_like(tokens), []
    for length in CONTEXT_LENGTH.slider_values:  # `contexts` and `predicted` start at position `length`
        if length:
            contexts = pd.factorize(contexts[1:] * size + tokens[:-length])[0]
        pairs, counts = np.unique(contexts[: cut - length] * size + tokens[length:cut], return_counts=True)
        ranked_pairs = pairs[np.argsort(-counts, kind="stable")]
        seen_contexts, first_indices = np.unique(ranked_pairs // size, return_index=True)
        top_followers = np.full(len(tokens), -1)
        top_followers[seen_contexts] = ranked_pairs[first_indices] % size
        predicted[length:] = np.where(
            top_followers[contexts] < 0, predicted[length:], top_followers[contexts]
        )
        scores.append(
            (compute_accuracy(tokens[:cut], predicted[:cut]), compute_accuracy(tokens[cut:], predicted[cut:]))
        )
    return scores
