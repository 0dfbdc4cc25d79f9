"""A sheet, or a range of one, as the dense block of cells that a program starts from."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc
from numpy.typing import NDArray

from cellogic.cells.address import MAX_COLUMN, MAX_ROW, Area, address
from cellogic.cells.arrays import Mask
from cellogic.cells.errors import BadInput
from cellogic.cells.grid import Lines
from cellogic.cells.sheet import REPORT_PREFIX, Sheet
from cellogic.cells.table import find_name
from cellogic.cells.values import LONGEST_TEXT
from cellogic.core.raw_sheets import dress_facts
from cellogic.core.workbook import Workbook
from cellogic.engines import Term, Text, TextColumn
from cellogic.layout.names import cell_text

VERB = "wrangle"
LIBRARY = "wrangle/requests"
TIDY_SHEET = "tidy"
MOST_CELLS = 5_000_000
SHEET_BITS, ROW_BITS = 40, 15  # where a cell's id holds its sheet and its row, as in wrangle/grid.pl

_LONGEST_GAP = 8  # empty rows or columns in a run, as in wrangle/loading.pl
_SPACE = " \t\r\n\xa0"
_TEXT = pa.large_string()
_TOP_ROWS = 12


@dataclass(frozen=True, eq=False)
class Block:
    """Cells are kept row by row, in flat arrays."""

    number: int  # of the sheet in its workbook
    sheet: Sheet
    area: Area | None = None

    @cached_property
    def _lines(self) -> tuple[Lines, Lines]:
        grid, area = self.sheet.grid, self.area or Area(1, 1, 10**3 * MAX_ROW, MAX_COLUMN)
        filled = {column: _within(rows, area) for column, rows in grid.rows.items() if column in area.columns}
        filled = {column: rows for column, rows in filled.items() if len(rows)}
        if not filled:
            raise BadInput(f"{self} is empty, so there is nothing to wrangle.")
        rows, columns = list(filled.values()), list(filled)
        if self.sheet.structure.verbatim and self.area is None:  # blank margins that were passed in are meant
            rows.append(np.array([1, max(strip.values.index[-1] for strip in grid.strips if len(strip.values))]))
            columns += [1, max(strip.column for strip in grid.strips)]
        lines = _with_gaps(np.concatenate(rows)), _with_gaps(np.array(columns))
        if (size := len(lines[0]) * len(lines[1])) > MOST_CELLS:
            raise BadInput(f"{self} spans {size:,} cells, and wrangle takes {MOST_CELLS:,}. Name a smaller range.")
        return lines

    @property
    def rows(self) -> Lines:
        return self._lines[0]

    @property
    def columns(self) -> Lines:
        return self._lines[1]

    @cached_property
    def values(self) -> NDArray[np.object_]:
        cells = np.full((len(self.rows), len(self.columns)), None, dtype=object)
        positions = {column: position for position, column in enumerate(self.columns.tolist())}
        for strip in self.sheet.grid.strips:
            if strip.column in positions and len(strip.values):
                rows, values = strip.values.index.to_numpy(), strip.values.to_numpy(object)
                places = self.rows.searchsorted(rows).clip(max=len(self.rows) - 1)
                inside = self.rows[places] == rows
                cells[places[inside], positions[strip.column]] = values[inside]
        cells[pd.isna(cells)] = None
        return cells.ravel()

    @cached_property
    def _types(self) -> NDArray[np.object_]:
        return np.fromiter(map(type, self.values), object, len(self.values))

    @cached_property
    def is_text(self) -> Mask:
        return self._is_any_of([kind for kind in set(self._types) if issubclass(kind, str)])

    def _is_any_of(self, kinds: list[type]) -> Mask:
        return np.isin(self._types, np.array(kinds, object))

    @cached_property
    def texts(self) -> Any:
        """An Arrow array of each cell as `cell_text` spells it, with no space round it."""
        values = self.values
        numbers = np.flatnonzero(self._is_any_of([int, float]))
        numbers = numbers[(values[numbers] < 1e9) & (values[numbers] > -1e9)]  # Arrow gives others an exponent
        amounts = values[numbers].astype(float)
        is_plain = (np.abs(amounts) >= 1e-4) | (amounts == 0)
        numbers, amounts = numbers[is_plain], amounts[is_plain] + 0.0
        is_other = ~self._is_any_of([type(None)])
        is_other[numbers] = False
        others = [value if type(value) is str else cell_text(value) for value in values[is_other].tolist()]
        parts = [
            pa.array([""], _TEXT),
            pc.cast(pa.array(amounts), _TEXT),
            pc.utf8_trim(pa.array(TextColumn(others).series, _TEXT), _SPACE),
        ]
        order = np.zeros(len(values), np.int64)
        order[np.concatenate([numbers, np.flatnonzero(is_other)])] = np.arange(1, len(numbers) + len(others) + 1)
        return pa.concat_arrays(parts).take(order)

    @cached_property
    def is_filled(self) -> Mask:
        return np.asarray(pc.binary_length(self.texts)) > 0

    @cached_property
    def top_texts(self) -> set[str]:
        """The text in the first rows, found without reading the rest."""
        area = self.area or self.sheet.grid.area or Area(1, 1, 1, 1)
        top = self.sheet.grid.block(area._replace(bottom=min(area.bottom, area.top + _TOP_ROWS)))
        return {value.strip().casefold() for value in top.ravel().tolist() if isinstance(value, str)} - {""}

    def top(self, count: int) -> "Block":
        area = Area(int(self.rows[0]), int(self.columns[0]), int(self.rows[:count][-1]), int(self.columns[-1]))
        return Block(self.number, self.sheet, area)

    def ids(self, positions: Lines) -> Lines:
        rows, columns = np.divmod(positions, len(self.columns))
        return (self.number << SHEET_BITS) + (self.rows[rows] << ROW_BITS) + self.columns[columns]

    def positions(self, ids: Lines) -> Lines:
        rows, columns = places(ids)
        return _index(self.rows)[rows] * len(self.columns) + _index(self.columns)[columns]

    def require_short_cells(self) -> None:
        """The search reads each cell many times over. Replay does not, and takes any length."""
        for position in np.flatnonzero(np.asarray(pc.utf8_length(self.texts)) > LONGEST_TEXT).tolist():
            row, column = divmod(position, len(self.columns))
            raise BadInput(
                f"{address(self.sheet.name, self.rows[row], int(self.columns[column]))} has over {LONGEST_TEXT:,} "
                "characters, too many to learn from. Learn on a range without it, and apply that model."
            )

    def for_prolog(self) -> Term:
        texts = TextColumn(pd.Series(self.texts, dtype="str"))
        block = Term("block", self.number, _spans(self.rows), _spans(self.columns), texts, [*dress_facts(self.sheet)])
        return Term("-", Term("-", self.number, Text(self.sheet.name)), block)

    def __str__(self) -> str:
        return f"{self.sheet.name}!{self.area}" if self.area else f"Sheet {self.sheet.name!r}"


def places(ids: Lines) -> tuple[Lines, Lines]:
    """The rows and columns of cells."""
    return (ids & ((1 << SHEET_BITS) - 1)) >> ROW_BITS, ids & ((1 << ROW_BITS) - 1)


def blocks(book: Workbook, sheet: str | None, table: str | None) -> list[Block]:
    """What a program may work on: what the user named, or else every sheet that shows and holds data."""
    numbers = {name: number for number, name in enumerate(book.sheets)}
    if table is not None:
        name, area = _table_area(book, str(table), sheet)
        return [Block(numbers[name], book.sheets[name], area)]
    if sheet is not None:
        name = list(numbers)[find_name(sheet, list(numbers), "There is no sheet")]
        return [Block(numbers[name], book.sheets[name])]
    if ranges := [book.locate(cells) for cells in book.options.ranges]:
        return [Block(numbers[name], book.sheets[name], area) for name, area in dict(reversed(ranges)).items()][::-1]
    sheets = [each for each in book.sheets.values() if not each.is_report and each.grid.area]
    if REPORT_PREFIX + VERB in book.sheets:  # an earlier answer is no input
        sheets = [each for each in sheets if not re.fullmatch(rf"{TIDY_SHEET}( \d+)?", each.name)] or sheets
    if not sheets:
        raise BadInput("The workbook is empty, so there is nothing to wrangle.")
    return [Block(numbers[each.name], each) for each in [s for s in sheets if not s.structure.hidden] or sheets]


def _table_area(book: Workbook, name: str, sheet: str | None) -> tuple[str, Area]:
    if ":" in name and name not in book.tables:
        return book.locate(f"{sheet}!{name}" if sheet and "!" not in name else name)
    table = book.table(name)
    along = [*table.header_lines, *table.lines[:1].tolist(), *table.lines[-1:].tolist(), *table.total_lines]
    across = [column.line for column in table.columns]
    rows, columns = (across, along) if table.by_row else (along, across)
    return table.sheet, Area(min(rows), min(columns), max(rows), max(columns))


def _within(rows: Lines, area: Area) -> Lines:
    return rows[slice(*rows.searchsorted([area.top, area.bottom + 1]))]


def _with_gaps(filled: Lines) -> Lines:
    """The lines from the first to the last, without the rest of any long empty stretch."""
    used = np.bincount(filled) > 0
    lines = np.arange(len(used))
    last_used = np.maximum.accumulate(np.where(used, lines, -_LONGEST_GAP - 1))
    return lines[lines - last_used <= _LONGEST_GAP]


def _index(lines: Lines) -> Lines:
    index = np.zeros(lines[-1] + 1, np.int64)
    index[lines] = np.arange(len(lines))
    return index


def _spans(lines: Lines) -> list[Term]:
    return [Term("-", int(run[0]), int(run[-1])) for run in np.split(lines, np.flatnonzero(np.diff(lines) != 1) + 1)]
