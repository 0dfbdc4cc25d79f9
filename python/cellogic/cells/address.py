"""A1 addresses. Rows and columns count from 1, as on a sheet."""

import re
from typing import NamedTuple

from cellogic.cells.errors import BadInput

MAX_ROW = 1_048_576
MAX_COLUMN = 16_384

_CORNER = re.compile(r"(?:\$?([A-Za-z]{1,3}))?(?:\$?([0-9]{1,9}))?")


class Area(NamedTuple):
    """A rectangle of cells, with both ends included."""

    top: int
    left: int
    bottom: int
    right: int

    @property
    def rows(self) -> range:
        return range(self.top, self.bottom + 1)

    @property
    def columns(self) -> range:
        return range(self.left, self.right + 1)

    def meets(self, other: "Area") -> bool:
        share_rows = self.top <= other.bottom and other.top <= self.bottom
        return share_rows and self.left <= other.right and other.left <= self.right

    def __str__(self) -> str:
        first, last = cell_name(self.top, self.left), cell_name(self.bottom, self.right)
        return first if first == last else f"{first}:{last}"


def column_letters(column: int) -> str:
    """
    >>> column_letters(28)
    'AB'
    """
    letters = ""
    while column:
        column, rest = divmod(column - 1, 26)
        letters = chr(ord("A") + rest) + letters
    return letters


def column_number(letters: str) -> int:
    """
    >>> column_number("ab")
    28
    """
    column = 0
    for letter in letters.upper():
        column = column * 26 + ord(letter) - ord("A") + 1
    return column


def cell_name(row: int, column: int) -> str:
    return f"{column_letters(column)}{row}"


def address(sheet: str, row: int, column: int) -> str:
    """The form in which results name a cell. The sheet's name is never quoted."""
    return f"{sheet}!{cell_name(row, column)}"


def parse_area(text: str) -> Area:
    """Read a cell, a range, whole columns (`B:D`) or whole rows (`3:5`).

    >>> parse_area("$C$4:a2")
    Area(top=2, left=1, bottom=4, right=3)
    """
    corners = [_CORNER.fullmatch(part) for part in text.strip().split(":")]
    columns = [column_number(corner[1]) for corner in corners if corner and corner[1]]
    rows = [int(corner[2]) for corner in corners if corner and corner[2]]
    shape = len(corners), len(columns), len(rows)
    if not all(corners) or shape not in {(1, 1, 1), (2, 2, 2), (2, 2, 0), (2, 0, 2)}:
        raise BadInput(f"{text!r} is not a cell or a range. Write it like A2, A2:C9, B:B or 4:4.")
    rows, columns = rows or [1, MAX_ROW], columns or [1, MAX_COLUMN]
    if min(rows) < 1 or max(columns) > MAX_COLUMN:
        raise BadInput(f"{text!r} lies outside the sheet: rows start at 1 and columns end at XFD.")
    return Area(min(rows), min(columns), max(rows), max(columns))


def parse_address(text: str) -> tuple[str | None, Area]:
    """Split off the sheet's name, if there is one. Quotes around it are left for `unquoted`."""
    sheet, mark, cells = text.rpartition("!")
    return sheet if mark else None, parse_area(cells)


def unquoted(sheet: str) -> str:
    """
    >>> unquoted("'Ann''s sales'")
    "Ann's sales"
    """
    return sheet[1:-1].replace("''", "'") if len(sheet) > 1 and sheet[0] == sheet[-1] == "'" else sheet
