"""A workbook as bands of vectors: the columns of some rows of a sheet or, turned on its side, the rows of some columns.

A *line* is the sheet column of a vector, and a *place* is a sheet row along it. In a band that runs by row, they swap.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cellogic.cells.address import Area, column_letters
from cellogic.cells.grid import Lines
from cellogic.cells.sheet import Sheet
from cellogic.cells.table import Table
from cellogic.core.workbook import Workbook
from cellogic.tasks.formulas.cells import Cells

_MOST_ROWS_ON_THEIR_SIDE = 120


@dataclass(frozen=True, eq=False)
class Vector:
    band: "Band" = field(repr=False)
    line: int
    name: str
    padded: Cells = field(repr=False)  # with the cell before the band and the one after it

    @cached_property
    def cells(self) -> Cells:
        return self.padded[1:-1]

    def at(self, places: Lines) -> Cells:
        """The cells at these places. Those further than one from the band count as errors."""
        offsets = places - (self.band.places.start - 1)
        inside = (offsets >= 0) & (offsets < len(self.padded))
        if inside.all():
            return self.padded[offsets]
        return self.padded[np.where(inside, offsets, 0)].where(inside, Cells.of_numbers(np.full(len(places), np.nan)))

    def position(self, place: int) -> tuple[int, int]:
        """The sheet row and column of a place."""
        return (self.line, place) if self.band.by_row else (place, self.line)


@dataclass(eq=False)
class Band:
    sheet: str
    by_row: bool
    places: range
    table: Table = field(repr=False)
    vectors: list[Vector] = field(default_factory=list, repr=False)  # in order of their lines; none is empty
    records: Lines = field(default_factory=lambda: np.empty(0, np.int64), repr=False)  # the places to learn from


def find_bands(book: Workbook) -> list[Band]:
    return [band for table in book.tables.values() for band in _table_bands(book.sheets[table.sheet], table)]


def _table_bands(sheet: Sheet, table: Table) -> Iterator[Band]:
    if not len(table):
        return
    along = range(int(table.lines[0]), int(table.lines[-1]) + 1)
    band = Band(sheet.name, table.by_row, along, table, records=table.lines)
    for column in table.columns:
        values = _line(sheet, table.by_row, column.line, along)
        if sheet.structure.untyped:
            values = column.values.set_axis(table.lines - along.start + 1).reindex(range(len(along) + 2))
        _add(band, column.line, column.name, values)
    yield band
    lines = sorted({*table.lines.tolist(), *table.total_lines}) if len(table) <= _MOST_ROWS_ON_THEIR_SIDE else []
    across = range(table.columns[0].line, table.columns[-1].line + 1)
    if lines and not sheet.structure.untyped:
        side = Band(sheet.name, not table.by_row, across, table, records=np.arange(across.start, across.stop))
        for line in lines:
            name = f"row {line}" if side.by_row else f"column {column_letters(line)}"
            _add(side, line, name, _line(sheet, side.by_row, line, across))
        yield side


def _add(band: Band, line: int, name: str, values: "pd.Series[Any]") -> None:
    vector = Vector(band, line, name, Cells.of_values(values))
    if not vector.cells.blank.all():
        band.vectors.append(vector)


def _line(sheet: Sheet, by_row: bool, line: int, places: range) -> "pd.Series[Any]":
    if by_row:
        return pd.Series(sheet.grid.block(Area(line, places.start - 1, line, places.stop))[0], dtype=object)
    return sheet.grid.cells(line, np.arange(places.start - 1, places.stop + 1))
