"""The view `filter`: naive Bayes on the user's message, word by word, and with the user's own examples."""

from functools import partial
from typing import Any

import streamlit as st

from core.parameters import DATASET_PARAMS, StringParameter
from core.text import naive_bayes, word_counts
from core.text.naive_bayes import ALPHA, AlphaRange, Prediction, TextClassifier
from core.text.word_counts import MAX_ADDED_COUNT, Corpus, Example, ExamplesParameter
from pages.i18n.translator import Translator
from pages.lessons.text import codegen, labels
from pages.lessons.text.charts.contributions import build_extreme_words_chart, build_message_chart
from pages.lessons.text.views import messages, text_field
from pages.runtime import query_state, run_context
from pages.runtime.cache import call_cached
from pages.ui import figure, tabs
from pages.ui.components import action_button
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

ADDED = ExamplesParameter("added", (), depends_on=DATASET_PARAMS)
MAX_LISTED_LENGTH = 60


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    split, message_parameter = messages.select_messages(t)
    corpus, original_corpus = (
        call_cached(word_counts.build_corpus, split, split.features[0], added)
        for added in (query_state.get_param(ADDED), ())
    )
    fits, earlier = (call_cached(naive_bayes.fit_alpha_range, item) for item in (corpus, original_corpus))
    class_labels, baseline = labels.format_classes(t, corpus), messages.build_baseline_metric(t, corpus)
    with st.sidebar:
        _render_added_examples(t, corpus)

    def render_fragment() -> None:
        with figure.create_frame():
            with text_field.create_row():
                message = text_field.select_text(t, message_parameter, {"data": split.dataset.id})
                for index in (0, 1):
                    on_click = partial(_add_example, t, split.dataset.id, message_parameter, index)
                    label = t("filter.add", label=class_labels[index])
                    action_button.render_button(label, f"add{index}", ADDED.name, on_click)
            call = text_field.get_cache(message_parameter)
            predictions = call(AlphaRange.predict, fits, message)
            probability_label = t("metrics.probability", label=class_labels[1])

            def build_metrics(alpha: float) -> list[Metric]:
                return [
                    Metric(probability_label, predictions[alpha].probability, t("metric_help.probability")),
                    messages.build_validation_metric(t, fits.classifiers[alpha]),
                    baseline,
                ]

            left, right = figure.create_columns(3, 2)
            with left:
                figure.render_chart(call(build_message_chart, t, fits, earlier, message))
            with right:
                figure.render_chart(call_cached(build_extreme_words_chart, t, fits))
            figure.render_footer(t, LiveControls([ALPHA]), build_metrics)
        alpha = query_state.get_param(ALPHA)
        classifier, prediction = fits.classifiers[alpha], predictions[alpha]
        facts = {
            "probability": prediction.probability,
            "earlier_probability": naive_bayes.predict_message(
                earlier.classifiers[alpha], message
            ).probability,
            "z": prediction.log_odds,
            "label": class_labels[prediction.class_index],
            "positive": class_labels[1],
            "added_count": len(corpus.added),
            "word": _find_strongest_word(prediction),
        }
        figure.render_sentence(
            t("filter.prediction", **facts),
            t("filter.strongest" if facts["word"] else "filter.no_known_word", **facts),
            t("filter.earlier", **facts) if corpus.added else messages.format_origin(t, split),
        )

        def get_facts() -> dict[str, Any]:
            example = messages.format_example(t, split.dataset.id, messages.EXAMPLE.default)
            return facts | {"prize_probability": naive_bayes.predict_message(classifier, example).probability}

        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, classifier, message),
            build_cells=lambda: codegen.build_filter_cells(t, classifier, message),
            get_facts=get_facts,
        )

    return render_fragment


def _find_strongest_word(prediction: Prediction) -> str:
    """Return the word that contributes most to `prediction`, in either direction, or "" if there is none."""
    return max(prediction.contributions, key=lambda word: abs(prediction.contributions[word]), default="")


def _add_example(
    t: Translator, dataset_id: str, message_parameter: StringParameter, class_index: int
) -> None:
    added, message = query_state.get_param(ADDED), query_state.get_param(message_parameter)
    if len(added) >= MAX_ADDED_COUNT:
        run_context.enqueue_toast(t("filter.too_many_examples", limit=MAX_ADDED_COUNT))
    elif not word_counts.count_message_words(message):
        run_context.enqueue_toast(t("filter.empty_example"))
    else:
        query_state.sync_params({"data": dataset_id})
        query_state.set_param(ADDED, (*added, Example(class_index, message)))


def _render_added_examples(t: Translator, corpus: Corpus) -> None:
    if not corpus.added:
        return
    class_labels = labels.format_classes(t, corpus)
    items = (
        t("filter.added_item", label=class_labels[index], text=labels.truncate_text(text, MAX_LISTED_LENGTH))
        for index, text in corpus.added
    )
    st.markdown("\n".join([t("filter.added_list"), "", *(f"1. {item}" for item in items)]))
    remove_last = partial(query_state.set_param, ADDED, corpus.added[:-1])
    action_button.render_button(t("filter.remove_last"), "remove", ADDED.name, remove_last, width="stretch")


def _render_calculation(t: Translator, classifier: TextClassifier, message: str) -> None:
    prediction, counts = (
        naive_bayes.predict_message(classifier, message),
        word_counts.count_message_words(message),
    )
    negative, positive = labels.format_classes(t, classifier.corpus)
    note = t("calculation.prior_note", negative=negative, positive=positive)
    tabs.render_step(
        t, t("calculation.prior"), note, naive_bayes.explain_prior(classifier.model.class_count_)
    )
    if word := _find_strongest_word(prediction):
        steps = naive_bayes.explain_word(classifier, word, counts[word])
        tabs.render_step(t, t("calculation.word"), t("calculation.word_note", word=word), *steps)
        words = list(prediction.contributions)
        negative_counts, positive_counts = zip(*map(classifier.get_class_counts, words), strict=True)
        tabs.render_table(
            {
                t.format_plain("table.word"): words,
                "x": t.format_numbers(map(counts.get, words)),
                "n₁": t.format_numbers(positive_counts),
                "n₀": t.format_numbers(negative_counts),
                "s": t.format_numbers(prediction.contributions.values(), ".2f"),
            }
        )
    log_odds = naive_bayes.explain_log_odds(prediction)
    tabs.render_step(t, t("calculation.sum"), t("calculation.sum_note"), log_odds, prediction.probability)
    tabs.render_step(t, t("calculation.accuracy"), t("calculation.accuracy_note"), classifier.validation)
