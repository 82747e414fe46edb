"""The blocks that every lesson is built from."""
