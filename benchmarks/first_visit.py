"""The bytes of a first visit: python -m benchmarks.first_visit [URL]

With no URL it starts launcher.py, as run.py does. Give the URL of a proxy on this machine to measure that.
"""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext

from playwright.sync_api import Browser

from benchmarks.serving import print_row, print_table_header
from tools.browser import ROOT, create_page, launch_chromium, open_url

LINKS = ("", "knn", "tree", "regression", "bias_variance", "metrics")


@contextmanager
def serve_with_launcher() -> Iterator[str]:
    """Yield the URL of a new server that launcher.py has started on a free port."""
    command = [sys.executable, "launcher.py", "--server.port", "0", "--server.headless", "true"]
    with subprocess.Popen(command, cwd=ROOT, stdout=subprocess.PIPE, text=True) as server:
        try:
            yield next(line.split()[-1] for line in server.stdout or () if "http://" in line)
        finally:
            server.kill()


def measure_bytes(browser: Browser, url: str) -> tuple[int, int]:
    """Return the bytes that a browser with an empty cache receives for `url`, by HTTP and by websocket."""
    page, http_sizes, frame_sizes = create_page(browser), [], []
    network = page.context.new_cdp_session(page)
    network.on("Network.loadingFinished", lambda event: http_sizes.append(event["encodedDataLength"]))
    network.send("Network.enable")
    page.on(
        "websocket", lambda socket: socket.on("framereceived", lambda frame: frame_sizes.append(len(frame)))
    )
    open_url(page, url).context.close()
    return int(sum(http_sizes)), sum(frame_sizes)


def main(url: str | None = None) -> None:
    print_table_header("A first visit, in KB", "Page", "HTTP", "Websocket", "Total")
    with nullcontext(url) if url else serve_with_launcher() as server_url, launch_chromium() as browser:
        for link in LINKS:
            sizes = measure_bytes(browser, f"{server_url.rstrip('/')}/{link}")
            print_row(f"`/{link}`", *(size // 1000 for size in (*sizes, sum(sizes))))


if __name__ == "__main__":
    main(*sys.argv[1:])
