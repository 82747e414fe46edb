"""The view `next`: an n-gram model's probabilities for the next word, and a text sampled from them."""

import streamlit as st

from core.expressions import Calculation
from core.parameters import ChoiceParameter, StringParameter
from core.text import ngrams
from core.text.ngrams import CONTEXT_LENGTH, STEP, TEMPERATURE, Draw
from pages.charts import style
from pages.i18n.translator import Translator
from pages.lessons.text import codegen
from pages.lessons.text.charts.next_word import BAR_COUNT, build_probabilities_chart, build_text_chart
from pages.lessons.text.views import text_field
from pages.runtime import query_state
from pages.runtime.cache import call_cached
from pages.ui import controls, data_selector, figure, tabs
from pages.ui.components.live_controls import LiveControls
from pages.ui.metric import Metric
from pages.ui.view_runner import Fragment

BOOK_BY_LANGUAGE = {"en": "alice", "de": "werther"}
MAX_PROMPT_LENGTH = 200


def render_view(t: Translator) -> Fragment:
    """Render the sidebar, and return the fragment that renders the figure and the tabs."""
    text_field.prepare_page(t)
    with st.sidebar:
        book_parameter = ChoiceParameter("book", BOOK_BY_LANGUAGE[t.lang], tuple(BOOK_BY_LANGUAGE.values()))
        book_id = controls.render_control(t, book_parameter)
        book = call_cached(ngrams.load_book, book_id)
        sizes = {
            "training_count": book.training_count,
            "validation_count": len(book.tokens) - book.training_count,
        }
        st.markdown(f"{t(f'books.{book_id}.credit')} {t('next.sizes', **sizes)}")
        context_length = controls.render_control(t, CONTEXT_LENGTH)
        seed = data_selector.select_seed(t)
        st.markdown(t("next.chatbot"))
    prompt_parameter = StringParameter(
        "prompt", t.find_entry(f"books.{book_id}.prompt"), MAX_PROMPT_LENGTH, depends_on=("book",)
    )
    scores = call_cached(ngrams.score_context_lengths, book)
    (training, validation), (_, baseline) = scores[context_length], scores[0]
    score_metrics = [
        Metric(t("scores.training"), training, t("metric_help.training", **sizes), style.TRAINING),
        Metric(t("scores.validation"), validation, t("metric_help.validation", **sizes), style.VALIDATION),
        Metric(t("scores.baseline"), baseline, t("metric_help.baseline")),
    ]
    top_label, top_help = t("metrics.top_word"), t("metric_help.top_word")

    def render_fragment() -> None:
        with figure.create_frame():
            with text_field.create_row():
                prompt = text_field.select_text(t, prompt_parameter, {"book": book_id})
            call = text_field.get_cache(prompt_parameter)
            continuations = call(ngrams.sample_continuations, book, prompt, context_length, seed)

            def explain_top_word(step: int, temperature: float) -> Calculation:
                return continuations.draws[temperature][step].followers.explain_probability(0, temperature)

            def build_metrics(step: int, temperature: float) -> list[Metric]:
                return [Metric(top_label, explain_top_word(step, temperature), top_help), *score_metrics]

            left, right = figure.create_columns(1, 1)
            with left:
                figure.render_chart(call(build_probabilities_chart, t, continuations))
            with right:
                figure.render_chart(call(build_text_chart, t, continuations))
            figure.render_footer(t, LiveControls([STEP, TEMPERATURE], has_player=True), build_metrics)
        step, temperature = query_state.get_param(STEP), query_state.get_param(TEMPERATURE)
        draw, tokens = continuations.draws[temperature][step], continuations.get_tokens(temperature, step)
        followers = draw.followers
        facts = {
            "context": ngrams.join_tokens(followers.context),
            "occurrence_count": int(followers.counts.sum()),
            "class_count": len(followers.words),
            "word": draw.word,
            "training": training,
            "validation": validation,
            "top_probability": explain_top_word(step, temperature),
            "plain_probability": followers.explain_probability(0, 1),
        }
        figure.render_sentence(
            t("next.backoff") if len(followers.context) < min(context_length, len(tokens)) else "",
            t("next.followers" if followers.context else "next.all_words", **facts),
            t("next.drawn", **facts),
        )
        tabs.render_tabs(
            t,
            render_calculation=lambda: _render_calculation(
                t, ngrams.join_tokens(tokens), draw, temperature, validation
            ),
            build_cells=lambda: codegen.build_next_word_cells(
                t,
                book_id,
                book,
                continuations.prompt,
                context_length=context_length,
                temperature=temperature,
                seed=seed,
                step=step,
            ),
            get_facts=lambda: facts | {"short_validation": scores[CONTEXT_LENGTH.default][1]},
        )

    return render_fragment


def _render_calculation(
    t: Translator, text: str, draw: Draw, temperature: float, validation: Calculation
) -> None:
    followers = draw.followers
    indices = sorted({*range(min(BAR_COUNT, len(followers.words))), draw.index})
    tabs.render_step(
        t, t("calculation.followers"), t("calculation.followers_note", text=text, n=len(followers.words))
    )
    columns = {
        "word": [followers.words[index] for index in indices],
        "occurrences": t.format_numbers(followers.counts[indices]),
        "probability": t.format_numbers(draw.probabilities[indices], ".1%"),
        "cumulative": t.format_numbers(draw.probabilities.cumsum()[indices], ".4f"),
    }
    tabs.render_table({t.format_plain(f"table.{key}"): cells for key, cells in columns.items()})
    note = t("calculation.temperature_note", word=followers.words[0])
    tabs.render_step(t, t("calculation.temperature"), note, followers.explain_probability(0, temperature))
    tabs.render_step(
        t, t("calculation.draw"), t("calculation.draw_note", u=draw.random_number, word=draw.word)
    )
    tabs.render_step(t, t("calculation.next_accuracy"), t("calculation.next_accuracy_note"), validation)
