"""The lesson 'Decision trees'."""
