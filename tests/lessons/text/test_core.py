"""Word counts and naive Bayes against scikit-learn, and the n-gram model against plain counting."""

from collections import Counter, defaultdict

import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.naive_bayes import MultinomialNB
from sklearn.pipeline import make_pipeline

from core.datasets.catalog import load_dataset
from core.model_selection.splits import SplitOptions, split_dataset
from core.parameters import RepairableValueError
from core.text import naive_bayes, ngrams, word_counts
from core.text.word_counts import Example, ExamplesParameter

ADDED = (Example(1, "Free pizza, Grüße!"), Example(0, "zebra zebra"))


def build_corpus(lang, added=()):
    split = split_dataset(load_dataset(f"messages_{lang}"), ("message",), SplitOptions())
    return word_counts.build_corpus(split, "message", added)


def create_book(text):
    tokens, vocabulary = pd.factorize(np.array(text.split(), dtype=object), sort=True)
    return ngrams.Book(None, vocabulary.tolist(), tokens)


@pytest.mark.parametrize(("lang", "alpha", "min_df"), [("en", 1, 1), ("de", 0.1, 1), ("en", 20, 3)])
def test_classifier_agrees_with_pipeline(lang, alpha, min_df):
    corpus = build_corpus(lang, ADDED)
    split, classifier = corpus.split, naive_bayes.fit_classifier(corpus, alpha, min_df)
    pipeline = make_pipeline(CountVectorizer(min_df=min_df), MultinomialNB(alpha=alpha))
    pipeline.fit([*split.X_train.message, *(text for _, text in ADDED)], [*split.y_train, "spam", "ham"])
    messages = [*split.X_valid.message, "", "zebra GRÜSSE grüße quokka"]
    predictions = [naive_bayes.predict_message(classifier, message) for message in messages]
    assert [item.probability.value for item in predictions] == pytest.approx(
        pipeline.predict_proba(messages)[:, 1]
    )
    assert [("ham", "spam")[item.class_index] for item in predictions] == list(pipeline.predict(messages))
    assert classifier.validation.value == pytest.approx(pipeline.score(split.X_valid.message, split.y_valid))


def test_worked_steps_give_terms_of_prediction():
    classifier = naive_bayes.fit_classifier(build_corpus("en"), alpha=0.5)
    prediction = naive_bayes.predict_message(classifier, "free free school")
    assert naive_bayes.explain_word(classifier, "free", 2)[-1].value == pytest.approx(
        prediction.contributions["free"]
    )
    assert naive_bayes.explain_prior(classifier.model.class_count_).value == pytest.approx(prediction.prior)


def test_extreme_log_odds_do_not_overflow():
    assert [naive_bayes.explain_probability(z).value for z in (-2000, 0, 2000)] == [0, 0.5, 1]


def test_stored_examples_are_read_and_invalid_ones_dropped():
    parameter, examples = ExamplesParameter("added", ()), (Example(1, "a, b: 5% ü"), Example(0, "See you"))
    assert parameter.serialize(examples) == "1:a%2C b%3A 5%25 %C3%BC,0:See you"
    assert parameter.parse(parameter.serialize(examples)) == examples
    with pytest.raises(RepairableValueError) as raised:
        parameter.parse("2:no,0:See you,1:")
    assert raised.value.replacement == examples[1:]
    with pytest.raises(ValueError, match="at most 20"):
        parameter.parse("1:ab," * 21)


@pytest.mark.parametrize("lang", ["en", "de"])
def test_shipped_messages_are_as_described_and_have_no_number_or_link(lang):
    frame = load_dataset(f"messages_{lang}").frame
    assert frame.label.value_counts().to_dict() == {"ham": 115, "spam": 85}
    assert frame.message.is_unique
    assert not frame.message.str.contains(r"\d|@|\w\.\w|://").any()


def test_followers_and_scores_agree_with_plain_counting():
    words = np.random.RandomState(0).choice(list("abcdef"), 400, p=[0.4, 0.2, 0.1, 0.1, 0.1, 0.1]).tolist()
    book, counters = create_book(" ".join(words)), defaultdict(Counter)
    for position in range(360):
        for length in range(min(position, 4) + 1):
            counters[tuple(words[position - length : position])][words[position]] += 1
    for length, scores in enumerate(ngrams.score_context_lengths(book)):
        is_correct = []
        for position, word in enumerate(words):
            context = tuple(words[max(0, position - length) : position])
            known = next(context[start:] for start in range(5) if context[start:] in counters)
            expected = sorted(counters[known].items(), key=lambda item: (-item[1], item[0]))
            followers = ngrams.count_followers(book, context)
            assert (followers.context, list(zip(followers.words, followers.counts, strict=True))) == (
                known,
                expected,
            )
            is_correct.append(expected[0][0] == word)
        assert [score.value for score in scores] == pytest.approx(
            [np.mean(is_correct[:360]), np.mean(is_correct[360:])]
        )


def test_draws_follow_tempered_probabilities():
    book = create_book("a a a b " * 10)  # 27 and 9 in the training set
    samples = [ngrams.sample_continuations(book, "", 0, seed) for seed in range(40)]
    for temperature, expected in ((0.5, 0.9), (1, 0.75), (2, 3**0.5 / (3**0.5 + 1))):
        draws = [draw for sample in samples for draw in sample.draws[temperature]]
        assert draws[0].followers.explain_probability(0, temperature).value == pytest.approx(expected)
        assert np.mean([draw.word == "a" for draw in draws]) == pytest.approx(expected, abs=0.04)
