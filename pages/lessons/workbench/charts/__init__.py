"""The charts of the workbench."""
