"""What both views on messages share: the sidebar's data controls, the default message and the scores."""

import streamlit as st

from core.datasets.catalog import DatasetRequirements
from core.datasets.uploaded import UPLOAD
from core.model_selection.splits import Split
from core.parameters import DATASET_PARAMS, ChoiceParameter, StringParameter
from core.scoring import predict_baseline
from core.text import naive_bayes
from core.text.naive_bayes import TextClassifier
from core.text.word_counts import MAX_MESSAGE_LENGTH, Corpus
from pages.charts import style
from pages.i18n.translator import Translator
from pages.lessons.text import labels
from pages.lessons.text.views import text_field
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector
from pages.ui.metric import Metric

DATASET_PREFIX = "messages_"  # followed by the language
REQUIREMENTS = DatasetRequirements(
    ("classification",), is_binary=True, accepts_text=True, needs_messages=True
)
EXAMPLE = ChoiceParameter("example", "prize", ("prize", "friend", "reversed", "padded", "scam"))
MAX_UPLOAD_ROWS = 6000


def select_messages(t: Translator) -> tuple[Split, StringParameter]:
    """Render the data controls. Return the split of one column of messages, and the message's parameter."""
    text_field.prepare_page(t)
    with st.sidebar:
        selection = data_selector.select_dataset(t, REQUIREMENTS, default=DATASET_PREFIX + t.lang)
        dataset, columns = selection.dataset, selection.dataset.message_features
        column = columns[0]
        if len(columns) > 1:
            parameter = ChoiceParameter("column", column, columns, depends_on=DATASET_PARAMS)
            with selection.feature_container:
                column = controls.render_control(t, parameter, option_labels={name: name for name in columns})
        split = data_selector.select_split(t, selection, (column,), max_rows=MAX_UPLOAD_ROWS)
        if dataset.id == UPLOAD:
            default = call_cached(_get_first_validation_message, split)
        else:
            default = format_example(t, dataset.id, controls.render_control(t, EXAMPLE))
    return split, StringParameter("message", default, MAX_MESSAGE_LENGTH, depends_on=(EXAMPLE.name,))


def format_example(t: Translator, dataset_id: str, example_id: str) -> str:
    """Return the message `example_id` in the language of the shipped dataset `dataset_id`."""
    return Translator(dataset_id.removeprefix(DATASET_PREFIX), t.lesson).format_plain(
        f"examples.{example_id}"
    )


def _get_first_validation_message(split: Split) -> str:
    text = split.dataset.frame.loc[split.y_valid.index[0], split.features[0]]
    return labels.truncate_text(text, MAX_MESSAGE_LENGTH)


def format_origin(t: Translator, split: Split) -> str:
    """Return the sentence that the messages of `split` are model-written, or "" for an upload."""
    return "" if split.dataset.id == UPLOAD else t("model_written")


def build_validation_metric(t: Translator, classifier: TextClassifier) -> Metric:
    """Return the validation accuracy of `classifier`."""
    help_text = t("scores.validation_accuracy", validation=len(classifier.corpus.y_valid))
    return Metric(t("scores.validation"), classifier.validation, help_text, style.VALIDATION)


def build_baseline_metric(t: Translator, corpus: Corpus) -> Metric:
    """Return the validation accuracy of the majority class of `corpus`."""
    majority = labels.format_classes(t, corpus)[predict_baseline("classification", corpus.y_train)]
    baseline = naive_bayes.score_corpus_baseline(corpus)
    return Metric(t("scores.baseline"), baseline, t("scores.baseline_accuracy", majority=majority))
