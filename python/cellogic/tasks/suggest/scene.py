"""One table and all that is known of it. Each probe runs when it is first asked for, and once."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from cellogic.cells.errors import Error
from cellogic.cells.table import Table
from cellogic.core.workbook import Workbook
from cellogic.tasks.suggest import looks, probes
from cellogic.tasks.suggest.marks import Marks
from cellogic.tasks.suggest.suggestion import Suggestion

_MOST_LISTED = 4


@dataclass(eq=False)
class Scene:
    book: Workbook
    table: Table
    marks: Marks
    is_named: bool  # the user chose the table

    @property
    def where(self) -> dict[str, Any]:
        return {"table": self.table.name} if len(self.book.tables) > 1 else {}

    def offer(self, verb: str, score: float, reason: str, sketch: Any = None, **arguments: Any) -> Suggestion:
        where = self.where
        if verb == "wrangle" and not self.is_named:  # a messy sheet's table may be only a part of it
            where = {"sheet": self.table.sheet} if len(self.book.sheets) > 1 else {}
        given = {name: value for name, value in arguments.items() if value is not None}
        return Suggestion(verb, reason, score, where | given, sketch or {})

    @cached_property
    def mess(self) -> looks.Finding | None:
        return looks.mess(self.book, self.table)

    @cached_property
    def gaps(self) -> dict[str, int]:
        """The number of gaps in each column that could be filled."""
        return probes.fillable_gaps(self.book, self.table)

    @cached_property
    def examples(self) -> list[probes.Typed]:
        return probes.typed_examples(self.book, self.table)

    @cached_property
    def laws(self) -> list[probes.Law]:
        """Text that is being filled by example is left to `transform`."""
        found = probes.laws(self.book, self.table)
        cut = {each.name for each in self.examples if each.source and not each.is_number and not each.repeats}
        return [law for law in found if not law.columns & cut]

    @cached_property
    def ties(self) -> looks.Ties | None:
        return looks.ties(self.book, self.table)

    @cached_property
    def series(self) -> int:
        return looks.series(self.table)

    @cached_property
    def neighbors(self) -> list[str]:
        """The other tables that share a key with this one."""
        with suppress(Error):
            pairs = [{key.child, key.parent} for key in self.book.schema.foreign_keys] if self.where else []
            return sorted({name for pair in pairs if self.table.name in pair for name in pair} - {self.table.name})
        return []


def listed(names: Sequence[str]) -> str:
    """
    >>> listed(["a"]), listed(["a", "b", "c"]), listed(list("abcdefg"))
    ('a', 'a, b and c', 'a, b, c and 4 more')
    """
    shown = [*names[: _MOST_LISTED - 1], f"{len(names) - _MOST_LISTED + 1} more"] if names[_MOST_LISTED:] else names
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))
