"""The exported scripts of the lesson on text."""

from collections.abc import Sequence
from functools import partial

from core.text.naive_bayes import TextClassifier
from core.text.ngrams import TOKEN_PATTERN, TRAINING_PERCENT, Book
from pages.export import cells
from pages.export.cells import format_print
from pages.export.plot_cells import build_plot_cell
from pages.export.script import Cell, format_literal, wrap_items
from pages.i18n.translator import Translator
from pages.lessons.text import labels

FOLLOWERS_CODE = """from collections import Counter, defaultdict

followers = defaultdict(Counter)
for position in range(training_count):
    for length in range(min(position, context_length) + 1):
        followers[tuple(tokens[position - length : position])][tokens[position]] += 1
ranked = {
    context: sorted(counts.items(), key=lambda item: (-item[1], item[0]))
    for context, counts in followers.items()
}


def find_followers(words, end):
    context = tuple(words[max(0, end - context_length) : end])
    while context not in ranked:
        context = context[1:]
    return ranked[context]"""
SAMPLING_CODE = """for step in range(word_count + 1):
    words, counts = zip(*find_followers(text, len(text)))
    weights = np.array(counts) ** (1 / temperature)
    if step < word_count:
        text.append(words[np.argmax(weights.cumsum() > rng.rand() * weights.sum())])
probabilities = weights / weights.sum()
print(*text)"""


def _build_cell(t: Translator, comment_key: str, *lines: str) -> Cell:
    return Cell(t.format_plain(f"script.{comment_key}"), "\n".join(lines))


def _build_classifier_cells(t: Translator, classifier: TextClassifier, message: str) -> list[Cell]:
    """Return the cells that fit and score `classifier` as `model`, and vectorize `message` as `row`."""
    corpus, column = classifier.corpus, format_literal(classifier.corpus.column)
    lines = [f"texts, y_train = list(X_train[{column}]), list(y_train)"]
    for class_index, text in corpus.added:
        label = format_literal(corpus.split.dataset.classes[class_index])
        lines += [f"texts.append({format_literal(text)})", f"y_train.append({label})"]
    return [
        *cells.build_split_cells(t, corpus.split, one_hot=False),
        _build_cell(t, "added" if corpus.added else "texts", *lines),
        _build_cell(
            t,
            "vectorize",
            f"vectorizer = CountVectorizer(min_df={classifier.min_df})",
            "counts_train = vectorizer.fit_transform(texts)",
            f"counts_valid = vectorizer.transform(X_valid[{column}])",
            f"message = {format_literal(message)}",
            "row = vectorizer.transform([message])",
            "words = vectorizer.get_feature_names_out()[row.indices]",
        ),
        _build_cell(
            t,
            "naive_bayes",
            f"model = MultinomialNB(alpha={classifier.model.alpha:g}).fit(counts_train, y_train)",
            'baseline = DummyClassifier(strategy="most_frequent").fit(counts_train, y_train)',
            format_print(t.format_plain("scores.validation"), "model.score(counts_valid, y_valid)", ".1%"),
            format_print(t.format_plain("scores.baseline"), "baseline.score(counts_valid, y_valid)", ".1%"),
        ),
    ]


def build_counts_cells(t: Translator, classifier: TextClassifier, message: str) -> list[Cell]:
    """Return a script that fits and scores `classifier`, and prints the word counts of `message`."""
    axis_labels = t.format_plain("table.count"), t.format_plain("table.word")
    return [
        *_build_classifier_cells(t, classifier, message),
        _build_cell(
            t,
            "row",
            "print(dict(zip(words, row.data.tolist())))",
            format_print(t.format_plain("metrics.columns"), "row.shape[1]"),
            format_print(t.format_plain("metrics.nonzero"), "row.nnz"),
        ),
        build_plot_cell(t, "plot.counts", "plt.barh(words, row.data)", axis_labels=axis_labels),
    ]


def build_filter_cells(t: Translator, classifier: TextClassifier, message: str) -> list[Cell]:
    """Return a script that fits and scores `classifier`, and classifies `message` word by word."""
    label = t.format_plain("metrics.probability", label=labels.format_classes(t, classifier.corpus)[1])
    axis_labels = t.format_plain("plot.log_odds"), t.format_plain("table.word")
    return [
        *_build_classifier_cells(t, classifier, message),
        _build_cell(
            t,
            "contributions",
            "weights = model.feature_log_prob_[1] - model.feature_log_prob_[0]",
            "contributions = row.data * weights[row.indices]",
            "print(dict(zip(words, contributions.round(2).tolist())))",
            format_print(label, "model.predict_proba(row)[0, 1]", ".1%"),
        ),
        build_plot_cell(t, "plot.contributions", "plt.barh(words, contributions)", axis_labels=axis_labels),
    ]


def build_next_word_cells(
    t: Translator,
    book_id: str,
    book: Book,
    prompt: Sequence[str],
    *,
    context_length: int,
    temperature: float,
    seed: int,
    step: int,
) -> list[Cell]:
    """Return a script that scores the model of `book`, and continues `prompt` by `step` words.

    `book_id` selects the credit. `context_length`, `temperature` and `seed` are the screen's.
    """
    read_lines = [
        f'paragraphs = pd.read_csv({format_literal(book.file.name)})["paragraph"]',
        f'tokens = list(paragraphs.str.findall(r"{TOKEN_PATTERN}").explode().dropna())',
        f"training_count = len(tokens) * {TRAINING_PERCENT} // 100",
    ]
    print_score = partial(format_print, spec=".1%")
    axis_labels = t.format_plain("table.word"), t.format_plain("table.probability")
    return [
        Cell(
            f"{t.format_plain('script.book')}\n{t.format_plain(f'books.{book_id}.credit')}",
            "\n".join(read_lines),
            (book.file,),
        ),
        _build_cell(t, "followers", f"context_length = {context_length}", FOLLOWERS_CODE),
        _build_cell(
            t,
            "next_accuracy",
            "is_correct = [find_followers(tokens, i)[0][0] == word for i, word in enumerate(tokens)]",
            "is_top_word = [word == ranked[()][0][0] for word in tokens[training_count:]]",
            print_score(t.format_plain("scores.training"), "np.mean(is_correct[:training_count])"),
            print_score(t.format_plain("scores.validation"), "np.mean(is_correct[training_count:])"),
            print_score(t.format_plain("scores.baseline"), "np.mean(is_top_word)"),
        ),
        _build_cell(
            t,
            "sample",
            wrap_items("text = [", map(format_literal, prompt), "]"),
            f"temperature, word_count = {temperature}, {step}",
            f"rng = np.random.RandomState({seed})",
            SAMPLING_CODE,
            print_score(t.format_plain("metrics.top_word"), "probabilities[0]"),
        ),
        build_plot_cell(
            t, "plot.probabilities", "plt.bar(words[:8], probabilities[:8])", axis_labels=axis_labels
        ),
    ]
