"""This browser's part in a room, as its host or as a member, and its copy of the room's records.

The host's browser stores the secret and every record. A member's stores a token and the member's own records.
A new session merges its browser's copy into the room, and so the browsers restore it after a restart.
"""

import re
import time
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from secrets import token_hex

from core.exceptions import DataError
from core.room import commands, identity
from core.room.record_format import parse_record, serialize_record
from core.room.records import Record, Settings
from core.room.state import RoomState
from core.room.throttle import Throttle
from pages.runtime import browser_storage, rooms, table_budget
from pages.runtime.browser_storage import Store
from pages.runtime.rooms import Room
from pages.runtime.session import SessionLocal

# The entries are `secret` and the records, each under `RECORD_PREFIX`, its group and its name.
HOST_STORE = Store("browser", "lab/room-host/1/")
# The entries are `token`, `room` (the id), `code`, `seen` (a time), `followed` (an activity id) and records.
MEMBER_STORE = Store("browser", "lab/room-member/1/")
RECORD_PREFIX = "record/"
KEY_PATTERN, NUMBER_PATTERN = re.compile("[0-9a-f]{32}"), re.compile("[0-9]{1,15}")
SEEN_RESOLUTION_SECONDS = 600


@dataclass(eq=False)
class _Replica:
    """The records of `room` that `store` holds: those of `owner_id`, or all if that is empty."""

    store: Store
    room: Room
    owner_id: str = ""
    saved_state: RoomState = field(default_factory=RoomState)

    def save_changes(self) -> None:
        """Write the records that have changed since the last call to the store."""
        state, saved_groups = self.room.state, self.saved_state.groups
        texts = {
            f"{RECORD_PREFIX}{group_name}/{name}": serialize_record(self.room.secret, record)
            for group_name, group in state.groups.items()
            if group is not (saved := saved_groups.get(group_name, {}))
            for name, record in group.items()
            if record is not saved.get(name) and self.owner_id in ("", record.owner_id)
        }
        browser_storage.update_entries(self.store, texts)
        self.saved_state = state


@dataclass(eq=False)
class Membership:
    """A member of the room `room_id`. After a restart, `room` is None until the host has restored it."""

    room_id: str
    code: str
    member_id: str
    seen_time: float  # of the room's last known change
    followed_id: int = 0  # of the latest activity that this browser has been taken to
    replica: _Replica | None = None

    @property
    def room(self) -> Room | None:
        return self.replica.room if self.replica else None


@dataclass
class _SessionState:
    host_replica: _Replica | None = None
    host_error: DataError | None = None  # why the browser's room cannot be restored now
    membership: Membership | None = None
    has_joined_here: bool = False  # then this tab is a member's even in the host's browser
    refusal: tuple[str, DataError] | None = None  # of a code, so that a rerun is not another guess
    throttle: Throttle = field(default_factory=lambda: Throttle(burst_count=3, interval_seconds=10))


_state = SessionLocal("room_session", _SessionState)


def _parse_records(secret: str, entries: Mapping[str, str]) -> list[Record]:
    texts = (text for name, text in entries.items() if name.startswith(RECORD_PREFIX))
    return [record for text in texts if (record := parse_record(secret, text))]


def _get_entry(entries: Mapping[str, str], name: str, pattern: re.Pattern) -> str:
    return text if pattern.fullmatch(text := entries.get(name, "")) else ""


def _clear_store(store: Store, *kept_names: str) -> None:
    names = (name for name in browser_storage.get_entries(store) if name not in kept_names)
    browser_storage.update_entries(store, dict.fromkeys(names))


def connect_browser() -> None:
    """Take up the rooms that the browser has stored. Call it at the start of each full run."""
    state = _state.get()
    if not state.host_replica and (entries := browser_storage.get_entries(HOST_STORE)):
        _restore_hosted_room(entries)
    entries = browser_storage.get_entries(MEMBER_STORE)
    token, room_id = (_get_entry(entries, name, KEY_PATTERN) for name in ("token", "room"))
    member_id = token and room_id and identity.derive_member_id(token, room_id)
    if not member_id:
        state.membership = None
    elif not state.membership or state.membership.member_id != member_id:  # another tab may have joined
        seen, followed = (int(_get_entry(entries, n, NUMBER_PATTERN) or 0) for n in ("seen", "followed"))
        code = entries.get("code", "")[: identity.CODE_LENGTH]
        state.membership = Membership(room_id, code, member_id, min(seen, time.time()), followed)
    sync_browser()


def _restore_hosted_room(entries: Mapping[str, str]) -> None:
    state, secret = _state.get(), _get_entry(entries, "secret", KEY_PATTERN)
    try:
        room = rooms.open_room(secret, _parse_records(secret, entries) if secret else [])
        state.host_replica, state.host_error = _Replica(HOST_STORE, room), None
    except DataError as error:
        state.host_error = None if error.key == "room_closed" else error
        if not state.host_error:
            _clear_store(HOST_STORE)


def sync_browser() -> None:
    """Queue the room's changes for the browser's storage, or delete the copy of a room that has closed."""
    state = _state.get()
    if state.host_replica and state.host_replica.room.is_closed:
        if browser_storage.get_entries(HOST_STORE).get("secret") == state.host_replica.room.secret:
            _clear_store(HOST_STORE)  # otherwise another tab has opened a new room
        state.host_replica = None
    if state.host_replica:
        state.host_replica.save_changes()
    if state.membership:
        _sync_membership(state.membership)


def _sync_membership(membership: Membership) -> None:
    state = _state.get()
    if not (room := rooms.get_room(membership.room_id)):
        is_expired = time.time() - membership.seen_time > rooms.IDLE_SECONDS + SEEN_RESOLUTION_SECONDS
        if is_expired or rooms.is_closed(membership.room_id):
            state.membership, state.refusal = None, (membership.code, DataError("room_closed"))
            _clear_store(MEMBER_STORE)
            table_budget.get_session_memory().results.clear()  # they may come from the room's table
        return
    if not membership.replica:
        records = _parse_records(room.secret, browser_storage.get_entries(MEMBER_STORE))
        try:
            room.restore_records(record for record in records if record.owner_id == membership.member_id)
            room.apply_command(commands.join_room, membership.member_id)
        except DataError as error:
            state.membership, state.refusal = None, (membership.code, error)
            _clear_store(MEMBER_STORE, "token")
            return
        membership.replica = _Replica(MEMBER_STORE, room, membership.member_id)
    membership.replica.save_changes()
    if room.change_time - membership.seen_time > SEEN_RESOLUTION_SECONDS:
        membership.seen_time = room.change_time
        browser_storage.update_entries(MEMBER_STORE, {"seen": str(int(room.change_time))})


def get_membership() -> Membership | None:
    """Return this tab's membership. In a host's browser, only a tab that has joined is in her own room."""
    state = _state.get()
    membership, hosted_room = state.membership, state.host_replica and state.host_replica.room
    if membership and hosted_room and not state.has_joined_here and membership.room in (None, hosted_room):
        return None
    return membership


def get_hosted_room() -> Room | None:
    """Return the room that this tab controls, if any."""
    replica = _state.get().host_replica
    return replica.room if replica and not replica.room.is_closed and not get_membership() else None


def get_room() -> Room | None:
    """Return the room that this tab controls or is a member of, if any."""
    return membership.room if (membership := get_membership()) else get_hosted_room()


def get_host_error() -> DataError | None:
    """Return why the server has refused to restore the browser's room, if it has."""
    return _state.get().host_error


def ensure_hosted_room() -> Room:
    """Return the room that this tab controls, which is opened if there is none. Raise DataError if full."""
    if room := get_hosted_room():
        return room
    state, secret = _state.get(), token_hex(16)
    room = rooms.open_room(secret, [Settings(version=int(time.time() * 1000))])
    _clear_store(HOST_STORE)
    browser_storage.update_entries(HOST_STORE, {"secret": secret})
    state.host_replica, state.host_error = _Replica(HOST_STORE, room), None
    return room


def join_room(code: str, key: str) -> Membership | None:
    """Return this browser's membership of the room with `code` and, from a QR code, `key`.

    Return None until the browser has reported its token. Raise DataError if the room refuses.
    """
    state = _state.get()
    if not (state.membership and state.membership.code == code):
        if state.refusal and state.refusal[0] == code:
            raise DataError(state.refusal[1].key, **state.refusal[1].values)
        if not browser_storage.is_loaded(MEMBER_STORE):
            return None
        try:
            _enter_room(rooms.find_room(code, key, state.throttle))
        except DataError as error:
            state.refusal = code, DataError(error.key, **error.values)
            if error.key == "unknown_code":
                state.throttle = state.throttle.add_failure(time.monotonic())
            raise
    state.has_joined_here = True
    return state.membership


def _enter_room(room: Room) -> None:
    token = _get_entry(browser_storage.get_entries(MEMBER_STORE), "token", KEY_PATTERN) or token_hex(16)
    room.apply_command(commands.join_room, identity.derive_member_id(token, room.id))
    leave_room()
    entries = {"token": token, "room": room.id, "code": room.code, "seen": str(int(time.time()))}
    browser_storage.update_entries(MEMBER_STORE, entries)
    connect_browser()


def clear_refusal() -> None:
    """Let the next `join_room` try a refused code again."""
    _state.get().refusal = None


def leave_room() -> None:
    """End this browser's membership. It keeps its token, so that it would return as the same member."""
    state = _state.get()
    if state.membership and (room := state.membership.room):
        with suppress(DataError):  # the room has just closed
            room.apply_command(commands.leave_room, state.membership.member_id)
    state.membership, state.has_joined_here = None, False
    _clear_store(MEMBER_STORE, "token")


def set_followed(membership: Membership, activity_id: int) -> None:
    """Record that the browser of `membership` has been taken to the activity `activity_id`."""
    membership.followed_id = activity_id
    browser_storage.update_entries(MEMBER_STORE, {"followed": str(activity_id)})
