"""The lesson 'Cross-validation'."""
