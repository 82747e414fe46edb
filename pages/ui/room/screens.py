"""The link to this screen for the class, and the way to a link that the room names."""

import time
from dataclasses import dataclass, field
from urllib.parse import urlencode

import streamlit as st

from core.exceptions import DataError
from pages.i18n.translator import load_texts
from pages.runtime import links, query_state, room_session
from pages.runtime.query_state import VIEW
from pages.ui import navigation
from pages.ui.components import share
from pages.ui.page_links import Link

PAGE_ID, CODE_NAME = "room", "code"
ARRIVAL_KEY, ARRIVAL_TIMEOUT_SECONDS = "room_arrival", 30
CLASS_TABLE, COMPETITION_TABLE = "class", "competition"  # values of the parameter `data`


@dataclass(frozen=True)
class _Arrival:
    """A `link` that has been opened, and the URLs that the browser's late requests may still carry."""

    link: Link
    deadline: float
    previous_urls: list[tuple[str, dict[str, str]]] = field(default_factory=list)


def get_page_id() -> str:
    """Return the id of the open page, which is empty for the home page."""
    return query_state.get_screen_id().partition("/")[0]


def find_shareable_link() -> Link | None:
    """Return the link to this screen that the class may see, or None if the view has private parameters."""
    if (page_id := get_page_id()) in ("", PAGE_ID):
        return None
    view_id = query_state.get_raw_params().get(VIEW, navigation.get_view_ids(page_id)[0])
    view_texts = load_texts(page_id)["views"].get(view_id)
    if view_texts is None or view_texts.get("private_params"):
        return None
    params = share.get_shared_params(page_id).items()
    return Link(page_id, {n: text for n, text in params if n not in query_state.DISPLAY_PARAMS or n == "tab"})


def replace_upload(link: Link) -> Link:
    """Return `link` with the class's table in place of the upload. Raise DataError if they differ."""
    if link.params.get("data") != "upload":
        return link
    room = room_session.get_room()
    table_params = links.parse_query(room.state.settings.table_query if room else "")
    if not (table_params and table_params.items() <= link.params.items()):
        raise DataError("table_not_given")
    other_params = {name: text for name, text in link.params.items() if name not in table_params}
    return Link(link.page_id, other_params | {"data": CLASS_TABLE})


def format_link(link: Link) -> str:
    """Return `link` as a relative URL that names its view."""
    return f"{link.page_id}?{urlencode({**link.params, VIEW: link.view.view_id})}"


def parse_link(url: str) -> Link:
    """Return the link for the untrusted `url`, or one to the room's page if it names no view."""
    link = Link.parse(url)
    is_page = link.page_id in navigation.get_page_ids()
    return link if is_page and link.view.view_id in navigation.get_view_ids(link.page_id) else Link(PAGE_ID)


def _get_request_url() -> tuple[str, dict[str, str]]:
    return get_page_id(), st.query_params.to_dict()


def open_link(link: Link) -> None:
    """Before the page runs, give it the parameters of `link`, or else stop the run and switch to its page.

    The caller repeats the call until it returns, since a newer run may interrupt the switch.
    """
    if (arrival := st.session_state.get(ARRIVAL_KEY)) is None or arrival.link != link:
        arrival = st.session_state[ARRIVAL_KEY] = _Arrival(link, time.monotonic() + ARRIVAL_TIMEOUT_SECONDS)
    arrival.previous_urls.append(_get_request_url())
    if link.page_id != get_page_id():
        st.switch_page(f"pages/{link.page_id}.py", query_params={VIEW: link.view.view_id})
    query_state.sync_params({"tab": None, "experiment": None})
    query_state.replace_params(urlencode(link.params))


def confirm_arrival() -> None:
    """Record that the browser has arrived at the last opened link, if this run's request shows that."""
    arrival = st.session_state.get(ARRIVAL_KEY)
    if arrival and (time.monotonic() > arrival.deadline or query_state.is_url_current()):
        del st.session_state[ARRIVAL_KEY]


def request_link(link: Link) -> None:
    """In a callback, have the next run of the whole page open `link`."""
    st.session_state["room_link"] = link


def open_requested_link() -> None:
    """Open the link that `request_link` has named, if any.

    A request that the browser sent before it had arrived at a link would lead away, so that link opens again.
    """
    confirm_arrival()
    arrival = st.session_state.get(ARRIVAL_KEY)
    if link := st.session_state.get("room_link"):
        open_link(link)
        del st.session_state["room_link"]
    elif arrival and _get_request_url() in arrival.previous_urls and not query_state.has_pending_changes():
        open_link(arrival.link)
