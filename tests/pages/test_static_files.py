"""Compression of static files, and the server's socket."""

import gzip
import socket

import pytest
from starlette.staticfiles import StaticFiles

from pages.runtime import static_files, streamlit_patches

SCRIPT = b"console.log('hello');" * 100


def request_file(directory, name, encoding):
    scope = {"type": "http", "method": "GET", "headers": [(b"accept-encoding", encoding)]}
    return StaticFiles(directory=directory).file_response(directory / name, (directory / name).stat(), scope)


def test_script_is_compressed_once_for_browsers_that_accept_gzip(tmp_path):
    static_files.install_compression()
    for name in ("a.js", "a.woff2"):
        (tmp_path / name).write_bytes(SCRIPT)
    first, second = (request_file(tmp_path, "a.js", b"gzip, deflate") for _ in range(2))
    assert gzip.decompress(first.body) == SCRIPT
    assert first.body is second.body
    assert (first.headers["content-encoding"], first.media_type) == ("gzip", "text/javascript")
    for name, encoding in (("a.js", b"identity"), ("a.woff2", b"gzip")):
        assert "content-encoding" not in request_file(tmp_path, name, encoding).headers


@pytest.mark.parametrize(
    ("bind_socket", "expected"),
    [(streamlit_patches._bind_socket, True), (streamlit_patches._bind_socket_by_streamlit, False)],
)
def test_only_patched_socket_passes_no_delay_to_its_connections(bind_socket, expected):
    with bind_socket("127.0.0.1", 0, 1) as listener, socket.create_connection(listener.getsockname()):
        listener.setblocking(True)
        with listener.accept()[0] as connection:
            assert bool(connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY)) == expected
