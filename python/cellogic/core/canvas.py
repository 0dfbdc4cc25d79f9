"""Between a sheet's layers of color and a table's records and fields, whichever way the table is laid out."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import NDArray

from cellogic.cells.fills import Fill, Origin
from cellogic.cells.grid import Lines
from cellogic.cells.lines import listed
from cellogic.cells.table import Table

Codes = NDArray[np.integer[Any]]  # a row per record and a column per field


@dataclass(frozen=True, eq=False)
class Canvas:
    """The cells where some records cross some fields. Both are sheet lines, and ascend."""

    records: Lines
    fields: Lines
    by_row: bool = False

    @classmethod
    def body(cls, table: Table) -> "Canvas":
        return cls(table.lines, np.array([column.line for column in table.columns], dtype=np.int64), table.by_row)

    @classmethod
    def header(cls, table: Table) -> "Canvas":
        return replace(cls.body(table), records=listed(table.header_lines))

    def part(self, positions: Lines | slice = slice(None), fields: Sequence[int] | slice = slice(None)) -> "Canvas":
        return Canvas(self.records[positions], self.fields[fields], self.by_row)

    def touched(self, fills: Iterable[Fill]) -> Lines:
        """The positions of the records that have a cell under one of the layers."""
        touched = np.zeros(len(self.records), dtype=bool)
        for fill in fills:
            records, fields = self._places(fill)
            if len(self.fields[fields]):
                touched[records] = True
        return np.flatnonzero(touched)

    def codes(self, fills: Sequence[Fill], code: Callable[[Fill], int]) -> Codes:
        """For each cell, the code of the last layer that covers it, or 0."""
        numbers = [code(fill) for fill in fills]
        shape = len(self.records), len(self.fields)
        codes = np.zeros(shape, dtype=np.min_scalar_type(max(numbers, default=0)), order="F")
        for fill, number in zip(fills, numbers, strict=True):
            codes[self._places(fill)] = number
        return codes

    def layers(self, cells: NDArray[np.bool_], color: str | None, origin: Origin, verb: str = "") -> list[Fill]:
        """Layers on just these cells. Neighboring sheet columns with the same rows share one."""
        rows, columns = self._sheet_lines
        by_column = cells if self.by_row else cells.T
        fills: list[Fill] = []
        for n in np.flatnonzero(by_column.any(axis=1)).tolist():
            column = int(columns[n])
            if fills and fills[-1].columns.stop == column and np.array_equal(by_column[n], by_column[n - 1]):
                fills[-1] = replace(fills[-1], columns=range(fills[-1].columns.start, column + 1))
            else:
                fills.append(Fill(color, rows[by_column[n]], range(column, column + 1), origin, verb))
        return fills

    def erased(self, fills: Iterable[Fill], chosen: Callable[[Fill], bool]) -> Iterator[Fill]:
        """The layers, with these cells cut out of the chosen ones."""
        rows, columns = self._sheet_lines
        ours = set(columns.tolist())
        for fill in fills:
            if not chosen(fill) or ours.isdisjoint(fill.columns):
                yield fill
                continue
            covered = listed(fill.rows)
            outside = covered[~np.isin(covered, rows, assume_unique=True)]
            for inside, group in groupby(fill.columns, ours.__contains__):
                span = list(group)
                if not inside or len(outside):
                    yield replace(fill, rows=outside if inside else fill.rows, columns=range(span[0], span[-1] + 1))

    @property
    def _sheet_lines(self) -> tuple[Lines, Lines]:
        return (self.fields, self.records) if self.by_row else (self.records, self.fields)

    def _places(self, fill: Fill) -> tuple[Lines | slice, Lines | slice]:
        rows, columns = self._sheet_lines
        across = slice(*np.searchsorted(columns, [fill.columns.start, fill.columns.stop]))
        return (across, fill.places(rows)) if self.by_row else (fill.places(rows), across)
