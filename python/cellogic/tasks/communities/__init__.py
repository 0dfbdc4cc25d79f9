"""Constrained spectral clustering of a graph."""
