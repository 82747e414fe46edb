"""The worksheets view and its documents."""

import re
from dataclasses import replace
from functools import cache
from html import escape, unescape
from unittest.mock import patch
from urllib.parse import urlencode

import pytest
import streamlit as st

from core.practice.catalog import KINDS, TOPICS
from core.practice.worksheet import Worksheet, generate_variants
from pages.i18n.translator import LANGUAGES
from pages.lessons.practice.labels import translate_exercise
from pages.lessons.practice.sheets import worksheet
from pages.lessons.practice.sheets.markdown_html import render_markdown
from pages.lessons.practice.sheets.worksheet import DOCUMENTS, render_document
from tests.helpers.app import find_widget, get_page_text, open_page, run_app

VIEW_URL = "teacher?view=worksheets"
WORKSHEET = Worksheet("0123456789abcdef" * 2, tuple(KINDS), len(KINDS))


@cache
def get_variants():
    return generate_variants(WORKSHEET, 2)


def render_html(document_id, lang="en", title=""):
    return render_document(document_id, lang, title, WORKSHEET.sheet_id, get_variants(), variant_count=2)


def capture_downloads(url):
    """Return the app at `url`, and the function that generates each download, by file name."""
    with patch.object(st, "download_button", wraps=st.download_button) as button:
        app = open_page(url)
    return app, {call.args[2]: call.args[1] for call in button.call_args_list}


def generate_downloads(url):
    return {name: generate() for name, generate in capture_downloads(url)[1].items()}


def get_url(app):
    return f"practice?{urlencode(app.query_params)}"


@pytest.mark.parametrize("lang", LANGUAGES)
@pytest.mark.parametrize("document_id", DOCUMENTS)
def test_document_is_self_contained_and_has_no_raw_formula(document_id, lang):
    source = render_html(document_id, lang)
    assert not re.search(r"<script|<link|<img|href|src=|url\(|@import|https?:", source)
    assert not re.search(r"\$|\\[a-z]|\*\*|[{}]|@", source.partition("<body>")[2])
    assert WORKSHEET.sheet_id in source
    assert WORKSHEET.secret not in source
    assert not any(str(exercise.seed)[:9] in source for variant in get_variants() for exercise in variant)


@pytest.mark.parametrize("lang", LANGUAGES)
def test_sheets_do_not_depend_on_answers_hints_or_solutions(lang):
    def translate_without_answers(lang, exercise):
        translation = translate_exercise(lang, replace(exercise, seed=1))
        empty_fields = {"answer": "", "hint": "", "solution": "", "distractor_feedback": {}}
        return replace(
            translation,
            questions=tuple(replace(question, **empty_fields) for question in translation.questions),
        )

    sheets = render_html("sheets", lang)
    with patch.object(worksheet, "translate_exercise", translate_without_answers):
        assert render_html("sheets", lang) == sheets
    choice_attributes = re.findall(r'<div class="choice(.*?)>', sheets)
    assert set(choice_attributes) == {'"'}
    assert not re.search(r"\bid=|data-|<!--", sheets)


def test_key_and_answer_table_match_each_variant():
    sheets, key = (render_html(document_id).split("<article")[1:] for document_id in ("sheets", "key"))
    for name, variant, sheet, answer_key in zip("AB", get_variants(), sheets, key, strict=True):
        translations = [translate_exercise("en", exercise) for exercise in variant]
        questions = [question for translation in translations for question in translation.questions]
        assert all(
            render_markdown(translation.statement) in sheet
            and render_markdown(translation.statement) in answer_key
            for translation in translations
        )
        assert all(render_markdown(question.solution) in answer_key for question in questions)
        assert f"Variant {name} · {WORKSHEET.sheet_id}" in sheet
        assert f"/ {sum(question.points for question in questions)} points" in sheet
        rows = "".join(re.findall(rf"<th>{name}</th>(.*?)</tr>", render_html("answers"), re.DOTALL))
        for cell, question in zip(re.findall("<b>(.*?)</b>", rows), questions, strict=True):
            choices = [None, *question.option_labels.values()]
            assert (choices[int(cell[4:])] if cell.startswith("box ") else unescape(cell)) == question.answer


@pytest.mark.parametrize("document_id", DOCUMENTS)
def test_title_is_escaped(document_id):
    title = "</title></style><img src=x> & **b** $x$ {{ 7 * 7 }}"
    assert render_html(document_id, title=title) == render_html(document_id, title="@").replace(
        "@<", f"{escape(title)}<"
    )


def test_sessions_get_different_sheets_and_url_reproduces_them():
    url = f"{VIEW_URL}&topics=metrics&count=2&variants=5&title=Test"
    teacher_app, downloads = capture_downloads(url)
    documents = {name: generate() for name, generate in downloads.items()}
    sheets = next(iter(documents.values()))
    assert (sheets.count("<article"), sheets.count("<section"), sheets.count("<h1>Test<")) == (5, 10, 5)
    [bank] = (text for name, text in documents.items() if name.endswith(".xml"))
    assert bank.count('type="cloze"') == 5 * len(TOPICS["metrics"])
    assert teacher_app.query_params["kinds"] == ",".join(TOPICS["metrics"])
    assert generate_downloads(get_url(teacher_app)) == documents
    assert not any(teacher_app.query_params["secret"][:6] in name for name in documents)
    pupil_sheets = next(iter(generate_downloads(url).values()))
    assert re.findall("<td>.*", pupil_sheets) != re.findall("<td>.*", sheets)


def test_view_generates_only_first_variant_before_download():
    with patch("pages.lessons.practice.views.worksheets.generate_variants", wraps=generate_variants) as spy:
        open_page(f"{VIEW_URL}&variants=40")
    assert [call.args[1] for call in spy.call_args_list] == [1]


def test_exercise_url_rejects_worksheet_seed():
    exercise = get_variants()[0][0]
    assert not open_page(f"practice?kind={exercise.kind}&seed=5").toast
    assert open_page(f"practice?kind={exercise.kind}&seed={exercise.seed}").toast


def test_secret_is_not_shared_and_leaves_url_on_view_change():
    app = open_page(VIEW_URL)
    secret = app.query_params["secret"]
    assert "share" not in [button.key for button in app.button]
    assert "opens the answer key" in app.info[0].value
    assert "secret" not in run_app(find_widget(app, "view").set_value("assign")).query_params
    assert run_app(find_widget(app, "view").set_value("worksheets")).query_params["secret"] == secret
    assert run_app(app.button(key="new-secret").click()).query_params["secret"] != secret


def test_topics_set_kinds_and_empty_selection_shows_warning():
    app = run_app(find_widget(open_page(VIEW_URL), "topics").set_value(["tree"]))
    assert app.query_params["kinds"] == ",".join(TOPICS["tree"])
    assert "No kind" in get_page_text(run_app(find_widget(app, "kinds").set_value([])))


def test_invalid_params_are_reported_and_weak_secret_is_replaced():
    names = ("secret", "topics", "kinds", "count", "variants", "title", "preview")
    app = open_page(f"{VIEW_URL}&lang=de&{urlencode(dict.fromkeys(names, '![x](y)' * 40))}")
    assert all(name in app.toast[0].value for name in names)
    assert len(open_page(f"{VIEW_URL}&secret=1").query_params["secret"]) == 32
