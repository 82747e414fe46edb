"""The charts of the basics lesson."""
