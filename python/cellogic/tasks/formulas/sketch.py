"""What the user says to look at: blue targets, green inputs and red rows to leave out, or the same by arguments."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from cellogic.cells.arguments import Names, Rows, several
from cellogic.cells.colors import family
from cellogic.cells.errors import BadInput, Conflict
from cellogic.cells.grid import Lines
from cellogic.cells.lines import difference, union
from cellogic.cells.table import Table
from cellogic.core.sketch import named_rows
from cellogic.core.strokes import Stroke, strokes
from cellogic.core.workbook import Workbook
from cellogic.engines import Deadline
from cellogic.tasks.formulas.bands import Band, Vector
from cellogic.tasks.formulas.search import Search

Field = tuple[Table, str]

_LISTED = 8  # rows that a note names


@dataclass
class Sketch:
    """With no target every column may be one, and likewise for a table with no input."""

    table: Table | None = None  # the only one to explain
    targets: set[Field] = field(default_factory=set)
    inputs: set[Field] = field(default_factory=set)
    barred: set[Field] = field(default_factory=set)
    left_out: dict[Table, Lines] = field(default_factory=dict)  # the lines of the records
    colored: list[Table] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)

    def may_explain(self, table: Table, name: str | None) -> bool:
        wanted = (table, name) in self.targets if self.targets else (table, name) not in self.inputs
        return wanted and self.table in (None, table) and (table, name) not in self.barred

    def may_read(self, table: Table, name: str | None) -> bool:
        is_open = not any(other is table for other, _ in self.inputs)
        return (is_open or (table, name) in self.inputs | self.targets) and (table, name) not in self.barred

    def narrow(self, bands: Sequence[Band]) -> None:
        """Takes the rows that are left out from the records of the bands."""
        for band in bands:
            if band.table in self.left_out and band.by_row == band.table.by_row:
                band.records = difference(band.records, self.left_out[band.table])

    def search(self, bands: Sequence[Band], deadline: Deadline, slack: float = 0.0) -> Search:
        vectors = [v for band in bands if len(band.records) for v in band.vectors if not self._is_left_out(v)]
        targets = [v for v in vectors if self.may_explain(v.band.table, _column_name(v))]
        inputs = frozenset(v for v in vectors if self.may_read(v.band.table, _column_name(v)))
        asked = frozenset(targets if self.targets else ())
        return Search([band for band in bands if len(band.records)], targets, inputs, deadline, slack, asked=asked)

    def _is_left_out(self, vector: Vector) -> bool:
        table = vector.band.table
        return vector.band.by_row != table.by_row and vector.line in self.left_out.get(table, ())


def _column_name(vector: Vector) -> str | None:
    table = vector.band.table
    columns = table.columns if vector.band.by_row == table.by_row else ()
    return next((column.name for column in columns if column.line == vector.line), None)


def read_sketch(book: Workbook, verb: str, table: str | None, targets: Names, inputs: Names, leave_out: Rows) -> Sketch:
    """An argument takes the place of its color."""
    sketch = Sketch(book.table(table) if table is not None or not book.sheets else None)
    for each in book.tables.values():
        _read_colors(sketch, each, strokes(book, each, verb))
    if targets is not None:
        sketch.targets = set(_fields(book, sketch.table, targets))
        sketch.inputs -= sketch.targets
        sketch.barred -= sketch.targets
    if inputs is not None:
        sketch.inputs = set(_fields(book, sketch.table, inputs))
        sketch.barred -= sketch.inputs
        sketch.targets -= sketch.inputs if targets is None else set()
    for each, name in sketch.targets & sketch.inputs:
        raise Conflict(f"Column {name!r} of {each.name!r} is both a target and an input. Make it one of the two.")
    for each, positions in named_rows(book, sketch.table, leave_out):
        lines = each.lines[positions]
        sketch.left_out[each] = np.union1d(sketch.left_out.get(each, lines), lines)
    sketch.notes += _notes(book, sketch)
    return sketch


def _read_colors(sketch: Sketch, table: Table, found: Sequence[Stroke]) -> None:
    hues = {family(stroke.color) for stroke in found}
    if others := sorted(hues - {"blue", "green", "red"}):
        sketch.notes.append(f"{table.name}: {' and '.join(others)} cells have no role.")
    if hues & {"blue", "green", "red"}:
        sketch.colored.append(table)
    for stroke in found:
        hue, columns = family(stroke.color), {*stroke.headers, *stroke.cells}
        if hue == "red":
            whole = {*stroke.headers, *(name for name, cells in stroke.cells.items() if len(cells) == len(table) > 1)}
            sketch.barred |= {(table, name) for name in whole}
            if len(rows := union(*(cells for name, cells in stroke.cells.items() if name not in whole))):
                sketch.left_out[table] = np.union1d(sketch.left_out.get(table, table.lines[:0]), table.lines[rows])
        elif hue in ("blue", "green") and len(columns) == len(table.columns) > 1:
            sketch.notes.append(f"{table.name}: {hue} runs across every column, so it chooses none.")
        elif hue in ("blue", "green"):
            (sketch.targets if hue == "blue" else sketch.inputs).update((table, name) for name in columns)
    for mixed in sorted(name for each, name in sketch.targets & sketch.inputs if each is table):
        sketch.notes.append(f"{table.name}: {mixed} is both blue and green, so it may be a target and an input.")
        sketch.inputs.remove((table, mixed))


def _fields(book: Workbook, table: Table | None, names: Sequence[str] | str) -> Iterator[Field]:
    """A name stands for that column in every table that has one."""
    tables = [table] if table is not None else list(book.tables.values()) or [book.table()]
    for name in several(names):
        found, refusals = [], []
        for each in tables:
            try:
                found.append((each, each.column(name).name))
            except BadInput as refusal:
                refusals.append(refusal)
        if not found:
            raise refusals[0] if len(tables) == 1 else BadInput(f"No table has a column {name!r}.")
        yield from found


def _notes(book: Workbook, sketch: Sketch) -> Iterator[str]:
    roles = {"the targets are": sketch.targets, "the inputs are": sketch.inputs, "not used:": sketch.barred}
    for table in book.tables.values():
        for role, fields in roles.items():
            if names := [column.name for column in table.columns if (table, column.name) in fields]:
                yield f"{table.name}: {role} {', '.join(names)}."
        if lines := list(sketch.left_out.get(table, ())):
            more = f" and {len(lines) - _LISTED:,} more" if len(lines) > _LISTED else ""
            noun = "column" if table.by_row else "row"
            yield f"{table.name}: left out {noun}{'s' * (len(lines) > 1)} {', '.join(map(str, lines[:_LISTED]))}{more}."
        yield from (f"{column.ambiguity} It is not used." for column in table.columns if column.ambiguity)
