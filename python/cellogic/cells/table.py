"""A table: typed columns, and where each of their cells lies on a sheet."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from numbers import Real
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from cellogic.cells.address import Area, address
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines

_MOST_BLOCKS = 90  # pandas warns when a column is added to a frame in 100 pieces, and a copy joins them

Kind = Literal["text", "integer", "number", "boolean", "date", "datetime", "time", "duration", "mixed", "empty"]


@dataclass(frozen=True, eq=False)
class Column:
    """Both series are indexed by position from 0, and have a missing value where the cell is blank."""

    name: str  # unique in its table
    line: int  # the sheet column, or the sheet row in a table laid out by row
    kind: Kind
    values: "pd.Series[Any]"
    raw: "pd.Series[Any]"  # the cells before typing: in a text file, as typed
    ambiguity: str | None = None  # why `values` may be misread, and the option that settles it

    @cached_property
    def numbers(self) -> NDArray[np.float64]:
        """The values as floats, with NaN for a blank and for all that is no number, such as a stray word."""
        if self.kind in ("integer", "number"):
            return self.values.to_numpy(float, na_value=np.nan)
        if self.kind != "mixed":
            return np.full(len(self.values), np.nan)
        return np.array([v if isinstance(v, Real) and not isinstance(v, bool) else np.nan for v in self.values], float)

    def require_unambiguous(self) -> None:
        """For a task whose result depends on this column's values."""
        if self.ambiguity:
            raise BadInput(self.ambiguity)


@dataclass(frozen=True, eq=False)
class Table:
    """Immutable, and compared by identity: engines keep a table loaded for as long as the object lives."""

    name: str
    sheet: str
    columns: tuple[Column, ...]
    lines: Lines  # each record's sheet row, or its sheet column in a table laid out by row; ascending
    header_lines: range  # empty where there is no header
    by_row: bool = False
    total_lines: tuple[int, ...] = ()  # totals and subtotals, which belong to the table but are no records
    heading_lines: tuple[int, ...] = ()  # likewise, the names of its sections

    def __len__(self) -> int:
        return len(self.lines)

    @cached_property
    def _frame(self) -> pd.DataFrame:
        values = {column.name: column.values for column in self.columns}
        return pd.DataFrame(values, index=pd.RangeIndex(len(self)), copy=len(values) > _MOST_BLOCKS)

    @property
    def frame(self) -> pd.DataFrame:
        """The typed values. pandas copies on write, so changing the frame leaves the table as it is."""
        return self._frame.copy(deep=False)

    @property
    def area(self) -> Area:
        """The cells of the header and the records. A table with no column lies just left of the sheet."""
        records = [*self.header_lines, *self.lines[:1].tolist(), *self.lines[-1:].tolist()] or [1]
        fields = [column.line for column in self.columns] or [0]
        rows, columns = (fields, records) if self.by_row else (records, fields)
        return Area(min(rows), min(columns), max(rows), max(columns))

    def column(self, name: str) -> Column:
        """The column of this name or, failing that, the only one that differs in case or spacing."""
        return self.columns[find_name(name, [c.name for c in self.columns], f"Table {self.name!r} has no column")]

    def place(self, line: int, column: Column) -> tuple[int, int]:
        """The sheet row and column where a record's line crosses a column."""
        return (column.line, int(line)) if self.by_row else (int(line), column.line)

    def address(self, position: int, column: Column) -> str:
        return address(self.sheet, *self.place(self.lines[position], column))

    def positions(self, lines: Iterable[int] | Lines) -> Lines:
        """The positions in the frame of the records on these sheet lines."""
        wanted = lines if isinstance(lines, np.ndarray) else np.array(list(lines))
        if len(outside := wanted[~np.isin(wanted, self.lines)]):
            word = "Column" if self.by_row else "Row"
            span = f"{self.lines[0]} to {self.lines[-1]}" if len(self) else "none"
            raise BadInput(f"{word} {outside[0]} is not in table {self.name!r}, whose {word.lower()}s are {span}.")
        return np.searchsorted(self.lines, wanted)


def find_name(name: str, names: list[str], refusal: str) -> int:
    """The index of a name as a person may type it: exact, or else the only match but for case and spacing."""
    if name in names:
        return names.index(name)
    close = [n for n, other in enumerate(names) if _loosely(other) == _loosely(str(name))]
    if len(close) == 1:
        return close[0]
    listed = ", ".join(map(repr, names[:12])) + (", ..." if len(names) > 12 else "")
    raise BadInput(f"{refusal} {name!r}. Choose from: {listed or 'nothing'}.")


def _loosely(name: str) -> str:
    return "".join(name.casefold().replace("_", " ").split())
