"""Puts formulas into a workbook, each over the value that it reproduces."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cellogic.cells.address import address
from cellogic.cells.grid import Lines, Strip
from cellogic.cells.sheet import Sheet
from cellogic.core.result import Change
from cellogic.core.workbook import Workbook
from cellogic.files.writers.retyping import typed_sheet
from cellogic.tasks.formulas.bands import Vector
from cellogic.tasks.formulas.expressions import Expression, excel

# A formula is spelled once, for a row that no sheet has, and its row numbers are then filled in for each real one.
_FAR_ROW = 7_391_846_205_500_000_000
_NEAR_FAR_ROW = re.compile(r"(7391846205\d{9})")


@dataclass(frozen=True, eq=False)
class Run:
    """The places of a vector that get a formula."""

    target: Vector
    expression: Expression
    places: Lines

    @cached_property
    def texts(self) -> list[str]:
        places = self.places.tolist()
        if self.target.band.by_row or len(places) == 1:
            return [excel(self.expression, self.target, place) for place in places]
        parts = _NEAR_FAR_ROW.split(excel(self.expression, self.target, _FAR_ROW))
        template = "%d".join(part.replace("%", "%%") for part in parts[::2])
        shifts = np.array([int(row) - _FAR_ROW for row in parts[1::2]], np.int64)
        return [template % tuple(rows) for rows in (self.places[:, None] + shifts).tolist()]

    def by_column(self) -> Iterator[tuple[int, Lines, list[str]]]:
        if not self.target.band.by_row:
            yield self.target.line, self.places, self.texts
            return
        for column, text in zip(self.places.tolist(), self.texts, strict=True):
            yield column, np.array([self.target.line]), [text]


def cell_address(vector: Vector, place: int) -> str:
    return address(vector.band.sheet, *vector.position(int(place)))


def with_formulas(book: Workbook, runs: Sequence[Run]) -> Workbook:
    """The workbook in which these cells are formulas. Their values, and so the tables, stay as they are."""
    strips = defaultdict(list)
    for sheet in [sheet for sheet in book.sheets.values() if runs and sheet.structure.untyped]:
        book = book.with_sheet(_typed(book, sheet), book.tables_on(sheet.name))
    for run in runs:
        sheet = book.sheets[run.target.band.sheet]
        for column, rows, texts in run.by_column():
            values = sheet.grid.cells(column, rows).set_axis(pd.Index(rows))
            if len(run.target.band.places) == 1 and isinstance(values.iloc[0], str):  # a text file's total
                values = pd.Series(run.target.cells.numbers, values.index)
            formulas = pd.Series(texts, values.index, object)
            strips[sheet.name].append(Strip(column, values, _number_format(sheet, column, int(rows[0])), formulas))
    for name, added in strips.items():
        sheet = book.sheets[name]
        book = book.with_sheet(replace(sheet, grid=sheet.grid.plus(added)), book.tables_on(name))
    return book


def formula_changes(book: Workbook, runs: Sequence[Run]) -> Iterator[Change]:
    """Each cell's value before, and its formula after."""
    for run in runs:
        sheet = book.sheets[run.target.band.sheet]
        for column, rows, texts in run.by_column():
            for row, value, text in zip(rows.tolist(), sheet.grid.cells(column, rows).tolist(), texts, strict=True):
                yield Change(address(sheet.name, row, column), value, text)


def _typed(book: Workbook, sheet: Sheet) -> Sheet:
    """A formula computes with numbers, and a text file's cells are all text."""
    typed, _ = typed_sheet(sheet, book.tables_on(sheet.name))
    return replace(typed, structure=replace(sheet.structure, untyped=False, verbatim=True))


def _number_format(sheet: Sheet, column: int, row: int) -> str | None:
    """The format that an earlier strip gave the cell. One that the file gave it stays without our help."""
    earlier = (strip for strip in reversed(sheet.grid.strips) if strip.column == column and strip.number_format)
    return next((strip.number_format for strip in earlier if row in strip.values.index), None)
