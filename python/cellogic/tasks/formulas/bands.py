"""A workbook as bands of vectors: the columns of some rows of a sheet or, turned on its side, the rows of some columns.

A *line* is the sheet column of a vector, and a *place* is a sheet row along it. In a band that runs by row, they swap.
A band holds a table's columns and, to be read only, its neighbors on the same rows. Lines with no vector are empty.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np
import pandas as pd

from cellogic.cells.address import Area, column_letters
from cellogic.cells.arrays import Mask
from cellogic.cells.grid import Lines
from cellogic.cells.sheet import Sheet
from cellogic.cells.table import Table
from cellogic.core.workbook import Workbook
from cellogic.layout.columns import typed_column
from cellogic.tasks.formulas.cells import Cells
from cellogic.tasks.formulas.existing import formula_rows
from cellogic.tasks.formulas.extents import Extent, find_extents
from cellogic.tasks.formulas.records import TOTAL_WORD, ordinary

_SPELLING_SAMPLE = 50  # cells
_MOST_ROWS_ON_THEIR_SIDE = 120
_MOST_ROWS_OF_A_STATEMENT = 40  # a table this short may compute any row from the others


def _nowhere() -> Lines:
    return np.empty(0, np.int64)


@dataclass(frozen=True, eq=False)
class Vector:
    band: "Band" = field(repr=False)
    line: int
    name: str
    padded: Cells = field(repr=False)  # with the cell before the band and the one after it
    live: Lines = field(default_factory=_nowhere, repr=False)  # the places that hold a formula already
    is_target: bool = True  # whether to look for its formula in this band
    is_neighbor: bool = False  # its cells belong to another band

    @cached_property
    def cells(self) -> Cells:
        return self.padded[1:-1].plain()

    def at(self, places: Lines) -> Cells:
        """The cells at these places. Those further than one from the band, or off the sheet, count as errors."""
        offsets = places - (self.band.places.start - 1)
        inside = (offsets >= 0) & (offsets < len(self.padded)) & (places > 0)
        if inside.all():
            return self.padded[offsets]
        return self.padded[np.where(inside, offsets, 0)].where(inside, Cells.of_numbers(np.full(len(places), np.nan)))

    def filled(self) -> Lines:
        """The band's records at which this vector holds something."""
        return self.band.records[~self.padded.blank[self.band.records - (self.band.places.start - 1)]]

    def position(self, place: int) -> tuple[int, int]:
        """The sheet row and column of a place."""
        return (self.line, place) if self.band.by_row else (place, self.line)


@dataclass(eq=False)
class Band:
    sheet: str
    by_row: bool
    places: range
    table: Table = field(repr=False)  # one with no columns, for a list that lies in no table
    vectors: list[Vector] = field(default_factory=list, repr=False)  # in order of their lines; none is empty
    records: Lines = field(default_factory=_nowhere, repr=False)  # the places to learn from
    book: Workbook = field(default_factory=Workbook, repr=False)

    def part(self, places: range) -> "Band":
        """The band cut down to a stretch of its places."""
        records = self.records[(self.records >= places.start) & (self.records < places.stop)]
        part = replace(self, places=places, vectors=[], records=records)
        cut = slice(places.start - self.places.start, places.stop - self.places.start + 2)
        part._keep([replace(vector, band=part, padded=vector.padded[cut]) for vector in self.vectors])
        return part

    def _keep(self, vectors: Sequence[Vector]) -> None:
        self.vectors = [vector for vector in vectors if not vector.cells.blank.all()]


def find_bands(book: Workbook) -> list[Band]:
    bands: list[Band] = []
    for sheet in book.sheets.values():
        tables = [table for table in book.tables.values() if table.sheet == sheet.name and len(table)]
        if sheet.structure.untyped:
            bands += [band for table in tables for band in _typed_bands(book, sheet, table)]
        elif not sheet.is_report:
            live = formula_rows(sheet)
            for extent in find_extents(sheet, tables):
                bands += _bands(book, sheet, extent, live)
    return [band for band in bands if band.vectors and len(band.records)]


def _typed_bands(book: Workbook, sheet: Sheet, table: Table) -> Iterator[Band]:
    yield (band := typed_band(book, table))
    figures = [column for column in table.columns if column.kind in ("integer", "number") and not column.ambiguity]
    for row in () if table.by_row else _foot_rows(band):
        foot = Band(sheet.name, False, range(row, row + 1), table, records=np.array([row]), book=book)
        for column in figures:
            # A total is spelled like the figures above it, so it is read with some of them.
            above = np.flatnonzero(~np.isnan(column.numbers))[:_SPELLING_SAMPLE]
            raw = pd.Series([*column.raw.iloc[above], sheet.grid.value(row, column.line)], dtype="str")
            *others, total = typed_column(column.name, column.line, raw, sheet.structure, book.options).numbers
            if np.array_equal(others, column.numbers[above]) and not np.isnan(total):
                cells = Cells.of_numbers(np.array([np.nan, total, np.nan]))
                foot.vectors.append(Vector(foot, column.line, f"{column.name} in row {row}", cells))
        yield foot


def typed_band(book: Workbook, table: Table) -> Band:
    """In a text file only a table's columns say what their cells mean."""
    places = range(int(table.lines[0]), int(table.lines[-1]) + 1)
    band = Band(table.sheet, table.by_row, places, table, records=table.lines, book=book)
    offsets, padded = table.lines - places.start + 1, range(len(places) + 2)
    # Whatever else lies on the sheet, such as a subtotal, is unknown: no formula may count on its being blank.
    other = ~np.isin(padded, offsets) & np.isin(np.array(padded) + places.start - 1, [*table.total_lines])
    other[0] = True
    for column in table.columns:
        cells = Cells.of_values(column.values.set_axis(offsets).reindex(padded))
        if column.kind != "empty":
            band.vectors.append(Vector(band, column.line, column.name, replace(cells, blank=cells.blank & ~other)))
    return band


def _bands(book: Workbook, sheet: Sheet, extent: Extent, live: dict[int, Lines]) -> Iterator[Band]:
    table, rows = extent.table, extent.rows
    band = Band(sheet.name, False, rows, table, book=book)
    names = _column_names(book, sheet, extent)
    columns = {line: _column(sheet, line, rows) for line in extent.columns}
    band._keep(
        [
            Vector(band, line, names[line], cells, live.get(line, _nowhere()), own, not own)
            for line, cells in columns.items()
            for own in [line in extent.own]
        ]
    )
    own = [vector for vector in band.vectors if vector.is_target]
    if not own:
        return
    places = np.arange(rows.start, rows.stop)
    is_record = ordinary([vector.cells for vector in own])
    band.records = places[is_record if table.by_row else is_record & np.isin(places, table.lines)]
    if not len(band.records):
        return
    inner = range(int(band.records[0]), int(band.records[-1]) + 1)
    yield band if inner == rows else band.part(inner)
    if len(rows) <= _MOST_ROWS_ON_THEIR_SIDE:
        yield _on_its_side(sheet, band, own, live)
    if not table.by_row:
        yield from (_foot(sheet, band, own, row, live) for row in _foot_rows(band))


def _column(sheet: Sheet, column: int, rows: range) -> Cells:
    if len(rows) <= _MOST_ROWS_ON_THEIR_SIDE:
        cells = Cells.of_objects(sheet.grid.block(Area(rows.start - 1, column, rows.stop, column))[:, 0])
    else:  # the body alone has one type, which is far quicker to convert
        before, after = (sheet.grid.block(Area(row, column, row, column))[0] for row in (rows.start - 1, rows.stop))
        body = Cells.of_values(sheet.grid.cells(column, np.arange(rows.start, rows.stop)))
        cells = Cells.joined([Cells.of_objects(before), body, Cells.of_objects(after)])
    return _known(cells, np.arange(rows.start - 1, rows.stop + 1), sheet.structure.uncomputed.get(column))


def _known(cells: Cells, rows: Lines, uncomputed: Lines | None) -> Cells:
    """A formula that was saved with no value is not blank, but unknown."""
    return cells if uncomputed is None else replace(cells, blank=cells.blank & ~np.isin(rows, uncomputed))


def _column_names(book: Workbook, sheet: Sheet, extent: Extent) -> dict[int, str]:
    names = {line: f"column {column_letters(line)}" for line in extent.columns}
    own = {} if extent.table.by_row else {column.line: column.name for column in extent.table.columns}
    for table in book.tables_on(sheet.name):
        if len(table) and not table.by_row and table.lines[0] < extent.rows.stop > extent.rows.start <= table.lines[-1]:
            taken = {*own.values(), *names.values()}
            names |= {column.line: column.name for column in table.columns if column.name not in taken}
    return names | own


def _on_its_side(sheet: Sheet, upright: Band, own: Sequence[Vector], live: dict[int, Lines]) -> Band:
    """The same cells by row, with the totals under them and the header over them."""
    table, places = upright.table, range(own[0].line, own[-1].line + 1)
    extra = [] if table.by_row else [*table.header_lines[-1:], *table.total_lines]
    rows = np.arange(min([upright.places.start, *extra]), max([upright.places.stop - 1, *extra]) + 1)
    block = Cells.of_objects(sheet.grid.block(Area(int(rows[0]), places.start - 1, int(rows[-1]), places.stop)))
    is_live: Mask = np.zeros(block.blank.shape, bool)
    for column in live.keys() & range(places.start - 1, places.stop + 1):
        is_live[:, column - places.start + 1] = np.isin(rows, live[column])
    block = replace(block, blank=block.blank & ~is_live)
    figures = [v.line for v in own if v.cells.is_number.sum() > v.cells.is_text.sum() and v.cells.dates is None]
    is_statement = len(figures) >= max(3, 0.6 * len(own)) and len(upright.places) <= _MOST_ROWS_OF_A_STATEMENT
    is_statement &= len(figures) == len(own) or own[0].cells.texts is not None  # its rows have names
    records = table.lines if table.by_row else np.array(figures if len(figures) > 1 else [v.line for v in own])
    side = Band(sheet.name, True, places, table, records=records[np.isin(records, places)], book=upright.book)
    names = {column.line: column.name for column in table.columns} if table.by_row else {}
    inner, vectors = set(upright.records.tolist()), []
    for at, row in enumerate(rows.tolist()):
        cells = block[at].plain()
        label = next((text for text in cells.every_text[:3] if text), "")
        is_computed = is_statement or row not in inner or bool(TOTAL_WORD.search(label))
        is_target = table.by_row or (is_computed and row >= upright.places.start and len(figures) > 1)
        formulas = np.flatnonzero(is_live[at]) + places.start - 1
        vectors.append(Vector(side, row, names.get(row, f"row {row}"), cells, formulas, is_target))
    side._keep(vectors)
    return side


def _foot_rows(band: Band) -> list[int]:
    last = int(band.records[-1])
    return sorted({*(row for row in band.table.total_lines if row > last), *range(last + 1, band.places.stop)})[:6]


def _foot(sheet: Sheet, above: Band, own: Sequence[Vector], row: int, live: dict[int, Lines]) -> Band:
    """A line under the records, as a band of one place: each cell may sum up its own column in its own way."""
    foot = Band(sheet.name, False, range(row, row + 1), above.table, records=np.array([row]), book=above.book)
    cells = {vector.line: _column(sheet, vector.line, foot.places) for vector in own}
    foot._keep(
        [
            Vector(foot, v.line, f"{v.name} in row {row}", cells[v.line], live.get(v.line, _nowhere()))
            for v in own
            if cells[v.line].is_number[1]
        ]
    )
    return foot
