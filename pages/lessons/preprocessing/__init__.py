"""The lesson 'Preparing data'."""
