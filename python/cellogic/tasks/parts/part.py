"""Some rows of a table, and where they stand in the file or the DataFrame that they came from."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from cellogic import layout
from cellogic.cells.errors import BadInput
from cellogic.cells.sheet import Structure
from cellogic.cells.table import Table

FRAME_SHEET = "data"  # as in the addresses of a result in memory


@dataclass(frozen=True)
class Part:
    """`table.lines` count on from the earlier parts of `origin`, each of which takes up `span` of its rows."""

    label: str  # for messages
    origin: str  # the sheet in addresses
    table: Table
    structure: Structure
    span: int

    @classmethod
    def of_frame(cls, frame: pd.DataFrame, number: int, origin: str = FRAME_SHEET) -> "Part":
        sheet, table = layout.frame_sheet(origin, frame)
        return cls(f"partition {number} of {origin}", origin, table, sheet.structure, len(frame))

    def cells(self, names: list[str]) -> "dict[str, pd.Series[Any]]":
        """The columns of the first part, before typing. They may stand in another order here."""
        try:
            columns = [self.table.column(name) for name in names]
        except BadInput as error:
            raise BadInput(f"The parts differ in their columns: see {self.label}. {error}") from None
        return {name: column.raw for name, column in zip(names, columns, strict=True)}


def filled_positions(cells: "pd.Series[Any]") -> "np.ndarray[Any, np.dtype[np.intp]]":
    return np.flatnonzero(cells.notna().to_numpy())
