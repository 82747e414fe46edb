"""The host's panel beside the figure: the join code, the running activity, and what she can start."""

from functools import lru_cache, partial
from urllib.parse import urlsplit

import streamlit as st

from core.room import commands
from core.room.commands import Step
from core.room.records import Activity, Collection, Phase, Question
from pages.i18n.translator import Translator
from pages.runtime import browser_storage, room_session
from pages.runtime.rooms import Room
from pages.ui import page_links
from pages.ui.components import clicker, share
from pages.ui.page_links import Link
from pages.ui.room import actions, collection, polling, questions, screens

_build_qr_code = lru_cache(16)(share.build_qr_code)


def render_toggle(t: Translator) -> None:
    """Render the toolbar's button that opens and closes the panel, unless this tab is a member's."""
    if not room_session.get_membership():
        is_open = actions.is_panel_open()
        st.button(
            t.for_lesson(screens.PAGE_ID)("panel.toggle"),
            key="toggle-room",
            icon=":material/groups:",
            type="primary" if is_open else "secondary",
            on_click=partial(actions.set_panel_open, not is_open),
        )


def _render_invitation(t: Translator, room: Room) -> None:
    """Render the QR code and the code of `room`, or else why no phone can reach it."""
    page_url = urlsplit(st.context.url or "")
    base_path = page_url.path.rstrip("/").removesuffix(f"/{screens.get_page_id()}")
    share_texts, room_url = t.for_lesson("share"), page_url._replace(path=f"{base_path}/{screens.PAGE_ID}")
    invitation = st.container(
        key="room-invitation", horizontal=True, vertical_alignment="center", gap="xsmall"
    )
    room_url, error_key = share.resolve_public_url(share_texts, room_url, key="room-host")
    with invitation:
        if not error_key:
            params = {screens.CODE_NAME: room.code, "key": room.key, "lang": t.lang}
            qr_code = _build_qr_code(share.build_url(room_url, params))
            with st.container(key="room-qr"):
                share.render_qr_code(t, qr_code, f"{room_url.netloc}{room_url.path} · {room.code}", "room")
        with st.container(key="room-address", gap=None):
            st.text(room_url.netloc + room_url.path.replace("/", "\u200b/"))  # it may break before a slash
            st.container(key="room-code").text(room.code)
    if browser_storage.has_failed():
        st.warning(t("panel.storage_blocked"))
    if not room.state.present_ids or not actions.find_panel_activity(room):
        if error_key:
            st.container(key="room-unreachable").warning(t(f"panel.{error_key}"))
        else:
            st.expander(t("panel.help_title"), key="room-help").markdown(t("panel.help"))


def render_steps(t: Translator, room: Room, activity: Activity) -> None:
    """Render a button for each step of `activity` in `room`. The clicker presses the first, or Reopen."""
    link = screens.parse_link(activity.link)
    with st.container(key=f"room-steps-{activity.id}", horizontal=True, gap="xsmall"):
        for index, step in enumerate(commands.list_steps(room.state, activity)):
            label = t(f"steps.{type(activity).__name__.lower()}.{step}")
            if step == Step.REVEAL and isinstance(activity, Collection):
                label = (collection.find_declaration(link) or {}).get("reveal", {}).get(t.lang, label)
            role = "next" if index == 0 else "back" if step == Step.REOPEN else step
            st.button(
                label,
                key=f"action-room-{role}-{activity.id}-{activity.version}",
                type="primary" if index == 0 else "tertiary" if step == Step.REOPEN else "secondary",
                on_click=partial(actions.apply_step, t, room, activity, step),
            )


def _render_count(t: Translator, room: Room, activity: Activity | None) -> None:
    if not activity:
        text = t("panel.members", n=len(room.state.present_ids))
    else:
        count, total = room.state.count_responses(activity)
        key = f"voted.{activity.round}" if isinstance(activity, Question) else "submitted"
        text = t(f"panel.{key}", n=count, total=total)
    st.container(key="room-count").markdown(text)


def _render_starters(t: Translator, room: Room | None) -> None:
    if not room:
        st.markdown(t("panel.introduction"))
        st.button(t("open"), key="action-room-open", type="primary", on_click=actions.open_room, args=(t,))
    if screens.find_shareable_link():
        on_click = partial(actions.send_screen, t)
        st.button(
            t("send"), key="action-room-send", icon=":material/cast:", on_click=on_click, width="stretch"
        )
    collection.render_collect_button(t, width="stretch")
    with st.expander(t("form.title"), key="room-form"):
        questions.render_form(t)
    if screens.get_page_id() != screens.PAGE_ID:
        page_links.render_link(Link(screens.PAGE_ID), t("panel.more"), key="room-more")


def _render_collection(t: Translator, activity: Collection) -> None:
    link = screens.parse_link(activity.link)
    st.container(key="room-question").markdown(t("panel.collecting", view=link.view.format_full_name(t)))
    if collection.find_declaration(link) and not collection.is_on_screen(activity, link):
        st.button(t("panel.show_work"), key="room-show-work", on_click=screens.request_link, args=(link,))


def _poll_room(t: Translator, room: Room, activity: Activity | None, *, is_visible: bool) -> None:
    def get_inputs() -> object:
        is_closed_vote = isinstance(activity, Question) and not activity.is_open
        # A phone that was offline during a restart can still deliver a vote that it had cast in time.
        counts = is_closed_vote and room.state.count_responses(activity)[0]  # type: ignore[arg-type]
        return polling.get_page_inputs(), bool(room.state.present_ids), counts

    inputs = get_inputs()
    is_voting = isinstance(activity, Question) and activity.is_open
    polling.poll_room(
        polling.VOTE_SECONDS if is_voting else polling.DEFAULT_SECONDS,
        partial(_render_count, t, room, activity) if is_visible else lambda: None,
        lambda: get_inputs() != inputs,
    )


def render_panel(t: Translator, room: Room | None) -> None:
    """Render the panel of `room`, or the offer to open one. A closed panel only polls the room."""
    activity = actions.find_panel_activity(room) if room else None
    if not (actions.is_panel_open() or screens.get_page_id() == screens.PAGE_ID):
        if room:
            with st.container(key="room-hidden"):
                _poll_room(t, room, activity, is_visible=False)
                clicker.render_listener("room-clicker")
        return
    mode = "idle" if not activity else f"{type(activity).__name__.lower()}-{activity.phase}"
    with st.container(key="room-panel"), st.container(key=f"room-mode-{mode}", gap="xsmall"):
        if room and (not activity or activity.phase == Phase.OPEN):
            _render_invitation(t, room)
        if room and isinstance(activity, Question):
            questions.render_question(t, room.state, activity)
        elif isinstance(activity, Collection):
            _render_collection(t, activity)
        with st.container(key="room-footer", gap="xsmall"):
            if room:
                _poll_room(t, room, activity, is_visible=True)
            if room and activity:
                render_steps(t, room, activity)
        if not activity:
            _render_starters(t, room)
        if not screens.get_page_id():  # the home page has no toolbar
            st.button(t("toolbar.close"), key="toggle-room", on_click=actions.set_panel_open, args=(False,))
        clicker.render_listener("room-clicker")
