"""The assignment's link, the hand-in file, and the marking of a class's files."""

import csv
import io
import zipfile
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest

from core.exceptions import DataError
from core.practice.answer_parser import MAX_ANSWER_LENGTH, clean_text
from core.practice.catalog import KINDS, generate_exercise
from core.practice.exercise import ChoiceStep
from core.practice.homework import inbox
from core.practice.homework.assignment import Assignment, _compute_id, parse_assignment
from core.practice.homework.hand_in import (
    MAX_FILE_BYTES,
    MAX_LOG_LENGTH,
    create_hand_in,
    format_file_stem,
    parse_hand_in,
    serialize_hand_in,
)
from core.practice.homework.inbox import Notice, count_assignments, read_upload, select_files
from core.practice.homework.marking import mark_exercise, mark_hand_in
from core.practice.progress import MAX_STEP_ENTRY_COUNT, SEED, Action, LogEntry
from pages.i18n.translator import LANGUAGES, Translator, load_texts
from pages.lessons.practice import mistakes
from pages.lessons.practice.homework import class_table
from pages.lessons.practice.homework.transcript import format_file_name
from pages.ui import course
from pages.ui.page_links import Link
from tests.helpers.app import sample_cases
from tests.helpers.homework import build_zip, export_file, list_answers, solve_assignment
from tests.helpers.practice import enter_answers

ASSIGNMENT = Assignment(("matrix", "sigmoid"), "Week 3")
FROZEN_ASSIGNMENT = "1.matrix-learning-gini.V29jaGUgMzogTWHDn2U.FFDSW"
FROZEN_FILE = Path(__file__).with_name("hand_in_v1.txt").read_bytes()
MISTAKES = load_texts("mistakes")["mistakes"]


def get_error_key(function, *arguments):
    with pytest.raises(DataError) as error:
        function(*arguments)
    return error.value.key


def mark_class(*hand_ins):
    return class_table.build_rows((f"{i}.txt", mark_hand_in(hand_in)) for i, hand_in in enumerate(hand_ins))


def test_version_1_assignment_is_frozen():
    assignment = Assignment(("matrix", "learning", "gini"), "Woche 3: Maße")
    assert (parse_assignment(FROZEN_ASSIGNMENT), assignment.text) == (assignment, FROZEN_ASSIGNMENT)
    everything = Assignment(tuple(KINDS), "𝒳" * 60)
    assert parse_assignment(everything.text) == everything
    assert parse_assignment(Assignment(("gini",)).text) == Assignment(("gini",))


def test_cut_or_changed_assignment_is_refused():
    texts = [FROZEN_ASSIGNMENT[:length] for length in range(len(FROZEN_ASSIGNMENT))]
    texts += [FROZEN_ASSIGNMENT.replace("-gini", ""), f"1.gini.A.{_compute_id('1.gini.A')}", "ä" * 9999]
    assert {get_error_key(parse_assignment, text) for text in texts} == {"damaged_assignment"}
    for payload in ("2.gini.", "1.future_kind."):
        assert get_error_key(parse_assignment, f"{payload}.{_compute_id(payload)}") == "newer_assignment"


def test_version_1_file_is_frozen_with_its_numbers_and_points():
    hand_in = parse_hand_in(FROZEN_FILE)
    assert (hand_in.name, hand_in.assignment.text, hand_in.is_edited) == (
        "Zoë Müller",
        FROZEN_ASSIGNMENT,
        False,
    )
    marked = mark_hand_in(hand_in)
    assert marked.exercises[0].exercise.table[1:] == (("is_no", 114, 26), ("is_yes", 3, 67))
    points = [(item.first_try_points, item.final_points, item.is_finished) for item in marked.exercises]
    assert points == [(2, 3, True), (1, 1, False), (0, 0, False)]
    assert format_file_name("de", marked) == "Zoë-Müller_Woche-3-Maße.txt"
    data_lines = [line for line in FROZEN_FILE.decode("utf-8-sig").splitlines() if "#" not in line]
    assert serialize_hand_in(hand_in).splitlines() == data_lines
    assert parse_hand_in(FROZEN_FILE.replace(b"\n", b"\r\n")) == hand_in


def test_each_start_and_each_name_has_own_numbers_that_practice_cannot_open():
    first, second = create_hand_in(ASSIGNMENT, "Anna"), create_hand_in(ASSIGNMENT, "Anna")
    seeds = {hand_in.derive_seed("matrix") for hand_in in (first, second, replace(first, name="Ben"))}
    assert len(seeds) == 3
    assert min(seeds) > SEED.high


def test_copy_under_another_name_is_flagged_and_earns_no_calculated_points():
    copy = parse_hand_in(export_file(solve_assignment(ASSIGNMENT, "Anna")).replace(b'"Anna"', b'"Ben"'))
    assert copy.is_edited
    assert mark_hand_in(copy).exercises[0].final_points == 0


def test_file_is_graded_from_its_answers_and_not_from_its_comments():
    raw = export_file(solve_assignment(ASSIGNMENT, "Anna", ["recall", "precision"]))
    marked = mark_hand_in(parse_hand_in(raw.replace(b"wrong, swaps precision and recall", b"right")))
    assert (marked.first_try_points, marked.final_points, marked.max_points) == (6, 8, 8)
    assert not marked.hand_in.is_edited
    changed = mark_hand_in(parse_hand_in(raw.replace(b'answer = "0', b'answer = "9', 1)))
    assert (changed.final_points, changed.hand_in.is_edited) == (7, True)


def test_unfinished_file_has_no_answer_that_pupil_has_not_typed():
    hand_in = solve_assignment(ASSIGNMENT, "Anna").with_log(1, ())
    hand_in = hand_in.with_log(0, (LogEntry(0, Action.ANSWER, "5"), LogEntry(0, Action.HINT)))
    text = export_file(hand_in).decode()
    assert "What is the accuracy?" in text
    assert not any(part in text for part in ("precision", "0.", "%"))


@pytest.mark.parametrize("text", ['"\\', "a\nb\x7f\ud800\u202e", "''' # ]", "𝒳 می\u200cخواهم", "x " * 99])
def test_any_name_and_answer_survive_the_file(text):
    cleaned = clean_text(text, MAX_ANSWER_LENGTH)
    hand_in = create_hand_in(Assignment(("matrix",), cleaned), cleaned)
    hand_in = hand_in.with_log(0, (LogEntry(0, Action.ANSWER, cleaned),))
    assert parse_hand_in(export_file(hand_in)) == hand_in


def test_file_stem_has_no_path_or_reserved_character():
    assert format_file_stem("../a\\b:c?", "", "<Week 3/4>") == "a-b-c_Week-3-4"


def test_cut_file_is_refused():
    keys = {
        get_error_key(parse_hand_in, FROZEN_FILE[:length]) for length in range(0, len(FROZEN_FILE) - 1, 7)
    }
    assert keys == {"foreign_file", "damaged_file"}


@pytest.mark.parametrize(
    ("old", "new", "expected_key"),
    [
        (b"version = 1", b"version = 2", "newer_file"),
        (b"FFDSW", b"FFDSX", "damaged_file"),
        (b'name = "', b'name = "\xff', "damaged_file"),
        (b"step = 1", b"step = 0", "damaged_file"),
        (b"step = 1", b"step = 0x" + b"f" * 5000, "damaged_file"),
        (b'lang = "de"', b"lang = []", "damaged_file"),
        (b'seen = "hint"', b'seen = "answer"', "damaged_file"),
        (b"log.gini = [", b"log.gini = " + b"[" * 9999, "damaged_file"),
        (b"log.gini = [", b"log.gini = [" + b'{step=1,seen="hint"},' * (MAX_LOG_LENGTH + 1), "damaged_file"),
        (b"log.gini = [", b"log.gini = [" + b" " * MAX_FILE_BYTES, "oversized_file"),
    ],
    ids=range(10),
)
def test_invalid_file_is_refused(old, new, expected_key):
    assert get_error_key(parse_hand_in, FROZEN_FILE.replace(old, new)) == expected_key


def test_each_problem_gets_notice_and_other_files_are_marked():
    anna, ben = solve_assignment(ASSIGNMENT, "Anna"), solve_assignment(ASSIGNMENT, "Ben")
    members = {
        "Anna_1_assignsubmission_file/": b"",
        "Anna_1_assignsubmission_file/early.txt": export_file(anna.with_log(1, ())),
        "Anna_1_assignsubmission_file/anna.txt": export_file(anna),
        "__MACOSX/._anna.txt": b"\0",
        "ben.txt": export_file(ben),
        "ben-de.txt": export_file(ben, "de"),
        "ben-again.txt": export_file(solve_assignment(ASSIGNMENT, "BEN", token="f" * 12)),
        "edited.txt": export_file(ben).replace(b'"Ben"', b'"Cem"'),
        "other.txt": FROZEN_FILE,
        "cut.txt": export_file(ben)[:-9],
        "my-results.html": b"<html>",
        "photo.jpg": bytes(MAX_FILE_BYTES + 1),
        "inner.zip": build_zip({"ben.txt": export_file(ben)}),
    }
    items = read_upload("class.zip", build_zip(members))
    assert next(iter(count_assignments(items))) == ASSIGNMENT
    files, notices = select_files(items, ASSIGNMENT)
    assert [file.hand_in.name for file in files] == ["Anna", "Ben", "BEN", "Cem"]
    assert {notice.path: notice.key for notice in notices} == {
        "Anna_1_assignsubmission_file/early.txt": "superseded",
        "ben-de.txt": "duplicate",
        "ben-again.txt": "same_name",
        "edited.txt": "edited",
        "other.txt": "other_assignment",
        "cut.txt": "damaged_file",
        "my-results.html": "foreign_file",
        "photo.jpg": "oversized_file",
        "inner.zip": "nested_zip",
    }
    assert {notice.key for notice in notices} <= load_texts("homework")["errors"].keys()


def test_invalid_zip_gets_one_notice():
    def get_key(raw):
        [notice] = read_upload("class.zip", raw)
        return notice.key

    for member_count in (inbox.MAX_FILE_COUNT + 1, inbox.MAX_MEMBER_COUNT + 1):
        assert get_key(build_zip({str(i): b"" for i in range(member_count)})) == "oversized_zip"
    assert get_key(build_zip({str(i): bytes(MAX_FILE_BYTES) for i in range(21)})) == "oversized_zip"
    assert get_key(build_zip({"a.txt": FROZEN_FILE})[:-30]) == "damaged_zip"
    assert get_key(build_zip({})) == "empty_zip"
    assert get_key(build_zip({"a.txt": FROZEN_FILE}, zipfile.ZIP_BZIP2)) == "unreadable_member"


def test_zip_with_any_byte_changed_gives_hand_in_or_notice():
    raw, rng, keys = build_zip({"ä/a.txt": FROZEN_FILE}), Random(0), set()
    for index in [*range(50), *range(len(raw) - 90, len(raw))] * 3:
        for item in read_upload("class.zip", raw[:index] + rng.randbytes(1) + raw[index + 1 :]):
            keys.add(item.key if isinstance(item, Notice) else "marked")
    assert {"marked", "damaged_zip", "unreadable_member"} <= keys


def test_mistake_counts_each_pupil_once_across_steps_and_kinds():
    assignment = Assignment(("matrix", "threshold", "sigmoid"))
    pupils = {"Paul": ["recall", "precision"], "Özil": ["recall", "no_minus"], "anna": []}
    rows = mark_class(*(solve_assignment(assignment, name, wrong) for name, wrong in pupils.items()))
    assert [row.label for row in rows] == ["anna", "Özil", "Paul"]
    assert [
        (mistake.format_name("en", len(labels)), labels, mistake.lesson_url)
        for mistake, labels in class_table.group_by_mistake(rows)
    ] == [
        ("swap precision and recall", ["Özil", "Paul"], "metrics?view=counts"),
        ("leaves out the minus in the sigmoid’s exponent", ["Özil"], "logistic?view=case"),
    ]


def test_mistake_without_name_is_named_by_its_feedback(monkeypatch):
    monkeypatch.setattr(mistakes, "_load_mistake_ids", dict)
    [(mistake, _)] = class_table.group_by_mistake(mark_class(solve_assignment(ASSIGNMENT, "A", ["recall"])))
    expected_start = "get this feedback in “Scores from a confusion matrix”: “That is recall."
    assert mistake.format_name("en", 2).startswith(expected_start)
    assert mistake.lesson_url == "metrics?view=counts"


def test_named_mistakes_refer_to_existing_distractors_and_views():
    keys = [key for texts in MISTAKES.values() for key in texts["distractors"]]
    assert len(keys) == len(set(keys))
    for kind, distractor in (key.split(".") for key in keys):
        texts = load_texts(f"practice_{KINDS[kind]}")
        assert distractor in {*texts.get("distractors", ()), *texts[kind].get("distractors", ())}, kind
    assert all(
        Link.parse(texts["link"]).view in course.get_path() for texts in MISTAKES.values() if "link" in texts
    )


@pytest.mark.parametrize(
    ("kind", "seed"), sample_cases([(kind, seed) for kind in KINDS for seed in range(4)], 4)
)
def test_every_distractor_in_catalog_has_name_and_view(kind, seed):
    exercise = generate_exercise(kind, seed)
    assert len(exercise.steps) * MAX_STEP_ENTRY_COUNT <= MAX_LOG_LENGTH
    options = [option for step in exercise.steps if isinstance(step, ChoiceStep) for option in step.options]
    assert all(clean_text(option, MAX_ANSWER_LENGTH) == option for option in options)
    for distractor in {distractor for step in exercise.steps for distractor in step.distractors}:
        marked = mark_exercise(exercise, enter_answers(exercise, list_answers(exercise, [distractor])).log)
        assert marked.first_try_points < marked.final_points == exercise.points
        [mistake] = mistakes.list_mistakes([marked])
        assert all(mistake.format_name(lang) != mistake.format_name(lang, 2) for lang in LANGUAGES)
        assert Link.parse(mistake.lesson_url).view in course.get_path()


def test_class_table_escapes_names_and_marks_unfinished_work():
    hand_in = solve_assignment(ASSIGNMENT, "<img src=x>", ["recall"]).with_log(1, ())
    html = class_table.format_class_table(Translator("de", "marking"), mark_class(hand_in, hand_in))
    assert "<img" not in html
    assert all(text in html for text in ("&gt; (2)", "<b>3</b> | 4*", "<td>–</td>", "<b>3,0</b><br>4,0"))


@pytest.mark.parametrize(("lang", "separator"), [("en", ","), ("de", ";")])
def test_gradebook_suits_excel_and_keeps_names_as_text(lang, separator):
    names = ["=1+1", "@a", 'Zoë; "Z", Müller']
    rows = mark_class(*(solve_assignment(ASSIGNMENT, name, ["recall"]) for name in names))
    raw = class_table.export_gradebook(Translator(lang, "marking"), rows)
    assert raw.startswith(b"\xef\xbb\xbf")
    header, *records = csv.reader(io.StringIO(raw.decode("utf-8-sig")), delimiter=separator)
    assert [record[0] for record in records] == ["'=1+1", "'@a", names[2]]
    assert records[0][1:9] == ["7", "8", "8", "2", "3", "4", "4", "4"]
    assert "Recall" in records[0][9].title()
    assert {len(record) for record in records} == {len(header)}
