"""A client without a browser: it speaks Streamlit's protocol over a real websocket."""

import asyncio
import json
import time
from random import Random
from typing import Any, Self
from urllib.parse import parse_qsl, urlencode

import requests
from streamlit.proto.BackMsg_pb2 import BackMsg
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.asyncio.client import connect

TIMEOUT_SECONDS = 120


class Client:
    """Each action returns the seconds until its page was complete."""

    def __init__(self, server_url: str) -> None:
        self.server_url = server_url
        self.page = self.page_hash = self.query = self.session = ""
        self.elements: dict[tuple[int, ...], tuple[Element, str]] = {}  # each with its fragment
        self.cached_messages: dict[str, ForwardMsg] = {}  # large messages, which are not sent twice
        self.states: dict[str, WidgetState] = {}
        self.errors: list[str] = []
        self.received_bytes = self.move_count = 0

    async def __aenter__(self) -> Self:
        self.cookies = (await asyncio.to_thread(requests.get, f"{self.server_url}/_stcore/health")).cookies
        self.socket = await connect(
            f"{self.server_url.replace('http', 'ws')}/_stcore/stream",
            subprotocols=["streamlit"],  # type: ignore[list-item]
            max_size=None,
            open_timeout=TIMEOUT_SECONDS,
            ping_interval=None,
            proxy=None,
        )
        return self

    async def __aexit__(self, *_: object) -> None:
        await self.socket.close()

    async def _receive_message(self) -> ForwardMsg:
        raw = await asyncio.wait_for(self.socket.recv(decode=False), TIMEOUT_SECONDS)
        self.received_bytes += len(raw)
        message = ForwardMsg.FromString(raw)
        if message.metadata.cacheable:
            self.cached_messages[message.hash] = message
        return message

    def _build_request(self, *changed: WidgetState, fragment: str = "") -> BackMsg:
        request = BackMsg()
        state = request.rerun_script
        state.query_string, state.page_name, state.page_script_hash = self.query, self.page, self.page_hash
        state.fragment_id, state.context_info.locale, state.context_info.url = fragment, "en", self.server_url
        state.widget_states.widgets.extend((self.states | {state.id: state for state in changed}).values())
        state.cached_message_hashes.extend(self.cached_messages)
        return request

    async def _rerun_script(self, *changed: WidgetState, fragment: str = "") -> float:
        start, request = time.perf_counter(), self._build_request(*changed, fragment=fragment)
        self.states |= {state.id: state for state in changed if not state.HasField("trigger_value")}
        self.elements = {
            path: element for path, element in self.elements.items() if fragment and element[1] != fragment
        }
        await self.socket.send(request.SerializeToString())
        while not self._handle_message(await self._receive_message()):
            pass
        return time.perf_counter() - start

    def _handle_message(self, message: ForwardMsg) -> bool:
        """Apply `message`, and return whether the page is complete."""
        match message.WhichOneof("type"):
            case "new_session":
                self.session = message.new_session.initialize.session_id
            case "navigation":
                self.page_hash = message.navigation.page_script_hash
            case "page_info_changed":
                self.query = message.page_info_changed.query_string
            case "delta" | "ref_hash":
                delta = self.cached_messages.get(message.ref_hash, message).delta
                self.elements[tuple(message.metadata.delta_path)] = delta.new_element, delta.fragment_id
                if delta.new_element.HasField("exception"):
                    self.errors.append(f"{self.page}?{self.query}: {delta.new_element.exception.message}")
            case "script_finished":
                return message.script_finished != ForwardMsg.FINISHED_EARLY_FOR_RERUN
        return False

    def find_element(self, element_type: str, key: str = "") -> tuple[Any, str] | None:
        """Return the first element of `element_type` whose key starts with `key`, and its fragment id."""
        found = (
            (getattr(element, element_type), fragment)
            for element, fragment in self.elements.values()
            if element.HasField(element_type)
        )
        return next(
            (element for element in found if not key or element[0].id.split("-", 2)[2].startswith(key)), None
        )

    async def open_link(self, link: str) -> float:
        """Open `link`, such as "knn?k=1"."""
        self.page, _, self.query = link.partition("?")
        self.page_hash, self.states = "", {}
        self.cached_messages = dict(list(self.cached_messages.items())[-40:])  # a browser evicts them too
        return await self._rerun_script()

    async def update_params(self, **params: str) -> float:
        """Rerun with `params` added to the query."""
        self.query = urlencode(dict(parse_qsl(self.query)) | params)
        return await self._rerun_script()

    async def press_button(self, key: str) -> float | None:
        """Press the button `key`. Return None if there is none."""
        if not (found := self.find_element("button", key)):
            return None
        return await self._rerun_script(WidgetState(id=found[0].id, trigger_value=True), fragment=found[1])

    async def type_text(self, key: str, text: str) -> float | None:
        """Enter `text` in the field `key`. Return None if there is none."""
        if not (found := self.find_element("text_input", key)):
            return None
        return await self._rerun_script(WidgetState(id=found[0].id, string_value=text), fragment=found[1])

    async def move_slider(self, rng: Random) -> float | None:
        """Move the main control to a value drawn by `rng`. Return None if there is none."""
        state = WidgetState()
        if not (found := self.find_element("bidi_component", "live-")):
            if self.page or not (found := self.find_element("slider")):
                return None
            state.double_array_value.data.append(rng.randint(int(found[0].min), int(found[0].max)))
        elif (data := json.loads(found[0].json))["sliders"]:
            main, outbox, self.move_count = data["sliders"][0], data["outbox"], self.move_count + 1
            steps = range(round((main["high"] - main["low"]) / main.get("step", 1)) + 1)
            values = main.get("sliderValues") or [round(main["low"] + i * main["step"], 12) for i in steps]
            move = {"sequence": self.move_count, "screen": outbox["screen"]}
            messages = [move | {"values": {main["name"]: rng.choice(values)}}]
            state.json_value = json.dumps({"outbox": {"session": outbox["session"], "messages": messages}})
        else:
            return None
        state.id = found[0].id
        return await self._rerun_script(state, fragment=found[1])

    async def upload_file(self, name: str, raw: bytes) -> float | None:
        """Upload `raw` as the file `name`, and accept all suggestions of the dialog."""
        await self.press_button("open-upload")
        uploader, fragment = self.find_element("file_uploader") or (None, "")
        request = BackMsg()
        request.file_urls_request.session_id = self.session
        request.file_urls_request.file_names.append(name)
        await self.socket.send(request.SerializeToString())
        while not (response := await self._receive_message()).HasField("file_urls_response"):
            pass
        [urls] = response.file_urls_response.file_urls
        headers = {"X-Xsrftoken": self.cookies.get("_streamlit_xsrf")}
        sent = await asyncio.to_thread(
            requests.put,
            self.server_url + urls.upload_url,
            files={"file": (name, raw)},
            headers=headers,
            cookies=self.cookies,
        )
        sent.raise_for_status()
        state = WidgetState(id=uploader.id)
        state.file_uploader_state_value.uploaded_file_info.add(
            name=name, size=len(raw), file_id=urls.file_id, file_urls=urls
        )
        await self._rerun_script(state, fragment=fragment)
        seconds = await self.press_button("use-table")
        del self.states[state.id]  # the dialog has closed
        return seconds
