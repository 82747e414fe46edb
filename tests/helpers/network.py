"""Mock network interfaces."""

from socket import AF_INET, AF_INET6
from types import SimpleNamespace

import psutil


def mock_interfaces(monkeypatch, interfaces, down=()):
    """`interfaces` maps names to addresses. Loopback is always there."""
    addresses = {"lo": "127.0.0.1"} | interfaces
    entries = {
        name: [
            SimpleNamespace(family=AF_INET6, address="fd00::1"),
            SimpleNamespace(family=AF_INET, address=address),
        ]
        for name, address in addresses.items()
    }
    statuses = {name: SimpleNamespace(isup=name not in down) for name in addresses}
    monkeypatch.setattr(psutil, "net_if_addrs", lambda: entries)
    monkeypatch.setattr(psutil, "net_if_stats", lambda: statuses)
