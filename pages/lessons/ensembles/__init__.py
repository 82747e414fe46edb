"""The lesson 'Ensembles'."""
