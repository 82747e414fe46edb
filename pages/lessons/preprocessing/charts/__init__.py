"""The charts of the preprocessing lesson."""
