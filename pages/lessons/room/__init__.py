"""The page of the live room."""
