"""The tabs under a figure."""

from types import SimpleNamespace

import pytest

from pages.ui import tabs
from tests.helpers.app import open_page, run_app


@pytest.mark.parametrize(
    ("params", "is_delayed"),
    [
        ({"seed": "2"}, True),
        ({"k": "9"}, False),
        ({"lang": "de"}, False),
        ({"seed": "2", "tab": "code"}, False),
    ],
)
def test_formulas_wait_only_for_new_figure(monkeypatch, params, is_delayed):
    app, delays = open_page("knn"), []
    monkeypatch.setattr(tabs, "time", SimpleNamespace(sleep=delays.append))
    app.query_params.update(params)
    run_app(app)
    assert len(delays) == is_delayed
