"""Precomputed frames: one table column for each value of the live signal."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from core.model_selection.splits import Split


def add_frame_columns(table: pd.DataFrame, frames: Iterable[np.ndarray], start: int = 1) -> pd.DataFrame:
    """Return `table` with a column for each of `frames`, numbered from `start`.

    A change of the live signal then selects another column, and adds or removes no row.
    """
    columns = {f"at{number}": np.asarray(frame, np.float32) for number, frame in enumerate(frames, start)}
    return pd.concat([table.reset_index(drop=True), pd.DataFrame(columns)], axis=1)


def sample_training_frames(split: Split, frames: Iterable[np.ndarray]) -> list[np.ndarray]:
    """Return `frames`, which have a value for each training row of `split`, reduced to its chart sample."""
    row_indices = split.y_train.index.get_indexer(split.chart_sample.y_train.index)
    return [frame[row_indices] for frame in frames]


def format_frame_lookup(frame: str) -> str:
    """Return the Vega expression that reads the column whose number is the expression `frame`."""
    return f"datum['at' + ({frame})]"


def build_frame_signal(live_signal: str, frame_count: int) -> dict[str, str]:
    """Return the definition of the signal `now`: `live_signal` clamped to [1, `frame_count`]."""
    return {"now": f"clamp({live_signal} || 1, 1, {frame_count})"}
