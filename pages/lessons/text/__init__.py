"""The lesson on text."""
