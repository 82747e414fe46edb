"""A hidden variable E, learned by expectation maximization (EM)."""

from dataclasses import dataclass

import numpy as np

from core.belief_networks.example_networks import INFECTION
from core.belief_networks.known_structure import format_probability, get_table_entry
from core.belief_networks.network import (
    Parents,
    Rows,
    Tables,
    build_binary_table,
    compute_joint,
    compute_log_likelihood,
    fit_tables,
    sample_network,
)
from core.expressions import Calculation, make_variable, sum_expressions
from core.parameters import IntParameter, LogScaleParameter

STEP = IntParameter("step", 2, 0, 20, depends_on=("view",))
EXAMPLE_COUNT = LogScaleParameter("n", 1000, 20, 10_000, depends_on=("view",))
# With E marginalized out, no observed node separates the effects from the causes or from each other.
OBSERVED_GRAPH: Parents = {"A": (), "B": (), "C": ("A", "B"), "D": ("A", "B", "C")}
EMPTY_GRAPH: Parents = dict.fromkeys(OBSERVED_GRAPH, ())
EXAMPLE_ROW = {"A": 1, "B": 0, "C": 1, "D": 0}  # the row that Work it out uses


def initialize_tables(parents: Parents, seed: int) -> Tables:
    """Return random tables for `parents`, drawn with `seed`."""
    rng = np.random.default_rng([seed, 1])
    return {node: build_binary_table(rng.uniform(0.2, 0.8, [2] * len(parents[node]))) for node in parents}


def run_e_step(parents: Parents, tables: Tables, rows: Rows) -> tuple[np.ndarray, float]:
    """Return P(E | row) for each of `rows`, and their log-likelihood, under `parents` and `tables`."""
    joint = compute_joint(parents, tables)
    p_no, p_yes = (joint[tuple(rows.get(node, value) for node in parents)] for value in (0, 1))
    return p_yes / (p_no + p_yes), float(np.log(p_no + p_yes).sum())  # P(E | row), log-likelihood


def run_m_step(parents: Parents, rows: Rows, posteriors: np.ndarray) -> Tables:
    """Return the tables of `parents` fitted on `rows`, in which P(E | row) is `posteriors`."""
    completed_rows = {node: np.tile(column, 2) for node, column in rows.items()}
    completed_rows["E"] = np.repeat([0, 1], len(posteriors))  # each row with E = 0, then with E = 1
    return fit_tables(parents, completed_rows, weights=np.concatenate([1 - posteriors, posteriors]))


def _swap_hidden_values(tables: Tables) -> Tables:
    """Return the model that is equivalent to `tables`, with yes and no exchanged for E."""
    return tables | {"E": tables["E"][..., ::-1], "C": tables["C"][::-1], "D": tables["D"][::-1]}


@dataclass(frozen=True, eq=False)
class EMTrace:
    """The tables and the log-likelihood of `rows` at each step of EM."""

    rows: Rows
    frames: dict[int, Tables]
    log_likelihoods: dict[int, float]
    max_log_likelihood: float  # of OBSERVED_GRAPH
    baseline_log_likelihood: float  # of EMPTY_GRAPH


def run_em(example_count: int, seed: int) -> EMTrace:
    """Return the trace of EM on `example_count` rows. `seed` draws the rows and the initial tables."""
    parents = INFECTION.parents
    rows = sample_network(parents, INFECTION.tables, example_count, seed)
    del rows["E"]
    tables, frames, log_likelihoods = initialize_tables(parents, seed), {}, {}
    for step in range(STEP.high + 1):
        frames[step] = tables
        posteriors, log_likelihoods[step] = run_e_step(parents, tables, rows)
        tables = run_m_step(parents, rows, posteriors)
    if tables["C"][1, 1] < tables["C"][0, 1]:  # label switching: EM cannot identify which value of E is yes
        frames = {step: _swap_hidden_values(frame) for step, frame in frames.items()}
    return EMTrace(
        rows,
        frames,
        log_likelihoods,
        compute_log_likelihood(OBSERVED_GRAPH, rows),
        compute_log_likelihood(EMPTY_GRAPH, rows),
    )


def explain_parameter_count(parents: Parents) -> Calculation:
    """Return the number of free parameters of `parents`, as a sum over the nodes."""
    table_sizes = (make_variable(f"k_{node}", 2 ** len(parents[node])) for node in parents)
    return Calculation("k", sum_expressions(table_sizes), ".0f")


def explain_e_step(tables: Tables) -> list[Calculation]:
    """Return the products for E = 1 and E = 0 under `tables`, and the weight of `EXAMPLE_ROW`."""

    def explain_product(symbol: str, hidden_value: int) -> Calculation:
        assignment = EXAMPLE_ROW | {"E": hidden_value}
        p_e, p_c, p_d = (get_table_entry(INFECTION, tables, node, assignment) for node in "ECD")
        return Calculation(symbol, p_e * p_c * p_d)

    yes_product, no_product = explain_product("s_1", 1), explain_product("s_0", 0)
    weight = yes_product.result / (yes_product.result + no_product.result)
    return [yes_product, no_product, Calculation("w", weight, ".3f")]


def explain_m_step(trace: EMTrace, step: int) -> Calculation:
    """Return the estimate of P(C | E) that follows `step` of `trace`."""
    posteriors, _ = run_e_step(INFECTION.parents, trace.frames[step], trace.rows)
    cough_weight = make_variable(r"\sum_{C} w", posteriors @ trace.rows["C"])
    total_weight = make_variable(r"\sum w", posteriors.sum())
    return Calculation(format_probability({"C": 1}, {"E": 1}), cough_weight / total_weight, ".2f")
