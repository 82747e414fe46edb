"""The pupils' sheets, the answer key with solutions, and the class's answer table."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from string import ascii_lowercase

from core.practice.exercise import Exercise, NumberStep, Step
from core.practice.worksheet import Variant
from pages.i18n.translator import Translator
from pages.lessons.practice.labels import Question, TranslatedExercise, translate_exercise
from pages.lessons.practice.sheets.templating import render_template

DOCUMENTS = ("sheets", "key", "answers")
VARIANT_LETTERS = "ABCD"  # with more variants than letters, all are numbered, like a class list
MAX_BLANK_LINE_COUNT = 3
# The answer table's limits: exercises side by side, and characters of an option's label.
MAX_COLUMN_COUNT, MAX_CELL_LENGTH = 10, 16


@dataclass(frozen=True)
class PrintedStep:
    letter: str
    question: Question
    blank_line_count: int  # space for the pupil's calculation
    option_number: int | None  # the 1-based position of the correct option; None for a NumberStep


@dataclass(frozen=True)
class PrintedExercise:
    translation: TranslatedExercise
    steps: tuple[PrintedStep, ...]
    points: int


def _build_printed_step(letter: str, step: Step, question: Question) -> PrintedStep:
    if isinstance(step, NumberStep):
        calculations, option_number = (*step.intermediates, step.answer), None
    else:
        calculations, option_number = step.intermediates, step.options.index(step.answer) + 1
    formula_count = sum(1 for calculation in calculations if calculation.expression.operands)
    return PrintedStep(letter, question, min(formula_count, MAX_BLANK_LINE_COUNT), option_number)


def _build_printed_exercise(lang: str, exercise: Exercise) -> PrintedExercise:
    translation = translate_exercise(lang, exercise)
    steps = map(_build_printed_step, ascii_lowercase, exercise.steps, translation.questions, strict=False)
    return PrintedExercise(translation, tuple(steps), exercise.points)


def render_document(
    document_id: str,
    lang: str,
    title: str,
    mark: str,
    variants: Sequence[Variant],
    variant_count: int,
    *,
    is_duplex: bool = True,
) -> str:
    """Return the HTML of `document_id`, one of `DOCUMENTS`, in `lang` and headed by `title` and `mark`.

    `variants` are the first of a total of `variant_count` variants. With `is_duplex`, each has an even
    number of pages. No template receives the secret or a seed.
    """
    variant_names = (
        VARIANT_LETTERS if variant_count <= len(VARIANT_LETTERS) else map(str, range(1, variant_count + 1))
    )
    exercise_count = len(variants[0])
    table_count = math.ceil(exercise_count / MAX_COLUMN_COUNT)
    return render_template(
        document_id,
        lang,
        title=title.strip() or Translator(lang, "worksheets").format_plain("document.title"),
        mark=mark,
        is_duplex=is_duplex,
        has_multiple_variants=variant_count > 1,
        variants={
            name: [_build_printed_exercise(lang, exercise) for exercise in variant]
            for name, variant in zip(variant_names, variants, strict=False)
        },
        points=sum(exercise.points for exercise in variants[0]),
        column_count=math.ceil(exercise_count / table_count),
        max_cell_length=MAX_CELL_LENGTH,
    )
