"""Start Supervised Lab, for this machine only.

--classroom           serve the local network too
--server.port 9000    this and every other flag of `streamlit run` is passed on
"""

import sys
import time
from pathlib import Path
from threading import Thread

from streamlit import get_option
from streamlit.web import cli

ROOT = Path(__file__).resolve().parent


def build_streamlit_arguments(flags: list[str]) -> list[str]:
    """Return the arguments of `streamlit run`. The user's `flags` come last and override the defaults."""
    address = "0.0.0.0" if "--classroom" in flags else "127.0.0.1"
    # Streamlit's own welcome looks up the machine's outside address.
    defaults = f"--server.address {address} --browser.gatherUsageStats false --logger.hideWelcomeMessage true"
    return [
        "run",
        str(ROOT / "app.py"),
        *defaults.split(),
        *(flag for flag in flags if flag != "--classroom"),
    ]


def format_welcome() -> list[str]:
    """Return the lines that say who can connect, and at which URL."""
    from pages.runtime import network
    from pages.runtime.streamlit_patches import get_server_url

    bind_address = get_option("server.address")
    local_url = get_server_url("localhost" if bind_address in network.WILDCARD_ADDRESSES else bind_address)
    hosts = network.get_served_addresses(bind_address)
    if hosts is None:
        return [
            f"Supervised Lab is at {local_url}",
            "Only this computer can open it. For a class, add --classroom.",
        ]
    lines = [
        "Supervised Lab is open to the classroom.",
        "Anyone who can reach this computer over the network can use it, with no password.",
        "",
        f"On this computer:  {local_url}",
    ]
    if not hosts:
        return [*lines, "This computer is in no network yet. Join one, and Share will show the address."]
    likely_host, *other_hosts = hosts
    return [
        *lines,
        f"For the class:     {get_server_url(likely_host)}",
        *(f"  or, failing that {get_server_url(host)} ({hosts[host]})" for host in other_hosts),
        "",
        "Share, in any lesson, shows a QR code. If a firewall asks, allow the connections.",
    ]


def print_welcome() -> None:
    """Print the welcome once the server listens. Only then is its port known."""
    from pages.runtime.streamlit_patches import is_server_started

    while not is_server_started():
        time.sleep(0.05)
    print("", *format_welcome(), "Press Ctrl+C to stop.", "", sep="\n  ", flush=True)


def main() -> None:
    flags = sys.argv[1:]
    if {"-h", "--help"} & set(flags):
        print(__doc__)
        return
    # An installed command finds the `pages` package only after this, so all imports from it are deferred.
    sys.path.insert(0, str(ROOT))
    from pages.runtime import static_files, streamlit_patches

    streamlit_patches.disable_ip_lookup()
    streamlit_patches.disable_nagle_algorithm()
    static_files.install_compression()  # the first visitor loads them before app.py runs
    Thread(target=print_welcome, daemon=True).start()
    cli.main(build_streamlit_arguments(flags), prog_name="streamlit")


if __name__ == "__main__":
    main()
