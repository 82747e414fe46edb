"""Progress reports, fits in steps, and the limits on the estimated work."""

from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from core import registry
from core.datasets import catalog
from core.datasets.uploaded import UPLOAD
from core.estimators import build_pipeline
from core.exceptions import DataError
from core.model_selection import interruptible
from core.model_selection.model_evaluation import preprocess_folds
from core.model_selection.progress import listen_to_progress, track_progress
from core.model_selection.project import create_project
from core.model_selection.splits import SplitOptions
from core.model_selection.work_estimate import TableSize, Work, choose_row_count, estimate_work, is_over_limit
from core.workbench.model_comparison import list_slow_configs
from core.workbench.parameters import create_rows_parameter


def create_upload_dataset(row_count, column_count, class_count):
    frame = pd.DataFrame(np.zeros((row_count, column_count))).add_prefix("c")
    frame["y"] = (np.arange(row_count) % class_count).astype(str)
    return replace(catalog.load_dataset("iris"), id=UPLOAD, frame=frame, target="y")


def test_nested_loops_subdivide_the_progress():
    fractions = []
    with listen_to_progress(fractions.append):
        pairs = [(outer, inner) for outer in track_progress("ab") for inner in track_progress("xy")]
    assert fractions == [0, 0, 0.25, 0.5, 0.5, 0.75]
    assert pairs == [(outer, inner) for outer in "ab" for inner in "xy"]


@pytest.mark.parametrize("model", registry.MODELS, ids=lambda model: f"{model.id}-{model.task}")
def test_fit_in_steps_equals_plain_fit(model, monkeypatch):
    monkeypatch.setattr(interruptible, "FOREST_BATCH_CELLS", 3 * 60 * 4)
    monkeypatch.setattr(interruptible, "PREDICTION_BATCH_ROWS", 128)
    rng = np.random.default_rng(0)
    X, X_new = rng.normal(size=(60, 4)), rng.normal(size=(300, 4))
    X[:, 3] = X[:, 0]  # tied splits expose a changed random state
    y = rng.integers(0, 3, 60) if model.task == "classification" else rng.normal(size=60)
    config, reports = model.create_config(), []
    with listen_to_progress(reports.append):
        pipeline = interruptible.fit_in_steps(build_pipeline(config.steps), X, y)
    epoch_count = pipeline[-1].n_iter_ if model.id == "network" else 0
    assert len(reports) == {"boosting": 21, "adaboost": 21, "forest": 7}.get(model.id, 1 + epoch_count)
    predicted = interruptible.predict_in_steps(pipeline.predict, X_new)
    assert predicted == pytest.approx(config.fit(X, y).predict(X_new), abs=1e-12)


@pytest.mark.parametrize(
    ("shape", "expected"),
    [
        ((150, 4, 3), 150),
        ((4000, 3, 2), 4000),
        ((50_000, 3, 2), 3000),
        ((50_000, 100, 2), 3000),
        ((50_000, 19, 10), 3000),
    ],
)
def test_workbench_uses_cheap_upload_unsampled_and_else_its_usual_sample(shape, expected):
    dataset = create_upload_dataset(*shape)
    assert create_rows_parameter(dataset, dataset.features).default == expected


def test_default_sample_shrinks_with_columns_and_classes_together():
    dataset, models = create_upload_dataset(2, 1, 2), registry.get_models("classification").values()
    sizes = [TableSize(5000, *shape) for shape in [(5, 30), (100, 2), (100, 10), (100, 30), (20_000, 30)]]
    counts = [choose_row_count(dataset, models, size, 3000) for size in sizes]
    assert 3000 == counts[0] == counts[1] > counts[2] > counts[3] > counts[4] == 5 * 30


def test_network_does_not_change_the_default_sample():
    dataset, models = create_upload_dataset(2, 1, 2), registry.get_models("classification")
    others = [model for model_id, model in models.items() if model_id != "network"]
    for size in [TableSize(4000, 3, 2), TableSize(5000, 100, 10), TableSize(700, 500, 2)]:
        expected = choose_row_count(dataset, others, size, 3000)
        assert choose_row_count(dataset, models.values(), size, 3000) == expected


def test_shipped_dataset_is_never_limited():
    dataset, models = catalog.load_dataset("spam"), registry.get_models("classification").values()
    assert choose_row_count(dataset, models, TableSize(4601, 1000, 30), 3000) == 3000
    assert not is_over_limit(Work(1000, 1000), dataset)
    assert is_over_limit(Work(1000, 1000), replace(dataset, id=UPLOAD))


@pytest.mark.parametrize(
    ("shape", "expected"),
    [((3000, 100, 2), []), ((12_000, 5, 2), ["svm"]), ((3000, 100, 30), ["boosting"])],
)
def test_comparison_omits_the_models_over_the_limit(shape, expected):
    dataset = create_upload_dataset(*shape)
    project = create_project(dataset, dataset.features, SplitOptions(20))
    selected = registry.get_models("classification")["knn"].create_config()
    assert [config.model.id for config in list_slow_configs(project, selected)] == expected


@pytest.mark.parametrize(
    ("task", "model_id", "params", "size", "expected"),
    [
        ("classification", "svm", {"c": 10.0}, TableSize(4400, 10, 2), False),
        ("classification", "svm", {"c": 100.0}, TableSize(4400, 10, 2), True),
        ("classification", "svm", {"c": 100.0}, TableSize(1920, 100, 2), False),
        ("classification", "svm", {"c": 100.0, "kernel": "linear"}, TableSize(1920, 20, 10), True),
        ("regression", "lasso", {}, TableSize(1500, 500, 0), False),
        ("regression", "lasso", {}, TableSize(128, 1500, 0), True),
    ],
)
def test_solver_that_can_converge_slowly_is_over_the_limit(task, model_id, params, size, expected):
    work = estimate_work([registry.get_models(task)[model_id].create_config(**params)], size)
    assert is_over_limit(work, create_upload_dataset(2, 1, 2)) == expected


def test_too_many_categories_are_refused_before_encoding():
    frame = pd.DataFrame({f"c{i}": (np.arange(1000) % 50).astype(str) for i in range(40)})
    dataset = replace(
        catalog.load_dataset("iris"), id=UPLOAD, frame=frame.assign(y=["a", "b"] * 500), target="y"
    )
    with pytest.raises(DataError, match="too_many_encoded_cells"):
        preprocess_folds(create_project(dataset, dataset.features, SplitOptions(20)))
