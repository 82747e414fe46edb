"""Multinomial naive Bayes on word counts, for two classes, as a sum of log odds."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from sklearn.naive_bayes import MultinomialNB

from core.expressions import Calculation, apply_operation, make_variable, sum_expressions
from core.parameters import LogScaleParameter
from core.scoring import compute_accuracy, score_baseline
from core.text.word_counts import Corpus, count_message_words, get_min_df_parameter

ALPHA = LogScaleParameter("alpha", 1.0, 0.1, 100, mantissas=(1, 2, 5))


@dataclass(frozen=True, eq=False)
class TextClassifier:
    """`model`, fitted on the words of `corpus` that `min_df` keeps."""

    corpus: Corpus
    min_df: int
    model: MultinomialNB
    validation: Calculation

    @cached_property
    def vocabulary(self) -> dict[str, int]:
        """The model's column for each word that it knows."""
        is_kept = self.corpus.document_frequencies >= self.min_df
        words = (word for word, index in self.corpus.vocabulary.items() if is_kept[index])
        return {word: index for index, word in enumerate(words)}

    @cached_property
    def weights(self) -> np.ndarray:
        """For each word, ln(P(word | class 1) / P(word | class 0))."""
        return self.model.feature_log_prob_[1] - self.model.feature_log_prob_[0]

    def get_class_counts(self, word: str) -> list[int]:
        """Return how often the known `word` occurs in the training messages of each class."""
        return self.model.feature_count_[:, self.vocabulary[word]].astype(int).tolist()


@dataclass(frozen=True, eq=False)
class AlphaRange:
    corpus: Corpus
    classifiers: dict[float, TextClassifier]  # by alpha

    def predict(self, message: str) -> dict[float, Prediction]:
        """Return the prediction for `message` by alpha."""
        return {alpha: predict_message(item, message) for alpha, item in self.classifiers.items()}


@dataclass(frozen=True)
class Prediction:
    """The log odds of class 1 for a message, term by term."""

    prior: float
    contributions: dict[str, float]  # of each known word: its count times its weight

    @property
    def log_odds(self) -> float:
        return math.fsum([self.prior, *self.contributions.values()])

    @property
    def class_index(self) -> int:
        """The predicted class. A tie goes to class 0, as in scikit-learn."""
        return int(self.log_odds > 0)

    @cached_property
    def probability(self) -> Calculation:
        return explain_probability(self.log_odds)


def fit_classifier(corpus: Corpus, alpha: float = ALPHA.default, min_df: int = 1) -> TextClassifier:
    """Return naive Bayes with pseudo-count `alpha`, on the words in at least `min_df` rows of `corpus`."""
    is_kept = corpus.document_frequencies >= min_df
    model = MultinomialNB(alpha=alpha).fit(corpus.X_train[:, is_kept], corpus.y_train)
    validation = compute_accuracy(corpus.y_valid, model.predict(corpus.X_valid[:, is_kept]))
    return TextClassifier(corpus, min_df, model, validation)


def fit_alpha_range(corpus: Corpus) -> AlphaRange:
    """Return the classifier of `corpus` for each value of `ALPHA`."""
    return AlphaRange(corpus, {alpha: fit_classifier(corpus, alpha) for alpha in ALPHA.slider_values})


def fit_min_df_range(corpus: Corpus) -> dict[int, TextClassifier]:
    """Return the classifier of `corpus` for each value of its `min_df` parameter."""
    return {
        value: fit_classifier(corpus, min_df=value) for value in get_min_df_parameter(corpus).slider_values
    }


def score_corpus_baseline(corpus: Corpus) -> Calculation:
    """Return the validation accuracy of the majority class of the training rows of `corpus`."""
    return score_baseline("classification", corpus.y_train, corpus.y_valid)


def predict_message(classifier: TextClassifier, message: str) -> Prediction:
    """Return the prediction of `classifier` for `message`. Unknown words are ignored."""
    vocabulary, log_priors = classifier.vocabulary, classifier.model.class_log_prior_
    contributions = {
        word: float(count * classifier.weights[vocabulary[word]])
        for word, count in count_message_words(message).items()
        if word in vocabulary
    }
    return Prediction(float(log_priors[1] - log_priors[0]), contributions)


def find_extreme_words(classifier: TextClassifier, count: int) -> dict[str, float]:
    """Return the `count` highest and the `count` lowest weights of `classifier` by word, in falling order."""
    words, order = list(classifier.vocabulary), np.argsort(-classifier.weights.round(9), kind="stable")
    return {words[index]: float(classifier.weights[index]) for index in (*order[:count], *order[-count:])}


def explain_likelihood(
    class_index: int, count: int, total: int, alpha: float, word_count: int
) -> Calculation:
    """Return P(word | `class_index`) for a word that has `count` of the class's `total` occurrences.

    Each of the `word_count` words of the vocabulary gets the pseudo-count `alpha`.
    """
    pseudo_count = make_variable(r"\alpha", alpha)
    numerator = make_variable(f"n_{class_index}", count) + pseudo_count
    denominator = make_variable(f"N_{class_index}", total) + pseudo_count * make_variable("V", word_count)
    return Calculation(rf"P(w \mid {class_index})", numerator / denominator)


def explain_contribution(likelihoods: Sequence[Calculation], count: int) -> Calculation:
    """Return the log odds that a word with the `likelihoods` of class 0 and 1 adds, `count` times over."""
    weight = apply_operation("ln", likelihoods[1].result / likelihoods[0].result)
    return Calculation("s", make_variable("x", count) * weight, ".2f")


def explain_word(classifier: TextClassifier, word: str, count: int) -> list[Calculation]:
    """Return both likelihoods of `word` in `classifier`, and its contribution if it occurs `count` times."""
    model = classifier.model
    pairs = zip(classifier.get_class_counts(word), model.feature_count_.sum(axis=1), strict=True)
    likelihoods = [
        explain_likelihood(index, *pair, model.alpha, len(classifier.vocabulary))
        for index, pair in enumerate(pairs)
    ]
    return [*reversed(likelihoods), explain_contribution(likelihoods, count)]


def explain_prior(message_counts: Sequence[float]) -> Calculation:
    """Return the prior log odds of class 1, from the `message_counts` of class 0 and 1."""
    odds = make_variable("m_1", message_counts[1]) / make_variable("m_0", message_counts[0])
    return Calculation("s_0", apply_operation("ln", odds), ".2f")


def explain_probability(log_odds: float) -> Calculation:
    """Return the probability of class 1 for `log_odds`, in the form whose exponential cannot overflow."""
    z = make_variable("z", log_odds)
    power = apply_operation("exp", -z if log_odds > 0 else z)
    return Calculation("P", (1 if log_odds > 0 else power) / (1 + power), ".1%")


def explain_log_odds(prediction: Prediction) -> Calculation:
    """Return the sum of the prior and all contributions of `prediction`."""
    terms = (make_variable("", value) for value in (prediction.prior, *prediction.contributions.values()))
    return Calculation("z", sum_expressions(terms), ".2f", formula=r"s_0 + \sum s")
