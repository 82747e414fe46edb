"""Evaluation metrics: from confusion counts, from scores and a threshold, and from pasted predictions."""
