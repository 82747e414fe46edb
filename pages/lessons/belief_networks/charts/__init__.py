"""The charts of the belief networks lesson."""
