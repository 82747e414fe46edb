"""Logistic regression against scikit-learn and the course's numbers."""

import numpy as np
import pandas as pd
import pytest
from scipy.special import expit
from sklearn.linear_model import LogisticRegression
from sklearn.metrics import log_loss
from sklearn.multiclass import OneVsRestClassifier
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from core.datasets import catalog
from core.expressions import make_variable
from core.logistic import boundary, case, sigmoid_curve
from core.logistic.binary import compute_weight_norms, explain_sigmoid, fit_binary
from core.logistic.models import ADJUSTABLE_LOGISTIC
from core.logistic.multiclass import fit_multiclass
from core.model_selection.splits import SplitOptions, split_dataset

CONFIG = ADJUSTABLE_LOGISTIC.create_config()


def load_split(dataset_id, features=None, holdout_percent=30):
    """Return a split of `features` of `dataset_id`, with `holdout_percent` validation rows."""
    dataset = catalog.load_dataset(dataset_id)
    return split_dataset(
        dataset, features or dataset.default_features, SplitOptions(holdout_percent=holdout_percent)
    )


def test_ten_passengers_probability_matches_course():
    split = load_split("ten_passengers", ("age", "ticket_class", "female"), holdout_percent=0)
    z = fit_binary(CONFIG.with_params(scale=False), split, "survived").weighted_sum.explain_sum((30, 2, 1))
    assert f"{explain_sigmoid(z.result).value:.1%}" == "61.5%"


def test_weighted_sum_in_original_units_matches_predict_proba():
    split = load_split("titanic", ("age", "sex", "port"))
    fit = fit_binary(CONFIG, split, "survived")
    row = split.encode_case({"age": 30, "sex": "male", "port": "Queenstown"})
    assert row == (30, 1, 1, 0)
    negative_probability, positive_probability = fit.model.predict_proba(
        pd.DataFrame([row], columns=split.X_train.columns)
    )[0]
    assert expit(fit.weighted_sum(row)) == pytest.approx(positive_probability)
    assert case.explain_odds(fit.weighted_sum(row)).value == pytest.approx(
        positive_probability / negative_probability
    )


def test_sigmoid_does_not_overflow():
    assert [explain_sigmoid(make_variable("z", z)).value for z in (-1e5, 0, 1e5)] == [0, 0.5, 1]
    assert expit(np.array([-1e5, 1e5])).tolist() == [0, 1]


def test_cross_entropy_matches_log_loss_and_is_minimal_at_fit():
    curve_data = sigmoid_curve.build_curve_data(
        load_split("breast_cancer", ("mean_radius",), holdout_percent=0), "malignant"
    )
    manual_loss = curve_data.compute_cross_entropy(sigmoid_curve.build_manual_sum(0.5, 14)).value
    assert manual_loss == pytest.approx(log_loss(curve_data.y, 1 / (1 + np.exp(-0.5 * (curve_data.x - 14)))))
    [w], b = curve_data.best_fit.weighted_sum.weights, curve_data.best_fit.weighted_sum.intercept
    for slope, midpoint in ((w * 1.01, -b / w), (w * 0.99, -b / w), (w, 0.05 - b / w), (w, -0.05 - b / w)):
        assert (
            curve_data.compute_cross_entropy(sigmoid_curve.build_manual_sum(slope, midpoint)).value
            > curve_data.compute_cross_entropy(curve_data.best_fit.weighted_sum).value
        )
    for slope in (0.5, -20):
        loss = sigmoid_curve.explain_max_loss(curve_data, slope, 14)[-1].value
        assert loss == pytest.approx(
            curve_data.compute_losses(sigmoid_curve.build_manual_sum(slope, 14)).max()
        )


@pytest.mark.parametrize(("positive_class", "is_separable"), [("setosa", True), ("virginica", False)])
def test_weight_norm_diverges_only_on_separable_rows(positive_class, is_separable):
    split = load_split("iris")
    norms = compute_weight_norms(CONFIG, split, positive_class)
    assert fit_binary(CONFIG, split, positive_class).is_separable == is_separable
    assert (norms[0.0001] > 1.2 * norms[0.001]) == is_separable


@pytest.mark.parametrize("probability", [0.1, 0.5, 0.83])
def test_contour_endpoints_have_requested_probability(probability):
    split = load_split("breast_cancer")
    fit = fit_binary(CONFIG, split, "malignant")
    endpoints = np.reshape(
        boundary.compute_contour(boundary.compute_bounding_box(split), fit.weighted_sum, probability), (2, 2)
    )
    assert fit.model.predict_proba(pd.DataFrame(endpoints, columns=split.features))[:, 1] == pytest.approx(
        probability
    )


@pytest.mark.parametrize("dataset_id", ["penguins", "moons"])
def test_multiclass_methods_match_sklearn(dataset_id):
    split = load_split(dataset_id)
    fit, model = fit_multiclass(CONFIG, split), make_pipeline(StandardScaler(), LogisticRegression(tol=1e-6))
    expected_classes = OneVsRestClassifier(model).fit(split.X_train, split.y_train).predict(split.X_valid)
    assert fit.predict("rest", split.X_valid).tolist() == expected_classes.tolist()
    expected_probabilities = model.fit(split.X_train, split.y_train).predict_proba(split.X_valid[:1])[0]
    assert [
        probability.value for probability in fit.explain_softmax(tuple(split.X_valid.iloc[0]))
    ] == pytest.approx(expected_probabilities)
