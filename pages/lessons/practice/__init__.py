"""The lesson 'Practice'."""
