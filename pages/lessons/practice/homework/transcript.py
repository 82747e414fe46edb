"""A pupil's log in words, for the hand-in file and the marking page.

A pupil can open both, so neither has a correct answer that the pupil has not entered.
"""

from dataclasses import dataclass
from itertools import groupby

from core.practice.answers import GradedEntry
from core.practice.grading import Verdict
from core.practice.homework.assignment import Assignment
from core.practice.homework.hand_in import format_file_stem, serialize_hand_in
from core.practice.homework.marking import MarkedExercise, MarkedHandIn
from pages.i18n.markdown import Markdown
from pages.i18n.translator import Translator
from pages.lessons.practice.labels import Question, get_kind_label, translate_exercise
from pages.lessons.practice.mistakes import find_mistake

VERDICT_KEYS = {
    Verdict.CORRECT: "correct",
    Verdict.INCORRECT: "incorrect",
    Verdict.FOLLOW_THROUGH: "follow_through",
    **dict.fromkeys(
        (Verdict.TOO_COARSE, Verdict.TRUNCATED, Verdict.MISSING_PERCENT, Verdict.NEEDLESS_PERCENT), "near"
    ),
}


@dataclass(frozen=True)
class TranscriptLine:
    answer: str  # as it was typed, or the option's label; empty for a hint or a solution
    remark: Markdown


@dataclass(frozen=True)
class StepTranscript:
    prompt: Markdown
    lines: tuple[TranscriptLine, ...]


def format_title(lang: str, assignment: Assignment) -> str:
    """Return the title of `assignment` as plain text, or else one in `lang` with its id."""
    return assignment.title or Translator(lang, "homework").format_plain("untitled", id=assignment.id)


def _describe_entry(
    t: Translator, marked: MarkedExercise, question: Question, graded: GradedEntry
) -> TranscriptLine:
    if graded.grade is None:
        return TranscriptLine("", t(f"remarks.{graded.entry.action}"))
    answer = question.option_labels.get(graded.entry.text, graded.entry.text)
    if mistake := find_mistake(marked, graded):
        return TranscriptLine(answer, t("remarks.mistake", name=Markdown(mistake.format_name(t.lang))))
    return TranscriptLine(answer, t(f"remarks.{VERDICT_KEYS.get(graded.grade.verdict, 'unreadable')}"))


def transcribe_exercise(lang: str, marked: MarkedExercise) -> list[StepTranscript]:
    """Return the steps of `marked` in which the pupil has done something, in `lang`."""
    t, questions = Translator(lang, "homework"), translate_exercise(lang, marked.exercise).questions
    return [
        StepTranscript(
            questions[index].prompt,
            tuple(_describe_entry(t, marked, questions[index], graded) for graded in entries),
        )
        for index, entries in groupby(marked.entries, lambda graded: graded.entry.step_index)
    ]


def format_file_name(lang: str, marked: MarkedHandIn) -> str:
    """Return the name of the hand-in file of `marked`: the pupil's name and the assignment's title."""
    return f"{format_file_stem(marked.hand_in.name, format_title(lang, marked.hand_in.assignment))}.txt"


def export_hand_in(lang: str, marked: MarkedHandIn) -> bytes:
    """Return the hand-in file of `marked`, with comments in `lang` on each question and each answer."""
    t, hand_in = Translator(lang, "homework"), marked.hand_in
    comments: dict[tuple[int, ...], str] = {
        (): t.format_plain(
            "file_header",
            title=format_title(lang, hand_in.assignment),
            name=hand_in.name,
            finished_count=marked.finished_count,
            exercise_count=len(marked.exercises),
        )
    }
    for exercise_index, exercise in enumerate(marked.exercises):
        comments[exercise_index,] = f"{exercise_index + 1}. {get_kind_label(lang, exercise.kind)}"
        texts = (
            f"{'' if line_index else step.prompt}\n→ {': '.join(filter(None, [line.answer, line.remark]))}"
            for step in transcribe_exercise(lang, exercise)
            for line_index, line in enumerate(step.lines)
        )
        comments |= {(exercise_index, index): text.strip() for index, text in enumerate(texts)}
    return serialize_hand_in(hand_in, comments).encode(
        "utf-8-sig"
    )  # a phone's viewer needs the byte order mark
