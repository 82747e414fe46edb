"""The list of pages and the menu. A page is an entry script with a text file of the same name."""

from copy import copy
from functools import cache
from pathlib import Path
from typing import Literal

import streamlit as st

from pages.i18n.translator import Translator, load_texts

PAGES_DIRECTORY = Path(__file__).parents[1]


@cache
def get_sections() -> dict[str, tuple[str, ...]]:
    """Return the page ids of each menu section, as `menu` in each page's texts orders them."""
    page_ids = (path.stem for path in PAGES_DIRECTORY.glob("[!_]*.py"))
    menus = {page_id: menu for page_id in page_ids if (menu := load_texts(page_id).get("menu"))}
    ordered = sorted(menus, key=lambda page_id: menus[page_id]["position"])
    return {
        section: tuple(page_id for page_id in ordered if menus[page_id]["section"] == section)
        for section in load_texts("common")["sections"]
    }


def get_page_ids() -> tuple[str, ...]:
    """Return the ids of all pages but the home page, in menu order."""
    return tuple(page_id for page_ids in get_sections().values() for page_id in page_ids)


def get_lesson_ids() -> tuple[str, ...]:
    """Return the ids of the pages that have a figure, tabs and experiments."""
    return tuple(page_id for page_id in get_page_ids() if "experiments" in load_texts(page_id))


def get_view_ids(page_id: str) -> tuple[str, ...]:
    """Return the view ids of `page_id`. The first is the default."""
    return tuple(load_texts(page_id)["views"])


@cache
def _create_pages(lang: str) -> dict[str, list[st.Page]]:
    """Return the pages by section title, in language `lang`. Creating one looks for its file."""
    t = Translator(lang)
    home_page = st.Page("pages/home.py", title=t("home"), default=True)
    pages: dict[str, list[st.Page]] = {t("sections.start"): [home_page]}
    for section, page_ids in get_sections().items():
        for page_id in page_ids:
            page = st.Page(f"pages/{page_id}.py", title=Translator(lang, page_id)("name"))
            pages.setdefault(t(f"sections.{section}"), []).append(page)
    return pages


def render_menu(lang: str, position: Literal["top", "hidden"] = "top") -> st.Page:
    """Render the menu in language `lang` at `position`, and return the selected page."""
    # Streamlit marks the selected page, so each run needs its own copies.
    pages = {section: list(map(copy, pages)) for section, pages in _create_pages(lang).items()}
    return st.navigation(pages, position=position, expanded=True)
