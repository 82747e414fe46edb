"""Reads the files and zip archives that a teacher drops, and selects the hand-ins to mark."""

import io
import zipfile
import zlib
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import PurePosixPath

from core.exceptions import DataError
from core.practice.answer_parser import clean_text
from core.practice.homework.assignment import Assignment
from core.practice.homework.hand_in import MAX_FILE_BYTES, HandIn, check_file_size, parse_hand_in

MAX_FILE_COUNT = 200
MAX_MEMBER_COUNT = 3 * MAX_FILE_COUNT  # a file may come with its directory and with macOS's metadata
MAX_UNPACKED_BYTES = 10_000_000  # of the members that are small enough to be read
MAX_PATH_LENGTH = 200
ZIP_SIGNATURE, MEMBER_SIGNATURE = b"PK\x03\x04", b"PK\x01\x02"
# zipfile bounds the output of these methods. It would unpack a bzip2 or LZMA member whole.
COMPRESSION_METHODS = (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED)
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, OSError, OverflowError, RuntimeError, ValueError)


@dataclass(frozen=True)
class HandInFile:
    path: str  # the file's name, or its path within a zip archive
    hand_in: HandIn


@dataclass(frozen=True)
class Notice:
    """A remark on the file at `path`. `key` names a text under `errors`, and `values` fill it."""

    path: str
    key: str
    values: Mapping[str, object] = field(default_factory=dict)


InboxItem = HandInFile | Notice


def _is_metadata(member: zipfile.ZipInfo) -> bool:
    name = PurePosixPath(member.filename).name
    return member.filename.endswith("/") or name.startswith("._") or name in (".DS_Store", "Thumbs.db")


def _read_member(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> HandIn:
    check_file_size(member.file_size)
    if member.compress_type not in COMPRESSION_METHODS:
        raise DataError("unreadable_member")
    try:
        with archive.open(member) as file:
            raw = file.read(member.file_size + 1)
    except ZIP_ERRORS as error:
        raise DataError("unreadable_member") from error
    if raw.startswith(ZIP_SIGNATURE):
        raise DataError("nested_zip")
    return parse_hand_in(raw)


def _iter_archive(raw: bytes) -> Iterator[InboxItem]:
    too_large = DataError("oversized_zip", count=MAX_FILE_COUNT, limit=MAX_UNPACKED_BYTES // 10**6)
    if raw.count(MEMBER_SIGNATURE) > MAX_MEMBER_COUNT:  # before zipfile builds a record for each member
        raise too_large
    try:
        archive = zipfile.ZipFile(io.BytesIO(raw))
    except ZIP_ERRORS as error:
        raise DataError("damaged_zip") from error
    members = [member for member in archive.infolist() if not _is_metadata(member)]
    if not members:
        raise DataError("empty_zip")
    unpacked_size = sum(member.file_size for member in members if member.file_size <= MAX_FILE_BYTES)
    if len(members) > MAX_FILE_COUNT or unpacked_size > MAX_UNPACKED_BYTES:
        raise too_large
    for member in members:
        path = clean_text(member.filename, MAX_PATH_LENGTH)
        try:
            yield HandInFile(path, _read_member(archive, member))
        except DataError as error:
            yield Notice(path, error.key, error.values)


def read_upload(file_name: str, raw: bytes) -> list[InboxItem]:
    """Return a hand-in or a notice for the file `raw` named `file_name`, or for each file in it if a zip."""
    path = clean_text(file_name, MAX_PATH_LENGTH)
    try:
        if raw.startswith(ZIP_SIGNATURE) or path.lower().endswith(".zip"):
            return list(_iter_archive(raw))
        return [HandInFile(path, parse_hand_in(raw))]
    except DataError as error:
        return [Notice(path, error.key, error.values)]


def count_assignments(items: Iterable[InboxItem]) -> dict[Assignment, int]:
    """Return the number of hand-ins among `items` for each assignment, the most frequent first."""
    counts = Counter(item.hand_in.assignment for item in items if isinstance(item, HandInFile))
    return dict(counts.most_common())


def select_files(
    items: Sequence[InboxItem], assignment: Assignment | None
) -> tuple[list[HandInFile], list[Notice]]:
    """Return the files among `items` to mark for `assignment`, and the notices on all of `items`.

    Of several files from one start, the one with the most work counts, and an unedited one before any other.
    """
    notices = [item for item in items if isinstance(item, Notice)]
    files = [item for item in items if isinstance(item, HandInFile)]
    selected: dict[tuple[str, str], HandInFile] = {}
    first_paths: dict[str, str] = {}  # by name
    for file in sorted(files, key=lambda file: (file.hand_in.is_edited, -file.hand_in.entry_count)):
        hand_in = file.hand_in
        if hand_in.assignment != assignment:
            notices.append(Notice(file.path, "other_assignment", {"assignment": hand_in.assignment}))
        elif other := selected.get((hand_in.name, hand_in.token)):
            key = "duplicate" if other.hand_in == hand_in else "superseded"
            notices.append(Notice(file.path, key, {"other": other.path}))
        else:
            selected[hand_in.name, hand_in.token] = file
            if hand_in.is_edited:
                notices.append(Notice(file.path, "edited"))
            if other_path := first_paths.get(hand_in.name.casefold()):
                notices.append(Notice(file.path, "same_name", {"other": other_path}))
            first_paths.setdefault(hand_in.name.casefold(), file.path)
    return list(selected.values()), notices
