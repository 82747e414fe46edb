"""Logistic regression: the sigmoid maps a weighted sum of the features to a probability."""

from core.logistic.models import LOGISTIC

__all__ = ["LOGISTIC"]
