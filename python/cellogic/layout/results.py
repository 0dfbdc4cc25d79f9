"""Says which columns hold formulas whose saved results are missing or out of date."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from cellogic.cells.address import address
from cellogic.cells.grid import Lines
from cellogic.cells.sheet import Structure
from cellogic.cells.table import Column, Table

_REMEDY = "Open the file in a spreadsheet, recalculate it and save it."


def with_formula_doubts(table: Table, structure: Structure) -> Table:
    """The table with an `ambiguity` on each such column, or the same object if there is none."""
    columns = tuple(_checked(table, column, structure) for column in table.columns)
    return table if columns == table.columns else replace(table, columns=columns)


def _checked(table: Table, column: Column, structure: Structure) -> Column:
    if column.ambiguity:
        return column
    if cell := _first(table, column, structure.uncomputed):
        doubt = f"has a formula in {cell} that was saved with no value, so it reads as blank."
    elif structure.stale and (cell := _first(table, column, structure.formulas)):
        doubt = f"has a formula in {cell} whose saved value may be out of date."
    else:
        return column
    return replace(column, ambiguity=f"Column {column.name!r} {doubt} {_REMEDY}")


def _first(table: Table, column: Column, cells: Mapping[int, Lines]) -> str | None:
    """The address of the column's first record among these cells."""
    if table.by_row:
        lines = np.array([line for line, rows in cells.items() if column.line in rows], np.int64)
    else:
        lines = cells.get(column.line, np.arange(0))
    found = lines[np.isin(lines, table.lines)] if len(lines) else lines
    return address(table.sheet, *table.place(found.min(), column)) if len(found) else None
