"""Tables and facts that workers keep loaded for as long as their Python objects live."""

import itertools
import weakref
from collections.abc import Iterable, Iterator
from typing import TYPE_CHECKING

from cellogic.cells.errors import BadInput
from cellogic.engines.pool import forget
from cellogic.engines.terms import Stored, Term, Text, prolog_text, quoted

if TYPE_CHECKING:
    from cellogic.cells.table import Table

_MOST_COLUMNS = 1023  # a predicate has at most 1,024 arguments, and one is the row
_CELLS_PER_STEP = 80_000
_numbers = itertools.count(1)


class Loadable(Stored):
    """Loaded in `steps` requests, after its `sources`. A load that runs out of time resumes where it stopped."""

    steps = 1
    sources: tuple["Loadable", ...] = ()

    def __init__(self, prefix: str) -> None:
        self.module = f"{prefix}_{next(_numbers)}"
        weakref.finalize(self, forget, self.module).atexit = False

    def request(self, step: int) -> str:
        raise NotImplementedError

    def with_sources(self) -> Iterator["Loadable"]:
        for source in self.sources:
            yield from source.with_sources()
        yield self


class _Rows(Loadable):
    """A table under one name. It holds the columns but not the Table, so a cache keyed on the Table can let go."""

    def __init__(self, name: str, table: "Table") -> None:
        if len(table.columns) > _MOST_COLUMNS:
            raise BadInput(
                f"Table {table.name!r} has {len(table.columns):,} columns, and Prolog takes at most "
                f"{_MOST_COLUMNS:,}. Leave some out."
            )
        super().__init__("cellogic_table")
        self._name, self._lines, self._columns = name, table.lines, table.columns
        self.indicator = quoted(name, "'") + f"/{len(table.columns) + 1}"  # quoted, it cannot be an operator
        self.size = len(table)
        self._step_size = max(1000, _CELLS_PER_STEP // (len(table.columns) + 1))
        self.steps = max(1, -(-self.size // self._step_size))

    def facts(self, step: int, between: str) -> str:
        from cellogic.engines.columns import facts_text

        rows = slice(step * self._step_size, (step + 1) * self._step_size)
        return facts_text(self._name, self._lines, self._columns, rows, between) if self.size else ""

    def request(self, step: int) -> str:
        return f"rows({self.module}, {self.indicator}, [{self.facts(step, ',')}])"


_rows_of: "weakref.WeakKeyDictionary[Table, dict[str, _Rows]]" = weakref.WeakKeyDictionary()


class Relation:
    """A table as the facts name(Line, V1, ..., Vn). Relations of one name and Table share one loaded copy."""

    def __init__(self, name: str, table: "Table") -> None:
        self.name = name
        by_name = _rows_of.setdefault(table, {})
        self._rows = by_name.get(name) or by_name.setdefault(name, _Rows(name, table))


class Database(Loadable):
    """A Prolog module with these relations, facts and clauses, and all that `base` holds.

    `clauses` is program text whose directives are run, so it must never come from a cell or a model file.
    """

    def __init__(
        self,
        relations: Iterable[Relation] = (),
        facts: Iterable[Term] = (),
        clauses: str = "",
        *,
        base: "Database | None" = None,
    ) -> None:
        super().__init__("cellogic_db")
        self.relations, self.facts, self.clauses, self.base = tuple(relations), tuple(facts), clauses, base
        self.sources = (*([base] if base else []), *(relation._rows for relation in self.relations))

    def request(self, step: int) -> str:
        sources = [source.module for source in self.sources]
        return prolog_text(Term("database", self.module, sources, self.facts, Text(self.clauses)))


def relation_text(relation: Relation) -> str:
    """A relation as Prolog source, a fact per line."""
    rows = relation._rows
    declaration = f":- dynamic({rows.indicator}).\n"
    if not rows.size:
        return declaration
    return declaration + "".join(rows.facts(step, ".\n") + ".\n" for step in range(rows.steps))


def database_text(database: Database) -> str:
    """All that a database holds as Prolog source, to be saved as UTF-8."""
    layers = [layer for layer in database.with_sources() if isinstance(layer, Database)]
    relations = {relation._rows: relation for layer in layers for relation in layer.relations}
    predicates: dict[tuple[str, int], list[str]] = {}
    for layer in layers:
        for fact in layer.facts:
            predicates.setdefault((fact.name, len(fact.args)), []).append(f"{fact}.\n")
    sections = [
        ":- encoding(utf8).\n",
        *(layer.clauses.strip() + "\n" for layer in layers if layer.clauses.strip()),
        *map("".join, predicates.values()),
        *map(relation_text, relations.values()),
    ]
    return "\n".join(sections)
