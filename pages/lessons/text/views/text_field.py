"""The field in which the user types, and the choice of a text source that follows the language."""

from collections.abc import Callable, Mapping
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from core.parameters import StringParameter
from pages.i18n.translator import Translator
from pages.runtime import query_state
from pages.runtime.cache import call_cached, call_private_cached
from pages.ui import controls
from pages.ui.stylesheets import inject_lesson_stylesheet

TYPING_DELAY = "400ms"


def prepare_page(t: Translator) -> None:
    """Inject the lesson's styles, and write the language into the URL, since the default texts follow it."""
    inject_lesson_stylesheet("text")
    query_state.sync_params({"lang": t.lang})


def create_row() -> DeltaGenerator:
    """Return the container above the charts, for the field and its buttons."""
    return st.container(key="text-field", horizontal=True, gap="xsmall")


def get_cache(parameter: StringParameter) -> Callable[..., Any]:
    """Return the cache for results on the text of `parameter`. Typing must not evict a class's results."""
    return call_cached if query_state.get_param(parameter) == parameter.default else call_private_cached


def select_text(t: Translator, parameter: StringParameter, source_params: Mapping[str, str]) -> str:
    """Render the field for `parameter`, and return its text.

    Typing also writes `source_params`, so that the user's text keeps its model when the language changes.
    """

    def set_text(text: str) -> None:
        query_state.sync_params(source_params)
        query_state.set_param(parameter, text)

    return controls.render_control(
        t,
        parameter,
        widget=st.text_input,
        set_value=set_text,
        max_chars=parameter.max_length,
        placeholder=t.format_plain(f"parameters.{parameter.name}.label"),
        label_visibility="collapsed",
        autocomplete="off",
        icon=":material/edit:",
        live=TYPING_DELAY,
    )
