"""The facts that the rules for cell/4 and color/4 read, and the user's sketch as facts."""

from collections.abc import Iterator

import numpy as np

from cellogic.cells.fills import top_layers
from cellogic.cells.grid import Lines
from cellogic.cells.table import Table
from cellogic.core.knowledge import predicate_names
from cellogic.core.sketch import Examples
from cellogic.core.workbook import Workbook, filled_rows
from cellogic.engines import Term


def column_places(book: Workbook) -> Iterator[Term]:
    """Where on its sheet each argument of a table's predicate lies."""
    for title, name in predicate_names(book).items():
        table = book.tables[title]
        for argument, column in enumerate(table.columns, start=2):
            place = Term("row" if table.by_row else "column", column.line)
            yield Term("column_place", table.sheet, place, name, len(table.columns) + 1, argument)


def loose_cells(book: Workbook) -> Iterator[Term]:
    """The cells that are in no table's records: headers, titles, totals and notes."""
    for sheet in book.sheets.values():
        for column, values in sheet.grid.columns.items():
            held = [rows for table in book.tables_on(sheet.name) for rows in _rows_held(table, column)]
            loose = values[~np.isin(values.index, np.concatenate(held))] if held else values
            for row, value in zip(loose.index.tolist(), loose.tolist(), strict=True):
                whole = isinstance(value, float) and value.is_integer() and abs(value) < 2**53  # as in a table
                yield Term("loose_cell", sheet.name, row, column, int(value) if whole else value)


def _rows_held(table: Table, column: int) -> list[Lines]:
    lines = [field.line for field in table.columns]
    if table.by_row:
        return [np.array(lines)] if column in table.lines else []
    return [table.lines] if column in lines else []


def color_runs(book: Workbook) -> Iterator[Term]:
    """A fact for each stretch of one fill down a column, so that a colored column costs one fact."""
    for sheet in book.sheets.values():
        for column, rows in filled_rows(sheet).items():
            layers = top_layers(sheet.fills, rows, column)
            starts = np.flatnonzero((np.diff(rows, prepend=-1) != 1) | (np.diff(layers, prepend=-1) != 0)).tolist()
            for start, stop in zip(starts, [*starts[1:], len(rows)], strict=False):
                if color := sheet.fills[layers[start]].color:
                    yield Term("color_run", sheet.name, column, rows[start], rows[stop - 1], color)


def sketch_facts(book: Workbook, sketch: list[Examples]) -> Iterator[Term]:
    names = predicate_names(book)
    for examples in sketch:
        name, lines = names[examples.table.name], examples.table.lines
        yield from (Term("wanted_row", name, line) for line in lines[examples.wanted].tolist())
        yield from (Term("unwanted_row", name, line) for line in lines[examples.unwanted].tolist())
        yield from (Term("colored_column", name, header) for header in examples.columns)
