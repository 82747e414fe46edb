"""The lesson 'Belief networks'."""
