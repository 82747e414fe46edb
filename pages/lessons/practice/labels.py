"""Translates an exercise, for the screen and for printed documents.

The Markdown uses only paragraphs, **bold** and inline $LaTeX$. A topic's texts are in
data/text/practice_<topic>.toml, in one table per kind.
"""

import re
from collections.abc import Mapping
from dataclasses import dataclass, replace

from core.practice.catalog import KINDS
from core.practice.exercise import ChoiceStep, Curves, DisplayValue, Exercise, Plot, Scatter, Step
from pages.i18n.latex import format_equation
from pages.i18n.markdown import Markdown
from pages.i18n.translator import Translator


@dataclass(frozen=True)
class Question:
    """The texts of one step."""

    prompt: Markdown
    option_labels: Mapping[str, Markdown]  # by option, in order; empty for a NumberStep
    distractor_feedback: Mapping[str, Markdown]  # by distractor id
    hint: Markdown
    solution: Markdown
    answer: str  # the short form, as plain text
    points: int


@dataclass(frozen=True)
class TranslatedExercise:
    title: str
    statement: Markdown
    table: tuple[tuple[str, ...], ...]  # rows of plain text; the first row and column are headers
    plot: Plot | None  # with plain text instead of ids
    alt_text: str  # describes the plot without revealing an answer
    questions: tuple[Question, ...]


def _insert_nonbreaking_spaces(markdown: str) -> Markdown:
    """Return `markdown` in which "k = 3" and "80 %" cannot wrap. Formulas are left unchanged."""
    return Markdown(
        re.sub(r"(\$[^$]*\$)| = | %", lambda match: match[1] or match[0].replace(" ", "\xa0"), markdown)
    )


def get_topic_label(lang: str, topic: str) -> str:
    """Return the name of `topic` in `lang`."""
    return Translator(lang, f"practice_{topic}").format_plain("name")


def get_kind_label(lang: str, kind: str) -> str:
    """Return the title of `kind` in `lang`."""
    return Translator(lang, f"practice_{KINDS[kind]}").format_plain(f"{kind}.title")


@dataclass(frozen=True)
class _ExerciseTranslator:
    exercise: Exercise
    t: Translator

    def resolve_key(self, key: str) -> str:
        """Return the full key of `key` in the kind's table, or else in the topic's file, or else ""."""
        return next(filter(self.t.find_entry, (f"{self.exercise.kind}.{key}", key)), "")

    def format_value(self, value: DisplayValue) -> str:
        """Return `value` as plain text. A string with no label, such as "A" or "x₁", is unchanged."""
        if isinstance(value, tuple):
            return ("; " if self.t.lang == "de" else ", ").join(map(self.format_value, value))
        if not isinstance(value, str):
            return self.t.format_exact(value)
        key = self.resolve_key(f"labels.{value}")
        return self.t.format_plain(key) if key else value

    def format_text(self, key: str, step: Step | None = None) -> Markdown:
        """Return the text at `key` with the values of the exercise and of `step`, or "" if it is missing."""
        key = self.resolve_key(key)
        raw_values = {**self.exercise.values, **(step.values if step else {})}
        values = {
            name: self.format_value(value) if isinstance(value, str | tuple) else value
            for name, value in raw_values.items()
        }
        return _insert_nonbreaking_spaces(self.t.format_plain(key, **values) if key else "")

    def translate_step(self, step: Step) -> Question:
        """Return the texts of `step`."""
        if isinstance(step, ChoiceStep):
            option_labels = {option: Markdown(self.format_value(option)) for option in step.options}
            calculations, answer = step.intermediates, self.format_value(step.answer)
        else:
            option_labels, calculations = {}, (*step.intermediates, step.answer)
            answer = self.t.format_number(step.answer, step.answer.exact_format_spec)
        # The symbols in a formula are translated by the lesson that defines it.
        lesson_translator = self.t.for_lesson(self.exercise.lesson_url.partition("?")[0])
        equations = (format_equation(lesson_translator, calculation) for calculation in calculations)
        paragraphs = [self.format_text(f"{step.id}.explanation", step), *equations]
        return Question(
            prompt=self.format_text(f"{step.id}.prompt", step),
            option_labels=option_labels,
            distractor_feedback={
                distractor: self.format_text(f"distractors.{distractor}", step)
                for distractor in step.distractors
            },
            hint=self.format_text(f"{step.id}.hint", step),
            solution=Markdown("\n\n".join(filter(None, paragraphs))),
            answer=answer,
            points=step.points,
        )

    def translate_plot(self) -> Plot | None:
        """Return the exercise's plot with translated labels, or None if it has no plot."""
        match plot := self.exercise.plot:
            case Scatter():
                points = tuple(replace(point, label=self.format_value(point.label)) for point in plot.points)
                return replace(plot, points=points)
            case Curves():
                curves = {self.format_value(name): values for name, values in plot.curves.items()}
                x_name, y_name = self.format_value(plot.x_name), self.format_value(plot.y_name)
                return replace(plot, curves=curves, x_name=x_name, y_name=y_name)
        return None


def translate_exercise(lang: str, exercise: Exercise) -> TranslatedExercise:
    """Return all texts of `exercise` in `lang`."""
    translator = _ExerciseTranslator(exercise, Translator(lang, f"practice_{exercise.topic}"))
    return TranslatedExercise(
        title=get_kind_label(lang, exercise.kind),
        statement=translator.format_text("statement"),
        table=tuple(tuple(map(translator.format_value, row)) for row in exercise.table),
        plot=translator.translate_plot(),
        alt_text=translator.format_text("alt") if exercise.plot else "",
        questions=tuple(map(translator.translate_step, exercise.steps)),
    )
