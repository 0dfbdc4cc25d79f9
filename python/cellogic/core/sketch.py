"""What a user's colors say. docs/colors.md describes the language."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from numbers import Integral

import numpy as np

from cellogic.cells.address import column_letters
from cellogic.cells.arguments import Rows, several
from cellogic.cells.colors import NAMED, family
from cellogic.cells.errors import BadInput, Conflict
from cellogic.cells.fills import Origin
from cellogic.cells.grid import Lines
from cellogic.cells.lines import union
from cellogic.cells.table import Table
from cellogic.core.record import guessed
from cellogic.core.strokes import Stroke, may_be_sketch, sheet_strokes, strokes, table_colors
from cellogic.core.workbook import Workbook

__all__ = ["Examples", "Stroke", "guessed", "named_rows", "row_examples", "sheet_strokes", "strokes"]

_LISTED = 8  # rows that a message names
_LONG_COLUMN = 10  # fewer cells than this may all be examples


@dataclass(frozen=True, eq=False)
class Examples:
    """The rows that are wanted and unwanted in one table, as positions. Either or both may be empty."""

    table: Table
    wanted: Lines
    unwanted: Lines
    columns: tuple[str, ...]  # the colored ones, in table order
    color: str  # to tint with


def named_rows(book: Workbook, home: Table | None, rows: Rows) -> Iterator[tuple[Table, Lines]]:
    """The positions of rows that an argument gives in place of a color. One that names no sheet is in `home`."""
    given = several(rows)
    numbers = [row for row in given if not isinstance(row, str)]
    for row in numbers:
        if isinstance(row, bool) or not isinstance(row, Integral):
            raise BadInput(f"{row!r:.60} is not a sheet row. Give numbers such as 5, or addresses such as 'sales!A5'.")
    if numbers:
        table = book.table() if home is None else home
        yield table, table.positions(map(int, numbers))
    for cells in (row for row in given if isinstance(row, str)):
        if not (found := list(_rows_at(book, cells if "!" in cells or home is None else f"{home.sheet}!{cells}"))):
            raise BadInput(f"{cells} is not in a row of any table. `cellogic tables` shows where they are.")
        yield from found


def _rows_at(book: Workbook, cells: str) -> Iterator[tuple[Table, Lines]]:
    sheet, area = book.locate(cells)
    for table in book.tables_on(sheet):
        along, across = (area.columns, area.rows) if table.by_row else (area.rows, area.columns)
        positions = np.arange(*np.searchsorted(table.lines, [along.start, along.stop]))
        if len(positions) and any(column.line in across for column in table.columns):
            yield table, positions


def row_examples(book: Workbook, verb: str) -> tuple[list[Examples], list[str]]:
    """The colored tables in workbook order, and notes on how the colors were read.

    Blue rows are wanted and red ones are not. Where no row is blue, any other color marks wanted rows.
    """
    sketches, asides = _sketches(book, verb)
    narrowed = {table: _columns_apart(table, sketch) for table, sketch in sketches.items()}
    if _families(narrowed.values()) - {"red"}:
        sketches = narrowed
    families = _families(sketches.values())
    wanting = {"blue"} if "blue" in families else families - {"red"}
    examples, notes = [], []
    for table, sketch in sketches.items():
        wanted = [stroke for stroke in sketch if stroke.cells and family(stroke.color) in wanting]
        unwanted = [stroke for stroke in sketch if stroke.cells and family(stroke.color) == "red"]
        ignored = [stroke for stroke in sketch if stroke.cells and stroke not in wanted + unwanted]
        chosen = {name for stroke in sketch for name in stroke.headers}
        if wanted or unwanted or chosen:
            examples.append(_examples(table, wanted, unwanted, chosen))
        notes += _notes(table, wanted, unwanted, ignored, chosen)
    return examples, notes + asides


def _sketches(book: Workbook, verb: str) -> tuple[dict[Table, list[Stroke]], list[str]]:
    """The strokes of each table, and notes on the colors that are no part of the sketch."""
    sketches, asides = {}, []
    for sheet in book.sheets.values():
        owners = {fill.verb for fill in sheet.fills if fill.origin is Origin.USED} - {verb}
        asides += [f"{sheet.name}: the colors that {owner} used were not read." for owner in sorted(owners)]
        if not any(may_be_sketch(fill, verb) for fill in sheet.fills):
            continue
        for table in book.tables_on(sheet.name):
            colors = table_colors(book, table, verb)
            sketches[table] = colors.strokes([column.name for column in table.columns])
            for color, kind in colors.dress.items():
                asides.append(f"{table.name}: {family(color)} {color} was read as {kind}, not as examples.")
    return sketches, asides


def _families(sketches: Iterable[list[Stroke]]) -> set[str]:
    return {family(stroke.color) for sketch in sketches for stroke in sketch if stroke.cells}


def _columns_apart(table: Table, sketch: list[Stroke]) -> list[Stroke]:
    """The sketch, where a column that is colored from end to end counts as its header alone."""
    colored = {c.name: sum(len(stroke.cells.get(c.name, ())) for stroke in sketch) for c in table.columns}
    if min(colored.values(), default=0) == len(table):
        return sketch
    narrowed = []
    for stroke in sketch:
        whole = [
            name
            for name, positions in stroke.cells.items()
            if colored[name] == len(table) < 2 * len(positions)
            and (name in stroke.headers or (len(table) >= _LONG_COLUMN and _others_reach_out(sketch, stroke, name)))
        ]
        cells = {name: positions for name, positions in stroke.cells.items() if name not in whole}
        narrowed.append(replace(stroke, cells=cells, headers=(*stroke.headers, *whole)))
    return narrowed


def _others_reach_out(sketch: list[Stroke], stroke: Stroke, name: str) -> bool:
    """Whether the column's other colors merely cross it. If they stay inside, it holds a label for every row."""
    return all(len(other.cells) > 1 for other in sketch if other is not stroke and name in other.cells)


def _examples(table: Table, wanted: list[Stroke], unwanted: list[Stroke], chosen: set[str]) -> Examples:
    yes, no = _positions(wanted), _positions(unwanted)
    if len(both := np.intersect1d(yes, no, assume_unique=True)):
        cells = " and ".join(_cell_in(table, side, int(both[0])) for side in (wanted, unwanted))
        raise Conflict(
            f"In table {table.name!r}, {_rows(table, both)} both wanted and not wanted: {cells}. "
            f"Give {'it' if len(both) == 1 else 'each'} one color."
        )
    colored = {name for stroke in wanted + unwanted for name in stroke.cells}
    # Rows that are colored all the way across say nothing about columns.
    names = chosen if chosen and len(colored) == len(table.columns) else chosen | colored
    color = max(wanted, key=lambda stroke: len(stroke.positions)).color if wanted else NAMED["blue"]
    return Examples(table, yes, no, tuple(column.name for column in table.columns if column.name in names), color)


def _notes(
    table: Table, wanted: list[Stroke], unwanted: list[Stroke], ignored: list[Stroke], chosen: set[str]
) -> list[str]:
    roles = ((wanted, "wanted"), (unwanted, "not wanted"), (ignored, "not read, since blue marks what is wanted"))
    notes = [
        f"{table.name}: {_rows(table, _positions(sketch), _hues(sketch))} {role}." for sketch, role in roles if sketch
    ]
    if chosen:
        names = ", ".join(column.name for column in table.columns if column.name in chosen)
        notes.append(f"{table.name}: colored headers or whole columns choose {names}, and mark no rows.")
    return notes


def _positions(sketch: Sequence[Stroke]) -> Lines:
    return union(*(stroke.positions for stroke in sketch))


def _hues(sketch: Sequence[Stroke]) -> str:
    return " and ".join(dict.fromkeys(family(stroke.color) for stroke in sketch))


def _rows(table: Table, positions: Lines, hue: str = "") -> str:
    """The subject and verb of a sentence, such as "blue rows 2, 5 are"."""
    noun = f"{hue} {'column' if table.by_row else 'row'}".strip()
    lines = table.lines[positions[:_LISTED]].tolist()
    listed = ", ".join(map(column_letters if table.by_row else str, lines))
    more = f" and {len(positions) - _LISTED:,} more" if len(positions) > _LISTED else ""
    return f"{noun} {listed} is" if len(positions) == 1 else f"{noun}s {listed}{more} are"


def _cell_in(table: Table, sketch: Sequence[Stroke], position: int) -> str:
    color, name = next((s.color, name) for s in sketch for name, places in s.cells.items() if position in places)
    return f"{table.address(position, table.column(name))} is {family(color)}"
