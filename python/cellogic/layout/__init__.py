"""Finds the tables on a sheet, and types their columns."""
