"""A DataFrame as a preview for people, or as JSON for scripts."""

import math
from collections.abc import Sequence
from itertools import accumulate
from typing import TYPE_CHECKING, Any

from cellogic.cells.wording import counted
from cellogic.cli import terminal

if TYPE_CHECKING:
    import pandas as pd

    from cellogic.cells.table import Table

PREVIEW_ROWS = 10
_CELL_WIDTH = 40


def _values(column: "pd.Series[Any]") -> list[object]:
    """Python values, with None for a blank."""
    return [None if blank else value for value, blank in zip(column.tolist(), column.isna().tolist(), strict=True)]


def copied_columns(frame: "pd.DataFrame", table: "Table") -> list[str]:
    """The columns of the frame that hold the table's values, unchanged."""
    return [c.name for c in table.columns if c.name in frame and frame[c.name].equals(c.values.loc[frame.index])]


def unguessed(frame: "pd.DataFrame", table: "Table | None") -> "tuple[pd.DataFrame, list[str]]":
    """A column that can be read in two ways is passed on as it was typed, so that a guess is not written as fact."""
    if table is None or not any(column.ambiguity for column in table.columns):
        return frame, []
    frame = frame.copy(deep=False)
    unclear = [column for column in map(table.column, copied_columns(frame, table)) if column.ambiguity]
    for column in unclear:
        frame[column.name] = column.raw.loc[frame.index]
    return frame, [f"Column {column.name!r} is kept as typed. {column.ambiguity}" for column in unclear]


def as_json(frame: "pd.DataFrame") -> dict[str, object]:
    names = [str(name) for name in frame.columns]
    columns = [_json_values(column) for _, column in frame.items()]
    return {"columns": names, "rows": [dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True)]}


def _json_values(column: "pd.Series[Any]") -> list[object]:
    if column.dtype.kind == "M" and column.dt.tz is None and column.dropna().dt.normalize().equals(column.dropna()):
        column = column.dt.date
    return [str(value) if isinstance(value, float) and math.isinf(value) else value for value in _values(column)]


def preview(frame: "pd.DataFrame", limit: int = PREVIEW_ROWS, *, lines: Sequence[int] | None = None) -> None:
    """The first rows, and as many columns as the terminal has room for. `lines` are the rows' numbers on the sheet."""
    from rich.cells import cell_len

    if frame.empty:
        return
    columns = [[_clipped(value) for value in [str(name), *_values(column)]] for name, column in frame[:limit].items()]
    if lines is not None:
        columns.insert(0, ["#", *lines[:limit]])
    widths = (terminal.COLUMN_GAP + max(cell_len(terminal.cell_text(value)) for value in column) for column in columns)
    room = terminal.console().width + terminal.COLUMN_GAP
    fitting = max(1, sum(end <= room for end in accumulate(widths)))
    headers, *rows = zip(*columns[:fitting], strict=True)
    terminal.table(headers, rows)
    hidden = {"more row": len(frame) - len(rows), "more column": len(columns) - fitting}
    if rest := " and ".join(counted(count, noun) for noun, count in hidden.items() if count):
        terminal.say(f"... and {rest}", style="dim")


def _clipped(value: object) -> object:
    return value[: _CELL_WIDTH - 3] + "..." if isinstance(value, str) and len(value) > _CELL_WIDTH else value
