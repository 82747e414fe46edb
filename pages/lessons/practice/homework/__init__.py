"""Texts, tables and files of homework by one link."""
