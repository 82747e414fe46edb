"""Bias and variance: fit one model to many training sets, and compare it with a known true function."""
