"""Cell fills as layers. Each layer knows who put it there, so a sketch is never confused with an answer."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from cellogic.cells.address import MAX_COLUMN, MAX_ROW, Area
from cellogic.cells.grid import Lines


class Origin(Enum):
    FOUND = "found"  # in a file: a sketch or decoration
    PAINTED = "painted"  # by `paint`: always a sketch
    USED = "used"  # the user's color, which now belongs to the verb that read it
    ANSWER = "answer"  # the machine's tint
    FILLED = "filled"  # the machine's value, set in italics


@dataclass(frozen=True, eq=False)
class Fill:
    """One color on every cell of some rows and a span of columns. A color of None is no fill."""

    color: str | None
    rows: Lines | range  # ascending
    columns: range
    origin: Origin = Origin.FOUND
    verb: str = ""  # of a USED, ANSWER or FILLED layer

    @property
    def is_machines(self) -> bool:
        return self.origin in (Origin.ANSWER, Origin.FILLED)

    def within(self, used: Area | None) -> tuple[Lines, range]:
        """This layer's rows and columns, where whole rows and whole columns end with the used area."""
        rows, columns = self.rows, self.columns
        if columns.stop > MAX_COLUMN:
            columns = range(columns.start, max(columns.start, used.right if used else 0) + 1)
        if isinstance(rows, range):
            last = max(rows.start, used.bottom if used else 0) if rows.stop == MAX_ROW + 1 else rows.stop - 1
            rows = np.arange(rows.start, last + 1)
        return rows, columns

    def places(self, rows: Lines) -> Lines | slice:
        """Where this layer's rows stand in `rows`, which ascend."""
        if isinstance(self.rows, range):
            return slice(*np.searchsorted(rows, [self.rows.start, self.rows.stop]))
        places = np.searchsorted(rows, self.rows)
        places = places[places < len(rows)]
        found: Lines = places[rows[places] == self.rows[: len(places)]]
        return found


def top_layers(fills: Sequence[Fill], rows: Lines, column: int) -> Lines:
    """For each of the rows, the index of the last layer that covers it in this column, or -1."""
    top = np.full(len(rows), -1)
    for index, fill in enumerate(fills):
        if column in fill.columns:
            top[fill.places(rows)] = index
    return top


def stacks(fills: Sequence[Fill], rows: Lines, column: int) -> tuple[Lines, list[tuple[Fill, ...]]]:
    """Group the rows by the layers on them in this column: each row's index in a list of stacks, bottom first."""
    kinds = np.zeros(len(rows), dtype=np.int64)
    found: list[tuple[Fill, ...]] = [()]
    for fill in fills:
        if column in fill.columns:
            places = fill.places(rows)
            below, kind = np.unique(kinds[places], return_inverse=True)
            kinds[places] = len(found) + kind
            found.extend([(*found[index], fill) for index in below])
    return kinds, found
