"""A step of an exercise as a gap in Moodle's cloze syntax, such as {1:NUMERICAL:=0.875:0~%0%0.7:0#Recall}."""

from collections.abc import Iterable, Iterator, Sequence

from markupsafe import Markup

from core.practice.answer_ranges import BOUND_DECIMALS, AnswerRange
from core.practice.exercise import ChoiceStep, Step
from core.practice.grading import Grade, Verdict, grade_choice
from pages.i18n.translator import Translator
from pages.lessons.practice.labels import Question
from pages.lessons.practice.sheets.markdown_html import render_tex_inline

# Moodle decodes entities once after it has split a gap, so these cannot end an alternative or the gap.
ENTITIES = {ord(character): f"&#{ord(character)};" for character in '&<>"{}~#\\'}


def _encode_text(markdown: str) -> str:
    """Return `markdown` as HTML that is safe within a gap."""
    return str(render_tex_inline(markdown)).translate(ENTITIES)


def _format_decimal(number: float) -> str:
    """Return `number` with a point and an ASCII minus. Moodle would import 0,875 as 875."""
    return f"{number:z.{BOUND_DECIMALS + 1}f}".rstrip("0").rstrip(".")


def _format_alternative(t: Translator, question: Question, answer: str, grade: Grade) -> str:
    """Return the alternative that gives the encoded `answer` to `question` its `grade` and its feedback."""
    if grade.verdict == Verdict.CORRECT:
        return f"={answer}"
    if grade.verdict == Verdict.INCORRECT:
        feedback = question.distractor_feedback.get(grade.distractor, "")
    else:
        feedback = t(f"moodle.feedback.{grade.verdict}")
    return f"%0%{answer}#{_encode_text(feedback)}" if feedback else f"%0%{answer}"


def _iter_numbers(ranges: Iterable[AnswerRange]) -> Iterator[tuple[str, Grade]]:
    for answer_range in ranges:
        low, high = answer_range.low, answer_range.high
        yield f"{_format_decimal((low + high) / 2)}:{_format_decimal((high - low) / 2)}", answer_range.grade


def _iter_options(step: ChoiceStep, question: Question) -> Iterator[tuple[str, Grade]]:
    for option, label in question.option_labels.items():
        yield _encode_text(label), grade_choice(step, option)


def format_gap(t: Translator, step: Step, question: Question, ranges: Sequence[AnswerRange]) -> Markup:
    """Return the gap for `step`, with the texts in `question` and, for a number, the grades in `ranges`."""
    if isinstance(step, ChoiceStep):
        gap_type, answers = "MULTICHOICE_V", _iter_options(step, question)
    else:
        gap_type, answers = "NUMERICAL", _iter_numbers(ranges)
    alternatives = "~".join(_format_alternative(t, question, answer, grade) for answer, grade in answers)
    return Markup(f"{{{step.points}:{gap_type}:{alternatives}}}")
