"""The lesson 'Linear regression'."""
