"""A teacher's own lesson, and its encoding in the parameter `plan`. An encoded lesson is untrusted."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from urllib.parse import urlencode

from core.exceptions import DataError
from pages.runtime import links, query_state
from pages.ui import course, glossary, navigation
from pages.ui.course import CourseView
from pages.ui.next_links import EXERCISE_PAGE_ID
from pages.ui.page_links import Link

PREFIX, VERSION = "own", "1."
MAX_SCREEN_COUNT, MAX_TITLE_LENGTH, MAX_SENTENCE_LENGTH = 30, 80, 200
# While a slide plays, the URL holds the encoded lesson and that slide's own parameters.
MAX_LINK_LENGTH = links.MAX_QUERY_LENGTH - 500
# The player or the viewer sets these. Streamlit raises an exception for a link with the last two.
EXCLUDED_PARAMS = {*query_state.DISPLAY_PARAMS, query_state.RESUME, "embed", "embed_options"} - {
    "tab",
    "experiment",
}


@dataclass(frozen=True)
class Screen:
    link: Link
    sentence: str  # plain text

    @property
    def url(self) -> str:
        """The relative URL of `link`."""
        return f"{self.link.page_id}?{urlencode(self.link.params)}"


@dataclass(frozen=True)
class OwnLesson:
    title: str = ""  # plain text
    screens: tuple[Screen, ...] = ()

    def with_screens(self, start: int, stop: int, *screens: Screen) -> OwnLesson:
        """Return a copy in which `screens` replace those from index `start` to before `stop`."""
        return replace(self, screens=(*self.screens[:start], *screens, *self.screens[stop:]))


def normalize_text(text: str) -> str:
    """Return `text` as one line with single spaces."""
    return " ".join(text.split())


def is_allowed_view(view: CourseView) -> bool:
    """Return whether `view` is for pupils: a view on the course's path, an exercise or the glossary."""
    if view.lesson in (EXERCISE_PAGE_ID, glossary.PAGE_ID):
        return view.view_id in navigation.get_view_ids(view.lesson) and not view.texts.get("private_params")
    return view in course.get_path()


def create_screen(view: CourseView, params: Mapping[str, str], sentence: str) -> Screen:
    """Return the screen of `view` with `sentence` and `params`, less those that belong to the viewer."""
    kept_params = {name: text for name, text in params.items() if name.lower() not in EXCLUDED_PARAMS}
    return Screen(Link(view.lesson, kept_params | {query_state.VIEW: view.view_id}), normalize_text(sentence))


def encode_lesson(lesson: OwnLesson) -> str:
    """Return `lesson` as URL-safe text. Raise DataError if it has too many screens or characters."""
    if len(lesson.screens) > MAX_SCREEN_COUNT:
        raise DataError("too_many_screens", limit=MAX_SCREEN_COUNT)
    fields = {"title": lesson.title}
    for number, screen in enumerate(lesson.screens, 1):
        fields |= {f"link{number}": screen.url, f"text{number}": screen.sentence}
    plan_id = PREFIX + VERSION + links.pack_params(fields)
    if len(plan_id) + max((len(screen.url) for screen in lesson.screens), default=0) > MAX_LINK_LENGTH:
        raise DataError("lesson_too_long")
    return plan_id


def _decode_screen(url: str, sentence: str) -> Screen:
    link = Link.parse(url)
    view = CourseView(link.page_id, link.params.get(query_state.VIEW, ""))
    if not is_allowed_view(view):
        raise DataError("unknown_screen")
    if len(sentence) > MAX_SENTENCE_LENGTH or len(url) > MAX_LINK_LENGTH:
        raise DataError("damaged_lesson")
    return create_screen(view, link.params, sentence)


def decode_lesson(plan_id: str) -> OwnLesson:
    """Return the lesson that `encode_lesson` made `plan_id` of. Raise DataError if there is none."""
    is_readable = plan_id.startswith(PREFIX + VERSION) and len(plan_id) <= MAX_LINK_LENGTH
    fields = links.unpack_params(plan_id.removeprefix(PREFIX + VERSION)) if is_readable else None
    if (
        not fields
        or len(fields) > 1 + 2 * MAX_SCREEN_COUNT
        or len(fields.get("title", "")) > MAX_TITLE_LENGTH
    ):
        raise DataError("damaged_lesson")
    numbers = range(1, len(fields) // 2 + 1)
    screens = (_decode_screen(fields.get(f"link{n}", ""), fields.get(f"text{n}", "")) for n in numbers)
    return OwnLesson(normalize_text(fields.get("title", "")), tuple(screens))
