"""The lesson 'Regularisation'."""
