"""Texts, numbers and formulas in English and German."""
