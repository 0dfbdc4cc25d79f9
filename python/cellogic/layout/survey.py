"""A look at a few rows of a sheet: what shape their cells have, and how they are set."""

import datetime
import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from numbers import Number

import numpy as np

from cellogic.cells.address import Area
from cellogic.cells.grid import Lines
from cellogic.cells.sheet import Sheet
from cellogic.layout.moments import TIME, is_date
from cellogic.layout.names import cell_text
from cellogic.layout.numbers import NUMBER
from cellogic.layout.spelling import BOOLEANS, ERROR_CODES, GAP_WORDS

_PAGE = 64
_DIGIT = re.compile(r"\d")


class Shape(Enum):
    TEXT = "text"
    NUMBER = "number"
    MOMENT = "moment"
    BOOLEAN = "boolean"
    GAP = "gap"  # NA, a dash or an error, which fit in any column


def shape_of(value: object) -> Shape:
    if isinstance(value, str):
        text = value.strip()
        if text in GAP_WORDS or text in ERROR_CODES:
            return Shape.GAP
        if not _DIGIT.search(text):
            return Shape.BOOLEAN if text.lower() in BOOLEANS else Shape.TEXT
        if re.match(NUMBER, text, re.ASCII):
            return Shape.NUMBER
        return Shape.MOMENT if is_date(text) or re.match(TIME, text) else Shape.TEXT
    if isinstance(value, bool | np.bool_):
        return Shape.BOOLEAN
    if isinstance(value, datetime.date | datetime.time | datetime.timedelta):
        return Shape.MOMENT
    return Shape.NUMBER if isinstance(value, Number) else Shape.GAP


@dataclass(frozen=True)
class Row:
    """The filled cells of one sheet row, by column from left to right."""

    line: int
    cells: dict[int, object]

    def __len__(self) -> int:
        return len(self.cells)

    @cached_property
    def shapes(self) -> dict[int, Shape]:
        return {column: shape_of(value) for column, value in self.cells.items()}

    @cached_property
    def texts(self) -> dict[int, str]:
        return {column: " ".join(cell_text(value).split()) for column, value in self.cells.items()}

    @property
    def left(self) -> int:
        return next(iter(self.cells), 0)

    @property
    def lead(self) -> str:
        return self.texts.get(self.left, "")

    @property
    def is_lone_text(self) -> bool:
        return len(self) == 1 and self.shapes[self.left] is Shape.TEXT


def shapes_in(rows: Iterable[Row], column: int) -> list[Shape]:
    return [shape for row in rows if (shape := row.shapes.get(column, Shape.GAP)) is not Shape.GAP]


def holds_values(rows: Iterable[Row], column: int) -> bool:
    """Whether most of the column's cells in these rows are something other than text."""
    shapes = shapes_in(rows, column)
    return 2 * shapes.count(Shape.TEXT) < len(shapes)


class Survey:
    """Reads cells a page at a time, so the rows that nobody asks about never become Python objects."""

    def __init__(self, sheet: Sheet) -> None:
        self.grid, self.structure = sheet.grid, sheet.structure
        self._pages: dict[tuple[int, int], dict[int, object]] = {}

    def value(self, line: int, column: int) -> object:
        page = line // _PAGE
        if (page, column) not in self._pages:
            area = Area(page * _PAGE, column, (page + 1) * _PAGE - 1, column)
            self._pages[page, column] = dict(zip(area.rows, self.grid.block(area)[:, 0], strict=True))
        value = self._pages[page, column][line]
        return None if isinstance(value, str) and value.isspace() else value

    def rows(self, lines: Lines | Sequence[int], columns: Iterable[int]) -> list[Row]:
        return [
            Row(line, {column: value for column in columns if (value := self.value(line, column)) is not None})
            for line in map(int, lines)
        ]

    def is_bold(self, row: Row) -> bool:
        return bool(row) and all(_holds(self.structure.bold.get(column), row.line) for column in row.cells)

    def merged(self, line: int, column: int) -> Area | None:
        """The merged area that starts in this cell."""
        return self._merged_by_top.get(line, {}).get(column)

    @cached_property
    def _merged_by_top(self) -> dict[int, dict[int, Area]]:
        areas: dict[int, dict[int, Area]] = defaultdict(dict)
        for area in self.structure.merged:
            areas[area.top][area.left] = area
        return areas


def _holds(lines: Lines | None, line: int) -> bool:
    return lines is not None and line in lines[np.searchsorted(lines, line) :][:1]
