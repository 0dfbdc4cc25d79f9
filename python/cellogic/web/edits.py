"""What the eraser, the keyboard and the clipboard do to a workbook. Painting is the workbook's own."""

import csv
import io
from collections import defaultdict
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd

import cellogic as cl
from cellogic import layout
from cellogic.cells.address import MAX_COLUMN, Area
from cellogic.cells.fills import Fill, Origin
from cellogic.cells.grid import Strip
from cellogic.cells.sheet import Structure
from cellogic.cells.table import Column, Table
from cellogic.core import editing
from cellogic.core.canvas import Canvas

MOST_ENTRIES = 2000  # cells in one paste
_TYPING = "typing"
Entries = Mapping[tuple[int, int], str]  # by row and column


def erased(book: cl.Workbook, sheet: str, area: Area) -> cl.Workbook:
    return book.with_fills(sheet, (*book.sheets[sheet].fills, Fill(None, area.rows, area.columns, Origin.PAINTED)))


def pasted(text: str, area: Area) -> Entries:
    """Spreadsheets copy tab-separated text. A lone value goes into every chosen cell, and a block to their corner."""
    try:
        rows = list(csv.reader(io.StringIO(text, newline=""), delimiter="\t", strict=True))
    except csv.Error:  # a quote that opens no field is a part of the text
        rows = [line.split("\t") for line in text.splitlines()]
    rows = [row or [""] for row in rows] or [[""]]
    is_lone = len(rows) == len(rows[0]) == 1
    if (len(area.rows) * len(area.columns) if is_lone else sum(map(len, rows))) > MOST_ENTRIES:
        raise cl.BadInput(f"At most {MOST_ENTRIES:,} cells can be changed at once. Open a larger table as a file.")
    if is_lone:
        return {(row, column): rows[0][0] for row in area.rows for column in area.columns}
    if area.left + max(map(len, rows)) - 1 > MAX_COLUMN:
        raise cl.BadInput("That would run past the last column of the sheet.")
    lines = enumerate(rows, start=area.top)
    return {(row, column): entry for row, line in lines for column, entry in enumerate(line, start=area.left)}


def typed(book: cl.Workbook, shown: cl.Workbook, sheet: str, entries: Entries) -> cl.Workbook:
    """The book with these entries. If one is in a column that only the `shown` answer has, that is added."""
    is_untyped, left = book.sheets[sheet].structure.untyped, dict(entries)
    read: Callable[[str, str], object] = _as_text if is_untyped else cache(partial(_value, book))
    for table in book.tables_on(sheet):
        wider = next((other for other in shown.tables_on(sheet) if other.name == table.name), table)
        columns: dict[str, dict[int, object]] = defaultdict(dict)
        for place in list(left):
            if found := _cell_of(table, *place) or _cell_of(wider, *place):
                position, target = found
                is_new = all(own.name != target.name for own in table.columns)
                columns[target.name][position] = read(left.pop(place), "empty" if is_new else target.kind)
        for name, values in columns.items():
            # with_values marks a value as the machine's. Without the mark, it is the user's.
            filled = editing.with_values(book, book.tables[table.name], name, pd.Series(values), _TYPING)
            book = editing.cleared(filled, _TYPING)
    loose: dict[int, dict[int, object]] = defaultdict(dict)
    for (row, column), text in sorted(left.items()):
        loose[column][row] = read(text, "empty")
    return _with_loose_cells(book, sheet, loose) if loose else book


def _with_loose_cells(book: cl.Workbook, sheet: str, columns: Mapping[int, Mapping[int, object]]) -> cl.Workbook:
    old = book.sheets[sheet]
    fills = old.fills
    for column, cells in columns.items():
        canvas = Canvas(np.array(list(cells)), np.array([column]))
        fills = tuple(canvas.erased(fills, lambda fill: fill.origin is Origin.FILLED))
    grid = old.grid.plus(Strip(column, pd.Series(cells, dtype=object)) for column, cells in columns.items())
    return book.with_sheet(replace(old, grid=grid, fills=fills))


def _cell_of(table: Table, row: int, column: int) -> tuple[int, Column] | None:
    record, line = (column, row) if table.by_row else (row, column)
    target = next((each for each in table.columns if each.line == line), None)
    return (int(table.positions([record])[0]), target) if target and record in table.lines else None


def _value(book: cl.Workbook, text: str, kind: str) -> object:
    """An entry is read as its column is. Where that says nothing, "007" and "3.50" must keep their spelling."""
    if not text or text.startswith("'") or kind == "text":
        return text.removeprefix("'") or None
    read = layout.typed_column("", 1, pd.Series([text]), Structure(untyped=True), book.options)
    value = read.values.tolist()[0]
    if read.ambiguity or pd.isna(value) or (kind in ("empty", "mixed") and str(value) != text):
        return text
    return value


def _as_text(text: str, _kind: str) -> str | None:
    return text or None
