"""The charts of the regularization lesson."""
