"""Operators: dates."""
