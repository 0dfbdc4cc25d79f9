"""Columns that a task added beside a table, which should look and behave like a part of it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from cellogic.cells.address import Area
from cellogic.cells.sheet import Sheet
from cellogic.files.writers.changes import Written


class NewColumn(NamedTuple):
    column: int
    top: int
    neighbor: int  # the old column that it adjoins, itself or through other new ones


def found(before: Sheet, written: Sequence[Written]) -> list[NewColumn]:
    """Those of the written columns that start beside a value, on rows where they held nothing."""
    new: dict[int, NewColumn] = {}
    filled = before.grid.rows if written else {}

    def holds(column: int, top: int, bottom: int) -> bool:
        return column in filled and bool(np.diff(filled[column].searchsorted([top, bottom + 1]))[0])

    for cells in written:
        column, top, bottom = cells.column, int(cells.rows[0]), int(cells.rows[-1])
        if holds(column, top, bottom):
            continue
        if holds(column - 1, top, bottom):
            new[column] = NewColumn(column, top, column - 1)
        elif column - 1 in new and new[column - 1].top == top:
            new[column] = NewColumn(column, top, new[column - 1].neighbor)
    return list(new.values())


def widened(area: Area, columns: Sequence[NewColumn]) -> Area:
    """The range of a filter or a table object, with the new columns whose headers continue its first row."""
    for new in columns:
        if new.column == area.right + 1 and new.top == area.top:
            area = area._replace(right=new.column)
    return area
