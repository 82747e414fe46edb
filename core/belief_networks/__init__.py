"""Belief networks: exact inference, parameter learning and structure learning."""
