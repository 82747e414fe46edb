"""A member on a lesson's page: the bar with Submit, and following the host."""

from functools import partial

import streamlit as st

from core.room import commands
from core.room.leaderboard import PUBLIC
from core.room.records import Activity, Assignment, Collection, Competition, Question
from pages.i18n.translator import Translator
from pages.runtime import query_state, room_session, run_context
from pages.runtime.room_session import Membership
from pages.runtime.rooms import Room
from pages.ui import page_links
from pages.ui.page_links import Link
from pages.ui.room import actions, collection, labels, polling, screens

SUBMIT_KEY = "submitted_assignment"


def get_room_link(membership: Membership) -> Link:
    """Return the link to the room's page for `membership`."""
    return Link(screens.PAGE_ID, {screens.CODE_NAME: membership.code})


def get_activity_link(room: Room, membership: Membership, activity: Activity) -> Link:
    """Return the screen on which `membership` takes part in `activity` of `room`."""
    if isinstance(activity, Question):
        return get_room_link(membership)
    if isinstance(activity, Assignment):
        return collection.get_member_link(room, activity, membership.member_id)
    return screens.parse_link(activity.link)


def find_destination(membership: Membership) -> tuple[Link, int] | None:
    """Return the screen of the newest open activity and its time, unless `membership` has been there."""
    if not (room := membership.room):
        return None
    # A question calls the class again for a second vote, and so its time is that of its last change.
    activities = {
        a.version if isinstance(a, Question) else a.id: a for a in room.state.activities if a.is_open
    }
    if (start_time := max(activities, default=0)) <= membership.followed_id:
        return None
    return get_activity_link(room, membership, activities[start_time]), start_time


def follow_host(membership: Membership) -> None:
    """Before the page runs, take `membership` to the newest open activity, once."""
    if destination := find_destination(membership):
        link, start_time = destination
        query_state.sync_params({"plan": None, "slide": None})
        screens.open_link(link)
        room_session.set_followed(membership, start_time)


def _find_assignment(room: Room) -> Assignment | None:
    """Return the assignment on this page, or else the latest that has not ended."""
    found = filter(None, (room.state.find_active(kind) for kind in (Collection, Competition)))
    page_id = screens.get_page_id()
    return max(found, key=lambda a: (screens.parse_link(a.link).page_id == page_id, a.id), default=None)


def _request_submission(assignment: Assignment) -> None:
    query_state.keep_params()
    st.session_state[SUBMIT_KEY] = assignment


def submit_requested_work(t: Translator, membership: Membership) -> None:
    """After the view has run, submit its work if `membership` has pressed Submit, and say what happened."""
    if (assignment := st.session_state.get(SUBMIT_KEY)) and (room := membership.room):
        with actions.report_refusal(t):
            if collection.is_on_screen(assignment, get_activity_link(room, membership, assignment)):
                collection.submit_work(room, membership, assignment)
                run_context.enqueue_toast(t("bar.received"))
    st.session_state.pop(SUBMIT_KEY, None)


def _render_assignment(t: Translator, room: Room, membership: Membership, assignment: Assignment) -> None:
    link = get_activity_link(room, membership, assignment)
    own = commands.list_own_submissions(room.state, assignment, membership.member_id)
    count = len(own)
    if not assignment.is_open:
        st.markdown(t("bar.closed"), width="stretch")
    elif not collection.is_on_screen(assignment, link):
        st.markdown(t("bar.other_screen"), width="stretch")
        st.button(t("bar.return"), key="room-return", on_click=screens.request_link, args=(link,))
    else:
        key = "counted" if not assignment.is_replaceable else "submitted" if count else "not_submitted"
        text = t(f"bar.{key}", n=count, limit=assignment.limit)
        if isinstance(assignment, Competition) and own:
            score = t.format_number(own[-1].scores.get(PUBLIC), assignment.score_format)
            text = t("bar.scored", score=score, n=count, limit=assignment.limit)
        st.markdown(text, width="stretch")
        st.button(
            t("bar.submit"),
            key="action-room-submit",
            type="primary",
            disabled=not assignment.is_replaceable and count >= assignment.limit,
            on_click=partial(_request_submission, assignment),
        )


def render_bar(t: Translator, membership: Membership) -> None:
    """Render the name of `membership`, which links to the room's page, and the state of its assignment."""
    room, inputs = membership.room, st.session_state[polling.INPUTS_KEY]
    with st.container(key="room-bar", horizontal=True, vertical_alignment="center", gap="xsmall", wrap=False):
        name = labels.format_member_name(t, room.state, membership.member_id) if room else t("name")
        page_links.render_link(get_room_link(membership), name, key="room-name", icon=":material/groups:")
        if not room:
            st.markdown(t("bar.waiting"), width="stretch")
        elif assignment := _find_assignment(room):
            _render_assignment(t, room, membership, assignment)
    interval = polling.get_member_interval()

    def is_page_stale() -> bool:
        return polling.get_page_inputs() != inputs or polling.get_member_interval() != interval

    with st.container(key="room-hidden"):
        polling.poll_room(interval, lambda: None, is_page_stale)
