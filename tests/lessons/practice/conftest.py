"""A mock of the browser's storage."""

from dataclasses import dataclass, field

import pytest

from pages.runtime import browser_storage
from pages.ui.components import storage_bridge


@dataclass
class MockBrowser:
    """Stores what Practice writes, without the entries that remember each view."""

    entries: dict = field(default_factory=dict)
    is_responding: bool = True
    is_blocked: bool = False

    def sync_entries(self):
        request = browser_storage.build_request()
        if not self.is_blocked:
            entries = self.entries | {key: text for key, (_, text) in request["writes"].items()}
            self.entries = {key: text for key, text in entries.items() if text and "/views/" not in key}
        if self.is_responding:
            applied = max((sequence for sequence, _ in request["writes"].values()), default=0)
            report = {"entries": self.entries, "applied": applied, "hasFailed": self.is_blocked}
            browser_storage.apply_report(request | report)


@pytest.fixture
def mock_browser(monkeypatch):
    mock_browser = MockBrowser()
    monkeypatch.setattr(storage_bridge, "render_bridge", mock_browser.sync_entries)
    return mock_browser
