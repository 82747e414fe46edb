"""The view `counts`: a message as a row of word counts."""

from collections import Counter

from core.expressions import Calculation, make_variable
from core.text import naive_bayes, word_counts
from core.text.naive_bayes import TextClassifier
from pages.i18n.translator import Translator
from pages.lessons.text import codegen
from pages.lessons.text.charts.counts import build_counts_chart
from pages.lessons.text.views import messages, text_field
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

MAX_LISTED_WORDS = 4


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    split, message_parameter = messages.select_messages(t)
    corpus = call_cached(word_counts.build_corpus, split, split.features[0], ())
    classifiers = call_cached(naive_bayes.fit_min_df_range, corpus)
    min_df_parameter = word_counts.get_min_df_parameter(corpus)
    baseline = messages.build_baseline_metric(t, corpus)

    def render_fragment() -> None:
        with figure.create_frame():
            with text_field.create_row():
                message = text_field.select_text(t, message_parameter, {"data": split.dataset.id})
            counts = word_counts.count_message_words(message)

            def build_metrics(min_df: int) -> list[Metric]:
                vocabulary = classifiers[min_df].vocabulary
                return [
                    _build_count_metric(t, "columns", len(vocabulary)),
                    _build_count_metric(t, "nonzero", sum(word in vocabulary for word in counts)),
                    messages.build_validation_metric(t, classifiers[min_df]),
                    baseline,
                ]

            with figure.create_columns(1)[0]:
                call = text_field.get_cache(message_parameter)
                figure.render_chart(call(build_counts_chart, t, corpus, message))
            figure.render_footer(t, LiveControls([min_df_parameter]), build_metrics)
        classifier = classifiers[query_state.get_param(min_df_parameter)]
        unknown_words = [word for word in counts if word not in classifier.vocabulary]
        facts = {"columns": len(classifier.vocabulary), "nonzero": len(counts) - len(unknown_words)}
        listed = ", ".join(unknown_words[:MAX_LISTED_WORDS]) + ", …" * (len(unknown_words) > MAX_LISTED_WORDS)
        figure.render_sentence(
            t("counts.row", **facts),
            t("counts.unknown", words=listed, n=len(unknown_words)) if listed else "",
            messages.format_origin(t, split),
        )
        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(t, classifier, counts),
            build_cells=lambda: codegen.build_counts_cells(t, classifier, message),
            get_facts=lambda: facts,
        )

    return render_fragment


def _build_count_metric(t: Translator, name: str, count: int) -> Metric:
    return Metric(
        t(f"metrics.{name}"), Calculation("", make_variable("", count), ".0f"), t(f"metric_help.{name}")
    )


def _render_calculation(t: Translator, classifier: TextClassifier, counts: Counter[str]) -> None:
    corpus, vocabulary = classifier.corpus, classifier.vocabulary
    tabs.render_step(t, t("calculation.split"), t("calculation.split_note", min_df=classifier.min_df))
    columns = {
        "word": list(counts),
        "count": t.format_numbers(counts.values()),
        "frequency": t.format_numbers(map(corpus.get_document_frequency, counts)),
        "column": [
            t.format_number(vocabulary[word] + 1) if word in vocabulary else t.format_plain("table.none")
            for word in counts
        ],
    }
    tabs.render_table({t.format_plain(f"table.{key}"): cells for key, cells in columns.items()})
    tabs.render_step(
        t, t("calculation.counts_accuracy"), t("calculation.accuracy_note"), classifier.validation
    )
