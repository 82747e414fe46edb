"""Regularization: a penalty on large weights, which keeps a flexible model from overfitting."""
