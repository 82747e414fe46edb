"""An exercise on pictures as rows of numbers."""

import math

from core.expressions import Calculation, make_variable
from core.practice.builders import build_expanded_sum
from core.practice.exercise import ChoiceStep, Exercise, NumberStep, Table
from core.practice.rng import StableRandom

CLASSES = ("A", "B")
PIXEL_COUNT, MAX_INK, CHANNEL_COUNT = 4, 9, 3


def _build_distance_step(label: str, query: list[int], picture: list[int]) -> NumberStep:
    pairs = list(zip(query, picture, strict=True))
    terms = ((make_variable("q", q) - make_variable("x", x)) ** 2 for q, x in pairs)
    squared_distance = build_expanded_sum(f"d_{label}^2", terms)
    distractors = {
        "absolute": sum(abs(q - x) for q, x in pairs),
        "root": math.dist(query, picture),
        "total_ink": (sum(query) - sum(picture)) ** 2,
    }
    return NumberStep(f"distance_{label.lower()}", squared_distance, distractors)


def generate_pixels_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on a photo's features, and on classifying a picture of 4 pixels."""
    width, height = rng.sample_int(20, 64, 4), rng.sample_int(10, 50, 5)
    query, *pictures = (rng.sample_ints(PIXEL_COUNT, 0, MAX_INK) for _ in range(3))
    step_a, step_b = (_build_distance_step(c, query, p) for c, p in zip(CLASSES, pictures, strict=True))
    if step_a.value == step_b.value:
        return None
    pixel_count = make_variable("w", width) * make_variable("h", height)
    steps = (
        NumberStep(
            "features", Calculation("n", pixel_count * CHANNEL_COUNT, ".0f"), {"gray": width * height}
        ),
        step_a,
        step_b,
        ChoiceStep(
            "nearer",
            CLASSES[step_b.value < step_a.value],
            CLASSES,
            {"farther": CLASSES[step_a.value < step_b.value]},
            compared=(step_a.answer.result, step_b.answer.result),
        ),
    )
    rows: list[tuple[str | float, ...]] = [
        (label, *picture) for label, picture in zip(CLASSES, pictures, strict=True)
    ]
    table: Table = (
        ("picture", "x₁", "x₂", "x₃", "x₄"),
        *rows,
        ("q", *query),
    )
    return Exercise("digits?view=draw", {"width": width, "height": height}, steps, table)
