"""Plays a slideshow: a list of links, each with a text. The URL names the slideshow and the open slide."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import streamlit as st

from core.parameters import IntParameter, StringParameter
from pages.i18n.markdown import Markdown
from pages.i18n.translator import Translator
from pages.runtime import links, query_state, room_session
from pages.ui import page_links
from pages.ui.components import clicker
from pages.ui.page_links import Link
from pages.ui.room import collection, questions, screens

PLAN, SLIDE_NAME = StringParameter("plan", max_length=links.MAX_QUERY_LENGTH), "slide"


@dataclass(frozen=True)
class Slide:
    link: Link
    text: Markdown
    is_fixed: bool = False  # `text` is about exactly this screen: no saved work, and no steps of the clicker
    question_source: str = ""  # of a question for the room, which the next slide answers
    room_action: str = ""  # "collect" or "competition"


@dataclass(frozen=True)
class Slideshow:
    id: str  # the value of `PLAN`
    slides: Sequence[Slide]
    overview: Link

    def build_link(self, index: int) -> Link:
        """Return the link that plays the slide at `index`. A link to a bare view keeps that view's work."""
        slide = self.slides[index]
        link = slide.link
        if link.params.keys() <= {query_state.VIEW} and not slide.is_fixed:
            link = page_links.build_view_link(link.view)
        return link.with_params(self.get_position_params(index))

    def get_position_params(self, index: int) -> dict[str, str]:
        """Return the query parameters that name the slide at `index`."""
        return {PLAN.name: self.id, SLIDE_NAME: str(index + 1)}


@dataclass(frozen=True)
class Position:
    """The open slide of a slideshow."""

    slideshow: Slideshow
    index: int

    @property
    def slide(self) -> Slide:
        return self.slideshow.slides[self.index]

    def find_link(self, offset: int) -> Link | None:
        """Return the link to the slide `offset` slides on, or None beyond either end."""
        index = self.index + offset
        return self.slideshow.build_link(index) if 0 <= index < len(self.slideshow.slides) else None


def find_position(find_slideshow: Callable[[str], Slideshow | None]) -> Position | None:
    """Return the position that the URL names, if `find_slideshow` returns a slideshow for its `PLAN`."""
    if PLAN.name not in query_state.get_raw_params():
        return None
    if not (slideshow := find_slideshow(query_state.get_param(PLAN))):
        return None
    return Position(
        slideshow, query_state.get_param(IntParameter(SLIDE_NAME, 1, 1, len(slideshow.slides))) - 1
    )


def _render_room_action(t: Translator, position: Position) -> None:
    """Render the button with which the slide at `position` uses the live room, if it does."""
    slide = position.slide
    if slide.question_source and (answer_link := position.find_link(1)):
        questions.render_ask_button(t, slide.question_source, answer_link, has_clicker=True)
    elif slide.room_action == "collect":
        collection.render_collect_button(t, has_clicker=True)
    elif slide.room_action and not room_session.get_membership():
        link = Link(screens.PAGE_ID, {query_state.VIEW: slide.room_action})
        page_links.render_link(link, link.view.format_name(t), key="link-room-action")


def render_bar(t: Translator, position: Position) -> None:
    """Render the text of the slide at `position`, with links to its neighbors and to the overview."""
    slideshow, number, count = position.slideshow, position.index + 1, len(position.slideshow.slides)

    def render_neighbor(name: str, offset: int, key: str) -> None:
        link = position.find_link(offset)
        page_links.render_link(link or slideshow.overview, t(f"player.{name}"), key=key, disabled=not link)

    with st.container(key="player", horizontal=True, vertical_alignment="center", gap="xsmall"):
        st.container(key="slide-text").markdown(position.slide.text)
        _render_room_action(t, position)
        render_neighbor("previous", -1, "link-previous-slide")
        description = t("player.overview", number=number, count=count)
        page_links.render_link(slideshow.overview, f"{number}/{count}", key="slide-number", help=description)
        render_neighbor("next", 1, "link-primary-next-slide")


def render_clicker(position: Position) -> None:
    """Let the keyboard move on from `position`. Call it after the view: keys are ignored until then."""
    data: dict[str, object] = {
        "params": position.slideshow.get_position_params(position.index),
        "isFixed": position.slide.is_fixed,
    }
    clicker.render_listener("clicker", data)
