"""The lesson 'Bias and variance'."""
