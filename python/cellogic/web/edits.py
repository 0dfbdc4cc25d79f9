"""What the eraser and the keyboard do to a workbook. Painting is the workbook's own."""

from dataclasses import replace

import numpy as np
import pandas as pd

import cellogic as cl
from cellogic import layout
from cellogic.cells.address import Area
from cellogic.cells.fills import Fill, Origin
from cellogic.cells.grid import Strip
from cellogic.cells.sheet import Structure
from cellogic.cells.table import Column, Table
from cellogic.core import editing
from cellogic.core.canvas import Canvas

_TYPING = "typing"


def erased(book: cl.Workbook, sheet: str, area: Area) -> cl.Workbook:
    return book.with_fills(sheet, (*book.sheets[sheet].fills, Fill(None, area.rows, area.columns, Origin.PAINTED)))


def typed(book: cl.Workbook, shown: cl.Workbook, sheet: str, row: int, column: int, text: str) -> cl.Workbook:
    """The book with this entry in a cell. If it is in a column that only the `shown` answer has, that is added."""
    is_untyped = book.sheets[sheet].structure.untyped
    for table in book.tables_on(sheet):
        wider = next((other for other in shown.tables_on(sheet) if other.name == table.name), table)
        if found := _cell_of(table, row, column) or _cell_of(wider, row, column):
            position, target = found
            is_new = all(own.name != target.name for own in table.columns)
            value = (text or None) if is_untyped else _value(book, text, "empty" if is_new else target.kind)
            values = pd.Series([value], index=[position])
            # with_values marks a value as the machine's. Without the mark, it is the user's.
            return editing.cleared(editing.with_values(book, table, target.name, values, _TYPING), _TYPING)
    value = (text or None) if is_untyped else _value(book, text, "empty")
    old, cell = book.sheets[sheet], Canvas(np.array([row]), np.array([column]))
    grid = old.grid.plus([Strip(column, pd.Series([value], index=[row], dtype=object))])
    fills = tuple(cell.erased(old.fills, lambda fill: fill.origin is Origin.FILLED))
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
