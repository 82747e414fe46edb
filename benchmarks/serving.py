"""What all benchmarks share: the two servers, the app's own list of views, and tables to upload."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd
import psutil

from pages.runtime.process import configure_process
from pages.ui import navigation
from tools.browser import ROOT, serve_app

# The servers inherit its environment variables, so the baseline runs with the same thread settings.
configure_process()

APP = ROOT / "app.py"
# Its directory has no .streamlit/config.toml, so it runs on Streamlit's default settings.
BASELINE = Path(__file__).parent / "baseline" / "baseline_page.py"
VIEWS = [
    f"{page}?view={view}" for page in navigation.get_page_ids() for view in navigation.get_view_ids(page)
]


@dataclass(frozen=True)
class Server:
    server_url: str
    process: psutil.Process

    def get_cpu_seconds(self) -> float:
        """Return the user and system CPU time so far."""
        return sum(self.process.cpu_times()[:2])

    def get_rss_megabytes(self) -> float:
        """Return the resident set size."""
        return self.process.memory_info().rss / 1e6

    def get_peak_megabytes(self) -> float:
        """Return the peak resident set size. Linux only."""
        status = Path(f"/proc/{self.process.pid}/status").read_text(encoding="ascii")
        return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e6


@contextmanager
def serve_on_one_core(script: Path = APP, port: int = 0) -> Iterator[Server]:
    """Yield a new server for `script` on `port` or a free one, on the last core. Clients use the others."""
    own_process = psutil.Process()
    cores = own_process.cpu_affinity()
    own_process.cpu_affinity(cores[-1:])  # a process starts on the cores of its parent
    try:
        with serve_app(script, port) as server_url:
            own_process.cpu_affinity(cores[:-1] or cores)
            yield Server(server_url, max(own_process.children(), key=psutil.Process.create_time))
    finally:
        own_process.cpu_affinity(cores)


def generate_table(row_count: int, class_count: int = 3, seed: int = 0) -> pd.DataFrame:
    """Return `row_count` rows of 19 features and `class_count` classes. As CSV, 10,000 rows are 1.1 MB."""
    rng = np.random.default_rng([row_count, seed])
    labels = rng.integers(0, class_count, row_count)
    frame = pd.DataFrame(rng.normal(50 + 9 * labels[:, None], 12, (row_count, 19)).round(2)).add_prefix(
        "Größe "
    )
    return frame.assign(Art=np.array(["süß", "sauer", "bitter", *"ABCDEFG"])[labels])


def print_row(*cells: object) -> None:
    """Print `cells` as a row of a Markdown table."""
    print("|", " | ".join(map(str, cells)), "|", flush=True)


def print_table_header(title: str, *columns: str) -> None:
    """Print `title`, and `columns` as the header of a Markdown table."""
    print(f"\n{title}\n")
    print_row(*columns)
    print("|---" + "|--:" * (len(columns) - 1) + "|")
