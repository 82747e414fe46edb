"""The choice of a quiz's questions, the review schedule, flash cards and their stored formats."""

import csv
import html
import json
import re
from collections import Counter
from datetime import UTC, date, datetime, timedelta
from xml.etree.ElementTree import fromstring

import pytest
from markdown_it import MarkdownIt

from core.practice import revision_format
from core.practice.catalog import KINDS
from core.practice.flash_cards import KNOWN, FlashCard, choose_next_card, format_anki_file, get_repeat_mark
from core.practice.grading import Verdict
from core.practice.quiz import (
    Quiz,
    QuizAnswer,
    QuizQuestion,
    count_correct_by_topic,
    generate_quiz,
    get_item_kind,
    grade_step,
)
from core.practice.reviews import Review, compute_next_review, get_local_date
from pages.i18n.translator import LANGUAGES, Translator
from pages.lessons.practice.card_decks import build_concept_cards, build_term_cards, export_cards
from pages.lessons.practice.concepts import load_concepts
from pages.lessons.practice.quiz_items import get_item_ids, get_pools, translate_question
from pages.ui import course
from pages.ui.page_links import Link

TODAY = date(2027, 2, 27)
# Format version 1, as browsers store it. These texts must stay readable.
STORED_QUIZ = (
    '{"questions":[["matrix.1",1],["concept.xor",5],["gini.0",7],["vote.3",1],["concept.sigmoid",2],'
    '["shapes.0",1],["concept.singular",3],["folds.0",9],["concept.baseline",4],["convexity.1",1]],'
    '"answers":[["0,7","de"],["0","de"],["","en"]],"index":2}'
)
STORED_REVIEW = '{"due":"2027-03-02","correct":1}'


def list_item_ids(lessons, reviews, seed):
    quiz = generate_quiz([get_pools()[lesson] for lesson in lessons], reviews, TODAY, seed)
    return [question.item_id for question in quiz.questions]


def build_all_cards(lang):
    return build_term_cards(Translator(lang, "revision")) + build_concept_cards(lang)


@pytest.mark.parametrize("lesson", get_pools())
def test_each_lesson_alone_gives_ten_questions_and_repeats_no_concept(lesson):
    pool = set(get_pools()[lesson])
    for seed in range(10):
        counts = Counter(list_item_ids([lesson], {}, seed))
        assert counts.total() == 10
        assert set(counts) <= pool
        assert len(counts) == min(10, len(pool))
        assert all(count == 1 for item_id, count in counts.items() if get_item_kind(item_id) == "concept")


def test_quiz_mixes_lessons_and_question_types():
    for seed in range(20):
        item_ids = list_item_ids(["regression", "regularization"], {}, seed)
        concept_ids = set(item_ids) & set(load_concepts("en"))
        assert len(concept_ids) == 5
        for lesson in ("regression", "regularization"):
            assert len(set(item_ids) & set(get_pools()[lesson])) == 5
            assert len(concept_ids & set(get_pools()[lesson])) in (2, 3)


def test_every_item_can_be_asked():
    assert {get_item_kind(item_id) for item_id in get_item_ids()} == {*KINDS, "concept"}
    asked_ids = {item_id for seed in range(60) for item_id in list_item_ids(["tree"], {}, seed)}
    assert asked_ids == set(get_pools()["tree"])


def test_due_items_of_selected_lessons_are_asked_and_later_ones_wait():
    reviews = {"gini.1": Review(TODAY), "gini.2": Review(TODAY + timedelta(1)), "vote.0": Review(TODAY)}
    for seed in range(20):
        assert set(list_item_ids(["tree"], reviews, seed)) & set(reviews) == {"gini.1"}


def test_longest_overdue_items_fill_quiz():
    pool = get_pools()["regression"]
    reviews = {item_id: Review(TODAY - timedelta(index)) for index, item_id in enumerate(pool)}
    assert set(list_item_ids(["regression"], reviews, 0)) == set(pool[-10:])


def test_wrong_answer_returns_after_one_three_and_seven_days():
    review, due_dates = compute_next_review(None, TODAY, is_correct=False), []
    while review:
        due_dates.append(str(review.due_date))
        assert compute_next_review(review, review.due_date - timedelta(1), is_correct=True) == review
        review = compute_next_review(review, review.due_date, is_correct=True)
    assert due_dates == ["2027-02-28", "2027-03-03", "2027-03-10"]
    assert compute_next_review(Review(TODAY, 2), TODAY, is_correct=False) == Review(date(2027, 2, 28), 0)
    assert compute_next_review(None, TODAY, is_correct=True) is None


@pytest.mark.parametrize(
    ("utc_hour", "offset_minutes", "expected_day"),
    [(23, -60, 28), (22, -60, 27), (3, 300, 26), (20, 10**30, 27)],
)
def test_date_follows_browser_time_zone(utc_hour, offset_minutes, expected_day):
    assert get_local_date(datetime(2027, 2, 27, utc_hour, tzinfo=UTC), offset_minutes).day == expected_day


@pytest.mark.parametrize("lang", LANGUAGES)
def test_each_item_accepts_only_its_displayed_answer(lang):
    for item_id in get_item_ids():
        question = translate_question(lang, QuizQuestion(item_id, 3))
        labels = question.texts.option_labels or {question.texts.answer: question.texts.answer}
        verdicts = {
            label: grade_step(question.exercise, question.step_index, QuizAnswer(text, lang)).verdict
            for text, label in (labels | {"": "skipped"}).items()
        }
        assert [label for label in verdicts if verdicts[label] == Verdict.CORRECT] == [question.texts.answer]
        assert len(verdicts) == len(labels) + 1


def test_correct_option_of_concept_has_any_position():
    questions = (translate_question("en", QuizQuestion("concept.xor", seed)) for seed in range(20))
    assert {list(question.texts.option_labels).index("0") for question in questions} == {0, 1, 2}


def test_scores_list_weakest_topic_first():
    results = [("knn", True), ("tree", False), ("knn", True), ("tree", True), ("metrics", False)]
    assert list(count_correct_by_topic(results).items()) == [
        ("metrics", (0, 1)),
        ("tree", (1, 2)),
        ("knn", (2, 2)),
    ]


def test_version_1_entries_are_read_and_written():
    quiz = revision_format.parse_quiz(STORED_QUIZ, get_item_ids())
    assert isinstance(quiz, Quiz)
    questions = [translate_question("en", question) for question in quiz.questions]
    grades = [grade_step(q.exercise, q.step_index, a) for q, a in zip(questions, quiz.answers, strict=False)]
    assert [(grade.verdict, grade.distractor) for grade in grades] == [
        (Verdict.INCORRECT, "recall"),
        (Verdict.CORRECT, ""),
        (Verdict.EMPTY, ""),
    ]
    assert revision_format.serialize_quiz(quiz) == STORED_QUIZ
    assert revision_format.parse_review(STORED_REVIEW) == Review(date(2027, 3, 2), 1)
    assert revision_format.serialize_review(Review(date(2027, 3, 2), 1)) == STORED_REVIEW
    assert [revision_format.parse_card_mark(text) for text in ("0", "12", "-1", "²", "")] == [
        0,
        12,
        *[None] * 3,
    ]


@pytest.mark.parametrize(
    "fields",
    [
        {"index": 4},
        {"index": 1},
        {"index": -1, "answers": []},
        {"index": 10, "answers": [["", "en"]] * 11},
        {"answers": [["1", "fr"]] * 2},
        {"answers": [[1, "en"]] * 2},
        {"questions": [["gini.9", 1]] * 10},
        {"questions": [["gini.0", 10**9]] * 10},
        {"questions": [[[], 1]] * 10},
        {"questions": []},
    ],
)
def test_invalid_quiz_is_rejected(fields):
    assert revision_format.parse_quiz(json.dumps(json.loads(STORED_QUIZ) | fields), get_item_ids()) is None


@pytest.mark.parametrize(
    "text", ["", "[" * 9999, '{"due":"2027-02-30","correct":0}', '{"due":"2027-03-02","correct":3}']
)
def test_invalid_review_is_rejected(text):
    assert revision_format.parse_review(text) is None


def test_repeated_cards_return_after_unseen_ones_in_order():
    cards, marks, shown_ids = build_concept_cards("en")[:4], {}, []
    for is_known in (False, True, False, True, False, True, True):
        shown_ids.append(choose_next_card(cards, marks).id)
        marks[shown_ids[-1]] = KNOWN if is_known else get_repeat_mark(marks)
    assert len(set(shown_ids[:4])) == 4
    assert shown_ids[4:] == [shown_ids[0], shown_ids[2], shown_ids[0]]
    assert choose_next_card(cards, marks) is None


@pytest.mark.parametrize("lang", LANGUAGES)
def test_cards_are_distinct_plain_text_and_link_to_course_views(lang):
    cards = build_all_cards(lang)
    assert len({card.id for card in cards}) == len({card.front for card in cards}) == len(cards)
    assert {Link.parse(card.url).view for card in cards} <= set(course.get_path())
    parser = MarkdownIt()
    texts = [text for card in cards for text in (card.front, card.answer, card.note)]
    for text in texts + [option for concept in load_concepts(lang).values() for option in concept.options]:
        assert fromstring(parser.render(text)).text == text
        assert "$" not in text


def test_anki_file_has_frozen_format_and_keeps_markup_as_text():
    card = FlashCard("term.leaf", "tree?view=grow", 'a < "b"\tc', "<img> & d", "e")
    assert format_anki_file([card], "en", {"tree": "Lab::Tree"}) == (
        "#separator:tab\n#html:true\n#notetype:Basic\n#guid column:1\n#deck column:2\n"
        'supervised-lab.en.term.leaf\tLab::Tree\t"a &lt; ""b""\tc"\t<b>&lt;img&gt; &amp; d</b><br><br>e\n'
    )


def test_anki_files_have_every_card_and_share_no_guid_across_languages():
    guids = []
    for lang in LANGUAGES:
        cards = build_all_cards(lang)
        text = re.sub(r"(?m)^#.*\n", "", export_cards(Translator(lang, "revision"), cards))
        rows = list(csv.reader(text.splitlines(), delimiter="\t"))
        assert [html.unescape(front) for _, _, front, _ in rows] == [card.front for card in cards]
        guids += [row[0] for row in rows]
    assert len(set(guids)) == len(guids)
