"""Exercises that are generated from a seed, and the grading of their answers."""
