"""The lesson 'k-nearest neighbors'."""
