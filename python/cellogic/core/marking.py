"""Puts our marks on cells, and takes them off."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace

import numpy as np

from cellogic.cells.colors import lighter
from cellogic.cells.fills import Fill, Origin
from cellogic.cells.grid import Lines
from cellogic.cells.lines import listed
from cellogic.cells.sheet import REPORT_PREFIX
from cellogic.cells.table import Table
from cellogic.core.canvas import Canvas, Codes
from cellogic.core.record import pruned
from cellogic.core.strokes import table_colors
from cellogic.core.workbook import Workbook

# Whose report sheets `cleared` removes. A sheet that a user named "cellogic notes" is theirs.
_VERBS = (
    *("select", "transform", "extract", "wrangle", "formulas", "check", "cluster", "communities", "blocks"),
    *("patterns", "outliers", "predict", "complete", "augment"),
)


def tinted(book: Workbook, table: Table, positions: Lines, columns: Sequence[str], color: str, verb: str) -> Workbook:
    """These cells in a lighter tint of the color, in place of the verb's earlier tints on the table.

    The cells of the user's sketch stay as they are.
    """
    return tinted_groups(book, table, {color: positions}, columns, verb)


def tinted_groups(
    book: Workbook, table: Table, groups: Mapping[str, Lines], columns: Sequence[str], verb: str
) -> Workbook:
    """Like `tinted`, with the positions of each of several colors."""
    body, colors = Canvas.body(table), table_colors(book, table, verb)
    free = np.zeros((len(table), len(table.columns)), dtype=bool, order="F")
    free[:, [table.columns.index(table.column(name)) for name in columns]] = True
    free[colors.positions] &= colors.body == 0
    fills = reseated(body.erased(book.sheets[table.sheet].fills, _marks_of(verb, Origin.ANSWER)))
    for color, positions in groups.items():
        chosen = np.zeros((len(table), 1), dtype=bool)
        chosen[np.asarray(positions, dtype=np.int64)] = True
        fills += body.layers(free & chosen, lighter(color), Origin.ANSWER, verb)
    return book.with_fills(table.sheet, fills)


def untinted(book: Workbook, verb: str) -> Workbook:
    """The workbook without the verb's tints, on any table. Its sketch stays its own."""
    return _without(book, _marks_of(verb, Origin.ANSWER))


def sketch_used(book: Workbook, verb: str, tables: Iterable[Table]) -> Workbook:
    """The workbook in which the user's colors on these tables belong to the verb, and mean nothing to others."""
    for given in tables:
        # The table may have gained a column since the caller looked it up.
        table = next((table for table in book.tables_on(given.sheet) if table.name == given.name), given)
        colors = table_colors(book, table, verb)
        fills = list(book.sheets[table.sheet].fills)
        parts = (Canvas.body(table).part(colors.positions), colors.body), (Canvas.header(table), colors.header)
        for canvas, codes in parts:
            fills = list(canvas.erased(fills, _marks_of(verb, Origin.USED)))
            fills += colored(canvas, codes, colors.palette, Origin.USED, verb)
        book = book.with_fills(table.sheet, fills)
    return book


def cleared(book: Workbook, verb: str | None = None) -> Workbook:
    """The workbook without the marks and reports of one verb, or of all. Earlier fills show again, and values stay."""
    verbs = [verb] if verb else [*_VERBS, *(fill.verb for sheet in book.sheets.values() for fill in sheet.fills)]
    book = _without(book, lambda fill: bool(fill.verb) and verb in (None, fill.verb))
    for name in {REPORT_PREFIX + each for each in verbs} & set(book.sheets):
        book = book.without_sheet(name)
    return pruned(book)


def colored(canvas: Canvas, codes: Codes, palette: Sequence[str], origin: Origin, verb: str = "") -> list[Fill]:
    """Layers that give each cell the color of its code, if that is not 0."""
    present = np.flatnonzero(np.bincount(codes.ravel(order="K"))[1:]) + 1
    return [fill for code in present.tolist() for fill in canvas.layers(codes == code, palette[code], origin, verb)]


def reseated(fills: Iterable[Fill]) -> list[Fill]:
    """The layers, where each FILLED one, which has no color of its own, shows the color that lies under it now."""
    seated: list[Fill] = []
    for fill in fills:
        if fill.origin is not Origin.FILLED:
            seated.append(fill)
            continue
        canvas = Canvas(listed(fill.rows), listed(fill.columns))
        palette = {color: code for code, color in enumerate(dict.fromkeys([None, *(f.color for f in seated)]))}
        codes = canvas.codes(seated, lambda below: palette[below.color])  # noqa: B023
        shown = [list(palette)[code] for code in np.flatnonzero(np.bincount(codes.ravel(order="K")))]
        if shown == [fill.color]:
            seated.append(fill)
        elif len(shown) == 1:
            seated.append(replace(fill, color=shown[0]))
        else:
            seated += [f for c in shown for f in canvas.layers(codes == palette[c], c, Origin.FILLED, fill.verb)]
    return seated


def _marks_of(verb: str, origin: Origin) -> Callable[[Fill], bool]:
    return lambda fill: fill.origin is origin and fill.verb == verb


def _without(book: Workbook, unwanted: Callable[[Fill], bool]) -> Workbook:
    for sheet in book.sheets.values():
        if any(map(unwanted, sheet.fills)):
            book = book.with_fills(sheet.name, reseated(fill for fill in sheet.fills if not unwanted(fill)))
    return book
