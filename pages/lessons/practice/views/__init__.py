"""One module for each view, and the rendering code that the views share."""
