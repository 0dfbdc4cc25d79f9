"""All that the user has done so far. It is immutable, so undo keeps old ones and two tabs can share one."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, NamedTuple

import cellogic as cl
from cellogic.cells.table import Table


class Place(NamedTuple):
    sheet: str
    row: int = 1
    column: int = 1


class Edit(NamedTuple):
    """A call of a method of augment's result."""

    title: str
    method: str
    arguments: tuple[Any, ...]


@dataclass(frozen=True, eq=False)
class Step:
    verb: str
    result: "cl.Result[Any]"
    english: str
    before: "State"  # with the sketch that gave it


@dataclass(frozen=True, eq=False)
class State:
    name: str  # of the file
    book: cl.Workbook  # with the user's sketch, and without the answer that is being previewed
    focus: Place  # where the user last worked, which tells the table that is meant
    path: Path | None = None  # of the opened file or folder
    is_text: bool = False  # whether `extract` reads that file, and not a column
    steps: tuple[Step, ...] = ()
    is_sketched: bool = False  # since the last step
    verb: str = ""  # empty while it is guessed from the sketch
    options: Mapping[str, Any] = field(default_factory=dict)  # keywords for the verb
    replies: tuple[Any, ...] | None = None  # to the verb's questions; None if it is not to ask any
    edits: tuple[Edit, ...] = ()

    @property
    def table(self) -> Table | None:
        """The one that the options name or else, on the sheet in focus, the one nearest to the focus."""
        if named := self.book.tables.get(self.options.get("table", "")):
            return named
        tables = self.book.tables_on(self.focus.sheet) if self.focus.sheet in self.book.sheets else ()
        return min(tables, key=lambda table: _distance(table, self.focus), default=None)

    def with_verb(self, verb: str, options: Mapping[str, Any]) -> "State":
        return replace(self, verb=verb, options=options, replies=None, edits=())

    def after(self, verb: str, result: "cl.Result[Any]", english: str) -> "State":
        book = result.workbook
        made = [name for name in sheet_names(book) if name not in self.book.sheets]
        focus = Place(made[-1]) if made else self.focus
        return State(self.name, book, focus, self.path, steps=(*self.steps, Step(verb, result, english, self)))


def sheet_names(book: cl.Workbook) -> list[str]:
    """Without our reports, which the page shows in its own way, and without hidden sheets unless all are."""
    data = [sheet for sheet in book.sheets.values() if not sheet.is_report] or list(book.sheets.values())
    return [sheet.name for sheet in data if not sheet.structure.hidden] or [sheet.name for sheet in data]


def _distance(table: Table, place: Place) -> int:
    record, line = (place.column, place.row) if table.by_row else (place.row, place.column)
    records = [*table.header_lines, *table.lines[:1].tolist(), *table.lines[-1:].tolist()]
    spans = (record, records), (line, [column.line for column in table.columns])
    return sum(max(min(span) - at, at - max(span), 0) for at, span in spans if span)
