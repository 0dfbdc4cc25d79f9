"""Which cells a tidy table was made from. The report of `wrangle` says so, and docs/wrangle.md has the format."""

from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import NamedTuple

from cellogic.cells.address import Area, parse_area
from cellogic.cells.errors import BadInput
from cellogic.cells.sheet import REPORT_PREFIX, Sheet, valid_name
from cellogic.cells.table import Table

_REPORT = REPORT_PREFIX + "wrangle"
_TITLE = "Source of "


class Descent(NamedTuple):
    made: str  # the sheet of the tidy table
    sheet: str
    area: Area | None = None  # None for the whole sheet

    @property
    def report_row(self) -> list[str]:
        return [_TITLE + self.made, self.sheet, str(self.area or "")]

    def covers(self, table: Table) -> bool:
        # A text file's sheet is named after the file, and a workbook may have had to shorten that.
        is_there = table.sheet in (self.sheet, valid_name(self.sheet, ()))
        return is_there and (self.area is None or self.area.meets(table.area))


def descents(sheets: Mapping[str, Sheet]) -> Iterator[Descent]:
    """Those whose tidy sheet is still there. A row that the user has spoiled says nothing."""
    if not (report := sheets.get(_REPORT)) or (titles := report.grid.columns.get(1)) is None:
        return
    for row, title in zip(titles.index.tolist(), map(str, titles.tolist()), strict=True):
        if title.startswith(_TITLE) and (made := title.removeprefix(_TITLE)) in sheets:
            sheet, cells = report.grid.value(row, 2), report.grid.value(row, 3)
            with suppress(BadInput):
                yield Descent(made, str(sheet), parse_area(str(cells)) if cells else None)
