"""The cells whose values differ between a sheet as read and the sheet now."""

import datetime
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from cellogic.cells.grid import Lines, Strip
from cellogic.cells.lines import union
from cellogic.cells.sheet import Sheet
from cellogic.files.writers.contents import EXACT_BELOW

Objects = np.ndarray[tuple[int], np.dtype[np.object_]]


@dataclass(frozen=True, eq=False)
class Written:
    """Cells to write in one column. The arrays run in step, and hold None where there is nothing."""

    column: int
    rows: Lines  # ascending
    values: Objects
    formulas: Objects
    number_formats: Objects

    @cached_property
    def _types(self) -> set[type]:
        return set(map(type, self.values))

    def _of_type(self, kind: type | tuple[type, ...]) -> list[Any]:
        types = {found for found in self._types if issubclass(found, kind)}
        return [value for value in self.values if type(value) in types] if types else []

    @property
    def has_long_integers(self) -> bool:
        integers = self._of_type((int, np.integer))
        return bool(integers) and (max(integers) >= EXACT_BELOW or min(integers) <= -EXACT_BELOW)

    @property
    def days_only(self) -> bool:
        return all(moment.time() == datetime.time() for moment in self._of_type(datetime.datetime))


def written(before: Sheet, after: Sheet) -> list[Written]:
    """From left to right. Strips are compared by identity, so an untouched column costs nothing."""
    old, new = _by_column(before.grid.strips), _by_column(after.grid.strips)
    columns = []
    for column in sorted(old.keys() | new.keys()):
        if changed := set(old[column]) ^ set(new[column]):
            cells = _cells(column, union(*(strip.values.index.to_numpy() for strip in changed)), new[column])
            was = _cells(column, cells.rows, old[column]).values
            differ = pd.notna(cells.values) | pd.notna(was)
            # A strip that was rebuilt repeats most of its values, and those cells keep their formulas and rich text.
            if not changed.isdisjoint(old[column]):
                differ = np.array(
                    [a != b or type(a) is not type(b) for a, b in zip(cells.values, was, strict=True)], bool
                )
            if (keep := differ | pd.notna(cells.formulas)).any():
                columns.append(
                    Written(
                        column, cells.rows[keep], cells.values[keep], cells.formulas[keep], cells.number_formats[keep]
                    )
                )
    return columns


def objects(values: "pd.Series[Any]") -> Objects:
    """Python values, with None for blanks."""
    if values.dtype == np.float32:  # widening would show 0.1 as 0.10000000149
        values = values.astype(str).astype(float)
    if isinstance(values.dtype, np.dtype) and values.dtype.kind == "M":
        cells = values.to_numpy().astype("M8[us]").astype(object)
    else:
        cells = values.astype(object).to_numpy(copy=True)
    cells[values.isna().to_numpy()] = None
    if values.dtype.kind in "OUT":
        cells[[type(cell) is str and not cell for cell in cells]] = None
    return cells


def _by_column(strips: Sequence[Strip]) -> dict[int, list[Strip]]:
    columns = defaultdict(list)
    for strip in strips:
        columns[strip.column].append(strip)
    return columns


def _cells(column: int, rows: Lines, strips: Sequence[Strip]) -> Written:
    values, formulas, number_formats = (np.full(len(rows), None, dtype=object) for _ in range(3))
    for strip in strips if len(rows) else ():
        own = strip.values.index.to_numpy()
        places = rows.searchsorted(own).clip(max=len(rows) - 1)
        inside = rows[places] == own
        places = places[inside]
        values[places] = objects(strip.values[inside])
        formulas[places] = None if strip.formulas is None else objects(strip.formulas[inside])
        number_formats[places] = strip.number_format
    return Written(column, rows, values, formulas, number_formats)
