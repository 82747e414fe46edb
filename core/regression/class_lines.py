"""The lines that a class has fitted by hand to the same points."""

from collections.abc import Sequence

from core.regression.manual_line import Line, ScatterData


def rank_lines(points: ScatterData, lines: Sequence[Line]) -> list[tuple[int, float]]:
    """Return the index and the MSE on `points` of each of `lines`, the smallest MSE first."""
    errors = (float(points.compute_metrics(line).mse) for line in lines)
    return sorted(enumerate(errors), key=lambda item: item[1])
