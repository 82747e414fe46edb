"""Handwritten digits: from strokes to 8 × 8 numbers, and from those to a class."""
