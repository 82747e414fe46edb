"""The charts of the logistic regression lesson."""
