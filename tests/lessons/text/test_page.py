"""The lesson's experiments, its buttons, and its scripts on the user's own text."""

import re
from urllib.parse import urlencode

import pytest

from core.datasets.catalog import load_dataset
from core.text import ngrams
from pages.i18n.translator import load_texts
from tests.helpers.app import (
    assert_page_valid,
    assert_script_prints_metrics,
    create_upload,
    find_action,
    find_widget,
    get_metric_texts,
    get_metric_values,
    get_page_text,
    open_page,
    run_app,
    run_exported_script,
)
from tests.helpers.uploads import CODE, IMAGE, get_all_markdown


def get_percentages(query):
    """Return the metrics of `query` in German, whose default data differs, by position."""
    texts = get_metric_texts(open_page(f"text?{query}&lang=de")).values()
    return [float(text.replace(",", ".").rstrip("%\u202f")) for text in texts]


@pytest.mark.experiment("text", "order")
def test_word_order_does_not_change_probability(experiment_app):
    assert re.search(r"It is (9\d\.\d%) backwards and \1 forwards", get_page_text(experiment_app))
    examples = load_texts("text")["examples"]
    for lang, text in examples["prize"].items():
        assert (
            re.findall(r"\w+", text.lower()) == re.findall(r"\w+", examples["reversed"][lang].lower())[::-1]
        )


@pytest.mark.experiment("text", "padding")
def test_harmless_words_fool_filter(experiment_app):
    assert get_metric_values(experiment_app)["P(spam)"] < 50
    assert re.search(r"falls from 9\d\.\d%", get_page_text(experiment_app))


@pytest.mark.experiment("text", "labels")
def test_wrong_labels_flip_prediction(experiment_app):
    earlier, current = re.search(r"rises from ([\d.]+)% to ([\d.]+)%", get_page_text(experiment_app)).groups()
    assert float(earlier) < 50 < float(current)


@pytest.mark.experiment("text", "context")
def test_long_context_memorizes_book(experiment_app):
    metrics = get_metric_values(experiment_app)
    assert metrics["Training"] > 90 > 25 > metrics["Validation"]


@pytest.mark.experiment("text", "temperature")
def test_low_temperature_favors_top_word(experiment_app):
    plain, current = re.search(r"rises from ([\d.]+)% to ([\d.]+)%", get_page_text(experiment_app)).groups()
    assert float(current) > 2 * float(plain)


@pytest.mark.thorough
def test_experiments_hold_on_german_data():
    queries = {name: entry["query"] for name, entry in load_texts("text")["experiments"].items()}
    [prize, *_] = get_percentages("view=filter")
    assert get_percentages(queries["order"])[0] == prize > 50 > get_percentages(queries["padding"])[0]
    assert get_percentages("view=filter&message=Pizza")[0] < 50 < get_percentages(queries["labels"])[0]
    _, training, validation, _ = get_percentages(queries["context"])
    assert training > 90 > 25 > validation
    assert get_percentages(queries["temperature"])[0] > 2 * get_percentages("view=next")[0]


@pytest.mark.thorough
@pytest.mark.parametrize("book_id", ["alice", "werther"])
def test_long_context_copies_passage(book_id):
    book, prompt = ngrams.load_book(book_id), load_texts("text")["books"][book_id]["prompt"]
    tokens = ngrams.sample_continuations(book, prompt, 4, 0).get_tokens(1, 30)
    text = " ".join(book.vocabulary[index] for index in book.tokens)
    assert any(" ".join(tokens[start : start + 12]) in text for start in range(len(tokens) - 11))


def test_added_example_changes_prediction_and_can_be_removed():
    app = run_app(find_widget(open_page("text?view=filter"), "message").set_value("Quokka, quokka, quokka"))
    assert "only the prior counts" in get_page_text(app)
    prior = get_metric_values(app)["P(spam)"]
    run_app(find_action(app, "add1").click())
    assert get_metric_values(app)["P(spam)"] > 90 > 50 > prior
    assert (app.query_params["data"], app.query_params["lang"]) == ("messages_en", "en")
    assert get_metric_values(run_app(find_action(app, "remove").click()))["P(spam)"] == prior


@pytest.mark.thorough
@pytest.mark.parametrize("query", ["message=!", f"added={'1:ab,' * 20}"])
def test_empty_or_surplus_example_is_refused_with_toast(query):
    app = open_page(f"text?view=filter&{query}")
    added = app.query_params.get("added")
    assert run_app(find_action(app, "add0").click()).toast
    assert app.query_params.get("added") == added


@pytest.mark.thorough
@pytest.mark.parametrize("view", ["counts&min_df=3", "filter&alpha=0.1", "next&step=7&temperature=3"])
@pytest.mark.parametrize("text", ["", f"{IMAGE} {CODE} $a_b$ __you__ 你好", "we " * 66])
def test_typed_text_stays_text_and_script_prints_metrics(view, text):
    link = f"text?view={view}&{urlencode({'message': text, 'prompt': text, 'added': f'1:{IMAGE}{CODE}'})}"
    app = open_page(link)
    assert_page_valid(app)
    assert "![x]" not in re.sub(r"`[^`]*`", "", get_all_markdown(app))
    assert_script_prints_metrics(link)


@pytest.mark.thorough
@pytest.mark.parametrize("query", ["context=0&seed=3", "book=werther&context=3&temperature=0.5"])
def test_script_draws_text_of_screen(query):
    link = f"text?view=next&step=30&{query}"
    app, printed = run_exported_script(link)
    [text] = re.findall(r"The text so far is “(.+?)”", get_page_text(open_page(link)))
    assert " ".join(ngrams.split_tokens(text)) in printed.splitlines()
    assert f"Top word: {get_metric_texts(app)['Top word']}" in printed


@pytest.mark.thorough
@pytest.mark.parametrize("row_count", [30, 200])  # categorical, and free text
def test_upload_is_classified(row_count):
    frame = load_dataset("messages_de").frame[:row_count]
    upload = create_upload(
        frame.assign(message=frame.message.mask(frame.index == 3)), "label", "classification"
    )
    assert "model-written" not in get_page_text(open_page("text?data=upload", upload))
    assert_script_prints_metrics("text?view=filter&data=upload", upload)
