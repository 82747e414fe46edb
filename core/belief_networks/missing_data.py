"""Data missing not at random: in a trial of a medicine (M), sickness (S) is unobserved for dropouts (G)."""

from dataclasses import dataclass

import numpy as np

from core.belief_networks.example_networks import TRIAL
from core.belief_networks.network import (
    Parents,
    Tables,
    compute_joint,
    count_combinations,
    normalize_counts,
    sample_network,
)
from core.expressions import Calculation, make_variable
from core.parameters import IntParameter

PATIENT_COUNT = 2000
ASSUMED_SICK_PERCENT = IntParameter("sick", 20, 0, 100)  # among the dropouts


def merge_dropouts(full_table: np.ndarray) -> np.ndarray:
    """Return the observable part of `full_table`, which has counts or probabilities by M, S and G."""
    completers, dropouts = full_table[:, :, 0], full_table[:, :, 1].sum(axis=1)
    return np.column_stack([completers, dropouts])  # by group: healthy, sick, dropouts


def impute_tables(observed: np.ndarray, sick_rate: float) -> Tables:
    """Return the tables fitted on the counts `observed`, if the fraction `sick_rate` of dropouts is sick."""
    dropouts = np.outer(observed[:, 2], [1 - sick_rate, sick_rate])
    counts = np.stack([observed[:, :2], dropouts], axis=-1)
    return {
        "M": normalize_counts(observed.sum(axis=1)),
        "S": normalize_counts(counts.sum(axis=2)),
        "G": normalize_counts(counts),
    }


def compute_effect(outcomes: np.ndarray) -> float:
    """Return the risk difference in percentage points. `outcomes` has counts or probabilities by M and S."""
    placebo_rate, medicine_rate = normalize_counts(outcomes)[:, 1]
    return float(100 * (medicine_rate - placebo_rate))


def compute_observed_log_likelihood(parents: Parents, tables: Tables, observed: np.ndarray) -> float:
    """Return the log-likelihood of the counts `observed` under `parents` and `tables`."""
    probabilities = merge_dropouts(compute_joint(parents, tables))
    return float((observed * np.log(probabilities)).sum())


@dataclass(frozen=True, eq=False)
class ClinicalTrial:
    """A simulated trial, and its analysis under each assumption. Effects are in percentage points."""

    observed: np.ndarray  # counts by group: healthy, sick, dropouts
    frames: dict[int, Tables]  # by the assumed percentage of sick dropouts
    effects: dict[int, float]
    complete_case_effect: float
    true_effect: float  # in this sample of patients
    true_sick_rate: float  # among the dropouts

    def compute_log_likelihood(self, sick_percent: int) -> float:
        """Return the log-likelihood of the observed counts if `sick_percent` of the dropouts are sick."""
        return compute_observed_log_likelihood(TRIAL.parents, self.frames[sick_percent], self.observed)


def simulate_trial(seed: int) -> ClinicalTrial:
    """Return a trial of `PATIENT_COUNT` patients, sampled with `seed`."""
    rows = sample_network(TRIAL.parents, TRIAL.tables, PATIENT_COUNT, seed)
    full_counts = count_combinations(rows, ("M", "S", "G"))
    observed = merge_dropouts(full_counts)
    frames = {
        percent: impute_tables(observed, percent / 100) for percent in range(ASSUMED_SICK_PERCENT.high + 1)
    }
    return ClinicalTrial(
        observed,
        frames,
        effects={percent: compute_effect(tables["S"]) for percent, tables in frames.items()},
        complete_case_effect=compute_effect(observed[:, :2]),
        true_effect=compute_effect(full_counts.sum(axis=2)),
        true_sick_rate=float(normalize_counts(full_counts[:, :, 1].sum(axis=0))[1]),
    )


def explain_effect(trial: ClinicalTrial, sick_percent: int | None) -> list[Calculation]:
    """Return the sick rate in each group of `trial`, and the difference.

    `sick_percent` of the dropouts count as sick. If it is None, dropouts are excluded.
    """
    rates = []
    for group, counts in zip(("@placebo", "@medicine"), trial.observed, strict=True):
        healthy, sick, dropouts = map(make_variable, ("@healthy", "@sick", "@dropouts"), counts, strict=True)
        if sick_percent is None:
            rate = sick / (healthy + sick)
        else:
            rate = (sick + make_variable("a", sick_percent / 100) * dropouts) / (healthy + sick + dropouts)
        rates.append(Calculation(f"p_{{{group}}}", rate))
    return [*rates, Calculation("@effect", 100 * (rates[1].result - rates[0].result), ".1f")]
