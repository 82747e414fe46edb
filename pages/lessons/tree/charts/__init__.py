"""The charts of the decision tree lesson: one module for each view, and the layers that they share."""
