"""The charts of the lesson on text."""
