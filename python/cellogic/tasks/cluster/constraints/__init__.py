"""Hints, and the assignment of rows to clusters under them."""
