"""Helpers for people who work on the project. The dashboard does not use them."""
