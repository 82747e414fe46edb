"""The views of the lesson on text."""
