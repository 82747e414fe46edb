"""The lesson 'Gradient descent'."""
