"""The target and what is barred, from colors and from arguments."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import reduce

import numpy as np

from cellogic.cells.arguments import several
from cellogic.cells.colors import family
from cellogic.cells.errors import BadInput, Conflict
from cellogic.cells.grid import Lines
from cellogic.cells.table import Column, Table
from cellogic.core.report import with_rest
from cellogic.core.strokes import Colors, may_be_sketch, table_colors
from cellogic.core.workbook import Workbook
from cellogic.schema import Relationship
from cellogic.schema.corrections import parse_columns
from cellogic.tasks.augment.settings import VERB

Place = tuple[str, str]  # a table and one of its columns

_LISTED = 8


@dataclass(eq=False)
class Sketch:
    base: Table
    target: Column
    barred_tables: set[str] = field(default_factory=set)
    barred_columns: set[Place] = field(default_factory=set)
    left_out: Lines = field(default_factory=lambda: np.empty(0, np.int64))  # base rows that nothing is learned from
    colored: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def bars(self, table: str, column: str) -> bool:
        return table in self.barred_tables or (table, column) in self.barred_columns

    def against(self, relationship: Relationship) -> str | None:
        """Why its keys may not be used. What is looked up by a column tells that column's value."""
        for end in sorted(relationship.ends):
            if end == (self.base.name, self.target.name):
                return "its key is the target"
            if end in self.barred_columns:
                return f"its key {'.'.join(end)} is barred"
        return None


def read_sketch(book: Workbook, base: str | None, target: str | None, barred: Iterable[str] | str) -> Sketch:
    colors = {
        table: table_colors(book, table, VERB)
        for table in book.tables.values()
        if any(may_be_sketch(fill, VERB) for fill in book.sheets[table.sheet].fills)
    }
    tables = [book.table(base)] if base is not None else list(book.tables.values())
    sketch = Sketch(*(_blue_target(tables, colors) if target is None else _named_target(book, tables, target)))
    sketch.colored = list(colors)
    if target is None:
        sketch.notes.append(f"{sketch.base.name}: the blue column {sketch.target.name} is the target.")
    _read_red(sketch, colors, len(book.tables))
    for name in several(barred):
        _bar(sketch, book, str(name))
    if sketch.bars(sketch.base.name, sketch.target.name):
        raise Conflict(f"{sketch.base.name}.{sketch.target.name} is both the target and barred. Choose one.")
    if names := [*sorted(sketch.barred_tables), *sorted(map(".".join, sketch.barred_columns))]:
        sketch.notes.append(f"Barred: {', '.join(with_rest(names[:20], len(names)))}.")
    return sketch


def _named_target(book: Workbook, tables: list[Table], name: str) -> tuple[Table, Column]:
    found = list(_columns_named(tables, name))
    if not found and "." in str(name):
        with suppress(BadInput):
            title, (header, *_) = parse_columns(book.tables, name)
            found = [(table, table.column(header)) for table in tables if table.name == title]
    if len(found) == 1:
        return found[0]
    if len(tables) == 1:
        return tables[0], tables[0].column(name)
    if not found:
        raise BadInput(f"No table has a column {name!r}. `cellogic tables` lists the columns.")
    holders = ", ".join(table.name for table, _ in found[:_LISTED])
    raise BadInput(f"Several tables have a column {name!r} ({holders}). Name the one to add to with base= or --base.")


def _blue_target(tables: list[Table], colors: dict[Table, Colors]) -> tuple[Table, Column]:
    found = [(table, name) for table in tables if table in colors for name in _marks(table, colors[table], "blue")[0]]
    if len(found) == 1:
        return found[0][0], found[0][0].column(found[0][1])
    several = ", ".join(f"{table.name}.{name}" for table, name in found[:_LISTED])
    problem = f"Several columns are blue ({several})." if found else "No column is marked as the target."
    raise BadInput(f"{problem} Color the header of one blue, or name it with target= or --target.")


def _marks(table: Table, colors: Colors, hue: str) -> tuple[list[str], Lines]:
    """The columns that have the hue, and the rows that have it all the way across and so choose no column."""
    names = [column.name for column in table.columns]
    columns, rows = set[str](), np.empty(0, np.int64)
    for stroke in (stroke for stroke in colors.strokes(names) if family(stroke.color) == hue):
        across = reduce(np.intersect1d, stroke.cells.values()) if len(stroke.cells) == len(names) else rows[:0]
        columns |= {*stroke.headers, *(name for name, cells in stroke.cells.items() if len(cells) > len(across))}
        rows = np.union1d(rows, across)
    return [name for name in names if name in columns], rows


def _read_red(sketch: Sketch, colors: dict[Table, Colors], tables: int) -> None:
    # A header in one color is decoration elsewhere. Here that would let a barred table in, unless all have it.
    dressed = [
        t
        for t, c in colors.items()
        if any(n and family(c.palette[n]) == "red" for n in c.header_dress.ravel().tolist())
    ]
    if len(dressed) < tables:
        sketch.barred_tables |= {table.name for table in dressed if table is not sketch.base}
    for table, own in colors.items():
        columns, rows = _marks(table, own, "red")
        is_flooded = any(family(color) == "red" for color in own.dress) and bool(own.body_dress.all())
        if table is not sketch.base and (len(rows) or len(columns) == len(table.columns) or is_flooded):
            sketch.barred_tables.add(table.name)
            continue
        sketch.barred_columns |= {(table.name, name) for name in columns}
        if len(rows):
            sketch.left_out = rows
            listed = ", ".join(with_rest([str(line) for line in table.lines[rows[:_LISTED]]], len(rows)))
            sketch.notes.append(f"{table.name}: nothing is learned from the red rows {listed}.")


def _bar(sketch: Sketch, book: Workbook, name: str) -> None:
    """A name bars all that it can mean: a table, "table.column", and the columns so called in any table."""
    columns = {(table.name, column.name) for table, column in _columns_named(book.tables.values(), name)}
    tables = set()
    with suppress(BadInput):
        tables = {book.table(name).name}
    with suppress(BadInput):
        title, headers = parse_columns(book.tables, name)
        columns |= {(title, header) for header in headers}
    if not columns and not tables:
        raise BadInput(f"Cannot bar {name!r}: no table or column has that name. `cellogic tables` lists them.")
    sketch.barred_tables |= tables
    sketch.barred_columns |= columns


def _columns_named(tables: Iterable[Table], name: str) -> Iterator[tuple[Table, Column]]:
    for table in tables:
        with suppress(BadInput):
            yield table, table.column(name)
