"""Does homework without a page, and packs the files as Moodle does."""

import io
import zipfile

from core.practice.catalog import generate_exercise
from core.practice.exercise import ChoiceStep
from core.practice.homework.hand_in import HandIn
from core.practice.homework.marking import mark_hand_in
from pages.lessons.practice.homework.transcript import export_hand_in
from tests.helpers.practice import enter_answers, get_correct_text


def list_answers(exercise, distractors=()):
    """Return the texts that solve `exercise`, after those of `distractors` in each step that has them."""
    texts = []
    for step in exercise.steps:
        wrong_values = (value for distractor, value in step.distractors.items() if distractor in distractors)
        texts += (value if isinstance(step, ChoiceStep) else f"{value:.6f}" for value in wrong_values)
        texts.append(get_correct_text(step))
    return texts


def solve_assignment(assignment, name, distractors=(), token="0123456789ab"):
    """Return the hand-in of a pupil who finishes `assignment` after the mistakes in `distractors`."""
    hand_in = HandIn(assignment, name, token, ((),) * len(assignment.kinds))
    for index, kind in enumerate(assignment.kinds):
        exercise = generate_exercise(kind, hand_in.derive_seed(kind))
        hand_in = hand_in.with_log(index, enter_answers(exercise, list_answers(exercise, distractors)).log)
    return hand_in


def export_file(hand_in, lang="en"):
    return export_hand_in(lang, mark_hand_in(hand_in))


def build_zip(files, compression=zipfile.ZIP_DEFLATED):
    """Return a zip archive of `files`, which maps paths to bytes."""
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", compression) as archive:
        for path, raw in files.items():
            archive.writestr(path, raw)
    return buffer.getvalue()
