"""Shared chart building blocks, which turn records into Vega-Lite specs with Altair."""
