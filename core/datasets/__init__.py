"""Shipped, generated, drawn and uploaded datasets."""
