"""Mounts a custom component from the files beside its Python module."""

from collections.abc import Callable, Sequence
from functools import cache
from pathlib import Path
from typing import Any

import streamlit as st

from pages.ui.stylesheets import load_asset


@cache
def _load_sources(path: Path, *prelude_paths: Path) -> tuple[str, str | None]:
    stylesheet_path = path.with_suffix(".css")
    script = "".join(map(load_asset, [*prelude_paths, path.with_suffix(".js")]))
    return script, load_asset(stylesheet_path) if stylesheet_path.exists() else None


def mount_component(
    path: Path, *, key: str, data: Any, prelude_paths: Sequence[Path] = (), **callbacks: Callable[[], None]
) -> None:
    """Render the component whose script and optional style sheet have the stem of `path`, with `data`.

    The scripts at `prelude_paths` are prepended, since a component cannot import another file.
    """
    js, css = _load_sources(path, *prelude_paths)
    # Registered on each run: a component belongs to the running server, and tests start many servers.
    component = st.components.v2.component(path.stem, js=js, css=css, isolate_styles=False)
    component(key=key, data=data, **callbacks)  # type: ignore[arg-type]
