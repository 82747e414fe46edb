"""The items of a quiz by lesson, and a question's exercise and texts."""

from dataclasses import dataclass
from functools import cache

from core.practice.catalog import KINDS, generate_exercise
from core.practice.exercise import ChoiceStep, Exercise
from core.practice.grading import Grade, Verdict
from core.practice.quiz import CONCEPT_KIND, Quiz, QuizAnswer, QuizQuestion, get_item_kind, grade_step
from core.practice.rng import StableRandom
from pages.i18n.markdown import Markdown
from pages.i18n.translator import LANGUAGES
from pages.lessons.practice.concepts import Concept, load_concepts
from pages.lessons.practice.labels import Question, TranslatedExercise, translate_exercise
from pages.ui import course, navigation
from pages.ui.page_links import Link


@dataclass(frozen=True)
class TranslatedQuestion:
    """The step at `step_index` of `exercise`. A concept question is an exercise with one step."""

    exercise: Exercise
    translation: TranslatedExercise
    step_index: int

    @property
    def texts(self) -> Question:
        return self.translation.questions[self.step_index]

    @property
    def link(self) -> Link:
        """The link to the view that teaches the question."""
        return Link.parse(self.exercise.lesson_url)


@dataclass(frozen=True)
class Result:
    """A question with the pupil's answer."""

    question: TranslatedQuestion
    answer: QuizAnswer

    @property
    def grade(self) -> Grade:
        return grade_step(self.question.exercise, self.question.step_index, self.answer)

    @property
    def is_correct(self) -> bool:
        return self.grade.verdict == Verdict.CORRECT


@cache
def get_pools() -> dict[str, tuple[str, ...]]:
    """Return each lesson's item ids: its concept questions, and the steps of its kinds of exercise.

    A kind belongs to the lesson that it links to, and to each lesson with a view that links to it.
    """
    pools: dict[str, list[str]] = {lesson: [] for lesson in navigation.get_lesson_ids()}
    for item_id, concept in load_concepts(LANGUAGES[0]).items():
        pools[Link.parse(concept.url).page_id].append(item_id)
    for kind in KINDS:
        exercise = generate_exercise(kind, 0)
        linking_lessons = {view.lesson for view in course.get_path() if view.texts.get("exercise") == kind}
        for lesson in {Link.parse(exercise.lesson_url).page_id, *linking_lessons}:
            pools[lesson] += (f"{kind}.{index}" for index in range(len(exercise.steps)))
    return {lesson: tuple(item_ids) for lesson, item_ids in pools.items()}


@cache
def get_item_ids() -> frozenset[str]:
    """Return the ids of all items."""
    return frozenset().union(*get_pools().values())


def _translate_concept(concept: Concept, seed: int) -> TranslatedQuestion:
    """Return `concept` with its options in the order from `seed`. An option's id is its index."""
    options = StableRandom(f"{CONCEPT_KIND}:{seed}").permute_items(enumerate(concept.options))
    labels = {str(index): Markdown(label) for index, label in options}
    texts = Question(
        prompt=Markdown(concept.question),
        option_labels=labels,
        distractor_feedback={},
        hint=Markdown(),
        solution=Markdown(concept.explanation),
        answer=concept.options[0],
        points=1,
    )
    exercise = Exercise(concept.url, {}, (ChoiceStep(CONCEPT_KIND, "0", tuple(labels)),))
    return TranslatedQuestion(exercise, TranslatedExercise("", Markdown(), (), None, "", (texts,)), 0)


def translate_question(lang: str, question: QuizQuestion) -> TranslatedQuestion:
    """Return the exercise of `question`, and its texts in `lang`."""
    kind = get_item_kind(question.item_id)
    if kind == CONCEPT_KIND:
        return _translate_concept(load_concepts(lang)[question.item_id], question.seed)
    exercise = generate_exercise(kind, question.seed)
    step_index = int(question.item_id.removeprefix(f"{kind}."))
    return TranslatedQuestion(exercise, translate_exercise(lang, exercise), step_index)


def list_results(lang: str, quiz: Quiz) -> list[Result]:
    """Return the result of each answered question of `quiz`, with its texts in `lang`."""
    pairs = zip(quiz.questions, quiz.answers, strict=False)
    return [Result(translate_question(lang, question), answer) for question, answer in pairs]
