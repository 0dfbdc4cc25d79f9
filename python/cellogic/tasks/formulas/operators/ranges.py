"""Operators: ranges."""
