"""Workbooks, sketches, results, models and the knowledge base: what every task shares."""
