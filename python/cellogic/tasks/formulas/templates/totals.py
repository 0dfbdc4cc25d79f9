"""Templates: the line under a table of any length, where each cell sums up its own column."""

from collections.abc import Iterator

from cellogic.engines import Term
from cellogic.tasks.formulas.feet import SUMMARIES, columns_above
from cellogic.tasks.formulas.search import Proposal, Search


def proposals(search: Search) -> Iterator[Proposal]:
    for foot, column in columns_above(search.bands).items():
        yield from (Proposal(foot, Term(name, Term("whole", column))) for name in SUMMARIES)
