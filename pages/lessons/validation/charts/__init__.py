"""The charts of the cross-validation lesson."""
