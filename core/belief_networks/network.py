"""A belief network: each node's parents, and its conditional probability table.

A table has one axis for each parent, and a last axis for the node itself. 0 is no and 1 is yes.
The Code tab prints these functions, so they use only NumPy and each other.
"""

import numpy as np

Parents = dict[str, tuple[str, ...]]
Tables = dict[str, np.ndarray]
Rows = dict[str, np.ndarray]  # a column of values for each node


def build_binary_table(p_yes: list | float | np.ndarray) -> np.ndarray:
    """Return the table of a binary node whose probabilities of yes are `p_yes`."""
    return np.stack([1 - np.array(p_yes), np.array(p_yes)], axis=-1)


def sample_network(parents: Parents, tables: Tables, row_count: int, seed: int) -> Rows:
    """Return `row_count` rows drawn with `seed` from `tables`. `parents` is in topological order."""
    uniform = np.random.default_rng(seed).random((row_count, len(parents)))
    rows: Rows = {}
    for node, draws in zip(parents, uniform.T, strict=True):
        p_yes = tables[node][..., 1][tuple(rows[parent] for parent in parents[node])]
        rows[node] = (draws < p_yes).astype(int)
    return rows


def count_combinations(
    rows: Rows, nodes: tuple, shape: tuple = (), weights: np.ndarray | None = None
) -> np.ndarray:
    """Return the contingency table of `nodes` in `rows`, in which each row counts with its `weights`.

    `shape` holds each node's number of values, by default 2.
    """
    shape = shape or (2,) * len(nodes)
    flat_indices = np.ravel_multi_index([rows[node] for node in nodes], shape)
    return np.bincount(flat_indices, weights, minlength=np.prod(shape)).reshape(shape)


def normalize_counts(counts: np.ndarray) -> np.ndarray:
    """Return `counts` scaled to sum to 1 along the last axis."""
    counts = np.where(counts.any(axis=-1, keepdims=True), counts, 1)  # 0/0: uniform
    return counts / counts.sum(axis=-1, keepdims=True)


def fit_tables(
    parents: Parents, rows: Rows, pseudo_count: int = 0, weights: np.ndarray | None = None
) -> Tables:
    """Return the tables of `parents` estimated from `rows` and their `weights`, plus `pseudo_count`."""
    tables = {}
    for node in parents:
        counts = count_combinations(rows, (*parents[node], node), weights=weights)
        tables[node] = normalize_counts(counts + pseudo_count)
    return tables


def compute_joint(parents: Parents, tables: Tables) -> np.ndarray:
    """Return the joint distribution of `tables`, with one axis for each node of `parents`."""
    axes = ",".join("".join([*parents[node], node]) for node in parents)
    return np.einsum(f"{axes}->{''.join(parents)}", *(tables[node] for node in parents))


def compute_marginal(parents: Parents, tables: Tables, assignment: dict[str, int]) -> float:
    """Return the probability of the partial `assignment` in the network of `parents` and `tables`."""
    index = tuple(assignment.get(node, slice(None)) for node in parents)
    return float(compute_joint(parents, tables)[index].sum())


def compute_posterior(parents: Parents, tables: Tables, node: str, evidence: dict[str, int]) -> float | None:
    """Return P(`node` is yes | `evidence`) under `parents` and `tables`, or None if P(`evidence`) is 0."""
    p_evidence = compute_marginal(parents, tables, evidence)
    if not p_evidence:
        return None
    if node in evidence:
        return float(evidence[node])
    return compute_marginal(parents, tables, evidence | {node: 1}) / p_evidence


def get_first_rows(rows: Rows, row_count: int) -> Rows:
    """Return the first `row_count` of `rows`."""
    return {node: column[:row_count] for node, column in rows.items()}


def compute_table_log_likelihood(counts: np.ndarray) -> float:
    """Return the log-likelihood of `counts` under their maximum-likelihood table."""
    is_observed = counts > 0
    return float(counts[is_observed] @ np.log(normalize_counts(counts)[is_observed]))


def compute_log_likelihood(parents: Parents, rows: Rows) -> float:
    """Return the log-likelihood of `rows` under the maximum-likelihood tables of `parents`."""
    counts = (count_combinations(rows, (*parents[node], node)) for node in parents)
    return sum(map(compute_table_log_likelihood, counts))


def count_parameters(parents: Parents) -> int:
    """Return the number of free parameters of a binary network with `parents`."""
    return sum(2 ** len(node_parents) for node_parents in parents.values())
