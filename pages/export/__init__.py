"""Shared code generation for the Code tab and its download."""
