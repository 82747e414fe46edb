"""Serves Streamlit's scripts and styles with gzip. Each is compressed once, when it is first requested."""

import gzip
import os
from functools import cache
from pathlib import Path

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.staticfiles import PathLike, StaticFiles
from starlette.types import Scope

COMPRESSED_SUFFIXES = (".js", ".css")  # fonts and images are compressed already

_create_file_response = StaticFiles.file_response


@cache
def _compress_file(path: Path) -> bytes:
    return gzip.compress(path.read_bytes())


def _create_compressed_response(
    self: StaticFiles, full_path: PathLike, stat_result: os.stat_result, scope: Scope, status_code: int = 200
) -> Response:
    response = _create_file_response(self, full_path, stat_result, scope, status_code)
    if response.status_code != 200 or Path(full_path).suffix not in COMPRESSED_SUFFIXES:
        return response
    if "gzip" in Headers(scope=scope).get("accept-encoding", ""):  # over http, browsers accept nothing better
        response = Response(
            _compress_file(Path(full_path)), 200, {"content-encoding": "gzip"}, response.media_type
        )
    response.headers["vary"] = "accept-encoding"
    return response


def install_compression() -> None:
    """Make the server compress its static files. Streamlit leaves that to a proxy."""
    StaticFiles.file_response = _create_compressed_response  # type: ignore[method-assign]
