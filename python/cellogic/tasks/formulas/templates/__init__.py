"""The kinds of formula that are looked for.

A finder is a function from a Search to the formulas worth judging. It only proposes, cheaply and on a few rows.
"""

from collections.abc import Callable, Iterable

from cellogic.tasks.formulas.search import Proposal, Search
from cellogic.tasks.formulas.templates import (
    arithmetic,
    conditions,
    copies,
    dates,
    relational,
    sequences,
    texts,
    totals,
)

Finder = Callable[[Search], Iterable[Proposal]]

FINDERS: tuple[Finder, ...] = (
    copies.proposals,
    sequences.proposals,
    arithmetic.proposals,
    relational.proposals,
    dates.proposals,
    texts.proposals,
    conditions.proposals,
)

# Those that explain the single figures under a table.
TOTAL_FINDERS: tuple[Finder, ...] = (totals.proposals, relational.sum_products)

# Those that search again, in a block of a band or between its ends, for what the whole did not show.
STRETCH_FINDERS: tuple[Finder, ...] = (sequences.proposals, arithmetic.proposals)
