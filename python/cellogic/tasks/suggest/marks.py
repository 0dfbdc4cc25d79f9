"""The form of a sketch before any verb gives it a meaning: which colors mark rows, and which mark columns."""

from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from cellogic.cells.colors import family
from cellogic.cells.grid import Lines
from cellogic.cells.lines import union
from cellogic.cells.table import Column, Table
from cellogic.core.strokes import Stroke, strokes
from cellogic.core.workbook import Workbook

READER = "suggest"  # a verb that has used no colors, and so sees just those that are still free

_MOST_OF_A_COLUMN = 0.8
_DRAGGED = 12  # cells in a run from the top, which are more than anyone gives as examples


@dataclass
class Marks:
    rows: dict[str, Lines] = field(default_factory=dict)  # positions, by color
    columns: dict[str, list[str]] = field(default_factory=dict)  # names, by color

    def __bool__(self) -> bool:
        return bool(self.rows or self.columns)

    @property
    def row_hues(self) -> list[str]:
        return list(dict.fromkeys(map(family, self.rows)))

    @property
    def column_hues(self) -> list[str]:
        return list(dict.fromkeys(map(family, self.columns)))

    def columns_in(self, *hues: str) -> list[str]:
        return list(dict.fromkeys(n for color, names in self.columns.items() if family(color) in hues for n in names))

    @property
    def form(self) -> str:
        """Such as "rows blue red". It says nothing of the data."""

        def named(hues: list[str]) -> str:
            return " ".join(sorted(hues)) if len(hues) < 3 else "many"

        parts = {"rows": named(self.row_hues), "columns": named(self.column_hues)}
        return ", ".join(f"{kind} {hues}" for kind, hues in parts.items() if hues) or "plain"


def read_marks(book: Workbook, table: Table) -> Marks:
    marks, found = Marks(), strokes(book, table, READER) if book.sheets[table.sheet].fills else []
    are_roles = _are_roles(found)
    for stroke in found:
        is_role = are_roles and family(stroke.color) in ("blue", "green")
        names = [name for name in stroke.cells if is_role or _is_column(table, stroke, name, found)]
        if len(names) == len(table.columns):
            names = []
        if chosen := [c.name for c in table.columns if c.name in names or c.name in stroke.headers]:
            marks.columns[stroke.color] = chosen
        if len(rows := union(*(cells for name, cells in stroke.cells.items() if name not in chosen))):
            marks.rows[stroke.color] = rows
    return marks


def _is_column(table: Table, stroke: Stroke, name: str, every: list[Stroke]) -> bool:
    cells, is_blank = stroke.cells[name], _blanks(table.column(name))
    if len(cells) >= max(3, _MOST_OF_A_COLUMN * len(table)):
        return True
    is_alone = not any(name in other.cells for other in every if other is not stroke)
    if is_alone and len(cells) >= _DRAGGED and cells[-1] < len(cells) and len(stroke.positions) == len(cells):
        return not _is_sorted(table.column(name))  # or they are the rows up to some value
    # The blanks of a column, or its few typed cells, are colored for the column's sake.
    is_about_gaps = is_blank[cells].mean() >= 0.5 or 2 * is_blank.sum() >= len(table)
    return bool(is_alone and is_about_gaps and all(_blanks(table.column(each)).any() for each in stroke.cells))


def _blanks(column: Column) -> NDArray[np.bool_]:
    is_blank = column.values.isna()
    return (is_blank | (column.values == "?") if column.kind in ("text", "mixed") else is_blank).to_numpy(bool)


def _is_sorted(column: Column) -> bool:
    """As people sort before they color the top rows. A running total only ever rises."""
    return column.kind in ("integer", "number") and column.values.is_monotonic_decreasing


def _are_roles(found: list[Stroke]) -> bool:
    """Blue and green cells side by side cannot be groups of rows, since a row would be in both."""
    blue, green = ([stroke for stroke in found if family(stroke.color) == hue] for hue in ("blue", "green"))
    if not blue or not green:
        return False
    names = [{name for stroke in side for name in (*stroke.cells, *stroke.headers)} for side in (blue, green)]
    rows = [union(*(stroke.positions for stroke in side)) for side in (blue, green)]
    return not names[0] & names[1] and bool(len(np.intersect1d(rows[0], rows[1])) or not len(rows[1]))
