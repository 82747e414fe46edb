"""The true networks that examples are sampled from. Nodes are single letters, in topological order."""

from dataclasses import dataclass
from functools import cached_property

from core.belief_networks.network import Parents, Tables, build_binary_table

# The value of `depends_on` for a parameter whose meaning is specific to the network.
NETWORK_PARAMS = ("net", "view")


@dataclass(frozen=True, eq=False)
class ExampleNetwork:
    """A network of binary nodes with known probabilities."""

    id: str
    parents: Parents
    p_yes: dict[str, list | float]  # P(yes), nested by the parents' values

    @cached_property
    def tables(self) -> Tables:
        """The conditional probability table of each node."""
        return {node: build_binary_table(probabilities) for node, probabilities in self.p_yes.items()}


GARDEN = ExampleNetwork(
    "garden",
    {"R": (), "S": (), "G": ("R", "S"), "F": ("G",)},
    {"R": 0.3, "S": 0.25, "G": [[0.05, 0.8], [0.9, 0.98]], "F": [0.1, 0.8]},
)
# Lauritzen and Spiegelhalter 1988
ASIA = ExampleNetwork(
    "asia",
    {"A": (), "S": (), "T": ("A",), "L": ("S",), "B": ("S",), "E": ("T", "L"), "X": ("E",), "D": ("E", "B")},
    {
        "A": 0.01,
        "S": 0.5,
        "T": [0.01, 0.05],
        "L": [0.01, 0.1],
        "B": [0.3, 0.6],
        "E": [[0, 1], [1, 1]],
        "X": [0.05, 0.98],
        "D": [[0.1, 0.8], [0.7, 0.9]],
    },
)
INFECTION = ExampleNetwork(
    "infection",
    {"A": (), "B": (), "E": ("A", "B"), "C": ("E",), "D": ("E",)},
    {"A": 0.4, "B": 0.5, "E": [[0.05, 0.6], [0.3, 0.9]], "C": [0.15, 0.9], "D": [0.05, 0.75]},
)
TRIAL = ExampleNetwork(
    "trial",
    {"M": (), "S": ("M",), "G": ("M", "S")},
    {"M": 0.5, "S": [0.3, 0.45], "G": [[0.01, 0.15], [0.06, 0.75]]},
)
NETWORKS = {network.id: network for network in (GARDEN, ASIA)}
