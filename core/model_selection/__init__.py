"""Train/validation splits, cross-validation, validation curves and their diagnosis."""
