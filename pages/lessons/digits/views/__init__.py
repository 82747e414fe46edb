"""The views of the lesson on handwritten digits."""
