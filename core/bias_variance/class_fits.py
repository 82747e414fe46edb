"""The fits of a class whose members each have their own sample."""

from collections.abc import Sequence

import numpy as np

from core.bias_variance.simulation import Predictions, Simulation


def gather_fits(simulation: Simulation, fits: Sequence[tuple[int, int]]) -> Predictions:
    """Return the predictions of `simulation` for `fits`, each a sample number and a complexity."""
    grid_size, row_count = len(simulation.true_function.grid), len(simulation.training_sets.x)
    selected = [(simulation.predictions[value], number - 1) for number, value in fits]
    return Predictions(
        np.array([predictions.on_grid[index] for predictions, index in selected]).reshape(-1, grid_size),
        np.array([predictions.on_training[index] for predictions, index in selected]).reshape(-1, row_count),
    )
