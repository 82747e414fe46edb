"""Supervised Lab. Start it with `python run.py`, or with `streamlit run app.py`."""

from pathlib import Path

import streamlit as st

from pages.i18n.translator import Translator
from pages.runtime import process, query_state
from pages.ui import access, display_mode, navigation
from pages.ui.components import action_button, results_shortcut, storage_bridge, tab_lifecycle
from pages.ui.room import page_hooks as room_hooks

ROOT = Path(__file__).parent

process.configure_process()
access.enforce_access()
t = Translator(query_state.begin_run())
page = navigation.render_menu(t.lang)
query_state.set_page(page.url_path)
st.set_page_config(
    page_title=f"{page.title} · Supervised Lab",
    page_icon=str(ROOT / "data" / "pictures" / "icon.svg"),
    layout="wide",
    initial_sidebar_state="collapsed" if display_mode.is_projector_mode() else "auto",
)
display_mode.inject_base_styles()
hidden_container = st.container(key="hidden")
with hidden_container:
    action_button.render_double_click_guard()

room_hooks.prepare_page(t)
page.run()
room_hooks.render_controls(t)
query_state.finish_run(t)
with hidden_container:
    tab_lifecycle.render_watcher(t)
    storage_bridge.render_bridge()
    results_shortcut.render_listener()
process.preload_modules("pages.lessons")
