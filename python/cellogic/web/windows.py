"""A sheet as the grid asks for it: its size, and a few rows at a time."""

import datetime
from collections import defaultdict
from collections.abc import Mapping
from numbers import Real
from typing import Any

import numpy as np

import cellogic as cl
from cellogic.cells.address import MAX_COLUMN, Area, address
from cellogic.cells.fills import Origin, stacks
from cellogic.cells.sheet import Sheet
from cellogic.web.formats import formatted, text_of
from cellogic.web.palette import is_dark, marker

MOST_ROWS = 100  # in a window
_SPARE_ROWS, _SPARE_COLUMNS = 30, 4
_FEWEST_COLUMNS = 14
_NARROWEST, _WIDEST, _LETTER, _MARGINS = 84, 520, 7.4, 44  # pixels
Cell = dict[str, Any]


def extent(sheet: Sheet) -> tuple[int, int]:
    """How many rows and columns the grid has, with some to type in."""
    used = sheet.grid.area or Area(1, 1, 1, 1)
    return used.bottom + _SPARE_ROWS, min(MAX_COLUMN, max(_FEWEST_COLUMNS, used.right + _SPARE_COLUMNS))


def widths(sheet: Sheet) -> list[int]:
    """From the first rows. A title or a note, alone in its row, runs over into the next cells."""
    used, (_, columns) = sheet.grid.area or Area(1, 1, 1, 1), extent(sheet)
    area = Area(used.top, 1, min(used.bottom, used.top + 40), columns)
    lengths = np.zeros((len(area.rows), columns), int)
    for (row, column), cell in _values(sheet, area).items():
        lengths[row - area.top, column - 1] = len(cell.get("shown") or cell["text"])
    if (is_shared := np.count_nonzero(lengths, axis=1) > 1).any():
        lengths = lengths[is_shared]
    return [int(width) for width in (lengths.max(axis=0) * _LETTER + _MARGINS).clip(_NARROWEST, _WIDEST)]


def window(book: cl.Workbook, name: str, top: int, count: int, doubts: Mapping[str, str]) -> list[dict[int, Cell]]:
    """For each row, what its cells show, by sheet column. Empty plain cells are left out."""
    sheet = book.sheets[name]
    area = Area(top, 1, top + min(count, MOST_ROWS) - 1, extent(sheet)[1])
    rows: list[dict[int, Cell]] = [defaultdict(dict) for _ in area.rows]
    lines = np.array(area.rows)
    for (row, column), cell in _values(sheet, area).items():
        rows[row - top][column] = cell
    for column in area.columns:
        kinds, found = stacks(sheet.fills, lines, column)
        looks = {kind: _look(found[kind]) for kind in np.unique(kinds).tolist()}
        for offset, kind in enumerate(kinds.tolist()):
            if looks[kind]:
                rows[offset][column] |= looks[kind]
            if doubts and (reason := doubts.get(address(name, top + offset, column))):
                rows[offset][column]["doubt"] = reason
    _format_filled(sheet, area, rows)
    for (row, column), formula in _formulas(sheet, area).items():
        rows[row - top][column]["formula"] = formula
    for table in book.tables_on(name):
        for row, column in (table.place(line, field) for line in table.header_lines for field in table.columns):
            if row in area.rows:
                rows[row - top][column]["header"] = True
    return rows


def _values(sheet: Sheet, area: Area) -> dict[tuple[int, int], Cell]:
    """`text` is exact, and is what the editor starts from. `shown` is there if the cell's format gives another."""
    block, codes, cells = sheet.grid.block(area), _number_formats(sheet, area), {}
    for down, across in np.argwhere(np.not_equal(block, np.array(None))).tolist():
        value, place = block[down, across], (area.top + down, area.left + across)
        cell: Cell = {"text": text_of(value)}
        if isinstance(value, Real | datetime.date | datetime.time):
            cell["number"] = True
            if place in codes and (shown := formatted(value, codes[place])) != cell["text"]:
                cell["shown"] = shown
        cells[place] = cell
    return cells


def _format_filled(sheet: Sheet, area: Area, rows: list[dict[int, Cell]]) -> None:
    """The format of a blank cell is not read, so a value that fills one is shown as most of its column is."""
    for column, codes in sheet.structure.number_formats.items():
        usual = max(codes, key=lambda code: len(codes[code]))
        for row, cells in zip(area.rows, rows, strict=True):
            if (cell := cells.get(column)) and cell.get("filled") and cell.get("number") and "shown" not in cell:
                cell["shown"] = formatted(sheet.grid.value(row, column), usual)


def _number_formats(sheet: Sheet, area: Area) -> dict[tuple[int, int], str]:
    """Those that a task gave win over those of the file, as they do when the workbook is saved."""
    given = [(s.column, s.number_format, s.values.index.to_numpy()) for s in sheet.grid.strips if s.number_format]
    own = [(column, *each) for column, codes in sheet.structure.number_formats.items() for each in codes.items()]
    return {
        (row, column): code
        for column, code, rows in (*own, *given)
        for row in rows[slice(*rows.searchsorted([area.top, area.bottom + 1]))].tolist()
    }


def _look(stack: tuple[Any, ...]) -> Cell:
    look: Cell = {"filled": True} if any(fill.origin is Origin.FILLED for fill in stack) else {}
    top = next((fill for fill in reversed(stack) if fill.origin is not Origin.FILLED), None)
    if top and top.color:
        shape, name = marker(top.color, top.origin is Origin.ANSWER)
        look |= {"color": top.color, "shape": shape, "name": name, "dark": is_dark(top.color)}
    return look


def _formulas(sheet: Sheet, area: Area) -> dict[tuple[int, int], str]:
    """Those that a task wrote, and that no later entry has replaced."""
    found: dict[tuple[int, int], str] = {}
    for strip in sheet.grid.strips:
        if strip.formulas is not None:
            texts = strip.formulas.loc[area.top : area.bottom].dropna()
            found |= {(row, strip.column): text for row, text in zip(texts.index.tolist(), texts, strict=True)}
        elif found:
            for row in strip.values.loc[area.top : area.bottom].index.tolist():
                found.pop((row, strip.column), None)
    return found
