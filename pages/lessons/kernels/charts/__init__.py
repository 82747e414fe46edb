"""The charts of the kernels lesson."""
