"""The room's page on a phone: joining, and then only the question. It imports no heavy library."""

from functools import partial

import streamlit as st

from core.exceptions import DataError
from core.parameters import StringParameter
from core.room import commands, identity
from core.room.leaderboard import PRIVATE, PUBLIC, rank_teams
from core.room.records import CHOICE_LETTERS, Broadcast, Collection, Competition, Phase, Question
from pages.i18n.markdown import format_table
from pages.i18n.translator import Translator
from pages.runtime import browser_storage, query_state, room_session
from pages.runtime.room_session import Membership
from pages.runtime.rooms import Room
from pages.ui import lesson_page, page_links
from pages.ui.room import actions, labels, member_bar, polling, screens

CODE, KEY = StringParameter(screens.CODE_NAME), StringParameter("key")
MAX_LISTED_TEAMS = 10


def is_requested() -> bool:
    """Return whether this tab has joined a room, or has a code to join with."""
    return bool(query_state.get_param(CODE) or room_session.get_membership())


def render_join_form(t: Translator) -> None:
    """Render the field for a room's code."""

    def enter_code() -> None:
        room_session.clear_refusal()
        query_state.update_params(
            {CODE.name: identity.normalize_code(st.session_state["typed-code"]) or None}
        )

    with st.form("join", border=False), st.container(horizontal=True, vertical_alignment="bottom"):
        code = query_state.get_param(CODE)[:20]
        st.text_input(t("join.code"), code, max_chars=20, key="typed-code", autocomplete="off", width=200)
        st.form_submit_button(t("join.button"), key="join-room", type="primary", on_click=enter_code)


def _cast_vote(t: Translator, room: Room, membership: Membership, question: Question, choice: int) -> None:
    with actions.report_refusal(t):
        room.apply_command(commands.cast_vote, question, membership.member_id, choice)


def _format_vote_status(t: Translator, question: Question, choice: int) -> str:
    letter = CHOICE_LETTERS[choice - 1] if choice else ""
    if question.is_open:
        return t("vote.counted", letter=letter) if choice else t(f"vote.choose.{question.round}")
    if question.phase != Phase.REVEALED or not question.correct_choice:
        return t("vote.closed", letter=letter) if choice else t("vote.missed")
    key = "answer" if not choice else "correct" if choice == question.correct_choice else "incorrect"
    return t(f"vote.{key}", letter=letter, correct=CHOICE_LETTERS[question.correct_choice - 1])


def _render_question(t: Translator, room: Room, membership: Membership, question: Question) -> None:
    texts = labels.get_question_texts(t, question).escape_texts()
    vote = room.state.get_votes(question, question.round).get(membership.member_id)
    chosen = vote.choice if vote else 0
    st.header(texts.question, anchor=False)
    for choice, text in enumerate(texts.choices, start=1):
        st.button(
            f"**{CHOICE_LETTERS[choice - 1]}** {text}",
            key=f"vote-{choice}-{question.id}-{question.round}",
            type="primary" if choice == chosen else "secondary",
            disabled=not question.is_open,
            width="stretch",
            on_click=partial(_cast_vote, t, room, membership, question, choice),
        )
    st.markdown(_format_vote_status(t, question, chosen))


def _render_screen_links(t: Translator, room: Room, membership: Membership) -> None:
    """Render a link to the screen of each running activity, with the work that this tab has done there."""
    for kind in (Competition, Collection, Broadcast):
        if activity := room.state.find_active(kind):
            link = member_bar.get_activity_link(room, membership, activity)
            label = t("links.resume", view=link.view.format_full_name(t))
            if isinstance(activity, Broadcast) or activity.is_open:
                link = link.with_params({query_state.RESUME: "1"})
                page_links.render_link(link, label, key=f"room-resume-{activity.id}")


def _render_leaderboard(t: Translator, room: Room, membership: Membership, competition: Competition) -> None:
    """Render the leading teams of `competition` and that of `membership`, which is bold."""
    standings = rank_teams(room.state.list_submissions(competition))
    is_revealed = bool(standings and standings[0].private_rank)
    parts = (PUBLIC, PRIVATE) if is_revealed else (PUBLIC,)
    rows: list[list[str]] = [[t("competition.team"), *(t(f"competition.parts.{part}") for part in parts)]]
    for index, team in enumerate(standings):
        if (is_own := team.member_id == membership.member_id) or index < MAX_LISTED_TEAMS:
            name = labels.format_member_name(t, room.state, team.member_id)
            scores = t.format_numbers((team.best.scores[part] for part in parts), competition.score_format)
            cells = [f"{team.private_rank or team.public_rank}. {name}", *scores]
            rows.append([f"**{cell}**" for cell in cells] if is_own else cells)
    table = format_table(rows, left_column_count=1) if standings else t("competition.empty")
    st.container(key="room-leaderboard").markdown(table)


def _render_activity(t: Translator, membership: Membership) -> None:
    if not (room := membership.room):
        st.markdown(t("member.restoring"))
        return
    # The name is in the fragment, so that a restored room does not cost each phone a run of the whole page.
    st.markdown(t("member.name", name=labels.format_member_name(t, room.state, membership.member_id)))
    if question := room.state.find_active(Question):
        _render_question(t, room, membership, question)
    else:
        if competition := room.state.find_active(Competition):
            _render_leaderboard(t, room, membership, competition)
        else:
            st.markdown(t("member.waiting"))
        _render_screen_links(t, room, membership)


def _leave_room() -> None:
    room_session.leave_room()
    query_state.update_params({CODE.name: None, KEY.name: None})


def _render_header(t: Translator, title: str) -> None:
    with st.container(horizontal=True, vertical_alignment="center", wrap=False):
        st.title(title, anchor=False)
        lesson_page.render_language_switch(t)


def _render_membership(t: Translator, membership: Membership) -> None:
    interval = polling.get_member_interval()
    _render_header(t, t("name"))

    def is_page_stale() -> bool:
        destination = member_bar.find_destination(membership)
        if destination and destination[0].page_id == screens.PAGE_ID:  # a question needs only the fragment
            room_session.set_followed(membership, destination[1])
        elif destination:
            return True
        return polling.get_member_interval() != interval

    polling.poll_room(interval, partial(_render_activity, t, membership), is_page_stale)
    if browser_storage.has_failed():
        st.warning(t("member.storage_blocked"))
    st.button(t("member.leave"), key="leave-room", type="tertiary", on_click=_leave_room)


def render_page(t: Translator) -> None:
    """Join the room that the URL names, and render what the host is asking."""
    with st.container(key="room-page"):
        try:
            code = identity.normalize_code(query_state.get_param(CODE))
            key = query_state.get_param(KEY)
            membership = room_session.join_room(code, key) if code else room_session.get_membership()
        except DataError as error:
            _render_header(t, t("name"))
            st.warning(actions.format_error(t, error))
            render_join_form(t)
            return
        if not membership:
            _render_header(t, t("join.joining"))
            return
        destination = member_bar.find_destination(membership)
        if destination and destination[0].page_id != screens.PAGE_ID:
            member_bar.follow_host(membership)
        _render_membership(t, membership)
