"""Homework by one link: the assignment, the file that a pupil hands in, and its marking."""
