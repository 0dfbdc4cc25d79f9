"""The hints that a model keeps: those that name no row, and so mean the same on another table."""

from collections.abc import Sequence
from typing import NamedTuple, Self

from cellogic.cells.errors import BadInput
from cellogic.cells.table import Table
from cellogic.engines import Term
from cellogic.tasks.cluster.constraints.hints import Hint, Link, OwnRules, Size, read_hints


class StandingHints(NamedTuple):
    texts: tuple[str, ...] = ()
    rows: int = 0  # of the table that they were given for

    @classmethod
    def of(cls, hints: Sequence[Hint], table: Table) -> Self:
        return cls(tuple(hint.text for hint in hints if not isinstance(hint, Link | OwnRules)), len(table))

    def on(self, table: Table, k: int) -> tuple[list[Hint], list[str]]:
        """The hints that this table must meet, and a note on each that does not apply to it."""
        if self.texts and 2 * len(table) < self.rows:
            # A few newcomers cannot fill every cluster, and their shares say nothing of the clusters that they join.
            why = f"The hints are for a whole table of about {self.rows:,} rows"
            return [], [f"{why}, so these {len(table):,} were assigned by distance alone."]
        hints = read_hints(self.texts, table)
        if any(isinstance(hint, Link) for hint in hints):
            raise BadInput("The model holds a hint that names rows, which means nothing on another table.")
        unfit = [hint for hint in hints if isinstance(hint, Size) and not hint.has_room(len(table), k)]
        notes = [f"{hint.text} is left out: {k} such clusters cannot hold {len(table):,} rows." for hint in unfit]
        return [hint for hint in hints if hint not in unfit], notes

    def terms(self) -> list[Term]:
        return [Term("hints", list(self.texts), self.rows)] if self.texts else []

    @classmethod
    def from_terms(cls, terms: Sequence[Term]) -> Self:
        return next((cls(tuple(term.args[0]), term.args[1]) for term in terms if term.name == "hints"), cls())
