"""Simulated pen drawings: random distortions of model-written templates. No person drew them.

The scanned digits come from 13 writers, and lack common forms such as an open 4 or a straight 9.
"""

from collections.abc import Sequence

import numpy as np

from core.digits.raster import Normalization, Pixels, rasterize_strokes

# A template is a list of curves, separated by "|". A curve is a list of control points "xy" in [0, 9]².
DIGIT_TEMPLATES = (  # by digit
    ("50 10 04 09 69 96 90 40", "60 21 05 19 79 94 80 31"),
    ("50 59", "14 70|70 79", "06 43 80|80 79", "22 50|50 59|19 99"),
    ("12 20 80 93 46 09|09 99", "12 30 80 84 49 09 07 37 69 98"),
    ("11 50 90 83 34|34 95 98 49 08", "10 80|80 34|34 94 98 49 08"),
    ("30 05|05 95|72 79", "10 04 15 84|80 89", "70 06|06 96|70 79", "50 24 07 47 96|64 59"),
    ("90 20|20 14|14 63 95 98 49 08", "91 20|20 24|24 85 88 39 18"),
    ("70 21 05 09 69 98 95 45 17", "60 23 07 29 79 96 56 38", "80 30 04 09 89 95 44 06"),
    ("00 90|90 39", "00 80|80 49|25 95", "01 80|80 74 69|35 95", "02 00|00 90|90 64 49"),
    ("81 50 00 13 85 99 19 06 63 81", "54 13 10 80 83 54|54 06 09 99 96 54", "90 30 02 55 78 39 08 35 90"),
    (
        "81 50 00 04 54 81|81 86 79 29 08",
        "81 50 00 04 54 81|81 79",
        "91 60 11 04 54 91|91 75 49",
        "81 40 01 14 64 81|81 96 79 39",
    ),
)
SHAPE_TEMPLATES = (
    ("53 40 00 04 59|53 60 90 94 59",),  # a heart
    ("29 50|50 89|89 03|03 93|93 29",),  # a star
)
SMOOTHING_ROUND_COUNT = 2


def trace_template(template: str) -> list[np.ndarray]:
    """Return the strokes of `template` in [−1, 1]², rounded by Chaikin's corner cutting."""
    strokes = []
    for curve in template.split("|"):
        points = np.array([[int(digit) for digit in point] for point in curve.split()]) / 4.5 - 1
        for _ in range(SMOOTHING_ROUND_COUNT):
            starts, steps = points[:-1], np.diff(points, axis=0)
            cuts = np.stack([starts + steps / 4, starts + steps * 3 / 4], axis=1).reshape(-1, 2)
            points = np.concatenate([points[:1], cuts, points[-1:]])
        strokes.append(points)
    return strokes


def _distort_strokes(strokes: list[np.ndarray], width: float, rng: np.random.RandomState) -> list[np.ndarray]:
    """Return `strokes` under one random quadratic map, with about `width` times their height."""
    slant, tilt, bend, taper, waist = rng.uniform(-1, 1, 5) * (0.3, 0.2, 0.15, 0.25, 0.25)
    x_scale = width * rng.uniform(0.75, 1.25)
    return [
        np.column_stack(
            [x_scale * x * (1 + taper * y) + slant * y + bend * y**2, y + tilt * x + waist * (1 - y**2)]
        )
        for x, y in (stroke.T for stroke in strokes)
    ]


def simulate_pictures(
    templates: Sequence[str], count: int, width: float, normalization: Normalization, seed: int
) -> list[Pixels]:
    """Return `count` pictures of `templates` in turn, drawn `width` times as wide as high from `seed`."""
    rng, traces = np.random.RandomState(seed), [trace_template(template) for template in templates]
    return [
        rasterize_strokes(_distort_strokes(traces[i % len(traces)], width, rng), normalization)
        for i in range(count)
    ]
