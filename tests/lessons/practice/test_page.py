"""The texts of every exercise, and the page that steps through one."""

import re

import pytest

from core.practice.catalog import KINDS, TOPICS, generate_exercise
from core.practice.exercise import ChoiceStep
from pages.i18n.translator import LANGUAGES, load_texts
from pages.lessons.practice.labels import translate_exercise
from tests.helpers.app import find_widget, get_page_text, open_page, run_app, sample_cases
from tests.helpers.practice import click_button, find_button, get_step_number, submit_answer


@pytest.mark.parametrize("kind", sample_cases(list(KINDS), 4))
def test_texts_cover_every_id_and_none_is_unused(kind):
    texts, distractor_ids, step_ids = load_texts(f"practice_{KINDS[kind]}"), set(), set()
    for exercise in (generate_exercise(kind, seed) for seed in range(40)):
        distractor_ids |= {distractor for step in exercise.steps for distractor in step.distractors}
        step_ids |= {step.id for step in exercise.steps}
        values = [*exercise.values.values(), *(cell for row in exercise.table for cell in row)]
        values += [
            value
            for step in exercise.steps
            for value in (*step.values.values(), *getattr(step, "options", ()))
        ]
        label_ids = {
            value for value in values if isinstance(value, str) and re.fullmatch("[a-z_]{2,}", value)
        }
        assert label_ids <= {*texts.get("labels", ()), *texts[kind].get("labels", ())}
        for translation in (translate_exercise(lang, exercise) for lang in LANGUAGES):
            strings = [translation.statement, translation.alt_text if translation.plot else translation.title]
            for question in translation.questions:
                strings += [question.prompt, question.hint, question.solution, question.answer]
                strings += question.distractor_feedback.values()
            assert all(strings)
            assert not re.search(r"@|\bnan\b|undefined|\{\{[a-z]", "".join(strings))
    assert distractor_ids == {*texts.get("distractors", ()), *texts[kind]["distractors"]}
    assert step_ids == {key for key, entry in texts[kind].items() if "prompt" in entry}


@pytest.mark.parametrize(
    ("kind", "lang"), sample_cases([(kind, LANGUAGES[i % 2]) for i, kind in enumerate(KINDS)], 4)
)
def test_displayed_answers_solve_exercise(kind, lang):
    exercise, app = generate_exercise(kind, 7), open_page(f"practice?kind={kind}&seed=7&lang={lang}")
    for step, question in zip(exercise.steps, translate_exercise(lang, exercise).questions, strict=True):
        if isinstance(step, ChoiceStep):
            click_button(app, f"option-{step.answer}")
        else:
            submit_answer(app, question.answer)
    assert load_texts("practice")["finished"]["f"][lang] in get_page_text(app)


@pytest.mark.parametrize("kind", sample_cases(list(KINDS), 4))
def test_lesson_url_opens_without_invalid_params(kind):
    app = open_page(generate_exercise(kind, 7).lesson_url)
    assert app.metric
    assert not app.toast
    assert set(app.query_params) <= set(app.session_state["query_state"].dependencies)


def test_incorrect_answers_show_feedback_then_hint_then_solution():
    app = submit_answer(open_page("practice?kind=matrix&seed=1"), "67.5%")
    assert "That is recall" in submit_answer(app, "0.7").warning[0].value
    assert "Hint:" not in get_page_text(app)
    assert "Hint:" in get_page_text(submit_answer(app, "0.2"))
    assert get_step_number(click_button(app, "solution")) == 3
    assert r"\frac{28}{28 + 40}" in get_page_text(app)
    assert get_step_number(run_app(find_widget(app, "lang").set_value("de"))) == 3


def test_invalid_and_nearly_correct_answers_are_escaped_and_cost_no_attempt():
    app = open_page("practice?kind=matrix&seed=1")
    expected_messages = {
        "![x](y)": "`![x](y)`",
        "1/0": "zero",
        "1e999": "larger",
        "67.5": "% sign",
        "0.7": "rounded",
        "": "Type",
    }
    for text, expected in expected_messages.items():
        assert expected in submit_answer(app, text).info[0].value
    assert "1.25 or 1250" in submit_answer(app, "1,250").warning[0].value
    assert "Hint:" not in get_page_text(app)  # a second try would show it


def test_incorrect_option_is_disabled():
    app = click_button(open_page("practice?kind=learning&seed=1"), "option-unsupervised")
    assert find_button(app, "option-unsupervised").disabled
    assert get_step_number(app) == 1


def test_next_stays_in_topic():
    app = run_app(find_widget(open_page("practice?kind=matrix"), "topic").set_value("tree"))
    click_button(app, "hint")
    kinds = [find_widget(click_button(app, "next"), "kind").value for _ in TOPICS["tree"]]
    assert sorted(kinds) == sorted(TOPICS["tree"])
    assert not app.download_button(key="result").disabled


def test_invalid_url_opens_default_with_toast():
    app = open_page(f"practice?topic=![x](y)&kind=nope&seed={2**256}")
    assert app.toast
    assert get_page_text(app) == get_page_text(open_page("practice"))
