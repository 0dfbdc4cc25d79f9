"""How a task puts its answer into a workbook. Each function returns a new one."""

import re
from itertools import count

import pandas as pd

from cellogic import layout
from cellogic.cells.grid import Grid
from cellogic.cells.sheet import REPORT_PREFIX, Sheet, Structure
from cellogic.cells.values import LONGEST_TEXT
from cellogic.core.filling import with_columns, with_values
from cellogic.core.marking import cleared, sketch_used, tinted, tinted_groups, untinted
from cellogic.core.workbook import Workbook

__all__ = [
    "cleared",
    "sketch_used",
    "tinted",
    "tinted_groups",
    "untinted",
    "with_columns",
    "with_report",
    "with_table_sheet",
    "with_values",
]

_NAME_LENGTH = 31


def with_table_sheet(book: Workbook, name: str, frame: pd.DataFrame) -> Workbook:
    """The workbook with the frame as its last sheet, under the nearest name that is valid and free."""
    taken = {"history", *(sheet.casefold() for sheet in book.sheets)}  # Excel keeps History for itself
    taken |= {table.name.casefold() for sheet in book.sheets.values() for table in sheet.structure.tables}
    taken |= {name.casefold() for name in book.tables}
    stem = " ".join(re.sub(r"[\[\]:*?/\\\x00-\x1f]", " ", name).split()).strip("' ") or "table"
    if f"{stem} ".startswith(REPORT_PREFIX):
        stem = f"_{stem}"
    endings = (f" {number}" if number > 1 else "" for number in count(1))
    names = (stem[: _NAME_LENGTH - len(ending)].rstrip("' ") + ending for ending in endings)
    sheet, table = layout.frame_sheet(next(free for free in names if free.casefold() not in taken), frame)
    return book.with_sheet(sheet, [table])


def with_report(book: Workbook, verb: str, rows: list[list[str]]) -> Workbook:
    """The workbook with these rows of text on the sheet "cellogic <verb>", in place of an earlier report."""
    grid = Grid.from_rows([piece for text in row for piece in _pieces(text)] for row in rows)
    return book.with_sheet(Sheet(REPORT_PREFIX + verb, grid, (), Structure(verbatim=True)), ())


def _pieces(text: str) -> list[str]:
    """Text that is too long for a cell goes on in the next one."""
    return [text[start : start + LONGEST_TEXT] for start in range(0, len(text), LONGEST_TEXT)] or [""]
