"""Stored links open as they did. Only a wrong result may change, with a changelog line."""

import pytest

from core.practice.catalog import KINDS
from tests.frozen import load_frozen_links, record_link
from tests.helpers.app import VIEWS

FROZEN = load_frozen_links()


@pytest.mark.parametrize("link", FROZEN)
def test_frozen_link_keeps_params_and_results(link):
    actual = record_link(link)
    assert FROZEN[link]["settings"].items() <= actual["settings"].items()  # a new parameter may be added
    assert actual["results"] == FROZEN[link]["results"]


def test_every_view_and_exercise_kind_is_frozen():
    assert set(VIEWS) <= set(FROZEN)
    assert set(KINDS) <= {entry["settings"].get("kind") for entry in FROZEN.values()}
