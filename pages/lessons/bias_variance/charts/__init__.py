"""The charts of the bias and variance lesson."""
