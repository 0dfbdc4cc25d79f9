"""The cells of a column that the user did not type: those of formulas, and those that a verb filled."""

import numpy as np

from cellogic.cells.arrays import Mask
from cellogic.cells.fills import Origin
from cellogic.cells.grid import Lines
from cellogic.cells.table import Column, Table
from cellogic.core.canvas import Canvas
from cellogic.core.workbook import Workbook


def formula_cells(book: Workbook, table: Table, column: Column) -> Mask:
    """One that shows nothing is still the user's, and so is never filled."""
    formulas = book.sheets[table.sheet].structure.formulas
    if table.by_row:
        return np.isin(table.lines, [line for line, rows in formulas.items() if column.line in rows])
    return np.isin(table.lines, formulas.get(column.line, []))


def filled_by(verb: str, book: Workbook, table: Table, column: Column) -> Lines:
    """The positions that bear the verb's mark. `guessed` tells which of them have not been typed over since."""
    marks = (fill for fill in book.sheets[table.sheet].fills if fill.origin is Origin.FILLED and fill.verb == verb)
    return Canvas(table.lines, np.array([column.line]), table.by_row).touched(marks)
