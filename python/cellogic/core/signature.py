"""The table that a model was learned on, and how its columns are found again in other data."""

from dataclasses import dataclass
from typing import Self, get_args

from cellogic.cells.errors import BadInput
from cellogic.cells.table import Column, Kind, Table
from cellogic.core.grammar import Grammar
from cellogic.core.workbook import Workbook
from cellogic.engines import Term

SIGNATURE_GRAMMAR: Grammar = {
    "<signature>": [Term("table", "<atom>", "<header>", [Term("column", "<atom>", "<kind>")])],
    "<header>": ["header", "no_header"],
    "<kind>": get_args(Kind),
}

_FAMILIES = {"integer": "number", "datetime": "date"}
_ANY_KIND = {"mixed", "empty"}


@dataclass(frozen=True)
class Signature:
    name: str
    has_header: bool
    kinds: dict[str, Kind]  # by column, in order

    @classmethod
    def of(cls, table: Table) -> Self:
        return cls(table.name, bool(table.header_lines), {column.name: column.kind for column in table.columns})

    @classmethod
    def from_term(cls, term: Term) -> Self:
        name, header, columns = term.args
        return cls(name, header == "header", dict(column.args for column in columns))

    @property
    def term(self) -> Term:
        columns = [Term("column", name, kind) for name, kind in self.kinds.items()]
        return Term("table", self.name, "header" if self.has_header else "no_header", columns)

    def find_table(self, book: Workbook, chosen: str | None) -> Table:
        """The chosen table, or else the only one whatever its name, or else the one of this name."""
        return book.table(self.name if chosen is None and len(book.tables) > 1 else chosen)

    def find(self, name: str, table: Table) -> Column:
        """The column of the other table that stands for this one: by name or, where there is no header, by position."""
        if self.has_header and table.header_lines:
            return table.column(name)
        if (position := list(self.kinds).index(name)) >= len(table.columns):
            raise BadInput(f"The model needs column {position + 1} of {table.name!r}, which has {len(table.columns)}.")
        return table.columns[position]

    def find_alike(self, name: str, table: Table) -> Column:
        """As `find`, for a column whose values must be of the kind that the model was learned on."""
        column, kind = self.find(name, table), self.kinds[name]
        if _FAMILIES.get(kind, kind) != _FAMILIES.get(column.kind, column.kind) and not {kind, column.kind} & _ANY_KIND:
            raise BadInput(
                f"Column {column.name!r} of {table.name!r} holds {column.kind} values, but the model was learned on "
                f"{kind} values. See how it is read with `cellogic tables`, or learn the model again."
            )
        return column
