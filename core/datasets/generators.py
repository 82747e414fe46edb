"""Synthetic datasets. Exported scripts include the source of these functions, so each is self-contained."""

import numpy as np
import pandas as pd
from sklearn.datasets import make_blobs, make_circles, make_moons


def generate_moons(row_count: int, noise: float, seed: int) -> pd.DataFrame:
    X, y = make_moons(row_count, noise=noise, random_state=seed)
    return pd.DataFrame({"x1": X[:, 0], "x2": X[:, 1], "label": np.where(y, "B", "A")}).round(3)


def generate_circles(row_count: int, noise: float, seed: int) -> pd.DataFrame:
    X, y = make_circles(row_count, noise=noise, factor=0.5, random_state=seed)
    return pd.DataFrame({"x1": X[:, 0], "x2": X[:, 1], "label": np.where(y, "B", "A")}).round(3)


def generate_blobs(row_count: int, noise: float, seed: int) -> pd.DataFrame:
    X, y = make_blobs(
        row_count, centers=[(-1, -0.5), (1, -0.5), (0, 1)], cluster_std=noise, random_state=seed
    )
    return pd.DataFrame({"x1": X[:, 0], "x2": X[:, 1], "label": np.array(["A", "B", "C"])[y]}).round(3)


def generate_xor(row_count: int, noise: float, seed: int) -> pd.DataFrame:
    rng = np.random.RandomState(seed)
    X = rng.uniform(-1, 1, (row_count, 2))
    label = np.where(X[:, 0] * X[:, 1] > 0, "A", "B")
    X += rng.normal(0, noise, X.shape)
    return pd.DataFrame({"x1": X[:, 0], "x2": X[:, 1], "label": label}).round(3)


def generate_spiral(row_count: int, noise: float, seed: int) -> pd.DataFrame:
    arm, radius = np.arange(row_count) % 2, np.sqrt(np.linspace(0.02, 1, row_count))
    angle = 3 * np.pi * radius + np.pi * arm
    X = 2 * np.c_[radius * np.cos(angle), radius * np.sin(angle)]
    X += np.random.RandomState(seed).normal(0, noise, X.shape)
    return pd.DataFrame({"x1": X[:, 0], "x2": X[:, 1], "label": np.where(arm, "B", "A")}).round(3)


def generate_flats(row_count: int, noise: float, seed: int) -> pd.DataFrame:
    rng = np.random.RandomState(seed)
    area = rng.uniform(40, 150, row_count)
    price = 50 + 1.5 * area + rng.normal(0, noise, row_count)
    return pd.DataFrame({"area": area, "price": price}).round(3)


def generate_sine(row_count: int, noise: float, seed: int) -> pd.DataFrame:
    rng = np.random.RandomState(seed)
    x = rng.uniform(0, 2 * np.pi, row_count)
    return pd.DataFrame({"x": x, "y": np.sin(x) + rng.normal(0, noise, row_count)}).round(3)


GENERATORS = {
    "moons": generate_moons,
    "circles": generate_circles,
    "blobs": generate_blobs,
    "xor": generate_xor,
    "spiral": generate_spiral,
    "flats": generate_flats,
    "sine": generate_sine,
}
