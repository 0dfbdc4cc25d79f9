"""Constraints: what holds of a table's columns without being a formula. templates.py lists the kinds."""

from cellogic.tasks.formulas.constraints.search import GRAMMAR, Breach, Constraint, breaches, learn_constraints

__all__ = ["GRAMMAR", "Breach", "Constraint", "breaches", "learn_constraints"]
