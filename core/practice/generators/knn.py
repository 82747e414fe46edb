"""Exercises on distances and on the vote of the nearest neighbors."""

import math
from dataclasses import replace
from itertools import product

from core.expressions import Calculation, make_variable
from core.knn.models import KNN
from core.knn.neighbors import compute_vote, explain_distance
from core.practice.builders import build_count, build_training_split
from core.practice.exercise import ChoiceStep, DisplayValue, Exercise, NumberStep, Point, Scatter, Table
from core.practice.rng import StableRandom

CLASSES = ("A", "B")
Position = tuple[int, int]


def _compute_squared_distance(a: Position, b: Position) -> int:
    return (a[0] - b[0]) ** 2 + (a[1] - b[1]) ** 2


def _sample_positions(rng: StableRandom, query: Position) -> list[Position]:
    """Return up to seven grid points, at least 2 apart, by strictly increasing distance from `query`."""
    min_squared_distance = rng.sample_item((5, 8, 10, 13))
    grid = rng.permute_items(product(range(1, 10), range(1, 10)))
    squared_distances = {position: _compute_squared_distance(position, query) for position in grid}
    positions = [next(position for position in grid if squared_distances[position] == min_squared_distance)]
    for candidate, squared_distance in squared_distances.items():
        if squared_distance > min_squared_distance and all(
            squared_distances[position] != squared_distance
            and _compute_squared_distance(position, candidate) >= 4
            for position in positions
        ):
            positions.append(candidate)
    return sorted(positions[:7], key=squared_distances.__getitem__)


def generate_vote_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` that classifies a query point in a scatter plot."""
    k, (qx, qy) = rng.sample_item((3, 5)), rng.sample_ints(2, 3, 7)
    sorted_positions = _sample_positions(rng, (qx, qy))
    if len(sorted_positions) < 7:
        return None
    positions = rng.permute_items(sorted_positions)
    labels = rng.permute_items([*"AAABBB", rng.sample_item(CLASSES)])
    points = [Point(f"P{i + 1}", *position, labels[i]) for i, position in enumerate(positions)]
    nearest = points[positions.index(sorted_positions[0])]
    squared_distances = [_compute_squared_distance(position, (qx, qy)) for position in sorted_positions]
    manhattan_distance = abs(nearest.x - qx) + abs(nearest.y - qy)
    split, config = (
        build_training_split("classification", positions, labels),
        KNN.create_config(k=k, scale=False),
    )
    vote = compute_vote(config, split, (qx, qy))
    [distance] = explain_distance(config, split, vote)
    [minority_class] = set(CLASSES) - {vote.winner}
    names, a_count = tuple(point.name for point in points), vote.labels.count("A")
    vote_values: dict[str, DisplayValue] = {
        "voters": ", ".join(names[row_index] for row_index in vote.row_indices),
        "a": a_count,
        "b": k - a_count,
    }
    winner_distractors = {"only_nearest": minority_class} if nearest.label == minority_class else {}
    other_distances = {
        ("nearest", point.name): explain_distance(config, split, replace(vote, row_indices=[index]))
        for index, point in enumerate(points)
        if point is not nearest
    }
    a_votes = build_count("n_A", a_count)
    steps = (
        ChoiceStep(
            "nearest",
            nearest.name,
            names,
            values={"square": squared_distances[0], "second": squared_distances[1]},
        ),
        NumberStep(
            "distance",
            distance,
            {"no_root": squared_distances[0], "manhattan": manhattan_distance},
            alternatives=other_distances,
        ),
        NumberStep("votes", a_votes, {"other_class": k - a_count}, values=vote_values),
        ChoiceStep(
            "winner",
            vote.winner,
            CLASSES,
            winner_distractors,
            values=vote_values,
            compared=(a_votes.result, make_variable("", k / 2)),
        ),
    )
    table: Table = (
        ("point", *names),
        ("x₁", *(x for x, _ in positions)),
        ("x₂", *(y for _, y in positions)),
        ("class", *labels),
    )
    return Exercise(
        "knn?view=map", {"k": k, "qx": qx, "qy": qy}, steps, table, Scatter(tuple(points), (qx, qy))
    )


def generate_distance_exercise(rng: StableRandom) -> Exercise | None:
    """Return an exercise from `rng` on Manhattan, Euclidean and standardized distances."""
    query, *rows = [(rng.sample_int(40, 90, 2), rng.sample_int(0, 9)) for _ in range(3)]
    area_difference, floor_difference = (abs(q - x) for q, x in zip(query, rows[0], strict=True))
    # With two training rows, a feature's standard deviation is half their difference.
    stds = [abs(a - b) / 2 for a, b in zip(*rows, strict=True)]
    if not 2 <= area_difference <= 12 or floor_difference < 2 or min(stds) < 1:
        return None
    raw_distances = [math.dist(query, row) for row in rows]
    scaled_distances = [
        math.hypot(*((q - x) / std for q, x, std in zip(query, row, stds, strict=True))) for row in rows
    ]
    if min(abs(a - b) for a, b in (raw_distances, scaled_distances)) < 0.3 or query in rows:
        return None
    split = build_training_split("classification", rows, CLASSES)
    vote = compute_vote(KNN.create_config(k=1), split, query)

    def explain_distance_to(row_index: int, symbol: str, **params: str | bool) -> Calculation:
        [distance] = explain_distance(
            KNN.create_config(**params), split, replace(vote, row_indices=[row_index])
        )
        return replace(distance, symbol=symbol)

    distance_to_a, distance_to_b = explain_distance_to(0, "d_A"), explain_distance_to(1, "d_B")
    unscaled_winner = CLASSES[raw_distances.index(min(raw_distances))]
    steps = (
        NumberStep(
            "manhattan",
            explain_distance_to(0, "d", metric="manhattan", scale=False),
            {"euclidean": raw_distances[0], "signs": abs(area_difference - floor_difference)},
        ),
        NumberStep(
            "euclidean",
            explain_distance_to(0, "d", scale=False),
            {"no_root": raw_distances[0] ** 2, "manhattan": area_difference + floor_difference},
        ),
        NumberStep(
            "scaled", distance_to_a, {"not_scaled": raw_distances[0], "no_root": float(distance_to_a) ** 2}
        ),
        ChoiceStep(
            "nearer",
            vote.winner,
            CLASSES,
            {"unscaled_winner": unscaled_winner} if unscaled_winner != vote.winner else {},
            intermediates=(distance_to_a, distance_to_b),
            compared=(distance_to_a.result, distance_to_b.result),
        ),
    )
    table: Table = (("flat", "area", "floor"), ("A", *rows[0]), ("B", *rows[1]), ("q", *query))
    return Exercise("knn?view=map", {"s1": stds[0], "s2": stds[1]}, steps, table)
