"""The tables that a room gives its members: the host's upload, and a competition's training rows.

Each is held once, among the room's attachments. After a restart, the host's session attaches them again.
"""

from core.datasets import catalog
from core.datasets.catalog import Dataset
from core.datasets.uploaded import UPLOAD
from core.exceptions import DataError
from core.room.competition_data import CompetitionData, load_builtin_table, split_table
from core.room.identity import derive_key
from core.room.records import Competition, Phase
from pages.i18n.translator import Translator
from pages.runtime import browser_storage, room_session, table_budget
from pages.runtime.links import parse_query
from pages.runtime.rooms import Room
from pages.ui import upload
from pages.ui.room.screens import CLASS_TABLE, COMPETITION_TABLE, PAGE_ID
from pages.ui.upload import Upload

TABLE_IDS = (CLASS_TABLE, COMPETITION_TABLE)


def get_given_upload(room: Room) -> Upload | None:
    """Return the table that the host of `room` has given to the class, if it is attached."""
    return room.attachments.get((CLASS_TABLE, room.state.settings.table_query))


def get_competition_data(room: Room) -> CompetitionData | None:
    """Return the table of the running competition of `room`, if it is attached."""
    competition = room.state.find_active(Competition)
    return room.attachments.get((COMPETITION_TABLE, competition and competition.id))


def _find_upload(room: Room, table_query: str) -> Upload | None:
    """Return the upload that `table_query` describes, if the room or the host's session has its file."""
    digest = parse_query(table_query).get(upload.FILE.name)
    attached = (item for item in room.attachments.copy().values() if isinstance(item, Upload))
    file = next((u.file for u in (*attached, upload.get_upload()) if u and u.file.digest == digest), None)
    return upload.build_upload_from_query(file, table_query) if file else None


def build_competition_data(room: Room, table_query: str, competition_id: int) -> CompetitionData | None:
    """Return the table `table_query` as split for `competition_id` of `room`, or None if it is missing."""
    dataset_id, key = parse_query(table_query).get("data"), derive_key(room.secret, f"split/{competition_id}")
    if dataset_id in catalog.load_catalog():
        return split_table(load_builtin_table(dataset_id, key), key)
    if dataset_id != UPLOAD or not (source := _find_upload(room, table_query)):
        return None
    with table_budget.lock_table_work():
        data = split_table(source.dataset, key)
    parts = data.training.frame, data.public, data.private
    return table_budget.admit_record(data, sum(int(part.memory_usage().sum()) for part in parts))


def attach_tables(room: Room) -> None:
    """In the host's session, attach the tables that `room` names, and detach the others.

    Raise DataError if one cannot be built.
    """
    table_query, competition = room.state.settings.table_query, room.state.find_active(Competition)
    current_ids = {CLASS_TABLE: table_query, COMPETITION_TABLE: competition and competition.id}
    try:
        if table_query and not get_given_upload(room) and (given := _find_upload(room, table_query)):
            room.attachments[CLASS_TABLE, table_query] = given
        if competition and not get_competition_data(room):
            data = build_competition_data(room, competition.table_query, competition.id)
            room.attachments |= {(COMPETITION_TABLE, competition.id): data} if data else {}
    finally:
        for table_id, current_id in room.attachments.copy().keys() - current_ids.items():
            room.attachments.pop((table_id, current_id), None)


def _find_dataset(room: Room | None, table_id: str) -> Dataset | None:
    if room and table_id == CLASS_TABLE and (given := get_given_upload(room)):
        return given.dataset
    if room and table_id == COMPETITION_TABLE and (data := get_competition_data(room)):
        return data.training
    return None


def list_options(t: Translator, requested_id: str | None) -> dict[str, str]:
    """Return the label of each of the room's tables by id. `requested_id` is listed even if it is missing."""
    room, t = room_session.get_room(), t.for_lesson(PAGE_ID)
    listed_ids = (id_ for id_ in TABLE_IDS if id_ == requested_id or _find_dataset(room, id_))
    labels = {table_id: t.format_plain(f"tables.{table_id}") for table_id in listed_ids}
    if room and (given := get_given_upload(room)):
        labels[CLASS_TABLE] = t.format_plain("tables.named", name=given.file.name)
    return labels


def check_not_withheld(dataset_id: str) -> None:
    """Raise DataError if this tab is a member's, and `dataset_id` has the test rows of its competition."""
    room = membership.room if (membership := room_session.get_membership()) else None
    if room and (competition := room.state.find_active(Competition)) and competition.phase != Phase.REVEALED:
        source = parse_query(competition.table_query)
        given_digest = parse_query(room.state.settings.table_query).get(upload.FILE.name)
        is_given_source = dataset_id == CLASS_TABLE and given_digest == source.get(upload.FILE.name, "")
        if is_given_source or dataset_id == source.get("data") != UPLOAD:
            raise DataError("table_withheld")


def load_dataset(table_id: str) -> Dataset:
    """Return the room's table `table_id`. Raise DataError if this session does not have it."""
    if dataset := _find_dataset(room_session.get_room(), table_id):
        table_budget.acquire_work_lock(dataset)
        return dataset
    is_in_room = room_session.get_membership() or room_session.get_hosted_room()
    if is_in_room or not browser_storage.is_loaded(room_session.MEMBER_STORE):
        raise DataError("room_table_missing")
    raise DataError("needs_room")
