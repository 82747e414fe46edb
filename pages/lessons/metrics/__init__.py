"""The lesson 'Metrics calculator'."""
