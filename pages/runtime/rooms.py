"""The open rooms of this process. They are only in memory, and the browsers restore them after a restart."""

import math
import time
from collections import deque
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from threading import RLock, Timer
from typing import Any, Concatenate

from core.exceptions import DataError
from core.room import identity
from core.room.records import Record
from core.room.state import RoomState, merge_records
from core.room.throttle import Throttle

MAX_ROOM_COUNT = 50
IDLE_SECONDS = 3 * 3600
KEY_LENGTH = 12


@dataclass(eq=False)
class Room:
    """An open room. `attachments` holds what is not a record, such as a table, and ends with the room."""

    secret: str = field(repr=False)
    id: str
    code: str
    state: RoomState
    change_time: float
    attachments: dict[Any, Any] = field(default_factory=dict, repr=False)
    is_closed: bool = False
    expiry_timer: Timer | None = None

    @property
    def key(self) -> str:
        """The part of the QR code's link that is too long to guess."""
        return self.id[:KEY_LENGTH]

    def apply_command[**P](
        self, command: Callable[Concatenate[RoomState, int, P], RoomState], *args: P.args, **kwargs: P.kwargs
    ) -> None:
        """Replace the state with the result of `command`. Raise DataError if it refuses."""
        with _registry.lock:
            if self.is_closed:
                raise DataError("room_closed")
            now = time.time()
            if (state := command(self.state, int(now * 1000), *args, **kwargs)) is not self.state:
                self.state, self.change_time = state, now

    def restore_records(self, records: Iterable[Record]) -> None:
        """Merge `records` from a browser. Raise DataError if the room cannot hold them."""
        with _registry.lock:
            if not self.is_closed:
                self.state = merge_records(self.state, records)


@dataclass
class _Registry:
    rooms: dict[str, Room] = field(default_factory=dict)  # by id
    closed_ids: deque[str] = field(default_factory=lambda: deque(maxlen=2000))
    # Shared by all sessions, since a new session costs nothing. It is generous, since it stops honest typing.
    throttle: Throttle = field(default_factory=lambda: Throttle(burst_count=600, interval_seconds=0.1))
    lock: RLock = field(default_factory=RLock)


_registry = _Registry()


def get_room(room_id: str) -> Room | None:
    """Return the open room `room_id`, if any."""
    return _registry.rooms.get(room_id)


def is_closed(room_id: str) -> bool:
    """Return whether this process has closed the room `room_id`, or has let it expire."""
    return room_id in _registry.closed_ids


def open_room(secret: str, records: list[Record]) -> Room:
    """Return the room of the host with `secret`, merged with or restored from `records`.

    Raise DataError if the room is closed or has expired, or if the server cannot take it.
    """
    room_id = identity.derive_room_id(secret)
    with _registry.lock:
        if room := get_room(room_id):
            room.restore_records(records)
            return room
        change_time = min(time.time(), max((record.version for record in records), default=0) / 1000)
        if is_closed(room_id) or time.time() - change_time >= IDLE_SECONDS:
            raise DataError("room_closed")
        if len(_registry.rooms) >= MAX_ROOM_COUNT:
            raise DataError("too_many_rooms", limit=MAX_ROOM_COUNT)
        code = identity.derive_code(room_id)
        if any(other.code == code for other in _registry.rooms.values()):
            raise DataError("code_taken")
        room = Room(secret, room_id, code, merge_records(RoomState(), records), change_time)
        _registry.rooms[room_id] = room
        _watch_expiry(room)
        return room


def _watch_expiry(room: Room) -> None:
    """Close `room` if it is idle, and otherwise check again when it could be."""
    with _registry.lock:
        if (remaining_seconds := room.change_time + IDLE_SECONDS - time.time()) <= 0:
            close_room(room)
        elif not room.is_closed:
            room.expiry_timer = Timer(remaining_seconds, _watch_expiry, [room])
            room.expiry_timer.daemon = True
            room.expiry_timer.start()


def close_room(room: Room) -> None:
    """Delete `room` and all that it holds."""
    with _registry.lock:
        if _registry.rooms.pop(room.id, None):
            _registry.closed_ids.append(room.id)
        if room.expiry_timer:
            room.expiry_timer.cancel()
        room.is_closed, room.state = True, RoomState()
        room.attachments.clear()


def find_room(code: str, key: str, session_throttle: Throttle) -> Room:
    """Return the room with `code`. Raise DataError if there is none, or if a throttle demands a wait.

    During a wait, a correct code is refused too, unless it comes with the room's `key`.
    """
    with _registry.lock:
        room = next((room for room in _registry.rooms.values() if room.code == code), None)
        if room and room.key == key:
            return room
        now = time.monotonic()
        if seconds := max(session_throttle.get_wait_seconds(now), _registry.throttle.get_wait_seconds(now)):
            raise DataError("too_many_guesses", seconds=math.ceil(seconds))
        if not room:
            _registry.throttle = _registry.throttle.add_failure(now)
            raise DataError("unknown_code", code=code[:20])
        return room
