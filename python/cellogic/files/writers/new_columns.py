"""Columns that a task added beside a table, which should look and behave like a part of it."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from cellogic.cells.address import Area
from cellogic.cells.fills import Fill, Origin, stacks, top_layers
from cellogic.cells.grid import Lines
from cellogic.cells.sheet import Sheet
from cellogic.files.writers.changes import Written


class NewColumn(NamedTuple):
    column: int
    top: int
    bottom: int
    beside: range  # the old columns that it adjoins, itself or through other new ones

    @property
    def neighbor(self) -> int:
        return self.beside[-1]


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
        left = column
        while holds(left - 1, top, bottom):
            left -= 1
        if left < column:
            new[column] = NewColumn(column, top, bottom, range(left, column))
        elif column - 1 in new and new[column - 1].top == top:
            new[column] = NewColumn(column, top, bottom, new[column - 1].beside)
    return list(new.values())


def widened(area: Area, columns: Sequence[NewColumn]) -> Area:
    """The range of a filter or a table object, with the new columns whose headers continue its first row."""
    for new in columns:
        if new.column == area.right + 1 and new.top == area.top:
            area = area._replace(right=new.column)
    return area


def carried_fills(sheet: Sheet, columns: Sequence[NewColumn]) -> Iterator[Fill]:
    """Layers that continue a header's fill and banded rows. If those stopped short, they would read as a sketch."""
    for new in columns if sheet.fills else ():
        rows, span = np.arange(new.top, new.bottom + 1), range(new.column, new.column + 1)
        for color, across in _colored_across(sheet.fills, rows, new.beside).items():
            banded = len(across) >= max(2, len(rows) // 2 - 1) and not (np.diff(across[1:]) == 1).any()
            chosen = across if banded else across[across == new.top]
            kinds, own = stacks(sheet.fills, chosen, new.column)
            for kind in np.unique(kinds).tolist():
                if all(fill.color is None and fill.origin is Origin.FILLED for fill in own[kind]):
                    base = Fill(color, chosen[kinds == kind], span)
                    yield base
                    yield from (replace(mark, color=color, rows=base.rows, columns=span) for mark in own[kind])


def _colored_across(fills: Sequence[Fill], rows: Lines, columns: range) -> dict[str, Lines]:
    """The rows on which the file gave all these columns one color."""
    fills = [fill for fill in fills if fill.origin in (Origin.FOUND, Origin.USED)]
    colors = sorted({fill.color for fill in fills if fill.color})
    numbers = {color: number for number, color in enumerate(colors)}
    codes = np.array([numbers.get(f.color or "", -1) if f.origin is Origin.FOUND else -1 for f in fills] + [-1])
    shared = codes[top_layers(fills, rows, columns[0])]
    for column in columns[1:]:
        shared[codes[top_layers(fills, rows, column)] != shared] = -1
    return {colors[code]: rows[shared == code] for code in np.unique(shared).tolist() if code >= 0}
