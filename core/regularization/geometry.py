"""The space of two weights. The fit is where a contour of the loss touches a contour of the penalty."""

from dataclasses import dataclass

import numpy as np

from core.estimators import ModelConfig
from core.exceptions import DataError
from core.geometry import BoundingBox, fit_bounding_box
from core.regularization.alpha_selection import find_most_correlated_pair, fit_unpenalized
from core.regularization.coefficient_path import CoefficientPath, fit_alpha_path
from core.regularization.design_matrix import DesignMatrix
from core.regularization.penalties import get_l1_ratio

ANGLES = np.linspace(0, 2 * np.pi, 97)  # they include the corners of the L1 contour
UNIT_CIRCLE = np.c_[np.cos(ANGLES), np.sin(ANGLES)]


@dataclass(frozen=True, eq=False)
class WeightSpace:
    """The loss and the penalty of `config` as functions of two weights."""

    config: ModelConfig
    path: CoefficientPath
    unpenalized_weights: np.ndarray  # the minimum of the loss
    correlation: float  # of the two features

    @property
    def bounding_box(self) -> BoundingBox:
        """A box, to scale, around the origin and `unpenalized_weights`."""
        corners = np.linalg.norm(self.unpenalized_weights) * np.array([[-1, -1], [1, 1]])
        points = np.vstack([0.6 * corners, self.unpenalized_weights + 0.3 * corners])
        return fit_bounding_box(points, feature_scales=np.ones(2))

    def compute_loss_contour(self, weights: np.ndarray) -> np.ndarray:
        """Return the ellipse on which the training loss equals that of `weights`."""
        Z = self.path.design.Z
        eigenvalues, eigenvectors = np.linalg.eigh(Z.T @ Z)
        radius = np.linalg.norm(Z @ (weights - self.unpenalized_weights))
        return self.unpenalized_weights + radius * (UNIT_CIRCLE / np.sqrt(eigenvalues)) @ eigenvectors.T

    def compute_penalty_contour(self, weights: np.ndarray) -> np.ndarray:
        """Return the circle, diamond or rounded diamond on which the penalty equals that of `weights`."""
        if not weights.any():
            return 0 * UNIT_CIRCLE
        l1_ratio = get_l1_ratio(self.config)
        penalty = l1_ratio * np.abs(weights).sum() + (1 - l1_ratio) / 2 * weights @ weights
        # In each direction, the radius r solves a·r² + b·r = penalty.
        a, b = (1 - l1_ratio) / 2, l1_ratio * np.abs(UNIT_CIRCLE).sum(axis=1, keepdims=True)
        return UNIT_CIRCLE * 2 * penalty / (b + np.sqrt(b**2 + 4 * a * penalty))


def build_weight_space(config: ModelConfig, design: DesignMatrix) -> WeightSpace:
    """Return the weight space of `config` on the two columns of `design`.

    The default α is the first at which a weight is 0 or the weights' norm has halved. Raise DataError if the
    contours of the loss are not ellipses, or if its minimum is at the origin.
    """
    unpenalized_weights, (*_, correlation) = fit_unpenalized(design), find_most_correlated_pair(design)
    if not design.Z.any(axis=0).all() or abs(correlation) > 0.9999 or not unpenalized_weights.any():
        raise DataError("degenerate_loss")
    path = fit_alpha_path(config, design)
    is_halved = np.linalg.norm(path.weights, axis=1) < np.linalg.norm(unpenalized_weights) / 2
    default_index = (is_halved | (path.weights == 0).any(axis=1)).argmax()
    path = path.with_default(path.parameter.slider_values[default_index])
    return WeightSpace(config, path, unpenalized_weights, correlation)
