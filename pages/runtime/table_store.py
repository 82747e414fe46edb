"""The users' files and tables in memory: compressed, within the budget, and shared if they are identical.

A shared record is found only by the SHA-256 digest that the server has computed from a whole file. Nothing
is looked up by a name, or by a digest from a link or a browser.
"""

import io
import pickle
from collections.abc import Buffer, Callable, Hashable, Iterator
from compression import zstd
from contextlib import contextmanager
from dataclasses import dataclass, field, fields
from functools import cache
from hashlib import sha256
from threading import RLock
from typing import Any
from weakref import WeakKeyDictionary, WeakValueDictionary

import pandas as pd

from core.datasets import uploaded
from core.datasets.catalog import Dataset
from core.datasets.uploaded import ColumnRoles
from core.tables import ReadOptions, Table, read_table, size_limits
from core.tables.workbook import is_workbook
from pages.runtime import table_budget

MAX_UNPACKED_BYTES = 20e6  # beyond the most recently used frame

_shared_records: WeakValueDictionary[Hashable, Any] = WeakValueDictionary()


@dataclass(frozen=True, eq=False)
class FileContent:
    digest: str
    compressed: bytes = field(repr=False)


@dataclass(frozen=True)
class UploadedFile:
    """A user's file. Its `content` may be shared with other sessions, and its `name` never is."""

    name: str
    content: FileContent

    @classmethod
    def from_bytes(cls, name: str, raw: bytes) -> UploadedFile:
        """Return the file `name` with the content `raw`. Raise DataError if the budget is exhausted."""
        size_limits.check_file_size(len(raw))
        content = FileContent(sha256(raw).hexdigest(), zstd.compress(raw, level=1))
        # A copy is admitted like any other file, so that a refusal says nothing about the others' files.
        work_size = size_limits.READ_BYTES_PER_BYTE * len(raw)
        table_budget.admit_record(content, len(content.compressed), work_size)
        file = cls(name, _shared_records.setdefault(content.digest, content))
        return table_budget.track_record(file, 0, work_size)

    @classmethod
    def from_compressed(cls, name: str, compressed: Buffer) -> UploadedFile:
        """Return the file `name` from the untrusted bytes `compressed`. Raise ValueError if damaged."""
        with table_budget.lock_table_work():
            try:
                raw = zstd.ZstdDecompressor().decompress(compressed, size_limits.MAX_BYTES + 1)
            except zstd.ZstdError as error:
                raise ValueError(f"the content of {name!r} is not Zstandard data") from error
            return cls.from_bytes(name, raw)

    @property
    def digest(self) -> str:
        """The start of the content's digest, by which a link names the file."""
        return self.content.digest[:10]

    @property
    def raw(self) -> bytes:
        return zstd.decompress(self.content.compressed)


FrameLoader = Callable[[], pd.DataFrame]
_unpacked_frames: WeakKeyDictionary[FrameLoader, tuple[pd.DataFrame, int]] = WeakKeyDictionary()
_unpack_lock = RLock()


def _get_frame_size(frame: pd.DataFrame) -> int:
    return int(frame.memory_usage().sum())


def _evict_frames() -> None:
    """Keep the most recently used frames that fit within `MAX_UNPACKED_BYTES`."""
    total_size = 0
    for loader, (_, size) in reversed(list(_unpacked_frames.items())):
        if (total_size := total_size + size) > MAX_UNPACKED_BYTES:
            del _unpacked_frames[loader]


def _load_frame(loader: FrameLoader) -> pd.DataFrame:
    """Return the frame of `loader`, from a cache of the most recently used ones."""
    with _unpack_lock:
        if not (entry := _unpacked_frames.pop(loader, None)):
            _evict_frames()
            entry = (frame := loader()), _get_frame_size(frame)
        _unpacked_frames[loader] = entry
        return entry[0]


def _pack_frame(frame: pd.DataFrame) -> FrameLoader:
    """Return a function that returns a copy of `frame`, which it holds compressed."""
    buffer = io.BytesIO()
    with zstd.open(buffer, "wb") as file:
        pickle.dump(frame, file)
    packed = buffer.getvalue()

    def unpack_frame() -> pd.DataFrame:
        with zstd.open(io.BytesIO(packed)) as file:
            return pickle.load(file)

    return table_budget.admit_record(unpack_frame, len(packed))


@dataclass(frozen=True)
class _FrameField:
    """A descriptor for the field `name`, which is set to a frame or its loader, and read as a frame."""

    name: str

    def __set__(self, record: object, source: pd.DataFrame | FrameLoader) -> None:
        vars(record)[self.name] = source

    def __get__(self, record: object, _: type) -> pd.DataFrame:
        source = vars(record)[self.name]
        return _load_frame(source) if callable(source) else source


@cache
def _create_lazy_type(base: type, names: tuple[str, ...]) -> type:
    return type(base.__name__, (base,), {name: _FrameField(name) for name in names})


def _replace_frames[T](record: T, loaders: dict[str, FrameLoader], **changes: object) -> T:
    """Return a copy of `record` with `changes`, in which the fields in `loaders` are loaded on access."""
    values = {item.name: getattr(record, item.name) for item in fields(record)}  # type: ignore[arg-type]
    base: type = type(record)
    return _create_lazy_type(base, tuple(loaders))(**values | loaders | changes)


@contextmanager
def limit_reader() -> Iterator[None]:
    """Let the block read a file, one at a time. It raises DataError as soon as it would exceed the budget."""
    with (
        table_budget.lock_table_work(),
        size_limits.memory_check.set(lambda size: table_budget.require_memory(work_size=size)),
    ):
        yield


def read_packed[T: Table](read: Callable[[], T]) -> T:
    """Return the table that `read` returns, compressed. Raise DataError if it exceeds the budget."""
    with limit_reader():
        table = read()
        frames = {name: value for name, value in vars(table).items() if isinstance(value, pd.DataFrame)}
        packed = _replace_frames(table, {name: _pack_frame(frame) for name, frame in frames.items()})
        work_size = table_budget.WORK_COPY_COUNT * _get_frame_size(table.frame)
        return table_budget.admit_record(packed, table.line_numbers.nbytes, work_size)


def _get_shared[T](key: Hashable, create: Callable[[], T]) -> T:
    """Return the live record with `key`, or else the result of `create`, called while no other table is."""
    if (record := _shared_records.get(key)) is None:
        with table_budget.lock_table_work():
            if (record := _shared_records.get(key)) is None:
                record = _shared_records[key] = create()
    return record


def read_shared_table(file: UploadedFile, options: ReadOptions) -> Table:
    """Return `file` parsed with `options`. Raise DataError if it is unreadable or exceeds the budget."""
    key = file.content.digest, is_workbook(file.name), options
    return _get_shared(key, lambda: read_packed(lambda: read_table(file.raw, file.name, options)))


def build_shared_dataset(table: Table, roles: ColumnRoles) -> Dataset:
    """Return the dataset of `table` with `roles`. It holds its target, and takes the rest from `table`."""
    return _get_shared((table, roles), lambda: _build_packed_dataset(table, roles))


def _build_packed_dataset(table: Table, roles: ColumnRoles) -> Dataset:
    dataset = uploaded.build_dataset(table, roles)
    features, load_target = list(dataset.all_features), _pack_frame(dataset.frame[[dataset.target]])

    def load_rows() -> pd.DataFrame:
        target = load_target()
        return pd.concat([table.frame[features].reindex(target.index), target], axis=1)

    source = _replace_frames(dataset.source, {"frame": load_rows})
    packed = _replace_frames(dataset, {"frame": load_rows}, source=source)
    return table_budget.track_record(packed, 0, table_budget.get_work_size(table))
