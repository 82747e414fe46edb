"""The user's upload. The file is in memory and in the browser tab; how it is read and used is in the URL."""

import json
from collections.abc import Buffer, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from typing import cast, get_args
from urllib.parse import urlencode

from core.datasets import uploaded
from core.datasets.catalog import Dataset
from core.datasets.uploaded import UPLOAD, ColumnRoles
from core.estimators import Task
from core.exceptions import DataError
from core.parameters import (
    BoolParameter,
    ChoiceParameter,
    IndexSetParameter,
    StringParameter,
)
from core.tables import ReadOptions, Table
from core.tables.encoding import ENCODINGS, format_sample
from core.tables.schema import Schema
from core.tables.size_limits import MAX_COLUMNS
from core.tables.url_options import (
    AS_NUMBERS,
    AS_TEXT,
    OPTION_PARAMETERS,
    migrate_column_types,
    serialize_options,
)
from core.tables.workbook import list_sheet_names
from pages.runtime import browser_file, query_state, table_store
from pages.runtime.cache import call_upload_cached, clear_session_caches
from pages.runtime.links import parse_query
from pages.runtime.table_budget import acquire_work_lock, get_session_memory
from pages.runtime.table_store import UploadedFile

FILE = StringParameter("file")
DROP_SINGLETONS = BoolParameter("drop_lone", False)
FEATURE_COLUMNS = IndexSetParameter("use", (), MAX_COLUMNS)
# With the same values of these, a dataset has the same columns.
IDENTITY_PARAM_NAMES = ("data", FILE.name, "predict", "task", FEATURE_COLUMNS.name)
PARAM_NAMES = (
    FILE.name,
    *serialize_options(ReadOptions()),
    "predict",
    "task",
    FEATURE_COLUMNS.name,
    DROP_SINGLETONS.name,
)
MISSING_FILE_ERRORS = {"pending": "restoring_file", "deferred": "server_full", "absent": "needs_file"}


@dataclass(frozen=True)
class Upload:
    """A file, the dataset last built from it, and the query parameters that reproduce that dataset."""

    file: UploadedFile
    dataset: Dataset
    params: dict[str, str | None]
    schema: Schema  # of the table that the dataset was built from

    @property
    def query(self) -> str:
        """Those of `params` that are set."""
        return urlencode({name: text for name, text in self.params.items() if text is not None})


def get_upload() -> Upload | None:
    """Return the session's upload, if any. A file that the browser has just sent back is read first."""
    files = get_session_memory().files
    if "upload" not in files and (stored := browser_file.get_download()):
        try:
            files["upload"] = _restore_upload(*stored)
            browser_file.accept_download()
        except (DataError, ValueError) as error:
            browser_file.reject_download(
                can_retry=isinstance(error, DataError) and error.key == "server_full"
            )
    return files.get("upload")


def is_restoring() -> bool:
    """Return whether the tab has a file that it has yet to send back."""
    return browser_file.has_file() and not get_upload() and browser_file.get_download_status() != "absent"


def _restore_upload(compressed: Buffer, description: str) -> Upload:
    """Return the upload that `set_upload` has saved. Raise ValueError or DataError if it is damaged."""
    match json.loads(description):
        case {"name": str(name), "query": str(query)}:
            file = UploadedFile.from_compressed(name, compressed)
            if parse_query(query).get(FILE.name) == file.digest:
                return build_upload_from_query(file, query)
    raise ValueError(f"the stored file does not match its description {description[:100]!r}")


def get_table(file: UploadedFile, options: ReadOptions) -> Table:
    """Return `file` parsed with `options`. The session holds it until it asks for another table."""
    table = get_session_memory().files["table"] = table_store.read_shared_table(file, options)
    return table


def get_sheet_names(file: UploadedFile) -> tuple[str, ...]:
    """Return the sheet names of `file`, or nothing if it is not a workbook."""
    return call_upload_cached(_list_sheets, file)


def _list_sheets(file: UploadedFile) -> tuple[str, ...]:
    try:
        with table_store.limit_reader():
            return list_sheet_names(file.raw, file.name)
    except DataError:  # reading the table reports it
        return ()


def get_encoding_samples(file: UploadedFile) -> dict[str, str]:
    """Return a few words of `file` as each 8-bit encoding reads them."""
    return call_upload_cached(_format_encoding_samples, file)


def _format_encoding_samples(file: UploadedFile) -> dict[str, str]:
    raw = file.raw
    return {name: format_sample(raw, name) for name in ENCODINGS if not name.startswith(("utf-16", "utf-32"))}


def get_read_options() -> ReadOptions:
    """Return the read options in the URL."""
    fields = {field: query_state.get_param(parameter) for field, parameter in OPTION_PARAMETERS.items()}
    return migrate_column_types(ReadOptions(**fields), *map(query_state.get_param, (AS_TEXT, AS_NUMBERS)))


def suggest_roles(table: Table, target: str = "") -> ColumnRoles:
    """Return default roles for the columns of `table`, with `target` if one is given."""
    poor_features = call_upload_cached(uploaded.find_poor_features, table)
    target = target or uploaded.suggest_target(table, poor_features)
    features = call_upload_cached(_suggest_features, table, target)
    return ColumnRoles(target, call_upload_cached(_suggest_task, table, target), features)


def _suggest_features(table: Table, target: str) -> tuple[str, ...]:
    return uploaded.suggest_features(table, call_upload_cached(uploaded.find_poor_features, table), target)


def _suggest_task(table: Table, target: str) -> Task:
    return uploaded.suggest_task(table.frame[target])


def get_column_roles(table: Table) -> ColumnRoles:
    """Return the roles that the URL gives the columns of `table`, with suggestions for the rest."""
    columns = tuple(table.column_types)
    roles = suggest_roles(table, query_state.get_param(ChoiceParameter("predict", "", columns)))
    task = cast(Task, query_state.get_param(ChoiceParameter("task", roles.task, get_args(Task))))
    feature_columns = query_state.get_param(replace(FEATURE_COLUMNS, high=len(columns)))
    features = tuple(columns[number - 1] for number in feature_columns) or roles.features
    return ColumnRoles(roles.target, task, features, query_state.get_param(DROP_SINGLETONS))


def build_upload(file: UploadedFile, options: ReadOptions, roles: ColumnRoles) -> Upload:
    """Return the upload that results from reading `file` with `options` and applying `roles`."""
    table = get_table(file, options)
    params, columns = serialize_options(options), list(table.column_types)
    feature_columns = FEATURE_COLUMNS.serialize(tuple(columns.index(name) + 1 for name in roles.features))
    params |= {
        "data": UPLOAD,
        FILE.name: file.digest,
        "predict": roles.target,
        "task": roles.task,
        FEATURE_COLUMNS.name: feature_columns,
        DROP_SINGLETONS.name: DROP_SINGLETONS.serialize(True) if roles.drop_singleton_classes else None,
    }
    return Upload(file, table_store.build_shared_dataset(table, roles), params, table.schema)


def _build_upload_from_url(file: UploadedFile) -> Upload:
    options = get_read_options()
    return build_upload(file, options, get_column_roles(get_table(file, options)))


def build_upload_from_query(file: UploadedFile, query: str) -> Upload:
    """Return the upload of `file` that the parameters in `query` describe."""
    with query_state.override_params(query):
        return _build_upload_from_url(file)


def set_upload(upload: Upload) -> None:
    """Make `upload` the session's upload, and have the browser keep it for this tab."""
    files = get_session_memory().files
    previous, files["upload"] = files.get("upload"), upload
    if not previous or previous.file != upload.file:
        clear_session_caches()
        browser_file.save_file(upload.file.content.compressed)
    browser_file.set_description(json.dumps({"name": upload.file.name, "query": upload.query}))


def remove_upload() -> None:
    """Delete the upload and all results computed from it, on the server and in the browser."""
    browser_file.delete_file()
    get_session_memory().files.clear()
    clear_session_caches()


@contextmanager
def isolate_state() -> Iterator[None]:
    """Restore the session's upload after the block, in which `load_dataset` may replace it."""
    upload = get_upload()
    try:
        yield
    finally:
        if upload:
            set_upload(upload)


def load_dataset() -> Dataset:
    """Return the dataset that the URL describes. Raise DataError if this session does not have its file."""
    upload = get_upload()
    if not upload:
        raise DataError(MISSING_FILE_ERRORS[browser_file.get_download_status()])
    if query_state.get_param(FILE) not in ("", upload.file.digest):
        raise DataError("needs_file")
    acquire_work_lock(upload.dataset)  # reading the columns unpacks the whole table
    if query_state.get_param(FILE):
        set_upload(upload := _build_upload_from_url(upload.file))
    query_state.sync_params(upload.params)
    return upload.dataset
