"""Splitting, imputation, encoding, scaling and data leakage."""
