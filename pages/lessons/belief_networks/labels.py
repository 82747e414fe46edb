"""The labels of a network's nodes."""

from core.belief_networks.example_networks import ExampleNetwork
from pages.i18n.translator import Translator


def format_node_name(t: Translator, network: ExampleNetwork, node: str) -> str:
    """Return the translated name of `node` of `network`."""
    return t.format_plain(f"nodes.{network.id}.{node}")


def format_node_label(t: Translator, network: ExampleNetwork, node: str) -> str:
    """Return the name and the letter of `node` of `network`, such as "Rain (R)"."""
    return f"{format_node_name(t, network, node)} ({node})"
