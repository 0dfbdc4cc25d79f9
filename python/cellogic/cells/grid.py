"""The values of a sheet, kept by column, so that a long table is compact and an empty range costs nothing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cellogic.cells.address import Area
from cellogic.cells.values import Value

Lines = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Strip:
    """Values in one column. The series is indexed by ascending sheet row, and may have any dtype."""

    column: int
    values: "pd.Series[Any]"
    number_format: str | None = None
    formulas: "pd.Series[Any] | None" = None  # on the same index: the text, with its "=", that computes each value


@dataclass(frozen=True, eq=False)
class Grid:
    """Strips in the order of writing: where two meet, the later one holds. Missing values and "" are blank."""

    strips: tuple[Strip, ...] = ()

    @classmethod
    def from_rows(cls, rows: Iterable[Sequence[object]], top: int = 1, left: int = 1) -> "Grid":
        frame = pd.DataFrame([list(row) for row in rows], dtype=object)
        frame.index = pd.RangeIndex(top, top + len(frame))
        return cls(tuple(Strip(left + n, frame[n]) for n in range(frame.shape[1])))

    def plus(self, strips: Iterable[Strip]) -> "Grid":
        return Grid((*self.strips, *strips))

    @cached_property
    def columns(self) -> "dict[int, pd.Series[Any]]":
        """The filled cells of each column that has any, indexed by sheet row, from left to right."""
        parts = defaultdict(list)
        for strip in self.strips:
            parts[strip.column].append(strip.values)
        merged = {column: _filled(_overlay(parts[column])) for column in sorted(parts)}
        return {column: values for column, values in merged.items() if len(values)}

    @cached_property
    def area(self) -> Area | None:
        """The smallest rectangle that holds every value."""
        if not self.columns:
            return None
        top = min(int(values.index[0]) for values in self.columns.values())
        bottom = max(int(values.index[-1]) for values in self.columns.values())
        return Area(top, min(self.columns), bottom, max(self.columns))

    def value(self, row: int, column: int) -> Value | None:
        value: Value | None = self.block(Area(row, column, row, column))[0, 0]
        return value

    def block(self, area: Area) -> NDArray[np.object_]:
        """The area as a dense array of Python values, with None for blanks."""
        cells = np.full((len(area.rows), len(area.columns)), None, dtype=object)
        for column, values in self.columns.items():
            if column in area.columns:
                inside = values.loc[area.top : area.bottom]
                cells[inside.index.to_numpy() - area.top, column - area.left] = inside.to_numpy(object)
        return cells


def _overlay(parts: "list[pd.Series[Any]]") -> "pd.Series[Any]":
    if len(parts) == 1:
        return parts[0]
    alike = len({part.dtype for part in parts}) == 1
    whole = pd.concat(parts if alike else [part.astype(object) for part in parts])
    if whole.index.is_monotonic_increasing and whole.index.is_unique:
        return whole
    return whole[~whole.index.duplicated(keep="last")].sort_index()


def _filled(values: "pd.Series[Any]") -> "pd.Series[Any]":
    values = values.dropna()
    return values[values != ""] if values.dtype.kind in "OUT" else values
