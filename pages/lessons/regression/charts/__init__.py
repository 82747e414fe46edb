"""The charts of the linear regression lesson."""
