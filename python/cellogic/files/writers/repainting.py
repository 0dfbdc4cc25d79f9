"""The cells whose look differs between a sheet as read and the sheet now.

A layer that runs to the last row becomes a style on its columns, and one that runs to the last column a style on its
rows. Under those, a cell is written only where it would not inherit the right look.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from cellogic.cells.address import MAX_COLUMN, MAX_ROW
from cellogic.cells.errors import BadInput
from cellogic.cells.fills import Fill
from cellogic.cells.grid import Lines
from cellogic.cells.lines import listed, union
from cellogic.files import limits, marks
from cellogic.files.writers.styles import Repaint

_FEW_COLUMNS = 16


class Repainting:
    def __init__(self, sheet: str, before: Sequence[Fill], after: Sequence[Fill]) -> None:
        self._before, self._after = before, after
        changed = [fill for fill in set(before) ^ set(after) if len(fill.rows)]
        self.tall = [fill for fill in changed if _is_tall(fill)]
        self.wide = [fill for fill in changed if _is_wide(fill) and not _is_tall(fill)]
        self._bounded = [fill for fill in changed if not _is_wide(fill) and not _is_tall(fill)]
        if sum(len(fill.rows) * len(fill.columns) for fill in self._bounded) > 4 * limits.MAX_CELLS:
            raise BadInput(f"Too many cells of sheet {sheet!r} are colored. Color whole rows (3:5) or columns (B:D).")
        self.columns = sorted({column for fill in self._bounded for column in fill.columns})
        # Under a few whole columns, a row with no style of its own changes in those columns alone.
        few = not self.wide and sum(len(fill.columns) for fill in self.tall) <= _FEW_COLUMNS
        self.few_tall_columns = sorted({column for fill in self.tall for column in fill.columns}) if few else []
        self.top_of_columns = max((int(fill.rows[0]) for fill in self.tall), default=1)
        self._layers: dict[int, list[Fill]] = {}

    @property
    def rows(self) -> Lines:
        """The rows that must be in the file, among them those that a column's style would wrongly reach."""
        return union(np.arange(1, self.top_of_columns), *(listed(fill.rows) for fill in self._bounded + self.wide))

    def of_cells(self, column: int, rows: Lines) -> dict[int, Repaint]:
        """What changes in one column, on these ascending rows."""
        if column not in self._layers:
            self._layers[column] = [fill for fill in {*self._before, *self._after} if column in fill.columns]
        clipped = {}
        for fill in self._layers[column]:
            if len(inside := _among(fill, rows)):
                clipped[fill] = replace(fill, rows=inside, columns=range(column, column + 1))
        before, after = ([clipped[f] for f in fills if f in clipped] for fills in (self._before, self._after))
        repaints: dict[int, Repaint] = {}
        for group in marks.restyled(before, after, None):
            repaints.update(dict.fromkeys(group.rows.tolist(), (group.look, group.was)))
        return repaints

    def of_columns(self) -> list[tuple[range, Repaint]]:
        """What changes in the styles of whole columns."""
        layers = [fill for fill in (*self._before, *self._after) if len(fill.rows) and _is_tall(fill)]
        edges = sorted({edge for fill in layers for edge in (fill.columns.start, fill.columns.stop)})
        spans = [(range(*span), self.of_cells(span[0], np.array([MAX_ROW]))) for span in pairwise(edges) if self.tall]
        return [(columns, repaints[MAX_ROW]) for columns, repaints in spans if repaints]

    def open_rows(self, rows: Lines) -> set[int]:
        """Those of the rows that a changed layer on whole rows or columns crosses."""
        return set((rows if self.tall else union(*(_among(fill, rows) for fill in self.wide))).tolist())

    @property
    def edge_columns(self) -> set[int]:
        """Columns where a row's style and a column's may disagree, so that an empty cell needs a style of its own."""
        columns = {column for fill in self.wide for column in range(1, fill.columns.start)}
        for fill in (*self._before, *self._after) if self.tall or self.wide else ():
            if len(fill.rows) and _is_tall(fill):
                columns.update(range(1, fill.columns.start) if _is_wide(fill) else fill.columns)
        return columns


def _is_tall(fill: Fill) -> bool:
    return bool(fill.rows[-1] == MAX_ROW and len(fill.rows) == MAX_ROW + 1 - fill.rows[0] > MAX_ROW // 2)


def _is_wide(fill: Fill) -> bool:
    return fill.columns.stop > MAX_COLUMN and len(fill.columns) > MAX_COLUMN // 2


def _among(fill: Fill, rows: Lines) -> Lines:
    """Those of the ascending rows that the layer covers, at a cost that does not grow with the layer."""
    if not isinstance(fill.rows, range):
        fill = replace(fill, rows=fill.rows[slice(*fill.rows.searchsorted([rows[0], rows[-1] + 1]))])
    return rows[fill.places(rows)]
