"""What a sheet says beside its values, where it holds no tidy table: its dress, and the rows that colors sketch."""

from collections.abc import Iterator
from itertools import islice

import numpy as np

from cellogic.cells.sheet import Sheet
from cellogic.core.strokes import may_be_sketch, sheet_strokes
from cellogic.core.workbook import Workbook
from cellogic.engines import Term

Place = tuple[int, int]  # row and column

_LABEL_COLUMNS = 2  # in which leading spaces are an indent
_MOST_EXPORTED = 10_000  # colored cells; more are no sketch of a few rows


def dress_facts(sheet: Sheet) -> Iterator[Term]:
    """Merged cells, stretches of bold down a column, and indents, whether set as a style or typed as spaces."""
    name, structure = sheet.name, sheet.structure
    yield from (Term("merged_cells", name, *area) for area in structure.merged)
    for column, rows in structure.bold.items():
        runs = np.split(rows, np.flatnonzero(np.diff(rows) != 1) + 1)
        yield from (Term("bold_run", name, column, int(run[0]), int(run[-1])) for run in runs if len(run))
    for column, depths in structure.indents.items():
        yield from (Term("indent", name, row, column, depth) for row, depth in depths.items())
    leftmost = set(islice(sorted({strip.column for strip in sheet.grid.strips}), _LABEL_COLUMNS))
    for strip in sheet.grid.strips:
        if strip.column in leftmost and strip.column not in structure.indents and strip.values.dtype.kind == "O":
            for position, value in enumerate(strip.values.tolist()):
                if isinstance(value, str) and value.startswith(("  ", "\xa0")) and (text := value.lstrip()):
                    yield Term("indent", name, int(strip.values.index[position]), strip.column, len(value) - len(text))


def filled_places(sheet: Sheet, places: list[Place]) -> list[Place]:
    """Those that hold a value, in reading order. A place in a merged cell stands for its corner."""
    corners: set[Place] = set()
    for row, column in places:
        around = (area for area in sheet.structure.merged if row in area.rows and column in area.columns)
        corners.add(next(((area.top, area.left) for area in around), (row, column)))
    filled: list[Place] = []
    for column in {column for _, column in corners}:
        rows = np.array(sorted(row for row, own in corners if own == column))
        cells = zip(rows.tolist(), sheet.grid.cells(column, rows).to_numpy(object, na_value="").tolist(), strict=True)
        filled += [(row, column) for row, value in cells if str(value).strip()]
    return sorted(filled)


def row_sketch(book: Workbook, name: str) -> dict[str, list[Place]]:
    """The filled cells of each color that `wrangle` reads on a sheet."""
    strokes = sheet_strokes(book, name, "wrangle")
    sketch = {color: filled_places(book.sheets[name], places) for color, places in strokes.items()}
    return {color: places for color, places in sketch.items() if places}


def places_term(places: list[Place]) -> list[Term]:
    return [Term("-", *place) for place in places]


def raw_facts(book: Workbook) -> Iterator[Term]:
    """What a knowledge base needs for Prolog alone to wrangle its sheets."""
    for sheet in book.sheets.values():
        yield from dress_facts(sheet)
        layers = [fill.within(sheet.grid.area) for fill in sheet.fills if may_be_sketch(fill, "wrangle")]
        if 0 < sum(len(rows) * len(columns) for rows, columns in layers) <= _MOST_EXPORTED:
            for color, places in row_sketch(book, sheet.name).items():
                yield Term("row_sketch", sheet.name, color, places_term(places))
