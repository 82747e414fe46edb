"""The double lessons of data/text/course.toml as slideshows."""

from dataclasses import dataclass

from core.parameters import BoolParameter
from pages.i18n.markdown import Markdown
from pages.i18n.translator import Translator, load_texts
from pages.runtime.query_state import VIEW
from pages.ui import course
from pages.ui.page_links import Link
from pages.ui.player import Slide, Slideshow

LIVE_SLIDE_COUNT = 2  # the question and the answer
HOMEWORK_ONLY = BoolParameter("homework", False)


@dataclass(frozen=True)
class PlanStep:
    minutes: int
    slides: tuple[Slide, ...]
    is_live: bool  # then the first slide asks a question, and the second answers it


def list_steps(lang: str, plan_id: str) -> list[PlanStep]:
    """Return the steps of the double lesson `plan_id` in language `lang`."""
    steps = []
    for step_index, step in enumerate(load_texts(course.PAGE_ID)["views"][plan_id]["steps"]):
        is_live, source = step.get("live", False), f"{course.PAGE_ID}/views.{plan_id}.steps.{step_index}"
        slides = tuple(
            Slide(
                Link.parse(slide["link"]),
                Markdown(slide[lang]),
                is_live and index < LIVE_SLIDE_COUNT,
                question_source=f"{source}.slides.{index}" if "choices" in slide else "",
                room_action=slide.get("room", ""),
            )
            for index, slide in enumerate(step["slides"])
        )
        steps.append(PlanStep(step["minutes"], slides, is_live))
    return steps


def build_slideshow(lang: str, plan_id: str) -> Slideshow:
    """Return the slides of the steps of `plan_id` in language `lang`, followed by its homework."""
    overview = Link(course.PAGE_ID, {VIEW: plan_id})
    homework_text = Translator(lang, course.PAGE_ID)("plan.homework_slide")
    homework = Slide(overview.with_params({HOMEWORK_ONLY.name: "1"}), homework_text)
    slides = (slide for step in list_steps(lang, plan_id) for slide in step.slides)
    return Slideshow(plan_id, (*slides, homework), overview)


def find_slideshow(lang: str, plan_id: str) -> Slideshow | None:
    """Return what `build_slideshow` does for `lang` and `plan_id`, or None if there is no such plan."""
    return build_slideshow(lang, plan_id) if plan_id in course.get_views_by_plan() else None
