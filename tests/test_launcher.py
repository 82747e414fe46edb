"""The launcher, up to the moment when Streamlit would start its server. Nothing listens here."""

import socket
import sys
from types import SimpleNamespace
from unittest.mock import Mock

import pytest
from streamlit import config, net_util, runtime
from streamlit.testing.v1.util import patch_config_options
from streamlit.web import bootstrap, cli
from streamlit.web.server import server_util

import launcher
from tests.helpers.network import mock_interfaces

WIFI = {"wlan0": "192.168.1.23"}


@pytest.fixture
def launch(monkeypatch, capsys):
    """Returns Streamlit's options, and what the terminal and the browser are given once it is on `port`."""
    monkeypatch.setattr(socket, "socket", Mock(side_effect=pytest.fail.Exception("a socket was opened")))
    monkeypatch.setattr(sys, "path", sys.path.copy())
    for lookup in ("get_external_ip", "get_internal_ip"):
        monkeypatch.setattr(net_util, lookup, Mock(side_effect=pytest.fail.Exception(lookup)))
    monkeypatch.setattr(launcher, "Thread", Mock())
    monkeypatch.setattr(bootstrap, "load_config_options", Mock())
    monkeypatch.setattr(cli, "_main_run", serve := Mock())
    monkeypatch.setattr(runtime, "exists", lambda: True)
    monkeypatch.setattr(runtime, "get_instance", lambda: SimpleNamespace(state="running"))

    def run(flags, interfaces=WIFI, port=8501):
        mock_interfaces(monkeypatch, interfaces)
        monkeypatch.setattr(sys, "argv", ["supervised-lab", *flags.split()])
        with pytest.raises(SystemExit, match="0"):
            launcher.main()
        flag_options = serve.call_args.kwargs["flag_options"].items()
        options = {name.replace("_", "."): value for name, value in flag_options if value not in (None, ())}
        with patch_config_options(options | {"browser.serverPort": port}):
            monkeypatch.setattr(launcher, "get_option", config.get_option)
            bootstrap._print_url(False)
            launcher.print_welcome()
        return options, capsys.readouterr().out

    return run


def test_default_serves_localhost_only(launch):
    options, output = launch("--server.port 9000", port=9000)
    assert (options["server.address"], options["server.port"]) == ("127.0.0.1", 9000)
    assert options["browser.gatherUsageStats"] is False
    assert "http://127.0.0.1:9000" in output
    assert "Only this computer" in output
    assert "192.168" not in output


def test_classroom_flag_prints_network_urls(launch):
    options, output = launch(
        "--classroom --server.headless true", {"docker0": "172.17.0.1"} | WIFI, port=8502
    )
    assert options["server.address"] == "0.0.0.0"
    assert all(words in output for words in ("Anyone", "Ctrl+C", "http://localhost:8502"))
    assert output.index("http://192.168.1.23:8502") < output.index("http://172.17.0.1:8502 (docker0)")


def test_explicit_address_overrides_detection(launch):
    options, output = launch("--classroom --server.address 10.0.0.5", {"eth0": "10.0.0.5"} | WIFI)
    assert options["server.address"] == "10.0.0.5"
    assert output.count("http://") == output.count("http://10.0.0.5:8501") == 2


def test_missing_network_is_reported(launch):
    _, output = launch("--classroom", {})
    assert "no network" in output
    assert output.count("http://") == 1


def test_foreign_origin_is_rejected_without_ip_lookup(launch):
    launch("--classroom")
    assert not server_util.is_url_from_allowed_origins("http://elsewhere.test")
