"""The views of the lesson on neural networks."""
