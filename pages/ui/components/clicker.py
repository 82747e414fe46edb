"""The keys of a presenter's clicker, in a slideshow and in the live room."""

from pathlib import Path

import streamlit as st

from pages.ui.components.mounting import mount_component


def render_listener(key: str, slide: dict[str, object] | None = None) -> None:
    """Render the component in the container `key`. `slide` has the open slide's `params` and `isFixed`."""
    with st.container(key=key):
        mount_component(Path(__file__), key=f"{key}-keys", data={"slide": slide})
