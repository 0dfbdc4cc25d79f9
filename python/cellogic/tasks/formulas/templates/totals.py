"""Templates: the line under a table of any length, where each cell sums up its own column."""

from collections.abc import Iterator

from cellogic.engines import Term
from cellogic.tasks.formulas.search import Proposal, Search

_SUMMARIES = ("sum", "average", "max", "min", "count")


def proposals(search: Search) -> Iterator[Proposal]:
    tall = [band for band in search.bands if not band.by_row and len(band.records) > 1]
    columns = {(band.table, vector.line): vector for band in tall for vector in band.vectors}
    for target in search.targets:
        column = columns.get((target.band.table, target.line)) if len(target.band.places) == 1 else None
        if column and column.band.places.stop <= target.band.places.start and column.cells.is_number.sum() > 1:
            yield from (Proposal(target, Term(name, Term("whole", column))) for name in _SUMMARIES)
