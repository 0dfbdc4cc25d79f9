"""The values of a sheet, kept by column, so that a long table is compact and an empty range costs nothing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise, zip_longest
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
        columns = enumerate(zip_longest(*rows), start=left)
        return cls(
            tuple(Strip(n, pd.Series(cells, pd.RangeIndex(top, top + len(cells)), object)) for n, cells in columns)
        )

    def plus(self, strips: Iterable[Strip]) -> "Grid":
        return Grid((*self.strips, *strips))

    @cached_property
    def _runs(self) -> "dict[int, list[pd.Series[Any]]]":
        """Each column's filled cells from top to bottom. A header strip stays apart, so its body keeps its dtype."""
        parts = defaultdict(list)
        for strip in self.strips:
            if len(strip.values):
                parts[strip.column].append(strip.values)
        runs = {column: [run for run in map(_filled, _apart(parts[column])) if len(run)] for column in sorted(parts)}
        return {column: found for column, found in runs.items() if found}

    @cached_property
    def columns(self) -> "dict[int, pd.Series[Any]]":
        """The filled cells of each column that has any, indexed by sheet row, from left to right."""
        return {column: _overlay(runs) for column, runs in self._runs.items()}

    @cached_property
    def rows(self) -> dict[int, Lines]:
        """The index of each of `columns`, at less cost."""
        return {column: np.concatenate([run.index.to_numpy() for run in runs]) for column, runs in self._runs.items()}

    @cached_property
    def visible_rows(self) -> dict[int, Lines]:
        """The same, without the cells that hold only spaces."""
        rows = {column: np.concatenate([*map(_showing, runs)]) for column, runs in self._runs.items()}
        return {column: found for column, found in rows.items() if len(found)}

    @cached_property
    def area(self) -> Area | None:
        """The smallest rectangle that holds every value."""
        if not self._runs:
            return None
        top = min(int(runs[0].index[0]) for runs in self._runs.values())
        bottom = max(int(runs[-1].index[-1]) for runs in self._runs.values())
        return Area(top, min(self._runs), bottom, max(self._runs))

    def cells(self, column: int, rows: Lines) -> "pd.Series[Any]":
        """A column's cells on these ascending rows, indexed from 0, with a missing value for each blank."""
        runs = self._runs.get(column, []) if len(rows) else []
        runs = [run for run in runs if run.index[0] <= rows[-1] and run.index[-1] >= rows[0]]
        if not runs:
            return pd.Series(np.full(len(rows), None), dtype=object)
        run = _overlay(runs)
        filled = run.index.to_numpy()
        start = int(filled.searchsorted(rows[0]))
        if np.array_equal(filled[start : start + len(rows)], rows):
            return pd.Series(run.array[start : start + len(rows)], dtype=run.dtype, copy=False)
        places = filled.searchsorted(rows).clip(max=len(filled) - 1)
        found = filled[places] == rows
        if run.dtype == object:
            return pd.Series(np.where(found, run.to_numpy()[places], np.array(None)), dtype=object, copy=False)
        if not found.all() and run.dtype.kind in "iub":  # a gap would turn these into floats
            run = run.convert_dtypes()
        return pd.Series(run.array.take(np.where(found, places, -1), allow_fill=True), copy=False)

    def value(self, row: int, column: int) -> Value | None:
        value: Value | None = self.block(Area(row, column, row, column))[0, 0]
        return value

    def block(self, area: Area) -> NDArray[np.object_]:
        """The area as a dense array of Python values, with None for blanks."""
        cells = np.full((len(area.rows), len(area.columns)), None, dtype=object)
        for column in self._runs.keys() if len(area.columns) > len(self._runs) else area.columns:
            for run in self._runs.get(column, ()) if column in area.columns else ():
                filled = run.index.to_numpy()
                inside = slice(*filled.searchsorted([area.top, area.bottom + 1]))
                cells[filled[inside] - area.top, column - area.left] = run.array[inside].to_numpy(object)
        return cells


def _apart(parts: "list[pd.Series[Any]]") -> "list[pd.Series[Any]]":
    """The parts from top to bottom if none reaches into another, or else all as one."""
    ordered = sorted(parts, key=lambda part: part.index[0])
    return ordered if all(a.index[-1] < b.index[0] for a, b in pairwise(ordered)) else [_overlay(parts)]


def _overlay(parts: "list[pd.Series[Any]]") -> "pd.Series[Any]":
    if len(parts) == 1:
        return parts[0]
    alike = len({part.dtype for part in parts}) == 1
    whole: pd.Series[Any] = pd.concat(parts if alike else [part.astype(object) for part in parts])
    if whole.index.is_monotonic_increasing and whole.index.is_unique:
        return whole
    return whole[~whole.index.duplicated(keep="last")].sort_index()


def _showing(values: "pd.Series[Any]") -> Lines:
    rows: Lines = values.index.to_numpy()
    if values.dtype == object:
        spaces = np.array([isinstance(value, str) and value.isspace() for value in values.tolist()])
    elif isinstance(values.dtype, pd.StringDtype):
        spaces = values.str.isspace().to_numpy(bool)
    else:
        return rows
    return rows[~spaces] if spaces.any() else rows


def _filled(values: "pd.Series[Any]") -> "pd.Series[Any]":
    filled = ~np.asarray(values.array.isna())
    if values.dtype == object:
        filled[filled] = values.to_numpy()[filled] != ""
    elif values.dtype.kind in "OUT":
        filled &= (values != "").to_numpy(bool, na_value=False)
    return values if filled.all() else values[filled]
