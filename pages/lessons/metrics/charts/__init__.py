"""The charts of the metrics calculator."""
