"""Templates: texts."""

from collections.abc import Iterator

from cellogic.tasks.formulas.search import Proposal, Search


def proposals(search: Search) -> Iterator[Proposal]:
    yield from ()
