"""Loads style sheets and scripts, and expands the aliases that they use for Streamlit's DOM."""

import re
from functools import cache
from pathlib import Path

import streamlit as st

STYLES_DIRECTORY = Path(__file__).with_name("styles")
ALIAS_PATTERN = re.compile(r":--[a-z-]+")


@cache
def load_selector_aliases() -> dict[str, str]:
    """Return the selector of each alias that styles/streamlit.css declares."""
    source = (STYLES_DIRECTORY / "streamlit.css").read_text(encoding="utf-8")
    return dict(re.findall(rf"^@custom-selector ({ALIAS_PATTERN.pattern}) (.+);$", source, re.MULTILINE))


@cache
def load_asset(path: Path) -> str:
    """Return the CSS or JavaScript file at `path`, with each selector alias expanded."""
    aliases = load_selector_aliases()
    return ALIAS_PATTERN.sub(lambda alias: aliases[alias[0]], path.read_text(encoding="utf-8"))


def inject_stylesheets(*paths: Path) -> None:
    """Add the style sheets at `paths` to the page, as one element."""
    st.html(f"<style>{''.join(map(load_asset, paths))}</style>")


def inject_lesson_stylesheet(lesson: str) -> None:
    """Add the style.css of `lesson` to the page."""
    inject_stylesheets(Path(__file__).parents[1] / "lessons" / lesson / "style.css")
