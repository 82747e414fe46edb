"""A host and members without browsers. Each keeps the storage that its browser would keep."""

from streamlit.testing.v1 import AppTest

from pages.runtime import browser_storage, room_session, rooms
from pages.runtime.links import parse_query
from tests.helpers.app import run_app, set_session_upload
from tools.browser import ROOT


def restart_server():
    """Forget every room, as a new process does."""
    for room in list(rooms._registry.rooms.values()):
        room.expiry_timer.cancel()
    rooms._registry = rooms._Registry()


class Device:
    """A browser with one tab. `storage` has the entries that it starts with."""

    def __init__(self, link, storage=None, upload=None):
        self.upload = upload
        self.open_link(link, storage or {})

    def open_link(self, link, storage=None):
        """Open `link` in a new session, with `storage` or else the entries that the last session has left."""
        entries = dict(self.storage if storage is None else storage)
        page, _, query = link.partition("?")
        self.app = AppTest.from_file(str(ROOT / "app.py"), default_timeout=180)
        self.app.query_params.update(parse_query(query))
        set_session_upload(self.app, self.upload)
        state = self.app.session_state["browser_storage"]
        state.entries = entries
        state.loaded_store_ids.add(room_session.MEMBER_STORE.id)
        self.app.switch_page(f"pages/{page}.py")
        return self.rerun()

    def rerun(self):
        """Run the page again, and stay on the page that it has switched to."""
        run_app(self.app)
        self.app.switch_page(f"pages/{self.page_id}.py")
        return self

    @property
    def page_id(self):
        return self.app.session_state["query_state"].page

    @property
    def params(self):
        return self.app.session_state["query_state"].params

    @property
    def storage(self):
        state: browser_storage._StorageState = self.app.session_state["browser_storage"]
        return {key: text for key, text in state.entries.items() if key.startswith("browser:")}

    @property
    def room(self):
        state = self.app.session_state["room_session"]
        return state.host_replica.room if state.host_replica else state.membership.room

    @property
    def text(self):
        elements = (*self.app.title, *self.app.header, *self.app.markdown, *self.app.warning, *self.app.toast)
        return "\n".join(element.value for element in elements)

    def list_buttons(self, key_prefix):
        return [button for button in self.app.button if (button.key or "").startswith(key_prefix)]

    def press(self, key_prefix):
        """Press the first button whose key starts with `key_prefix`."""
        self.list_buttons(key_prefix)[0].click()
        return self.rerun()

    def set_params(self, **params):
        self.app.query_params = self.params | params
        return self.rerun()


def join_room(host, **options):
    """Return a new device that has typed the code of the room of `host`."""
    return Device(f"room?code={host.room.code}", **options)
