"""The decision regions of kNN on two features: the predicted class at each grid point, for every k."""

from dataclasses import replace
from itertools import product

import numpy as np

from core.estimators import ModelConfig
from core.geometry import GRID_COLUMNS, GRID_ROWS, BoundingBox, fit_bounding_box
from core.knn.k_selection import get_k_parameter
from core.knn.models import KNN
from core.knn.neighbors import get_feature_scales, get_query_parameters
from core.knn.voting import compute_vote_weights
from core.model_selection.splits import Split
from core.parameters import FloatParameter

TILE_SIZE = 31  # grid points; only the rows near a tile are candidates for its neighbors
LABEL_MASK = np.uint32(0b111111)  # holds a class index


def compute_bounding_box(config: ModelConfig, split: Split) -> BoundingBox:
    """Return the box around the rows of `split`, to scale in the units of `config` where possible."""
    return fit_bounding_box(split.X.to_numpy(), get_feature_scales(config, split), split.dataset.fixed_box)


def create_query_parameters(config: ModelConfig, split: Split) -> tuple[FloatParameter, FloatParameter]:
    """Return `qx` and `qy` within the box of `config` on `split`. Their defaults ignore the scaling."""
    x, y = get_query_parameters(split, compute_bounding_box(KNN.create_config(), split))
    box = compute_bounding_box(config, split)
    return x.with_range(*box.x), y.with_range(*box.y)


def create_extended_query_parameters(split: Split) -> tuple[FloatParameter, ...]:
    """Return `qx` and `qy` for `split`, whose ranges cover those with and without scaling."""
    variants = (create_query_parameters(KNN.create_config(scale=scale), split) for scale in (True, False))
    return tuple(
        replace(scaled, low=min(scaled.low, unscaled.low), high=max(scaled.high, unscaled.high))
        for scaled, unscaled in zip(*variants, strict=True)
    )


def compute_extended_box(config: ModelConfig, split: Split) -> BoundingBox:
    """Return a box for `config` around the ranges of `create_extended_query_parameters` on `split`."""
    limits = [(parameter.low, parameter.high) for parameter in create_extended_query_parameters(split)]
    return fit_bounding_box(np.transpose(limits), get_feature_scales(config, split))


def predict_for_each_k(config: ModelConfig, split: Split, box: BoundingBox) -> np.ndarray:
    """Return the class index that `config`, fitted on `split`, predicts on the grid of `box`, by k.

    One neighbor search serves every k. The estimator's prediction can differ where distances tie to five
    digits, and only there.
    """
    distances, labels = _find_grid_neighbors(config, split, box)
    weights = (
        compute_vote_weights(distances, config["weights"]).T if config["weights"] == "distance" else None
    )
    classes = np.arange(len(split.dataset.classes), dtype=np.uint8)
    votes = np.zeros((len(classes), len(labels)), np.uint8 if weights is None else np.float32)
    predictions = np.zeros(labels.shape[::-1], np.uint8)
    for k, kth_labels in enumerate(np.ascontiguousarray(labels.T)):
        is_voter = kth_labels == classes[:, None]
        votes += is_voter if weights is None else is_voter * weights[k]
        # `argmax` over so short an axis takes ten times as long. The first of equal classes wins.
        predictions[k] = len(classes) - (
            (votes == votes.max(axis=0)) * (len(classes) - classes)[:, None]
        ).max(axis=0)
    return predictions


def _find_grid_neighbors(
    config: ModelConfig, split: Split, box: BoundingBox
) -> tuple[np.ndarray, np.ndarray]:
    """Return the distances and class indices of the neighbors of each grid point of `box`, nearest first."""
    k, power = get_k_parameter(split).high, 2 if config["metric"] == "euclidean" else 1
    labels = np.searchsorted(split.dataset.classes, split.y_train.to_numpy(str)).astype(np.uint32)
    grid, scales = (
        box.create_grid().reshape(GRID_ROWS + 1, GRID_COLUMNS + 1, 2),
        get_feature_scales(config, split),
    )
    # On a grid, a distance to the `power` is the sum of a term for the column and one for the row.
    x_terms, y_terms = (
        (abs(ticks[:, None] - values) / scale).astype(np.float32) ** power
        for ticks, values, scale in zip(
            (grid[0, :, 0], grid[:, 0, 1]), split.X_train.to_numpy().T, scales, strict=True
        )
    )
    keys = np.empty((*grid.shape[:2], k), np.uint32)
    for top, left in product(range(0, len(y_terms), TILE_SIZE), range(0, len(x_terms), TILE_SIZE)):
        rows, columns = y_terms[top : top + TILE_SIZE], x_terms[left : left + TILE_SIZE]
        max_distance = np.partition(rows.max(axis=0) + columns.max(axis=0), k - 1)[k - 1]
        is_candidate = rows.min(axis=0) + columns.min(axis=0) <= max_distance
        # Positive floats sort as their bits do. With the label in the last bits, no `argsort` is needed.
        tile = (rows.compress(is_candidate, 1)[:, None] + columns.compress(is_candidate, 1)).view(np.uint32)
        tile &= ~LABEL_MASK
        tile |= labels[is_candidate]
        tile.sort()
        keys[top : top + TILE_SIZE, left : left + TILE_SIZE] = tile[..., :k]
    distances = (keys & ~LABEL_MASK).view(np.float32).reshape(-1, k)
    return np.sqrt(distances) if power == 2 else distances, (keys & LABEL_MASK).astype(np.uint8).reshape(
        -1, k
    )
