"""Keys that two tables write in different formats, such as "Byron, Ada" and "Ada Byron"."""

from collections.abc import Mapping

from cellogic.cells.table import Table
from cellogic.core.grammar import Grammar
from cellogic.engines import Deadline, Term
from cellogic.schema import Relationship, Relationships, Spelling
from cellogic.schema import spelling as spellings

SPELLING_GRAMMAR: Grammar = spellings.SPELLING_GRAMMAR


def spelling_from_term(term: Term) -> Spelling:
    """The inverse of `Spelling.term`, for a term that fits "<spelling>" in SPELLING_GRAMMAR."""
    return Spelling(*(tuple(spellings.LOOSENINGS[step] for step in steps) for steps in term.args))


def reformatted(tables: Mapping[str, Table], known: Relationships, deadline: Deadline) -> list[Relationship]:
    """Further relationships, for `known.with_(*...)`."""
    return []
