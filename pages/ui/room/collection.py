"""Collect: each member submits a view's parameters, and the view shows the submissions to the host.

A view takes part through the table `views.<view>.collect` in its lesson's texts:

- `params`: the parameters that are a member's work.
- `fixed`: those that are sent to the class, and must be unchanged for a submission.
- `initial`: those that are sent too, and may be changed.
- `personal`: a parameter that is set to the member's number, counted from 1 up to `personal_count` and again.
- `limit`: the number of submissions for each member. With the default of 1, a new one replaces the last.
- `reveal`: the label of the host's button that closes the collection.
"""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from core.exceptions import DataError
from core.room import commands
from core.room.records import Assignment, Collection, Competition, Phase, Submission
from core.room.state import RoomState
from pages.i18n.translator import Translator, load_texts
from pages.runtime import query_state, room_session
from pages.runtime.room_session import Membership
from pages.runtime.rooms import Room
from pages.ui.page_links import Link
from pages.ui.room import actions, labels, screens

Scores = Mapping[str, float]
OFFER_KEY, WATCH_KEY = "room_offer", "room_watched_state"  # both last until the next full run


@dataclass(frozen=True)
class ClassWork:
    """The submissions to a view, the earliest first, and the names of their authors by member id."""

    submissions: tuple[Submission, ...]
    names: Mapping[str, str]
    is_revealed: bool  # the host has closed the collection


def find_declaration(link: Link) -> Mapping[str, Any] | None:
    """Return the table `collect` of the view that `link` opens, if it has one."""
    return load_texts(link.page_id)["views"].get(link.view.view_id, {}).get("collect")


def _select_params(params: Mapping[str, str], names: list[str]) -> dict[str, str]:
    return {name: params[name] for name in names if name in params}


def render_collect_button(t: Translator, *, has_clicker: bool = False, **options: Any) -> None:
    """Render the button that collects this view's work, if it declares any, with `options`.

    With `has_clicker`, the clicker presses it in an open room that has not collected from this view yet.
    """
    link, t = screens.find_shareable_link(), t.for_lesson(screens.PAGE_ID)
    if room_session.get_membership() or not (link and (declaration := find_declaration(link))):
        return

    def start_collection() -> None:
        with actions.report_refusal(t):
            params = screens.replace_upload(screens.find_shareable_link() or link).params
            names = [query_state.VIEW, *declaration.get("fixed", ()), *declaration.get("initial", ())]
            sent_link = Link(link.page_id, _select_params(params, names))
            limit = declaration.get("limit", 1)
            actions.start_activity(Collection(link=screens.format_link(sent_link), limit=limit))
            screens.request_link(sent_link)

    room = room_session.get_hosted_room()
    collected = [a for a in room.state.activities if isinstance(a, Collection)] if room else []
    is_next = has_clicker and room and all(screens.parse_link(a.link).view != link.view for a in collected)
    key = f"action-room-{'start' if is_next else 'collect'}-{'slide' if has_clicker else 'panel'}"
    st.button(t("collect"), key=key, icon=":material/inbox:", on_click=start_collection, **options)


def get_member_link(room: Room, assignment: Assignment, member_id: str) -> Link:
    """Return the screen of `assignment` in `room` for `member_id`, with their personal parameter."""
    link = screens.parse_link(assignment.link)
    declaration, member = find_declaration(link) or {}, room.state.members.get(member_id)
    if not (member and "personal" in declaration):
        return link
    number = (member.number - 1) % declaration["personal_count"] + 1
    return link.with_params({declaration["personal"]: str(number)})


def is_on_screen(assignment: Assignment, link: Link) -> bool:
    """Return whether this screen is that of `assignment` at `link`, apart from what a member may change."""
    params = query_state.get_raw_params()
    if screens.get_page_id() != link.page_id:
        return False
    if isinstance(assignment, Competition):
        return params.get("data") == screens.COMPETITION_TABLE
    declaration = find_declaration(link) or {}
    personal_names = [name for name in link.params if name == declaration.get("personal")]
    names = [*declaration.get("fixed", ()), *personal_names]
    is_same_view = Link(link.page_id, params).view == link.view
    return is_same_view and _select_params(params, names) == _select_params(link.params, names)


def watch_submissions(room: Room) -> RoomState:
    """Return the state of `room`. The page reruns once its submissions have changed."""
    state = st.session_state[WATCH_KEY] = room.state
    return state


def find_class_work(t: Translator, *, include_members: bool = False) -> ClassWork | None:
    """Return the work that the host is collecting on this screen, with names in the language of `t`.

    Return None outside a room, and for a member unless `include_members`. The page reruns if it changes.
    """
    room = room_session.get_room() if include_members else room_session.get_hosted_room()
    if not (room and (collection := room.state.find_active(Collection))):
        return None
    if query_state.PIN.name in query_state.get_raw_params():
        return None
    if not is_on_screen(collection, screens.parse_link(collection.link)):
        return None
    state = watch_submissions(room)
    submissions = tuple(state.list_submissions(collection))
    names = {item.member_id: labels.format_member_name(t, state, item.member_id) for item in submissions}
    return ClassWork(submissions, names, collection.phase == Phase.REVEALED)


def remove_submission(t: Translator, submission: Submission) -> None:
    """In a callback of the host, delete `submission`. A refusal is in the language of `t`."""
    with actions.report_refusal(t):
        if room := room_session.get_hosted_room():
            room.apply_command(commands.remove_submission, submission)


def edit_submission(t: Translator, submission: Submission, query: str) -> None:
    """In a callback of the host, give `submission` the new `query`. `t` translates a refusal."""
    with actions.report_refusal(t):
        if room := room_session.get_hosted_room():
            room.apply_command(commands.edit_submission, submission, query)


def offer_work(
    score_submission: Callable[[Submission], Scores],
    get_params: Callable[[], Mapping[str, str]] | None = None,
) -> None:
    """If a member submits in this run, have `score_submission` give the scores or raise DataError.

    `get_params` gives the submitted parameters in place of the declared `params` of the URL.
    """
    if room_session.get_membership():
        st.session_state[OFFER_KEY] = score_submission, get_params


def submit_work(room: Room, membership: Membership, assignment: Assignment) -> None:
    """Submit this screen to `assignment` of `room` for `membership`. Raise DataError if it is refused."""
    link, member_id = screens.parse_link(assignment.link), membership.member_id
    if isinstance(assignment, Competition) and OFFER_KEY not in st.session_state:
        raise DataError("invalid_entry")
    score_submission, get_params = st.session_state.get(OFFER_KEY, (lambda _: {}, None))
    names = (find_declaration(link) or {}).get("params", [])
    query = urlencode(get_params() if get_params else _select_params(query_state.get_raw_params(), names))
    commands.check_submission(room.state, assignment, member_id, query)
    submission = Submission(activity_id=assignment.id, member_id=member_id, id=0, query=query)
    room.apply_command(commands.add_submission, assignment, member_id, query, score_submission(submission))
