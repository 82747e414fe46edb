"""The charts of the ensembles lesson."""
