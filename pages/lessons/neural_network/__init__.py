"""The lesson 'Neural networks'."""
