"""A live room on one core: `python -m benchmarks.room [PHONES ...]`, by default with 100 and with 500 phones.

The teacher has a lesson open and asks its experiments. Each device polls, stores and reconnects as a browser
does. The times end when a device receives the message, and so leave out the network and the rendering.
"""

import asyncio
import json
import re
import sys
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from random import Random
from urllib.parse import urlsplit

import numpy as np
from streamlit.proto.BidiComponent_pb2 import BidiComponent
from streamlit.proto.Element_pb2 import Element
from streamlit.proto.ForwardMsg_pb2 import ForwardMsg
from streamlit.proto.WidgetStates_pb2 import WidgetState
from websockets.exceptions import WebSocketException

from benchmarks.client import TIMEOUT_SECONDS, Client
from benchmarks.serving import print_row, print_table_header, serve_on_one_core
from pages.i18n.translator import load_texts

LESSON = "knn"
PRELOAD_SECONDS = 6
RECONNECT_SECONDS, ACKNOWLEDGE_SECONDS = 1, 2
JOIN_SECONDS_PER_PHONE, VOTE_SECONDS_PER_PHONE = 0.1, 0.05


class Device(Client):
    """A tab that stays on `link`. It has the timers and the storage bridge of a browser."""

    def __init__(self, server_url: str, link: str) -> None:
        super().__init__(server_url)
        self.page, _, self.query = link.partition("?")
        self.storage: dict[str, str] = {}
        self.counts: list[tuple[float, int]] = []  # each count of votes that it has shown, with its time
        self.code = ""
        self._reset_session()

    def _reset_session(self) -> None:
        self.buttons: dict[str, tuple[str, str]] = {}  # widget id and fragment id by key
        self.timers: dict[str, asyncio.Task] = {}
        self.known_entries: dict[str, str] = {}
        self.applied_sequence, self.is_vote_counted = 0, False

    async def run_forever(self) -> None:
        """Show the page, and load it again after each loss of the connection."""
        while True:
            with suppress(OSError, WebSocketException):
                async with self, asyncio.TaskGroup() as self.tasks:
                    await self._send_request()
                    with suppress(WebSocketException):
                        while True:
                            self._handle_message(await self._receive_message())
                    self._stop_timers()
            self._reset_session()
            await asyncio.sleep(RECONNECT_SECONDS)

    async def _send_request(self, *changed: WidgetState, fragment: str = "", is_poll: bool = False) -> None:
        request = self._build_request(*changed, fragment=fragment)
        request.rerun_script.is_auto_rerun = is_poll
        with suppress(WebSocketException):
            await self.socket.send(request.SerializeToString())

    async def _poll(self, fragment: str, seconds: float) -> None:
        while True:
            await asyncio.sleep(seconds)
            await self._send_request(fragment=fragment, is_poll=True)

    def _stop_timers(self) -> None:
        for timer in self.timers.values():
            timer.cancel()
        self.timers = {}

    def _handle_message(self, message: ForwardMsg) -> bool:
        is_complete = super()._handle_message(message)
        match message.WhichOneof("type"):
            case "navigation":  # only a run of the whole page sends it
                self._stop_timers()
            case "auto_rerun" if (fragment := message.auto_rerun.fragment_id) not in self.timers:
                self.timers[fragment] = self.tasks.create_task(
                    self._poll(fragment, message.auto_rerun.interval)
                )
            case "delta" | "ref_hash":
                self._handle_element(*self.elements[tuple(message.metadata.delta_path)])
        return is_complete

    def _handle_element(self, element: Element, fragment: str) -> None:
        match element.WhichOneof("type"):
            case "button":
                self.buttons[element.button.id.split("-", 2)[2]] = element.button.id, fragment
            case "text" if re.fullmatch("[A-Z0-9]{6}", element.text.body):
                self.code = element.text.body
            case "markdown" if count := re.match(r"\*\*(\d+) of \d+\*\* voted", element.markdown.body):
                self.counts.append((time.perf_counter(), int(count[1])))
            case "markdown" if re.match("Your answer|Choose an answer", element.markdown.body):
                self.is_vote_counted = element.markdown.body.startswith("Your")
            case "bidi_component" if element.bidi_component.component_name == "storage_bridge":
                self._sync_storage(element.bidi_component, fragment)

    async def _send_event(self, component: BidiComponent, fragment: str, event: str, value: object) -> None:
        payload = json.dumps([{"event": event, "value": value}])
        state = WidgetState(id=f"$$STREAMLIT_INTERNAL_KEY_{component.id}__events", json_trigger_value=payload)
        await self._send_request(state, fragment=fragment)

    async def _acknowledge_writes(self, component: BidiComponent, fragment: str) -> None:
        await asyncio.sleep(ACKNOWLEDGE_SECONDS)
        del self.timers["acknowledge"]
        await self._send_event(component, fragment, "applied", self.applied_sequence)

    def _sync_storage(self, component: BidiComponent, fragment: str) -> None:
        """Do what storage_bridge.js does with the data of `component`."""
        data = json.loads(component.json)
        writes = {key: write for key, write in data["writes"].items() if write[0] > self.applied_sequence}
        for key, (sequence, text) in writes.items():
            for entries in (self.storage, self.known_entries):
                entries.pop(key, None) if text is None else entries.update({key: text})
            self.applied_sequence = max(self.applied_sequence, sequence)
        if "storeIds" not in data:
            if data["isAwaited"] and "acknowledge" not in self.timers:
                self.timers["acknowledge"] = self.tasks.create_task(
                    self._acknowledge_writes(component, fragment)
                )
            return
        entries = {key: text for key, text in self.storage.items() if key.startswith(tuple(data["storeIds"]))}
        if data["isAwaited"] or entries != self.known_entries:
            self.known_entries = dict(entries)
            report = {"storeIds": data["storeIds"], "entries": entries, "applied": self.applied_sequence}
            self.tasks.create_task(self._send_event(component, "", "report", report | {"hasFailed": False}))

    def find_keys(self, prefix: str) -> list[str]:
        """Return the keys with `prefix` of the buttons that this session has shown, the newest last."""
        return [key for key in self.buttons if key.startswith(prefix)]

    async def click_button(self, prefix: str) -> float:
        """Press the newest button whose key has `prefix`, and return the time of that."""
        widget_id, fragment = self.buttons[self.find_keys(prefix)[-1]]
        start = time.perf_counter()
        await self._send_request(WidgetState(id=widget_id, trigger_value=True), fragment=fragment)
        return start


async def wait_until(is_reached: Callable[[], object]) -> float:
    """Return the time at which `is_reached` became true. Raise TimeoutError after `TIMEOUT_SECONDS`."""
    async with asyncio.timeout(TIMEOUT_SECONDS):
        while not is_reached():
            await asyncio.sleep(0.02)
    return time.perf_counter()


async def measure_question(teacher: Device, phones: Sequence[Device], experiment_id: str) -> float:
    """Return the seconds from asking `experiment_id` until every one of `phones` has it."""
    previous_keys = set(phones[0].find_keys("vote-1-"))
    start = await teacher.click_button(f"action-room-ask-experiments.{experiment_id}")
    end = await wait_until(lambda: all(set(phone.find_keys("vote-1-")) - previous_keys for phone in phones))
    await wait_until(lambda: teacher.counts[-1][1] == 0)
    return end - start


async def measure_votes(teacher: Device, phones: Sequence[Device], seconds: float, rng: Random) -> float:
    """Let `phones` vote at random times within `seconds`, and return the 95th percentile of their delays.

    The k-th vote has arrived once the projector counts k.
    """

    async def cast_vote(phone: Device, delay: float, choice: int) -> float:
        await asyncio.sleep(delay)
        return await phone.click_button(f"vote-{choice}-")

    teacher.counts = teacher.counts[-1:]
    votes = (cast_vote(phone, rng.uniform(0, seconds), rng.randint(1, 3)) for phone in phones)
    starts = sorted(await asyncio.gather(*votes))
    await wait_until(lambda: teacher.counts[-1][1] == len(phones))
    ends = [next(end for end, count in teacher.counts if count > index) for index in range(len(starts))]
    return float(np.percentile(np.subtract(ends, starts), 95))


async def measure_room(phone_count: int) -> None:
    """Print the figures of a room with `phone_count` phones."""
    rng, experiment_ids = Random(0), list(load_texts(LESSON)["experiments"])
    async with asyncio.TaskGroup() as group:
        with serve_on_one_core() as server:
            teacher = Device(server.server_url, f"{LESSON}?tab=try")
            tasks = [group.create_task(teacher.run_forever())]
            await wait_until(lambda: teacher.find_keys("action-room-ask") and teacher.storage)
            await asyncio.sleep(PRELOAD_SECONDS)  # the server imports the other lessons
            await teacher.click_button(f"action-room-ask-experiments.{experiment_ids[0]}")
            await wait_until(lambda: teacher.code)
            phones = [Device(server.server_url, f"room?code={teacher.code}") for _ in range(phone_count)]
            for phone in phones:
                tasks.append(group.create_task(phone.run_forever()))
                await asyncio.sleep(JOIN_SECONDS_PER_PHONE)
            await wait_until(lambda: all(phone.find_keys("vote-") and phone.storage for phone in phones))
            await asyncio.sleep(5)  # for a large room's change of interval
            start, cpu_seconds = time.perf_counter(), server.get_cpu_seconds()
            await asyncio.sleep(5)
            polling_load = (server.get_cpu_seconds() - cpu_seconds) / (time.perf_counter() - start)
            question_times, vote_delays = [], []
            for experiment_id, seconds in zip(
                experiment_ids[1:], (VOTE_SECONDS_PER_PHONE * phone_count, 0), strict=False
            ):
                question_times.append(await measure_question(teacher, phones, experiment_id))
                vote_delays.append(await measure_votes(teacher, phones, seconds, rng))
            await wait_until(lambda: all(phone.is_vote_counted for phone in phones))
            await asyncio.sleep(0.5)  # for the writes that follow a confirmation
            peak_megabytes, code = server.get_peak_megabytes(), teacher.code
        await wait_until(lambda: not any(device.buttons for device in (teacher, *phones)))
        start, teacher.counts, teacher.code = time.perf_counter(), [], ""
        with serve_on_one_core(port=urlsplit(server.server_url).port or 0) as server:
            end = await wait_until(
                lambda: teacher.counts and all(phone.find_keys("vote-") for phone in phones)
            )
            shown_time = await wait_until(lambda: teacher.counts[-1][0] > end)
            lost_count = max(phone_count - teacher.counts[-1][1], sum(not p.is_vote_counted for p in phones))
            peak_megabytes = max(peak_megabytes, server.get_peak_megabytes())
            for task in tasks:
                task.cancel()
    if errors := [error for device in (teacher, *phones) for error in device.errors] or teacher.code != code:
        raise RuntimeError(f"the room {code} came back as {teacher.code!r}, with the errors {errors}")
    times = (f"{seconds:.2f}" for seconds in (*vote_delays, max(question_times), shown_time - start))
    print_row(phone_count, *times, lost_count, f"{peak_megabytes:.0f}", f"{polling_load:.0%}")


if __name__ == "__main__":
    print_table_header(
        "A live room on one core",
        "Phones",
        f"Vote p95 at {1 / VOTE_SECONDS_PER_PHONE:.0f} a second, s",
        "Vote p95 all at once, s",
        "Question on all phones, s",
        "All back after a restart, s",
        "Votes lost",
        "Peak MB",
        "CPU for polling",
    )
    for count in map(int, sys.argv[1:] or ["100", "500"]):
        asyncio.run(measure_room(count))
