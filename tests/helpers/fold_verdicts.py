"""Independent checks of verdicts on fold scores, and the cases that the sweeps share."""

import numpy as np
from scipy import stats

from core import registry
from core.datasets import catalog
from core.model_selection.diagnosis import CONFIDENCE, MIN_RELATIVE_DIFFERENCE
from core.model_selection.project import MIN_ROWS
from core.model_selection.tuning import SettingRank

HOLDOUT_RATIO = 1 / 4
CERTAIN_P_VALUE = 1e-4  # significant even as the best of 40 settings


def list_dataset_ids():
    """Return the ids of the shipped and generated datasets that have enough rows for cross-validation."""
    datasets = map(catalog.load_dataset, catalog.load_catalog())
    return [dataset.id for dataset in datasets if dataset.features and len(dataset.frame) >= MIN_ROWS]


def list_model_cases():
    """Return each dataset's id with the id of each of its models."""
    tasks = {name: catalog.load_dataset(name).task for name in list_dataset_ids()}
    return [(name, model_id) for name, task in tasks.items() for model_id in registry.get_models(task)]


def compute_p_value(scores, other_scores, sign=1):
    """Return the corrected resampled t-test's p-value for `scores` being better than `other_scores`."""
    differences = sign * np.subtract(scores.defined_values, other_scores.defined_values)
    error = np.sqrt((1 / len(differences) + HOLDOUT_RATIO) * differences.var(ddof=1))
    if error < 1e-12:
        return float(differences.mean() <= 1e-12)
    return stats.t.sf(differences.mean() / error, len(differences) - 1)


def is_significant(scores, other_scores, sign=1):
    """Return whether `scores` beat `other_scores` in a single test, which any claim of "better" needs."""
    return compute_p_value(scores, other_scores, sign) <= 1 - CONFIDENCE + 1e-9


def is_result_better(result, other):
    """Return `is_significant` for the validation scores of `result` and `other`."""
    return is_significant(result.validation_scores, other.validation_scores, result.project.scorer.sign)


def assert_ranks_match_scores(ranks, baseline):
    """Assert that the rank of each result in `ranks` follows from its scores and those of `baseline`."""
    ordered = sorted(ranks, key=lambda result: -round(result.signed_score, 12))
    best, sign = ordered[0], baseline.project.scorer.sign
    order = [SettingRank.BEST, SettingRank.CLOSE, SettingRank.WORSE, SettingRank.GUESSING]
    if SettingRank.ALL_GUESSING in ranks.values():
        assert set(ranks.values()) == {SettingRank.ALL_GUESSING}
        is_relevant = sign * (best.score - baseline.score) > MIN_RELATIVE_DIFFERENCE * np.mean(
            baseline.losses
        )
        p_value = compute_p_value(best.validation_scores, baseline.validation_scores, sign)
        assert p_value > CERTAIN_P_VALUE or not is_relevant or ordered[1].score == best.score
        return
    severities = [order.index(ranks[result]) for result in ordered]
    assert severities == sorted(severities)
    for result, rank in ranks.items():
        assert (rank == SettingRank.BEST) == (round(result.score, 12) == round(best.score, 12))
        assert rank == SettingRank.GUESSING or is_result_better(result, baseline)
        assert rank != SettingRank.WORSE or any(is_result_better(other, result) for other in ranks)
