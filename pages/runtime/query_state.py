"""The query parameters, which determine the whole screen. Only this module reads and writes the URL."""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from string import digits
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from core.parameters import ChoiceParameter, Parameter, RepairableValueError, StringParameter
from pages.i18n.translator import LANGUAGES, Translator
from pages.runtime import links, run_context, saved_views, streamlit_patches
from pages.runtime.links import parse_query
from pages.runtime.saved_views import SavedView
from pages.runtime.session import SessionLocal

VIEW = "view"
# These control how the screen is displayed, not what it shows. Reset and experiments keep them.
DISPLAY_PARAMS = ("lang", "tab", "experiment", "projector", "focus", "plan", "slide")
# These carry over from page to page.
STICKY_PARAMS = ("lang", "projector")
# In a link within the app, this adds the view's saved work to the link's own parameters.
RESUME = "resume"
# The query of the screen to compare with. It may contain a drawing.
PIN = StringParameter("pin", max_length=links.MAX_UNPACKED_LENGTH, depends_on=(VIEW,))


@dataclass
class _QueryState:
    params: dict[str, str] = field(default_factory=dict)
    page: str | None = None
    view_id: str | None = None  # under which `params` are saved
    link_params: dict[str, str] | None = None  # what the browser's URL is known to contain
    is_fresh_page: bool = False
    has_pending_changes: bool = False  # a callback changed `params`, and the URL is not yet updated
    replace_count: int = 0
    dependencies: dict[str, tuple[str, ...]] = field(default_factory=dict)
    read_values: dict[str, Any] = field(default_factory=dict)  # in this run
    shown_values: dict[str, Any] = field(default_factory=dict)  # `read_values` of the last finished run
    # A switch of views
    requested_view_id: str | None = None
    inherited_params: dict[str, str] = field(default_factory=dict)  # from the previous view
    unchecked_names: set[str] = field(default_factory=set)  # inherited, and not yet read
    # For the toasts
    invalid_names: list[str] = field(default_factory=list)
    discarded_names: list[str] = field(default_factory=list)
    overwritten_names: list[str] = field(default_factory=list)  # in the view's saved work
    is_link_incomplete: bool = False


_state = SessionLocal("query_state", _QueryState)


def get_language_parameter() -> ChoiceParameter:
    """Return the `lang` parameter, whose default is the browser's language."""
    browser_language = (st.context.locale or "")[:2].lower()
    default = browser_language if browser_language in LANGUAGES else LANGUAGES[0]
    return ChoiceParameter("lang", default, LANGUAGES)


def _select_params(names: Iterable[str]) -> dict[str, str]:
    params = _state.get().params
    return {name: params[name] for name in names if name in params}


def _omit_params(*names: str) -> dict[str, str]:
    return {name: text for name, text in _state.get().params.items() if name not in names}


# The life cycle of a run


def begin_run() -> str:
    """Load `st.query_params`, unless a callback has pending changes. Return the language."""
    run_context.begin_run()
    state = _state.get()
    state.read_values = {}
    saved_views.request_views()
    if streamlit_patches.is_history_navigation():
        _load_url({})
        state.link_params = None  # a response to an earlier run may still overwrite the URL
    elif not state.has_pending_changes:
        _load_url(_select_params(STICKY_PARAMS))
    elif state.requested_view_id:
        _switch_view(state.requested_view_id)
    _expand_params()
    return get_param(get_language_parameter())


def _load_url(sticky_params: dict[str, str]) -> None:
    state = _state.get()
    url_params = st.query_params.to_dict()
    if url_params != state.link_params:
        state.inherited_params = {}
    state.params, state.requested_view_id, state.unchecked_names = sticky_params | url_params, None, set()
    state.has_pending_changes = False


def _expand_params() -> None:
    state = _state.get()
    state.params, is_complete = links.expand_params(state.params)
    state.is_link_incomplete |= not is_complete


def set_page(page: str) -> None:
    """Record that this run shows `page`. Opened from the menu, it returns to the user's last work there."""
    state = _state.get()
    if page == state.page:
        return
    is_from_link = state.page is None or streamlit_patches.is_history_navigation()
    if state.has_pending_changes:  # they belong to the previous page
        _load_url(_select_params(STICKY_PARAMS))
    state.link_params = st.query_params.to_dict() if state.page is None else None
    state.page, state.view_id = page, None
    state.dependencies, state.inherited_params, state.discarded_names = {}, {}, []
    state.is_fresh_page = not streamlit_patches.is_history_navigation() and not _omit_params(*DISPLAY_PARAMS)
    if state.is_fresh_page and not is_from_link and (view_id := saved_views.get_last_view(page)):
        state.params |= saved_views.load_view(page, view_id).params
        state.is_fresh_page, state.has_pending_changes = not _omit_params(*DISPLAY_PARAMS, VIEW), True
    _expand_params()


def finish_run(t: Translator) -> None:
    """Write the parameters to the URL, save them for their view, and report lost ones in toasts."""
    state = _state.get()
    state.params, state.unchecked_names = _omit_params(*state.unchecked_names), set()
    link_params = links.shorten_params(state.params)
    # The request's URL is out of date if the browser sent it before it had received the last one.
    if link_params != st.query_params.to_dict() or link_params != state.link_params:
        st.query_params.from_dict(link_params)
    _save_view()
    _report_losses(t.for_lesson(state.page or "common"))
    run_context.finish_run()
    state.link_params, state.shown_values = link_params, dict(state.read_values)
    state.has_pending_changes = state.is_fresh_page = False


def _report_losses(t: Translator) -> None:
    state = _state.get()
    if names := state.invalid_names:
        run_context.enqueue_toast(t("invalid_params", names=t.join_items(names), n=len(names)))
    if state.is_link_incomplete:
        run_context.enqueue_toast(t("incomplete_link"))
    if sentences := _describe_discarded(t, state.discarded_names):
        run_context.enqueue_toast(" ".join([*sentences, t("undo_hint")]))
    if sentences := _describe_discarded(t, state.overwritten_names):
        run_context.enqueue_toast(" ".join([t("view_overwritten"), *sentences]))
    state.invalid_names, state.discarded_names, state.overwritten_names = [], [], []
    state.is_link_incomplete = False


def _describe_discarded(t: Translator, names: Iterable[str]) -> list[str]:
    """Return a sentence for each of `names` that holds work made by hand. Numbered names share one."""
    keys = dict.fromkeys(f"parameters.{name.rstrip(digits)}.discarded" for name in names)
    return list(dict.fromkeys(t(key) for key in keys if t.find_entry(key)))


def _list_changed_names(old: Mapping[str, str], new: Mapping[str, str]) -> list[str]:
    return [name for name, text in old.items() if text and text != new.get(name)]


def override_params(query: str) -> AbstractContextManager[None]:
    """Return a context manager within which this thread sees the parameters of `query`."""
    return _state.override_with(_QueryState(parse_query(query), _state.get().page))


# Each view keeps its own work


def set_view(view_id: str) -> None:
    """Record that this run's parameters are the work of `view_id`."""
    state = _state.get()
    if RESUME in state.params:
        _resume_view(view_id)
    if state.view_id == view_id:
        return
    state.view_id, state.discarded_names = view_id, []  # the previous view keeps what it had
    saved = saved_views.load_view(state.page or "", view_id)
    if saved.has_own_work and not streamlit_patches.is_history_navigation():
        state.overwritten_names = _list_changed_names(saved.params, state.params)


def _resume_view(view_id: str) -> None:
    """Put the work saved for `view_id` under the link's parameters. Without either, the page is fresh."""
    state = _state.get()
    saved = saved_views.load_view(state.page or "", view_id)
    state.params = (saved.params if saved.has_own_work else {}) | _omit_params(RESUME)
    state.is_fresh_page, state.has_pending_changes = not _omit_params(*DISPLAY_PARAMS, VIEW), True
    _expand_params()


def request_view(view_id: str) -> None:
    """In a callback, switch to `view_id` once the other callbacks have applied their changes."""
    keep_params()
    _state.get().requested_view_id = view_id


def _switch_view(view_id: str) -> None:
    """Load the work saved for `view_id` or, if there is none, let it inherit the current parameters."""
    state = _state.get()
    _save_view()
    saved = saved_views.load_view(state.page or "", view_id)
    # A view that has only inherited its dataset still keeps it, rather than returning to its default.
    is_restored = saved.has_own_work or ("data" in saved.params and "data" not in state.params)
    params = saved.params if is_restored else _omit_params(*DISPLAY_PARAMS, PIN.name, VIEW)
    state.params = _select_params(DISPLAY_PARAMS) | params | {VIEW: view_id}
    state.inherited_params = {} if saved.has_own_work else params
    state.unchecked_names, state.requested_view_id = set() if is_restored else set(params), None
    state.view_id, state.discarded_names = view_id, []


def _save_view() -> None:
    state = _state.get()
    if state.page and state.view_id:
        has_own_work = not _omit_params(*DISPLAY_PARAMS, VIEW).items() <= state.inherited_params.items()
        saved_views.save_view(
            state.page, state.view_id, SavedView(_omit_params(*DISPLAY_PARAMS), has_own_work)
        )
        if has_own_work:
            state.inherited_params = {}


def _check_inherited(parameter: Parameter) -> None:
    """Remove the inherited `parameter` if anything that it depends on had another value in its own view."""
    state = _state.get()
    state.unchecked_names.remove(parameter.name)
    names = (*parameter.depends_on, *state.dependencies.get(parameter.name, ()))
    if any(state.read_values.get(name) != state.shown_values.get(name) for name in names):
        state.params.pop(parameter.name, None)


def is_inherited(name: str) -> bool:
    """Return whether the parameter `name` comes from the previous view, and has not been read yet."""
    return name in _state.get().unchecked_names


# Reading


def get_param[T](parameter: Parameter[T]) -> T:
    """Return the value of `parameter`. An invalid value gives its replacement, or else the default."""
    state = _state.get()
    if is_inherited(parameter.name):
        _check_inherited(parameter)
    state.dependencies[parameter.name] = parameter.depends_on
    state.read_values[parameter.name] = value = _parse_param(parameter)
    return value


def _parse_param[T](parameter: Parameter[T]) -> T:
    state = _state.get()
    if parameter.name not in state.params:
        return parameter.default
    try:
        return parameter.parse(state.params[parameter.name])
    except ValueError as error:
        if not state.has_pending_changes:  # otherwise another control has just invalidated the value
            state.invalid_names.append(parameter.name)
        if isinstance(error, RepairableValueError):
            state.params[parameter.name] = parameter.serialize(error.replacement)
            return error.replacement
        del state.params[parameter.name]
        return parameter.default


def get_raw_params() -> Mapping[str, str]:
    """Return all parameters as unparsed text."""
    return _state.get().params


def get_read_params() -> dict[str, str | None]:
    """Return the text of each parameter that this run has read so far, or None where it is not set."""
    state = _state.get()
    return {name: state.params.get(name) for name in state.read_values}


def find_changed_names() -> set[str]:
    """Return the names read so far whose values differ from the last run's, apart from `DISPLAY_PARAMS`."""
    state = _state.get()
    changed = {name for name, value in state.read_values.items() if state.shown_values.get(name) != value}
    return changed.difference(DISPLAY_PARAMS)


def get_replace_count() -> int:
    """Return the number of calls of `replace_params` in this session."""
    return _state.get().replace_count


def is_url_current() -> bool:
    """Return whether the browser sent this run's request after it had received the last change of the URL."""
    return st.query_params.to_dict() == _state.get().link_params


def has_pending_changes() -> bool:
    """Return whether this run's parameters come from a callback, and not from the request's URL."""
    return _state.get().has_pending_changes


def get_screen_id() -> str:
    """Return a text that identifies the page and its view."""
    state = _state.get()
    return f"{state.page}/{state.params.get(VIEW, '')}"


def matches_query(query: str) -> bool:
    """Return whether the parameters equal those of `query`, apart from `DISPLAY_PARAMS` and the pin."""
    return _omit_params(*DISPLAY_PARAMS, PIN.name) == parse_query(query)


def is_fresh_page() -> bool:
    """Return whether the user has just opened this page, with every parameter at its default."""
    return _state.get().is_fresh_page


# Writing


def sync_params(texts: Mapping[str, str | None]) -> None:
    """During a run, write `texts` that the screen already shows. None removes a parameter."""
    state = _state.get()
    state.params = {name: text for name, text in (state.params | dict(texts)).items() if text is not None}
    state.unchecked_names -= texts.keys()


def keep_params() -> None:
    """In a callback, ignore the request's URL, which may be one change behind."""
    _state.get().has_pending_changes = True


def update_params(texts: Mapping[str, str | None]) -> None:
    """In a callback, write `texts` and reset the parameters that depend on them. None removes a parameter."""
    state = _state.get()
    dependents = [name for name, names in state.dependencies.items() if not texts.keys().isdisjoint(names)]
    state.discarded_names += [name for name in dependents if state.params.get(name) and name not in texts]
    sync_params(dict.fromkeys(dependents) | dict(texts))
    keep_params()


def set_param[T](parameter: Parameter[T], value: T) -> None:
    """In a callback, set `parameter` to `value`."""
    update_params({parameter.name: parameter.serialize(value)})


def replace_params(query: str, keep: Sequence[str] = ()) -> None:
    """In a callback, replace all parameters with those of `query`, except `DISPLAY_PARAMS` and `keep`."""
    state = _state.get()
    params = _select_params((*DISPLAY_PARAMS, *keep)) | parse_query(query)
    state.discarded_names += _list_changed_names(state.params, params)
    state.params, state.inherited_params, state.unchecked_names = params, {}, set()
    state.replace_count += 1
    keep_params()


def toggle_pin() -> None:
    """In a callback, pin the current screen or remove the pin. "default" stands for an empty query."""
    update_params(
        {PIN.name: None if get_param(PIN) else urlencode(_omit_params(*DISPLAY_PARAMS)) or "default"}
    )
