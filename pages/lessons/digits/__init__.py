"""The lesson on handwritten digits."""
