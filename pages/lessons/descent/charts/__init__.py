"""The charts of the gradient descent lesson."""
