"""Try this: the user predicts, the experiment sets the screen, and the outcome explains it.

An experiment is an entry under `experiments` in the lesson's texts: a `query`, a `question`, `choices`,
the 1-based `correct_choice`, and an `outcome` whose placeholders take the screen's numbers.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import partial
from typing import Any

import streamlit as st

from core.parameters import ChoiceParameter
from pages.i18n.markdown import Markdown
from pages.i18n.translator import Translator
from pages.runtime import query_state
from pages.runtime.links import parse_query
from pages.ui import controls, display_mode
from pages.ui.page_links import Link
from pages.ui.room import questions

FactsGetter = Callable[[], Mapping[str, Any]]


@dataclass
class _ExperimentState:
    """One lesson's experiments in one session. The dictionaries are keyed by experiment id."""

    guesses: dict[str, int | None] = field(default_factory=dict)
    facts: dict[str, Mapping[str, Any]] = field(default_factory=dict)
    running_id: str | None = None
    is_outcome_hidden: bool = False  # on a projector, until the teacher reveals it

    def reveal_outcome(self) -> None:
        self.is_outcome_hidden = False


def _get_state(t: Translator) -> _ExperimentState:
    return st.session_state.setdefault(f"experiments-{t.lesson}", _ExperimentState())


def _format_outcome(t: Translator, experiment_id: str) -> str:
    prefix, state = f"experiments.{experiment_id}", _get_state(t)
    guess, correct_choice = state.guesses.get(experiment_id), t.find_entry(f"{prefix}.correct_choice")
    if display_mode.is_projector_mode() or not guess:  # a class has no single guess
        choices = t.find_entry(f"{prefix}.choices")[t.lang]
        verdict = t("try.answer", choice=Markdown(choices[correct_choice - 1]))
    else:
        verdict = t("try.correct" if guess == correct_choice else "try.incorrect")
    return f"**{verdict}** {t(f'{prefix}.outcome', **state.facts[experiment_id])}"


def render_outcome(t: Translator, get_facts: FactsGetter) -> None:
    """Render the running experiment's outcome, filled in from `get_facts`, if the URL matches its query."""
    slot = st.container(key="outcome-slot")  # always present, so that the tabs keep their position
    state = _get_state(t)
    if (key := questions.find_revealed_key(t.lesson)) and key.startswith("experiments."):
        state.running_id, state.is_outcome_hidden = key.removeprefix("experiments."), False
    experiment_id = state.running_id
    if not experiment_id or not query_state.matches_query(t.find_entry(f"experiments.{experiment_id}.query")):
        return
    with slot.container(key="outcome", horizontal=True, vertical_alignment="center", wrap=False):
        if display_mode.is_projector_mode() and state.is_outcome_hidden:
            st.markdown(t(f"experiments.{experiment_id}.question"), width="stretch")
            st.button(t("try.reveal"), key="reveal", type="primary", on_click=state.reveal_outcome)
        else:
            state.facts[experiment_id] = get_facts()
            st.markdown(_format_outcome(t, experiment_id))


def _run_experiment(t: Translator, experiment_id: str, guess: int | None) -> None:
    state = _get_state(t)
    state.guesses[experiment_id], state.running_id = guess, experiment_id
    query_state.replace_params(t.find_entry(f"experiments.{experiment_id}.query"))
    if display_mode.is_projector_mode():
        state.is_outcome_hidden = True
        query_state.update_params({"tab": None})


def _render_question(t: Translator, experiment_id: str) -> int | None:
    """Render the choices and return the 1-based number of the selected one."""
    choices = dict(enumerate(t.find_entry(f"experiments.{experiment_id}.choices")[t.lang], start=1))
    previous_guess = _get_state(t).guesses.get(experiment_id)
    return st.radio(
        t(f"experiments.{experiment_id}.question"),
        choices,
        index=previous_guess - 1 if previous_guess else None,
        format_func=choices.__getitem__,
        key=f"guess-{experiment_id}-{t.lang}",
    )


def _render_ask_button(t: Translator, experiment_id: str, *, has_clicker: bool = False) -> None:
    key = f"experiments.{experiment_id}"
    link = Link(t.lesson, parse_query(t.find_entry(f"{key}.query")))
    questions.render_ask_button(t, f"{t.lesson}/{key}", link, has_clicker=has_clicker)


def render_cards(t: Translator) -> None:
    """Render a card for each of the lesson's experiments. Each requires a guess before it runs."""
    grid = st.grid(2, min_column_width=320)
    for experiment_id in t.find_entry("experiments"):
        with grid.container(border=True, height="stretch"):
            st.subheader(t(f"experiments.{experiment_id}.title"), anchor=False)
            guess = _render_question(t, experiment_id)
            on_click = partial(_run_experiment, t, experiment_id, guess)
            label = t("try.run" if guess else "try.predict")
            with st.container(horizontal=True):
                st.button(label, key=f"run-{experiment_id}", disabled=not guess, on_click=on_click)
                _render_ask_button(t, experiment_id)
            if experiment_id in _get_state(t).facts:
                st.markdown(_format_outcome(t, experiment_id))


def render_selected_experiment(t: Translator) -> None:
    """Render one experiment for a projector. A class has no single guess, so it runs without one."""
    labels = {key: t(f"experiments.{key}.title") for key in t.find_entry("experiments")}
    parameter = ChoiceParameter("experiment", next(iter(labels)), tuple(labels))
    buttons = partial(st.pills, options=list(labels), format_func=labels.get, required=True)
    experiment_id = controls.render_control(
        t, parameter, label=t("tabs.try"), widget=buttons, label_visibility="collapsed"
    )
    on_click = partial(_run_experiment, t, experiment_id, _render_question(t, experiment_id))
    with st.container(horizontal=True):
        st.button(t("try.run"), key=f"run-{experiment_id}", type="primary", on_click=on_click)
        _render_ask_button(t, experiment_id, has_clicker=True)
