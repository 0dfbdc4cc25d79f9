"""SWI-Prolog and clingo, run in warm worker processes. Importing this package does not import pandas."""

from cellogic.engines.asp import Solution, Solutions, solve
from cellogic.engines.database import Database, Relation, database_text, relation_text
from cellogic.engines.deadline import CancelScope, Deadline
from cellogic.engines.installation import asp_root, prolog_root, swipl_path
from cellogic.engines.pool import shut_down, warm_up
from cellogic.engines.process import Interrupted
from cellogic.engines.prolog import Answer, ask, ask_each, diagnosis, read_terms
from cellogic.engines.terms import Term, Text, TextColumn, Variable, prolog_text

__all__ = [
    "Answer",
    "CancelScope",
    "Database",
    "Deadline",
    "Interrupted",
    "Relation",
    "Solution",
    "Solutions",
    "Term",
    "Text",
    "TextColumn",
    "Variable",
    "ask",
    "ask_each",
    "asp_root",
    "database_text",
    "diagnosis",
    "prolog_root",
    "prolog_text",
    "read_terms",
    "relation_text",
    "shut_down",
    "solve",
    "swipl_path",
    "warm_up",
]
