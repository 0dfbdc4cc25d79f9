"""Finds the tables on a sheet."""

import numpy as np

from cellogic.cells.options import ReadOptions
from cellogic.cells.sheet import Sheet
from cellogic.cells.table import Table
from cellogic.layout.columns import typed_column
from cellogic.layout.names import cell_text, unique_names


def find_tables(sheet: Sheet, options: ReadOptions) -> list[Table]:
    if (area := sheet.grid.area) is None:
        return []
    lines = np.arange(area.top + 1, area.bottom + 1)
    names = unique_names([cell_text(sheet.grid.value(area.top, line)) for line in sheet.grid.columns])
    columns = tuple(
        typed_column(name, line, cells.reindex(lines).reset_index(drop=True), sheet.structure, options)
        for name, (line, cells) in zip(names, sheet.grid.columns.items(), strict=True)
    )
    return [Table(sheet.name, sheet.name, columns, lines, range(area.top, area.top + 1))]
