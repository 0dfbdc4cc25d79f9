"""What has to change in one worksheet."""

from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property

import numpy as np
import pandas as pd

from cellogic.cells.address import MAX_COLUMN, MAX_ROW, Area, address
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Grid, Lines
from cellogic.cells.lines import union
from cellogic.cells.sheet import Sheet
from cellogic.cells.values import LONGEST_TEXT
from cellogic.files.writers import changes, new_columns
from cellogic.files.writers.changes import Written
from cellogic.files.writers.contents import Content, Encoder, Need, TooLong
from cellogic.files.writers.repainting import Repainting


class Plan:
    def __init__(self, before: Sheet | None, after: Sheet, from_1904: bool) -> None:
        """`before` is None for a sheet that the package does not hold yet."""
        self.name, self.sheet, self.is_new, self._from_1904 = after.name, after, before is None, from_1904
        self._before = before = before or Sheet(after.name, Grid())
        self.written = changes.written(before, after)
        if self.is_new:
            self.written = [self._with_source_formats(cells) for cells in self.written]
        self.new_columns = new_columns.found(before, self.written)
        self.neighbors = {new.column: new.neighbor for new in self.new_columns}
        self.repainting = Repainting(after.name, before.fills, after.fills)
        self.rows = union(self.repainting.rows, *(cells.rows for cells in self.written))
        self._encoders: dict[int, Encoder] = {}
        if (area := self.area) and (area.bottom > MAX_ROW or area.right > MAX_COLUMN):
            raise BadInput(
                f"Sheet {self.name!r} has {area.bottom:,} rows and {area.right:,} columns, and a workbook holds at "
                f"most {MAX_ROW:,} by {MAX_COLUMN:,}. Save as .csv or .parquet."
            )

    @property
    def is_empty(self) -> bool:
        return not (len(self.rows) or self.repainting.tall)

    @property
    def changed_columns(self) -> list[int]:
        """Those that get values, and not just formulas for the values that they had."""
        return [cells.column for cells in self.written if pd.isna(cells.formulas).any()]

    @cached_property
    def area(self) -> Area | None:
        """Around the cells that change, but for those under whole rows and columns."""
        columns = [*self.repainting.columns, *(cells.column for cells in self.written)]
        return Area(int(self.rows[0]), min(columns), int(self.rows[-1]), max(columns)) if columns else None

    @property
    def right(self) -> int:
        """The last column that holds values."""
        return max((strip.column for strip in self.sheet.grid.strips), default=0)

    def written_in(self, area: Area) -> list[tuple[int, int]]:
        columns = (cells for cells in self.written if cells.column in area.columns)
        return [(row, c.column) for c in columns for row in c.rows[_between(c.rows, area.top, area.bottom)].tolist()]

    def contents(self, block: Lines, prefix: str) -> Iterator[tuple[int, list[int], list[Content]]]:
        """For each column, the rows of the block to write, and their XML."""
        for cells in self.written:
            if cells.column not in self._encoders:
                self._encoders[cells.column] = Encoder(
                    prefix, self._from_1904, cells.has_long_integers, cells.days_only
                )
            encoder, span = self._encoders[cells.column], _between(cells.rows, block[0], block[-1])
            rows, contents = cells.rows[span], []
            try:
                for value, formula in zip(cells.values[span].tolist(), cells.formulas[span].tolist(), strict=True):
                    contents.append(encoder.formula(formula, value) if formula else encoder.content(value))
            except TooLong:
                raise BadInput(
                    f"{address(self.name, rows[len(contents)], cells.column)} holds more than {LONGEST_TEXT:,} "
                    "characters, which is the most that a workbook's cell can. Save as .csv or .parquet."
                ) from None
            yield cells.column, rows.tolist(), self._dressed(contents, cells, span)

    def _dressed(self, contents: list[Content], cells: Written, span: slice) -> list[Content]:
        """The contents, with the number formats of their strips and, on a new sheet, the look that it asks for."""
        formats, needs = cells.number_formats[span], dict[tuple[Need, str], Need]()
        for place in np.flatnonzero(pd.notna(formats)).tolist():
            xml, need = contents[place]
            if need.kind != "any":
                if (key := (need, formats[place])) not in needs:
                    needs[key] = need._replace(number_format=formats[place], insists=True)
                contents[place] = xml, needs[key]
        if self.is_new:
            bold = [1] if self.sheet.is_report else self.sheet.structure.bold.get(cells.column, [])
            for place in np.flatnonzero(np.isin(cells.rows[span], bold)).tolist():
                contents[place] = contents[place][0], contents[place][1]._replace(bold=True)
            if self.sheet.is_report:
                return [(xml, need._replace(wrapped=True)) for xml, need in contents]
        return contents

    def _with_source_formats(self, cells: Written) -> Written:
        """The number formats that a sheet brought from an .xls or .ods file."""
        formats = cells.number_formats.copy()
        for code, rows in self.sheet.structure.number_formats.get(cells.column, {}).items():
            formats[np.isin(cells.rows, rows) & pd.isna(formats)] = code
        return replace(cells, number_formats=formats)

    def notes(self) -> list[str]:
        """Complete once the contents have been taken."""
        kinds = sorted({kind for encoder in self._encoders.values() for kind in encoder.as_text})
        notes = [f"Sheet {self.name!r} has {kind}, which a workbook can hold only as text." for kind in kinds]
        for area in self._before.structure.merged if self.written else ():
            if hidden := [cell for cell in self.written_in(area) if cell != (area.top, area.left)]:
                return [*notes, f"The value in {address(self.name, *hidden[0])} shows only when {area} is unmerged."]
        return notes


def _between(rows: Lines, top: int, bottom: int) -> slice:
    return slice(*rows.searchsorted([top, bottom + 1]))
