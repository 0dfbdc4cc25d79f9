"""Each row's cluster as a column and a tint, for all the verbs that make clusters."""

from collections.abc import Iterator, Mapping

import numpy as np
import pandas as pd

from cellogic.cells.grid import Lines
from cellogic.cells.table import Table
from cellogic.core import editing
from cellogic.core.changes import fill_changes
from cellogic.core.result import Change
from cellogic.core.sketch import guessed
from cellogic.core.workbook import Workbook

BORDERLINE = 0.8  # a row whose cluster is less likely than this is a doubt

_COLUMN = "cluster"


class Labelling:
    def __init__(self, book: Workbook, table: Table, colors: Mapping[str, str], labels: Lines, verb: str) -> None:
        """`colors` go by the clusters' names. A label is a place among them, or -1 for no cluster."""
        self._book, self._table, self._colors, self._labels, self._verb = book, table, colors, labels, verb
        self._column = _column_for(book, table)
        self._values = pd.Series(np.array([*colors, None], object)[labels], dtype="str")

    @property
    def sizes(self) -> str:
        return ", ".join(f"{name} has {(self._labels == number).sum():,}" for number, name in enumerate(self._colors))

    def added_to(self, frame: pd.DataFrame) -> pd.DataFrame:
        # A copy is one block, so pandas does not warn on a wide table.
        return frame.copy().assign(**{self._column: self._values})

    def tinted(self, book: Workbook, table: Table, labels: Lines) -> Workbook:
        """With the rows of any table in the colors of these clusters."""
        shown = np.array([*self._colors.values(), ""])[labels]
        tints = {color: np.flatnonzero(shown == color) for color in self._colors.values()}
        return editing.tinted_groups(book, table, tints, [column.name for column in table.columns], self._verb)

    def written(self, book: Workbook) -> Workbook:
        tinted = self.tinted(book, self._table, self._labels)
        return editing.with_values(tinted, self._table, self._column, self._values, self._verb)

    def changes(self, marked: Workbook) -> Iterator[Change]:
        table, column = self._table, marked.tables[self._table.name].column(self._column)
        before = table.frame.get(self._column, [None] * len(table))
        for position, cells in enumerate(zip(before, self._values, strict=True)):
            old, new = (None if pd.isna(cell) else cell for cell in cells)
            if str(old) != str(new):  # a file reads the name "1" back as a number
                yield Change(table.address(position, column), old, new)
        yield from fill_changes(self._book, marked)


def _column_for(book: Workbook, table: Table) -> str:
    """The column for the clusters. One of that name that the user filled is not written over."""
    for name in (_COLUMN, *(f"{_COLUMN} {number}" for number in range(2, len(table.columns) + 2))):
        taken = [column for column in table.columns if column.name.casefold() == name]
        if not taken:
            return name
        if len(guessed(book, table, taken[0])) or taken[0].kind == "empty":
            return taken[0].name
    raise AssertionError("a table has fewer columns than names were tried")
