"""Names the typical mistakes behind wrong answers, from data/text/mistakes.toml."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cache

from core.practice.answers import GradedEntry
from core.practice.homework.marking import MarkedExercise
from core.practice.lesson_links import get_general_lesson_url
from pages.i18n.translator import Translator, load_texts
from pages.lessons.practice.labels import translate_exercise


@dataclass(frozen=True)
class Mistake:
    """A typical mistake. The other fields locate one occurrence, and do not count in a comparison."""

    id: str  # a key under `mistakes` in the texts, or else "<kind>.<distractor>"
    marked: MarkedExercise = field(compare=False)
    step_index: int = field(compare=False)
    distractor: str = field(compare=False)

    @property
    def lesson_url(self) -> str:
        """The view that explains the mistake, without any pupil's numbers."""
        texts = load_texts("mistakes")["mistakes"].get(self.id, {})
        return texts.get("link") or get_general_lesson_url(self.marked.exercise)

    def format_name(self, lang: str, pupil_count: int = 1) -> str:
        """Return what `pupil_count` pupils do, such as "swap precision and recall", in `lang`."""
        t = Translator(lang, "mistakes")
        if self.id in load_texts("mistakes")["mistakes"]:
            return t.format_plain(f"mistakes.{self.id}.name", n=pupil_count)
        translation = translate_exercise(lang, self.marked.exercise)
        feedback = translation.questions[self.step_index].distractor_feedback[self.distractor]
        return t.format_plain("unnamed", n=pupil_count, exercise=translation.title, feedback=feedback)


@cache
def _load_mistake_ids() -> dict[str, str]:
    mistakes = load_texts("mistakes")["mistakes"].items()
    return {distractor: id_ for id_, texts in mistakes for distractor in texts["distractors"]}


def find_mistake(marked: MarkedExercise, graded: GradedEntry) -> Mistake | None:
    """Return the typical mistake behind the entry `graded` of `marked`, if it shows one."""
    if not (graded.grade and graded.grade.distractor):
        return None
    key = f"{marked.kind}.{graded.grade.distractor}"
    return Mistake(
        _load_mistake_ids().get(key, key), marked, graded.entry.step_index, graded.grade.distractor
    )


def list_mistakes(marked_exercises: Iterable[MarkedExercise]) -> list[Mistake]:
    """Return each typical mistake in `marked_exercises` once, in the order of its first occurrence."""
    mistakes = (find_mistake(marked, graded) for marked in marked_exercises for graded in marked.entries)
    return list(dict.fromkeys(filter(None, mistakes)))
