"""The user's colors on a table or a sheet: no decoration, no answer of ours, no sketch that another verb used."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from cellogic.cells.colors import is_neutral
from cellogic.cells.fills import Fill, Origin
from cellogic.cells.grid import Lines
from cellogic.cells.lines import union
from cellogic.cells.table import Table
from cellogic.core.canvas import Canvas, Codes
from cellogic.core.decoration import body_dress, header_dress
from cellogic.core.workbook import Workbook


@dataclass(frozen=True, eq=False)
class Stroke:
    """The cells of one table that the user gave one color."""

    color: str
    cells: Mapping[str, Lines]  # positions in the frame, for the columns that have some
    headers: tuple[str, ...]  # the columns whose header cell has this color

    @cached_property
    def positions(self) -> Lines:
        return union(*self.cells.values())


@dataclass(frozen=True, eq=False)
class Colors:
    """A verb's view of a table. Each code is an index in the palette, and 0 is no color."""

    palette: Sequence[str]
    positions: Lines  # the records that `body` and `body_dress` hold; no other has a color
    body: Codes
    header: Codes
    body_dress: Codes
    header_dress: Codes
    dress: Mapping[str, str]  # why each color of `body_dress` is decoration

    def strokes(self, names: Sequence[str]) -> list[Stroke]:
        """A stroke per color, in the order in which they first appear from the top."""
        cells: dict[int, dict[str, Lines]] = defaultdict(dict)
        headers: dict[int, list[str]] = defaultdict(list)
        for field, name in enumerate(names):
            for code, places in _groups(self.body[:, field]):
                cells[code][name] = self.positions[places]
            for code, _ in _groups(self.header[:, field]):
                headers[code].append(name)
        order = sorted({**headers, **cells}, key=lambda code: min((p[0] for p in cells[code].values()), default=-1))
        return [Stroke(self.palette[code], cells[code], tuple(headers[code])) for code in order]


def strokes(book: Workbook, table: Table, verb: str) -> list[Stroke]:
    """The sketch that a verb sees on a table."""
    return table_colors(book, table, verb).strokes([column.name for column in table.columns])


def table_colors(book: Workbook, table: Table, verb: str) -> Colors:
    return _colors(book.sheets[table.sheet].fills, Canvas.body(table), Canvas.header(table), verb)


def sheet_strokes(book: Workbook, sheet_name: str, verb: str) -> dict[str, list[tuple[int, int]]]:
    """The sketch on a sheet with no tidy table: each color's cells as (row, column), in reading order."""
    sheet = book.sheets[sheet_name]
    fills = [fill for fill in sheet.fills if may_be_sketch(fill, verb)]
    if not fills or not (area := sheet.grid.area):
        return {}
    # The first row that is mostly filled stands for the header.
    widths = np.bincount(np.concatenate([values.index.to_numpy() for values in sheet.grid.columns.values()]))
    first = int(np.argmax(2 * widths > widths.max()))
    columns = np.arange(area.left, area.right + 1)
    header, body = (
        Canvas(np.arange(area.top, first + 1), columns),
        Canvas(np.arange(first + 1, area.bottom + 1), columns),
    )
    colors = _colors(sheet.fills, body, header, verb)
    # A color that goes on below the header is a record that begins in it.
    on_top = np.where(np.isin(colors.header_dress, colors.body), colors.header_dress, 0) + colors.header
    rows, codes = np.concatenate([header.records, body.records[colors.positions]]), np.vstack([on_top, colors.body])
    cells = defaultdict(list)
    for row, column in np.argwhere(codes).tolist():
        cells[colors.palette[codes[row, column]]].append((int(rows[row]), area.left + column))
    return dict(cells)


def may_be_sketch(fill: Fill, verb: str) -> bool:
    """Whether a layer can be part of the verb's sketch, wherever it lies."""
    if fill.color is None or fill.is_machines:
        return False
    if fill.origin is Origin.FOUND:
        return not is_neutral(fill.color)
    return fill.origin is Origin.PAINTED or fill.verb == verb


def _colors(fills: Sequence[Fill], body: Canvas, header: Canvas, verb: str) -> Colors:
    live = {fill: fill.color or "" for fill in fills if may_be_sketch(fill, verb)}
    palette = ["", *dict.fromkeys(live.values())]
    code_of = {color: code for code, color in enumerate(palette)}
    # Our tints and italics hide nothing: a sketch or a band under them is still there.
    users = [fill for fill in fills if not fill.is_machines]
    found = [fill for fill in fills if fill.origin is Origin.FOUND]

    def code(fill: Fill) -> int:
        return code_of[live.get(fill, "")]

    def shown_and_found(canvas: Canvas) -> tuple[Codes, Codes]:
        shown = canvas.codes(users, code)
        return shown, shown * canvas.codes(users, lambda fill: fill.origin is Origin.FOUND)

    positions = body.touched(live)
    part = body.part(positions)
    shown, as_found = shown_and_found(part)
    dress: dict[int, str] = {}
    if as_found.any():
        tinted = part.codes([f for f in fills if f.origin is not Origin.FILLED], lambda f: f.origin is Origin.ANSWER)
        dress = body_dress(body, positions, part.codes(found, code), palette, (tinted > 0) & (as_found > 0))
    dressed = as_found * np.isin(as_found, list(dress))
    on_top, found_on_top = shown_and_found(header)
    dressed_on_top = found_on_top * (header_dress(header.codes(found, code), palette) | np.isin(on_top, list(dress)))
    kinds = {palette[code]: kind for code, kind in dress.items()}
    return Colors(palette, positions, shown - dressed, on_top - dressed_on_top, dressed, dressed_on_top, kinds)


def _groups(codes: Codes) -> Iterator[tuple[int, Lines]]:
    """Each code but 0, with the places that have it."""
    places = np.flatnonzero(codes)
    places = places[np.argsort(codes[places], kind="stable")]
    for group in np.split(places, np.flatnonzero(np.diff(codes[places])) + 1):
        if len(group):
            yield int(codes[group[0]]), group
