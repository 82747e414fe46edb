"""The charts of the lesson on neural networks."""
