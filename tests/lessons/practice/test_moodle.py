"""The Moodle XML, read back by the rules of Moodle's importer, and graded against the app's own grading."""

import re
from base64 import b64decode
from dataclasses import replace
from html import unescape
from xml.etree.ElementTree import fromstring

import pytest

from core.practice.answer_parser import ParsedAnswer
from core.practice.answer_ranges import list_answer_ranges
from core.practice.catalog import KINDS, generate_exercise
from core.practice.exercise import ChoiceStep, NumberStep
from core.practice.grading import Verdict, collect_carried_values, grade_number
from core.practice.rounding import get_min_decimals
from core.practice.worksheet import Worksheet, generate_variants
from pages.i18n.translator import LANGUAGES, Translator
from pages.lessons.practice.labels import translate_exercise
from pages.lessons.practice.sheets.cloze import format_gap
from pages.lessons.practice.sheets.markdown_html import render_tex, render_tex_inline
from pages.lessons.practice.sheets.moodle import build_question, generate_bank, render_bank

WORKSHEET = Worksheet("0123456789abcdef" * 2, ("vote", "matrix"), 2)
SEED_RANGES = [range(1, 2), pytest.param(range(2, 31), marks=pytest.mark.thorough)]
GAP_PATTERN = re.compile(r"\{(\d+):(NUMERICAL|MULTICHOICE_V):([^}]*)\}")  # the first } ends a gap
ALTERNATIVE_PATTERN = re.compile(r"(=|%0%)(.+?)(?:(?<!&)#(.*))?")  # grades of 100% and 0% only
NUMBER_PATTERN = re.compile(r"(-?[0-9]+(?:\.[0-9]+)?):([0-9]+(?:\.[0-9]+)?)")  # no comma, no U+2212


def parse_gaps(html):
    """Return each gap's weight and alternatives: whether it is right, its answer and its feedback."""
    gaps = []
    for weight, _, body in GAP_PATTERN.findall(html):
        groups = (ALTERNATIVE_PATTERN.fullmatch(text).groups("") for text in body.split("~"))
        gaps.append((int(weight), [(grade == "=", *map(unescape, texts)) for grade, *texts in groups]))
    return gaps


def export_gaps(lang, exercise):
    return parse_gaps(build_question(lang, exercise, "name").findtext("questiontext/text"))


def grade_as_moodle(alternatives, number):
    """Return whether `number` is right, and its feedback. The first inclusive range that matches wins."""
    for is_right, answer, feedback in alternatives:
        center, tolerance = map(float, NUMBER_PATTERN.fullmatch(answer).groups())
        if abs(number - center) <= tolerance + 1e-14 * abs(center):
            return is_right, feedback
    return False, ""


def list_nearby_numbers(value):
    """Return `value` at several numbers of decimals, each with the last digit off by up to two."""
    return {
        round(round(value, decimals) + offset * 10**-decimals, decimals)
        for decimals in range(get_min_decimals(value) + 3)
        for offset in range(-2, 3)
    }


@pytest.mark.parametrize("lang", LANGUAGES)
def test_every_kind_has_its_gaps_feedback_and_solution(lang):
    for kind in KINDS:
        exercise = generate_exercise(kind, 1)
        translation, element = translate_exercise(lang, exercise), build_question(lang, exercise, "name")
        html = element.findtext("questiontext/text")
        assert render_tex(translation.statement) in html
        assert not re.search(r"\$|\*\*", html + element.findtext("generalfeedback/text"))
        for step, question, (weight, alternatives) in zip(
            exercise.steps, translation.questions, parse_gaps(html), strict=True
        ):
            assert weight == step.points
            assert render_tex(question.solution) in element.findtext("generalfeedback/text")
            assert render_tex_inline(question.hint) in element.findtext("hint/text")
            if isinstance(step, ChoiceStep):
                assert [answer for _, answer, _ in alternatives] == list(
                    map(render_tex_inline, question.option_labels.values())
                )
                assert [is_right for is_right, *_ in alternatives] == [
                    option == step.answer for option in step.options
                ]
            for distractor, value in step.distractors.items():
                if isinstance(step, ChoiceStep):
                    is_right, _, feedback = alternatives[step.options.index(value)]
                else:
                    is_right, feedback = grade_as_moodle(alternatives, round(value, get_min_decimals(value)))
                assert (is_right, feedback) == (
                    False,
                    render_tex_inline(question.distractor_feedback[distractor]),
                )


@pytest.mark.parametrize("seeds", SEED_RANGES)
def test_tolerances_match_app(seeds):
    for exercise in (generate_exercise(kind, seed) for kind in KINDS for seed in seeds):
        for index, (step, (_, alternatives)) in enumerate(
            zip(exercise.steps, export_gaps("en", exercise), strict=True)
        ):
            if not isinstance(step, NumberStep):
                continue
            carried_values = collect_carried_values(exercise.steps, [None] * index)
            for number in set().union(*map(list_nearby_numbers, (step.value, *step.distractors.values()))):
                grade = grade_number(step, ParsedAnswer((number,)), carried_values)
                is_right, feedback = grade_as_moodle(alternatives, number)
                case = exercise.kind, exercise.seed, step.id, number
                if grade.verdict == Verdict.CORRECT:
                    assert is_right, case
                elif grade.distractor:
                    assert feedback, case
                elif not carried_values and grade.verdict != Verdict.MISSING_PERCENT:
                    assert not is_right, case


@pytest.mark.parametrize("seeds", SEED_RANGES)
def test_every_result_of_rounding_at_each_step_is_right(seeds):
    def check_later_steps(exercise, gaps, typed_numbers):
        index = len(typed_numbers)
        if index == len(gaps):
            return
        step = exercise.steps[index]
        carried_values = collect_carried_values(exercise.steps, typed_numbers)
        decimals = get_min_decimals(step.value)
        for offset in range(-3, 4):
            number = round(round(step.value, decimals) + offset * 10**-decimals, decimals)
            if grade_number(step, ParsedAnswer((number,)), carried_values).verdict == Verdict.CORRECT:
                assert grade_as_moodle(gaps[index][1], number)[0], (
                    exercise.kind,
                    exercise.seed,
                    step.id,
                    number,
                )
                check_later_steps(exercise, gaps, [*typed_numbers, number])

    for exercise in (
        generate_exercise(kind, seed) for kind in ("gini", "entropy", "matrix", "boosting") for seed in seeds
    ):
        check_later_steps(exercise, export_gaps("en", exercise), [])


def test_percentage_is_right_only_where_solution_shows_one():
    [_, (_, precision), *_] = export_gaps("en", generate_exercise("matrix", 1))  # 14 / 34
    assert precision[0][:2] == (True, "0.4118:0")
    assert [grade_as_moodle(precision, number)[0] for number in (0.41, 41, 41.2, 0.414, 42)] == [True] * 3 + [
        False
    ] * 2
    assert "rounded too far" in grade_as_moodle(precision, 0.4)[1]
    assert "That is recall" in grade_as_moodle(precision, 70)[1]
    [(_, gini), *_] = export_gaps("en", generate_exercise("gini", 1))  # 0.609
    assert grade_as_moodle(gini, 60.9) == (
        False,
        Translator("en", "worksheets")("moodle.feedback.missing_percent"),
    )
    [_, (_, two_thirds), *_] = export_gaps("en", generate_exercise("threshold", 1))
    assert "cut it off" in grade_as_moodle(two_thirds, 0.66)[1]


def test_cloze_syntax_in_text_stays_text():
    exercise = generate_exercise("learning", 1)
    step, question = exercise.steps[0], translate_exercise("en", exercise).questions[0]
    text = r"<b> & } ~ # $\frac{1}{2}$ \ "
    labels, feedback = dict.fromkeys(step.options, text), dict.fromkeys(step.distractors, text)
    question = replace(question, option_labels=labels, distractor_feedback=feedback)
    [(_, alternatives)] = parse_gaps(format_gap(Translator("en", "worksheets"), step, question, []))
    expected = r'&lt;b&gt; &amp; } ~ # <span class="math inline">\(\frac{1}{2}\)</span> \ '
    assert sorted(alternatives) == [(False, expected, expected)] * 3 + [(True, expected, "")]
    assert list_answer_ranges([step]) == [[]]


def test_bank_has_category_of_variants_for_each_kind():
    xml = render_bank("de", "11a/b <&>\x00", WORKSHEET, 3)
    quiz, mark = fromstring(xml.encode()), WORKSHEET.sheet_id
    assert [question.get("type") for question in quiz] == ["category", "cloze", "cloze", "cloze"] * 2
    assert (
        quiz[0].findtext("category/text")
        == f"top/Supervised Lab: 11a//b ‹&›  ({mark})/Die Nachbarn stimmen ab"
    )
    assert quiz[3].findtext("name/text") == f"Die Nachbarn stimmen ab ({mark} 03)"
    assert len({text.text for text in quiz.iterfind("question/questiontext/text")}) == 6
    assert WORKSHEET.secret not in xml


def test_plot_is_embedded_as_standalone_svg():
    question_text = build_question("en", generate_exercise("vote", 1), "name").find("questiontext")
    [file] = question_text.findall("file")
    assert f'src="@@PLUGINFILE@@/{file.get("name")}" alt="' in question_text.findtext("text")
    assert fromstring(b64decode(file.text)).tag == "{http://www.w3.org/2000/svg}svg"


def test_bank_is_reproducible_and_shares_no_seed_with_sheets():
    worksheet = replace(WORKSHEET, kinds=("matrix",), count=1)
    [exercises] = generate_bank(worksheet, 3)
    assert next(generate_bank(worksheet, 2)) == exercises[:2]
    assert not {e.seed for e in exercises} & {e.seed for [e] in generate_variants(worksheet, 3)}
