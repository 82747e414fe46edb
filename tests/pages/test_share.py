"""Share, with the browser's address, the server's and the network interfaces all made up."""

import subprocess
import sys
from random import Random
from urllib.parse import urlencode, urlsplit
from xml.etree import ElementTree

import pytest
import streamlit as st

from pages.i18n.translator import load_texts
from pages.runtime import network
from pages.runtime.links import parse_query
from pages.ui.components import share
from tests.helpers.app import open_page, run_app
from tests.helpers.network import mock_interfaces
from tools.browser import ROOT

WIFI = {"wlan0": "192.168.1.23"}


@pytest.fixture
def open_share(monkeypatch):
    """Opens Share. Returns the screen, and what is in the dialog's fields and in its code."""
    shown = {}

    def capture_fields(t, key, fields=(), **_):
        shown.update({field["name"]: field["text"] for field in fields})

    monkeypatch.setattr(share, "_render_component", capture_fields)
    monkeypatch.setattr(share, "build_qr_code", lambda link: shown.update(code=link))

    def open_dialog(link, base="https://school.test/lab", bind_address="127.0.0.1", interfaces=WIFI):
        mock_interfaces(monkeypatch, interfaces)
        monkeypatch.setattr(type(st.context), "url", f"{base}/{link.partition('?')[0]}")
        monkeypatch.setattr(st, "get_option", {"server.address": bind_address}.get)
        return run_app(open_page(link).button(key="share").click()), shown

    return open_dialog


def test_urls_keep_proxy_address(open_share):
    _, shown = open_share("knn?k=3")
    assert shown["code"] == shown["link"] == "https://school.test/lab/knn?k=3&lang=en"
    assert shown["focus"] == "https://school.test/lab/knn?k=3&lang=en&focus=1"
    assert ElementTree.fromstring(shown["iframe"]).get("src") == f"{shown['focus']}&embed=true"


def test_language_of_browser_is_shared(open_share, monkeypatch):
    monkeypatch.setattr(type(st.context), "locale", "de-AT")
    assert open_share("knn")[1]["link"].endswith("/knn?lang=de")


@pytest.mark.parametrize(("digit_count", "is_shared"), [(6, True), (40, False)])
def test_long_link_is_packed_or_has_warning(open_share, digit_count, is_shared):
    rng = Random(0)
    texts = {
        name: "\n".join(f"{rng.randrange(10**digit_count)}.99" for _ in range(400))
        for name in ("actual", "predicted")
    }
    app, shown = open_share(f"metrics?view=predictions&{urlencode(texts)}")
    assert len(urlencode(texts)) > 8000 > max(map(len, shown.values()))
    warnings = [warning.value for warning in app.warning]
    assert (load_texts("share")["text_not_shared"]["en"] not in warnings) == is_shared
    if is_shared:
        reopened = open_page(f"metrics?{urlsplit(shown['link']).query}")
        assert [area.value for area in reopened.text_area] == list(texts.values())


def test_url_omits_presenter_and_private_params(open_share):
    assert open_share("knn?k=3&lang=de&projector=1&experiment=x")[1]["link"].endswith("/knn?k=3&lang=de")
    assert "secret" not in open_share(f"teacher?view=marking&secret={'0' * 32}")[1]["link"]


def test_url_names_experiment_whose_question_is_open(open_share):
    experiment_id = list(load_texts("knn")["experiments"])[1]
    link = open_share(f"knn?projector=1&tab=try&experiment={experiment_id}")[1]["link"]
    assert link.endswith(f"/knn?tab=try&experiment={experiment_id}&lang=en")


def test_url_and_iframe_escape_their_values():
    params = {"lang": "de", "yes": 'ä & "b" #+%', "pin": "k=1&data=iris", "use": "1,2"}
    link = share.build_url(urlsplit("http://a.test/knn"), params)
    assert parse_query(urlsplit(link).query) == params
    frame = ElementTree.fromstring(share.build_iframe(link, '"<&>'))
    assert (frame.get("src"), frame.get("title")) == (link, '"<&>')


def test_qr_code_uses_network_address_in_classroom(open_share):
    app, shown = open_share("knn?k=3", "http://localhost:8502", "0.0.0.0", {"docker0": "172.17.0.1"} | WIFI)
    assert shown["code"] == shown["link"] == "http://192.168.1.23:8502/knn?k=3&lang=en"
    run_app(app.selectbox(key="host").set_value("172.17.0.1"))
    assert shown["code"] == "http://172.17.0.1:8502/knn?k=3&lang=en"


@pytest.mark.parametrize(
    ("link", "base", "bind_address", "expected"),
    [
        ("knn", "http://127.0.0.1:8501", "127.0.0.1", "--classroom"),
        ("knn", "http://localhost:8501", None, "--classroom"),
        ("knn", "http://localhost:8501", "0.0.0.0", "not in a network"),
        ("knn?data=drawn&points=" + "AAooBBoo" * 160, "http://a.test", "0.0.0.0", "too long"),
    ],
    ids=["this machine", "no address set", "no network", "a large drawing"],
)
def test_unusable_qr_code_is_replaced_by_reason(open_share, link, base, bind_address, expected):
    app, shown = open_share(link, base, bind_address, interfaces={})
    assert "code" not in shown
    assert shown["link"] == share.build_url(urlsplit(f"{base}/knn"), {**app.query_params, "lang": "en"})
    assert any(expected in element.value for element in app.info)


def test_upload_shows_warning(open_share):
    app, _ = open_share("knn?data=upload&file=0123456789")
    assert any("does not contain your table" in element.value for element in app.warning)


def test_private_view_has_no_share_button(monkeypatch):
    monkeypatch.setitem(load_texts("basics")["views"]["guide"], "private_params", ["secret"])
    assert "share" not in [button.key for button in open_page("basics?view=guide").button]


def test_addresses_are_ranked_and_inactive_ones_omitted(monkeypatch):
    interfaces = {
        "vEthernet (WSL)": "172.20.0.1",
        "Ethernet 2": "192.168.56.1",
        "utun3": "10.8.0.2",
        "eth0": "10.0.0.5",
        "eth1": "169.254.3.4",
    }
    mock_interfaces(monkeypatch, interfaces | WIFI, down=["eth0"])
    assert list(network.list_addresses()) == ["192.168.1.23", "172.20.0.1", "192.168.56.1", "10.8.0.2"]


def test_page_layout_imports_no_heavy_library():
    check = (
        "import sys, pages.ui.lesson_page; sys.exit(bool({'sklearn', 'pandas', 'segno'} & set(sys.modules)))"
    )
    assert subprocess.call([sys.executable, "-c", check], cwd=ROOT) == 0
