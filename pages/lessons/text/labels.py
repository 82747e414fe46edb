"""Plain-text labels for the lesson's records."""

from core.text.word_counts import Corpus
from pages.i18n.translator import Translator

MAX_CLASS_LABEL_LENGTH = 20


def truncate_text(text: str, max_length: int) -> str:
    """Return `text` on one line, cut to `max_length` with an ellipsis."""
    line = " ".join(text.split())
    return line if len(line) <= max_length else f"{line[: max_length - 1]}…"


def format_classes(t: Translator, corpus: Corpus) -> list[str]:
    """Return the names of class 0 and class 1 of `corpus`."""
    dataset = corpus.split.dataset
    return [
        truncate_text(t.get_value_label(dataset, name), MAX_CLASS_LABEL_LENGTH) for name in dataset.classes
    ]
