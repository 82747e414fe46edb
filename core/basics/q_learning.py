"""Q-learning in a small maze. The agent observes only the reward of each action.

q[cell][action] is the total reward that it expects from that action on. The initial values are optimistic,
so an untried action has the highest value and the greedy policy explores. The maze is deterministic, so one
visit is enough to correct an entry, and there is no learning rate.
"""

from dataclasses import dataclass
from enum import StrEnum, auto

import numpy as np

from core.expressions import Calculation, make_variable

Cell = tuple[int, int]

MAZE = ["...#G", ".#...", ".#.#X", "...#.", "#X...", "S...#"]
START = (5, 0)
ACTIONS = [(-1, 0), (0, 1), (1, 0), (0, -1)]
REWARDS = {"G": 20, "X": -20, ".": -1, "S": -1}
EPISODE_COUNT = 30


# The exported script copies the next four functions, so they must not use the alias `Cell`.
def apply_action(cell: tuple[int, int], action: int) -> tuple[int, int]:
    """Return the cell that `action` leads to, or `cell` itself at a wall or the edge."""
    row, column = cell[0] + ACTIONS[action][0], cell[1] + ACTIONS[action][1]
    is_in_bounds = 0 <= row < len(MAZE) and 0 <= column < len(MAZE[0])
    return (row, column) if is_in_bounds and MAZE[row][column] != "#" else cell


def initialize_q_table() -> np.ndarray:
    """Return an optimistic Q-table, in which every entry is the goal's reward."""
    return np.full((len(MAZE), len(MAZE[0]), len(ACTIONS)), REWARDS["G"])


def run_episode(q: np.ndarray, rng: np.random.Generator) -> tuple[list, list]:
    """Return one episode's path and rewards, and update `q` in place. `rng` breaks ties."""
    path, rewards, is_terminal = [START], [], False
    while not is_terminal:
        cell = path[-1]
        action = int(rng.choice(np.flatnonzero(q[cell] == q[cell].max())))
        next_cell = apply_action(cell, action)
        cell_type = MAZE[next_cell[0]][next_cell[1]]
        is_terminal = cell_type in "GX"
        q[cell][action] = REWARDS[cell_type] + (0 if is_terminal else q[next_cell].max())
        path.append(next_cell)
        rewards.append(REWARDS[cell_type])
    return path, rewards


def compute_optimal_reward() -> int:
    """Return the total reward of the shortest path to the goal, by breadth-first search."""
    frontier, reward = {START}, REWARDS["G"]
    while True:
        successors = {apply_action(cell, action) for cell in frontier for action in range(len(ACTIONS))}
        if any(MAZE[row][column] == "G" for row, column in successors):
            return reward
        frontier = {(row, column) for row, column in successors if MAZE[row][column] != "X"}
        reward += REWARDS["."]


class EpisodeOutcome(StrEnum):
    """Each value is also a text key."""

    TRAP = auto()
    DETOUR = auto()  # the goal, by a longer path than necessary
    SHORTEST = auto()


@dataclass(frozen=True, eq=False)
class Episode:
    """A path from the start to the goal or a trap, and the Q-table after it."""

    path: list[Cell]
    rewards: list[int]
    q: np.ndarray

    @property
    def total_reward(self) -> Calculation:
        step_rewards = make_variable("n", len(self.rewards) - 1) * make_variable(r"r_{@step}", REWARDS["."])
        return Calculation("@reward", step_rewards + make_variable(r"r_{@end}", self.rewards[-1]), ".0f")

    @property
    def outcome(self) -> EpisodeOutcome:
        if self.rewards[-1] < 0:
            return EpisodeOutcome.TRAP
        is_optimal = sum(self.rewards) == compute_optimal_reward()
        return EpisodeOutcome.SHORTEST if is_optimal else EpisodeOutcome.DETOUR

    @property
    def first_action_update(self) -> Calculation:
        """The Q-value that the episode's first action would get if it were taken again."""
        max_next_q = make_variable(r"\max Q_{@next}", self.q[self.path[1]].max())
        return Calculation("Q", make_variable("r", self.rewards[0]) + max_next_q, ".0f")


def train_agent(seed: int) -> tuple[Episode, ...]:
    """Return `EPISODE_COUNT` consecutive episodes. `seed` breaks ties between actions."""
    q, rng = initialize_q_table(), np.random.default_rng(seed)
    return tuple(Episode(*run_episode(q, rng), q.copy()) for _ in range(EPISODE_COUNT))
