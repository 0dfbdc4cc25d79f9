"""What differs between the workbook that a task was given and the one that it gives back."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from cellogic.cells.address import column_letters
from cellogic.cells.fills import top_layers
from cellogic.cells.grid import Lines
from cellogic.cells.lines import union
from cellogic.cells.sheet import Sheet
from cellogic.core.result import Change
from cellogic.core.workbook import Workbook, filled_rows


def fill_changes(before: Workbook, after: Workbook) -> Iterator[Change]:
    """The cells of the sheets in both workbooks that show another color, column by column."""
    for name, new in after.sheets.items():
        old = before.sheets.get(name)
        if old is None or old.fills is new.fills:
            continue
        were, are = filled_rows(old), filled_rows(new)
        for column in sorted({*were, *are}):
            rows = union(were.get(column, ()), are.get(column, ()))
            was, now = _colors(old, rows, column), _colors(new, rows, column)
            changed, prefix = was != now, f"{name}!{column_letters(column)}"
            for row, old_color, new_color in zip(rows[changed].tolist(), was[changed], now[changed], strict=True):
                yield Change(f"{prefix}{row}", old_color, new_color, "fill")


def _colors(sheet: Sheet, rows: Lines, column: int) -> NDArray[np.object_]:
    palette = np.array([*(fill.color for fill in sheet.fills), None], dtype=object)
    return palette[top_layers(sheet.fills, rows, column)]
