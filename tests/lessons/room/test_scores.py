"""The competition and the collected work, against scikit-learn and NumPy."""

from dataclasses import replace

import numpy as np
import pytest
from sklearn.linear_model import LinearRegression
from sklearn.metrics import r2_score

from core import registry
from core.bias_variance.class_fits import gather_fits
from core.bias_variance.simulation import run_simulation
from core.bias_variance.single_sample import SAMPLE_NUMBER
from core.bias_variance.true_functions import get_true_function
from core.datasets import catalog
from core.exceptions import DataError
from core.model_selection.diagnosis import Verdict
from core.model_selection.project import create_project
from core.model_selection.splits import SplitOptions, split_dataset
from core.room import leaderboard
from core.room.competition import Evaluation, evaluate_entry, parse_entry, score_privately, serialize_entry
from core.room.competition_data import load_builtin_table, split_table
from core.room.records import Submission
from core.tree.class_trees import ScoredTree, diagnose_tree, score_tree
from pages.i18n.translator import load_texts


def get_row_ids(frame):
    return set(frame["row"])


def test_split_is_a_stratified_partition_that_depends_on_key_and_exports_only_training_rows():
    wine = catalog.load_dataset("wine")
    dataset = replace(wine, frame=wine.frame.assign(row=range(len(wine.frame))))
    data = split_table(dataset, "key")
    parts = data.training.frame, data.public, data.private
    assert sorted(row for part in parts for row in part["row"]) == list(range(178))
    for part, share in zip(parts, (0.6, 0.1, 0.3), strict=True):
        differences = part[wine.target].value_counts() - share * wine.frame[wine.target].value_counts()
        assert differences.abs().max() <= 1.5
    assert data.training.source.frame is data.training.frame
    assert get_row_ids(split_table(dataset, "key").private) == get_row_ids(data.private)
    assert get_row_ids(split_table(dataset, "other").private) != get_row_ids(data.private)
    with pytest.raises(DataError, match="competition_too_small"):
        split_table(replace(dataset, frame=dataset.frame[:99]), "key")


def test_entry_is_fitted_on_training_rows_and_scored_on_each_test_set():
    data = split_table(load_builtin_table("flats", "key"), "key")
    project = create_project(data.training, ("area",), SplitOptions())
    config = registry.get_models("regression")["linear"].create_config()
    evaluation = evaluate_entry(data, serialize_entry(project, config))
    model = LinearRegression().fit(data.training.frame[["area"]], data.training.frame["price"])
    expected = [
        r2_score(rows["price"], model.predict(rows[["area"]])) for rows in (data.public, data.private)
    ]
    assert [evaluation.public, evaluation.private] == pytest.approx(expected)
    assert [len(data.training.frame), len(data.public), len(evaluation.private_losses)] == [600, 100, 300]


@pytest.mark.parametrize("dataset_id", ["titanic", "auto"])
def test_every_workbench_setting_survives_serialization(dataset_id):
    data = split_table(catalog.load_dataset(dataset_id), "key")
    project = create_project(data.training, data.training.features[1:3], SplitOptions(), "mean")
    for model in registry.get_models(data.training.task).values():
        for params in [{model.grid.name: value} for value in model.grid.values] or [{}]:
            entry = serialize_entry(project, config := model.create_config(**params))
            parsed_project, parsed_config = parse_entry(data, entry)
            assert (parsed_config, parsed_project.features) == (config, project.features)
            assert parsed_project.impute_strategy == "mean"
    with pytest.raises(DataError, match="invalid_entry"):
        parse_entry(data, entry | {"features": "99"})


def create_submission(member_id, submission_id, query, **scores):
    return Submission(activity_id=1, member_id=member_id, id=submission_id, query=query, scores=scores)


def test_only_leader_that_an_outranked_model_clearly_beats_has_overfitted():
    error_counts = {"lucky": 60, "close": 32, "sound": 30, "poor": 90}
    losses = {query: np.arange(200) < count for query, count in error_counts.items()}
    evaluations = {query: Evaluation(0, 1 - loss.mean(), loss) for query, loss in losses.items()}
    submissions = [
        create_submission("a", 1, "sound", public=0.8),
        create_submission("a", 2, "lucky", public=0.9),
        create_submission("b", 3, "close", public=0.85),
        create_submission("c", 4, "poor", public=0.5),
    ]
    assert [(s.member_id, s.private_rank) for s in leaderboard.rank_teams(submissions)] == [
        ("a", None),
        ("b", None),
        ("c", None),
    ]
    scores = score_privately(submissions, evaluations)
    standings = leaderboard.rank_teams([replace(s, scores=s.scores | scores[s.name]) for s in submissions])
    assert [
        (s.member_id, s.public_rank, s.private_rank, s.best.scores.get("overfitted", 0)) for s in standings
    ] == [
        ("b", 2, 1, 0),
        ("a", 1, 2, 1),
        ("c", 3, 3, 0),
    ]
    gains = [leaderboard.compute_selection_gain(standings, name) for name in ("public", "private")]
    assert gains == pytest.approx([0.05, -0.075])
    assert leaderboard.compute_ranks([0.5, 0.7, 0.7]) == [3, 1, 1]


def test_class_fit_is_polynomial_of_own_sample():
    simulation = run_simulation("polynomial", get_true_function("sine"), 10, 0.4, 0)
    sets, grid = simulation.training_sets, simulation.true_function.grid
    expected = [np.polyval(np.polyfit(sets.x, sets.y[n - 1], degree), grid) for n, degree in ((1, 3), (7, 2))]
    assert gather_fits(simulation, [(1, 3), (7, 2)]).on_grid == pytest.approx(np.array(expected), abs=1e-5)
    assert load_texts("bias_variance")["views"]["sample"]["collect"]["personal_count"] == SAMPLE_NUMBER.high


@pytest.mark.parametrize(
    ("leaf_count", "expected"), [(2, Verdict.UNDERFITTING), (4, Verdict.WORSE), (9, Verdict.OVERFITTING)]
)
def test_clearly_worse_tree_overfits_only_if_it_is_larger(leaf_count, expected):
    dataset = catalog.load_dataset("wine")
    split = split_dataset(dataset, dataset.default_features[:2], SplitOptions())
    poor_fit = score_tree(split, ()).fit
    good = ScoredTree(4, replace(poor_fit, predicted=split.y_valid.to_numpy()))
    poor = ScoredTree(leaf_count, poor_fit)
    assert diagnose_tree(split, [good, poor], poor) == expected
