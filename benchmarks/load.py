"""A class on one core, as websocket clients: python -m benchmarks.load [PART ...] [LINK ...]

The parts are cpu, changes, class, together, memory, cold and inputs. They need Linux. The first two take
every view, unless links such as "knn?view=map" are given.
"""

import asyncio
import math
import statistics
import sys
import time
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import cycle, starmap
from random import Random, SystemRandom

from benchmarks.client import Client
from benchmarks.serving import (
    APP,
    BASELINE,
    VIEWS,
    Server,
    generate_table,
    print_row,
    print_table_header,
    serve_on_one_core,
)
from core.practice.catalog import KINDS
from core.practice.worksheet import Worksheet, generate_secret, generate_variants
from pages.lessons.practice.sheets.worksheet import DOCUMENTS, render_document

ACTION_INTERVAL_SECONDS = 2
MAIN_LESSONS = ("knn", "tree", "regression", "bias_variance", "metrics")
LINKS = [argument for argument in sys.argv[1:] if "?" in argument] or VIEWS
TABS = ("work", "try", "explain", "code")
Action = Callable[[Client, Random], Awaitable[float | None]]


@asynccontextmanager
async def connect_clients(server: Server, links: Sequence[str]) -> AsyncIterator[list[Client]]:
    """Yield a client of `server` for each of `links`, opened in turn. Raise if a page shows an exception."""
    async with AsyncExitStack() as stack:
        clients = [await stack.enter_async_context(Client(server.server_url)) for _ in links]
        for client, link in zip(clients, links, strict=True):
            await client.open_link(link)
        yield clients
        if errors := [error for client in clients for error in client.errors]:
            raise RuntimeError(errors)


def sample_links(count: int) -> list[str]:
    """Return `count` links spread over all views, every second one in German."""
    return [f"{VIEWS[i * 7 % len(VIEWS)]}&lang={('en', 'de')[i % 2]}" for i in range(count)]


async def run_typical_action(client: Client, rng: Random) -> float:
    """Of 100 actions, 2 draw a new sample, 3 open another view and 5 another tab. The rest are moves."""
    chance, seconds = rng.random(), None
    if chance < 0.02:
        seconds = await client.press_button("new-sample")
    elif chance < 0.05:
        seconds = await client.open_link(f"{rng.choice(VIEWS)}&lang={rng.choice(('en', 'de'))}")
    elif chance >= 0.1:
        seconds = await client.move_slider(rng)
    return seconds or await client.update_params(tab=rng.choice(TABS))


async def run_action_with_seeds(client: Client, rng: Random) -> float:
    new = rng.random() < 0.1 and await client.type_text("seed-", str(rng.randrange(1_000_000)))
    return new or await run_typical_action(client, rng)


async def run_actions(
    clients: Sequence[Client], action: Action, action_count: int, interval: float = ACTION_INTERVAL_SECONDS
) -> list[float]:
    """Run `action` `action_count` times on all `clients`, `interval` seconds apart. Return the durations."""

    async def run_client(number: int, client: Client) -> list[float | None]:
        rng, times = Random(f"{number} {client.move_count}"), []
        await asyncio.sleep(rng.uniform(0, interval))
        for _ in range(action_count):
            times.append(await action(client, rng))
            await asyncio.sleep(max(0, interval * rng.uniform(0.5, 1.5) - (times[-1] or 0)))
        return times

    return [
        s
        for client_times in await asyncio.gather(*starmap(run_client, enumerate(clients)))
        for s in client_times
        if s
    ]


def format_percentiles(times: Sequence[float]) -> list[str]:
    quantiles = statistics.quantiles(times, n=20)
    return [f"{1000 * quantiles[9]:.0f}", f"{1000 * quantiles[18]:.0f}"]


async def type_new_seed(client: Client, _: Random) -> float | None:
    return await client.type_text("seed-", str(SystemRandom().randrange(1_000_000)))


async def measure_cpu_ms(
    server: Server, clients: Sequence[Client], action: Action, action_count: int, interval: float
) -> float:
    """Return the server's CPU time for one `action`, or NaN if the view does not offer it."""
    before = server.get_cpu_seconds()
    times = await run_actions(clients, action, action_count, interval)
    return 1000 * (server.get_cpu_seconds() - before) / len(times) if times else math.nan


async def measure_action_cpu() -> None:
    """Sixty pupils on one view move its main control, and then one of them types new seeds."""
    with serve_on_one_core(BASELINE) as server:
        async with connect_clients(server, [""] * 10) as clients:
            baseline = await measure_cpu_ms(server, clients, Client.move_slider, 2, 1)
    title = f"CPU ms (times less than the baseline's {baseline:.0f} ms)"
    print_table_header(title, "View", "Move", "New seed", "First screen, KB")
    with serve_on_one_core() as server:
        for link in LINKS:
            async with connect_clients(server, [link] * 60) as clients:
                first_bytes = clients[0].received_bytes
                times = (
                    await measure_cpu_ms(server, clients, Client.move_slider, 2, 1),
                    await measure_cpu_ms(server, clients[:1], type_new_seed, 5, 0),
                )
            cells = (f"{ms:.0f} ({baseline / ms:.1f})" if ms > 0 else "" for ms in times)
            print_row(f"`{link}`", *cells, first_bytes // 1000)


async def measure_change_latency() -> None:
    print_table_header("30 pupils, each typing a new seed every 5 s", "View", "p50, ms", "p95, ms")
    with serve_on_one_core() as server:
        for link in (link for link in LINKS if link.partition("?")[0] in MAIN_LESSONS):
            async with connect_clients(server, [link] * 30) as clients:
                await run_actions(clients, Client.move_slider, 1, interval=1)
                if times := await run_actions(clients, type_new_seed, 4, interval=5):
                    print_row(f"`{link}`", *format_percentiles(times))


async def measure_class_latency() -> None:
    print_table_header("100 pupils across all views", "Actions", "p50, ms", "p95, ms", "Core busy", "MB")
    with serve_on_one_core() as server:
        async with connect_clients(server, sample_links(100)) as clients:
            before, start = server.get_cpu_seconds(), time.perf_counter()
            times = await run_actions(clients, run_typical_action, 20)
            busy = (server.get_cpu_seconds() - before) / (time.perf_counter() - start)
            print_row(
                len(times), *format_percentiles(times), f"{busy:.0%}", f"{server.get_rss_megabytes():.0f}"
            )


async def measure_cold_burst() -> None:
    print_table_header("One link on a cold server", "Pupils", "Last figure, s", "CPU, s")
    for count in (1, 30):
        with serve_on_one_core() as server:
            async with AsyncExitStack() as stack:
                clients = [await stack.enter_async_context(Client(server.server_url)) for _ in range(count)]
                before = server.get_cpu_seconds()
                times = await asyncio.gather(
                    *(client.open_link("knn?data=penguins&seed=4711") for client in clients)
                )
                print_row(count, f"{max(times):.2f}", f"{server.get_cpu_seconds() - before:.2f}")


async def measure_memory() -> None:
    def print_memory(after: str, server: Server) -> None:
        print_row(after, f"{server.get_rss_megabytes():.0f}", f"{server.get_peak_megabytes():.0f}")

    print_table_header("Memory", "After", "MB", "Peak so far")
    with serve_on_one_core() as server:
        async with connect_clients(server, sample_links(100)) as clients:
            print_memory("100 pupils arrive", server)
            for done in range(2000, 10_001, 2000):
                await run_actions(clients, run_action_with_seeds, 20, interval=0)
                print_memory(f"{done:,} actions, a tenth with a new seed", server)


async def measure_cold_start() -> None:
    print_table_header(
        "From starting the server to its first page, best of three", "Page", "s", "Then kNN after 4 s, s"
    )
    for name, script in (("baseline", BASELINE), ("home", APP)):
        starts, lessons = [], []
        for _ in range(3):
            start = time.perf_counter()
            with serve_on_one_core(script) as server:
                async with connect_clients(server, [""]) as [client]:
                    starts.append(time.perf_counter() - start)
                    if script == APP:
                        await asyncio.sleep(4)
                        lessons.append(await client.open_link("knn"))
        print_row(name, f"{min(starts):.2f}", f"{min(lessons):.2f}" if lessons else "")


async def measure_large_inputs() -> None:
    """A new seed on every view that takes the data, in German, with the tabs in turn."""
    print_table_header("Other data", "Data", "Views", "Median, s", "Slowest, s")
    with serve_on_one_core() as server:
        async with connect_clients(server, ["knn?data=spam"]) as [client]:
            for row_count in (None, 1000, 10_000, 100_000):
                if row_count:
                    await client.open_link("knn")
                    await client.upload_file(
                        "ten.csv", generate_table(row_count, class_count=10).to_csv(index=False).encode()
                    )
                data, times = client.query, {}
                for link, tab in zip(VIEWS, cycle(TABS)):
                    seconds = await client.open_link(f"{link}&{data}&lang=de&tab={tab}&seed={row_count or 1}")
                    if (
                        client.find_element("metric")
                        and data.partition("&")[0] in client.query
                        and client.find_element("button", "open-upload")
                    ):
                        times[link] = seconds
                slowest = (f"`{link}` {times[link]:.1f}" for link in sorted(times, key=times.get)[:-4:-1])
                name = f"{row_count:,} rows of ten classes" if row_count else "Spam, the largest set"
                print_row(name, len(times), f"{statistics.median(times.values()):.2f}", ", ".join(slowest))
    start, sheet = time.perf_counter(), Worksheet(generate_secret(), tuple(KINDS), 10)
    variants = generate_variants(sheet, 30)
    for document in DOCUMENTS:
        render_document(document, "de", "", sheet.sheet_id, variants, variant_count=30)
    print_row("A worksheet for 30, with key and answers", "", f"{time.perf_counter() - start:.2f}", "")


PARTS = {
    "cpu": measure_action_cpu,
    "changes": measure_change_latency,
    "class": measure_class_latency,
    "together": measure_cold_burst,
    "memory": measure_memory,
    "cold": measure_cold_start,
    "inputs": measure_large_inputs,
}

if __name__ == "__main__":
    for part in [argument for argument in sys.argv[1:] if "?" not in argument] or PARTS:
        asyncio.run(PARTS[part]())
