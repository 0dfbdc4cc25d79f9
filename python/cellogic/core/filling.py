"""Fills cells of a table, or adds a column to it."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from cellogic import layout
from cellogic.cells.address import MAX_COLUMN, MAX_ROW
from cellogic.cells.errors import BadInput
from cellogic.cells.fills import Fill, Origin
from cellogic.cells.grid import Lines, Strip
from cellogic.cells.lines import union
from cellogic.cells.sheet import Sheet, Structure
from cellogic.cells.table import Column, Table
from cellogic.core.canvas import Canvas
from cellogic.core.decoration import BACKGROUND
from cellogic.core.marking import colored, reseated
from cellogic.core.record import guessed, recorded
from cellogic.core.strokes import table_colors
from cellogic.core.workbook import Workbook


def with_values(book: Workbook, table: Table, column_name: str, values: "pd.Series[Any]", verb: str) -> Workbook:
    """The workbook with these values, indexed by position, in a column, which is added if the table has none so named.

    They are marked as ours, but for those that the user had there already. A missing value empties its cell.
    """
    return with_columns(book, table, {column_name: values}, verb)


def with_columns(book: Workbook, table: Table, columns: Mapping[str, "pd.Series[Any]"], verb: str) -> Workbook:
    """`with_values` for several columns of one table, which is much quicker than a call for each."""
    # The table may have changed in an earlier call.
    table = next((other for other in book.tables_on(table.sheet) if other.name == table.name), table)
    for name in columns:
        if all(column.name != name for column in table.columns):
            book, table = _with_column(book, table, name, verb)
    sheet, filled, ours, strips = book.sheets[table.sheet], {}, {}, []
    changed: list[int] = []  # sheet columns
    fills = list(sheet.fills)
    for name, given in columns.items():
        earlier = guessed(book, table, old := table.column(name))
        values = _news(old, given, earlier)
        positions = values.index.to_numpy(np.int64)
        filled[old] = _filled(book, sheet.structure, old, values)
        ours[name] = union(np.setdiff1d(earlier, positions, assume_unique=True), positions[values.notna().to_numpy()])
        cells = Canvas(table.lines, np.array([old.line]), table.by_row)
        stale = np.ones(len(table), dtype=bool)  # the marks of retyped cells come off too
        stale[earlier], stale[positions] = False, True
        fills = list(cells.part(np.flatnonzero(stale)).erased(fills, lambda fill: fill.origin is Origin.FILLED))
        fills += cells.part(positions).layers(values.notna().to_numpy()[:, None], None, Origin.FILLED, verb)
        strips += _strips(table, old.line, table.lines[positions], values)
        changed += table.lines[positions].tolist() if table.by_row else [old.line][: len(positions)]
    new = replace(table, columns=tuple(filled.get(column, column) for column in table.columns))
    after = _with_table(book, replace(sheet, grid=sheet.grid.plus(strips), fills=tuple(reseated(fills))), new)
    after = recorded(book, table, after, new, ours)
    is_read = changed and book.source and book.source.formulas_read(table.sheet, changed)
    return _with_stale_formulas(after) if is_read else after


def _with_stale_formulas(book: Workbook) -> Workbook:
    """We compute no formula, so the next task must not take the saved values for current."""
    for sheet in [sheet for sheet in book.sheets.values() if sheet.structure.formulas]:
        structure = replace(sheet.structure, stale=True)
        tables = [layout.with_formula_doubts(table, structure) for table in book.tables_on(sheet.name)]
        book = book.with_sheet(replace(sheet, structure=structure), tables)
    return book


def _with_table(book: Workbook, sheet: Sheet, table: Table, dropped: Table | None = None) -> Workbook:
    tables = [table if other.name == table.name else other for other in book.tables_on(sheet.name)]
    return book.with_sheet(sheet, [other for other in tables if other is not dropped])


def _news(column: Column, values: "pd.Series[Any]", earlier: Lines) -> "pd.Series[Any]":
    """The values in order, without those that change nothing in a cell of the user's."""
    values = values.sort_index()
    if isinstance(values.dtype, pd.CategoricalDtype):
        values = values.astype(object).infer_objects()
    elif values.dtype.kind == "f":
        values = values.astype("float64")
    positions = values.index.to_numpy(np.int64)
    blank = column.raw.iloc[positions].isna().to_numpy()
    same = blank & values.isna().to_numpy()
    theirs = np.flatnonzero(~blank & ~np.isin(positions, earlier) & values.notna().to_numpy())
    for cells in (column.raw, column.values):
        there = cells.iloc[positions[theirs]]
        given = np.where(there.isna(), np.nan, there.to_numpy(object))
        same[theirs] |= given == values.iloc[theirs].to_numpy(object)
    return values[~same]


def _filled(book: Workbook, structure: Structure, old: Column, values: "pd.Series[Any]") -> Column:
    if values.empty:
        return old
    raw = merged(old.raw, values)
    if not structure.verbatim and layout.kind_of(values) == "text":  # text means what its column makes of it
        return layout.typed_column(old.name, old.line, raw, structure, book.options)
    typed = raw if old.raw is old.values else merged(old.values, values)
    return Column(old.name, old.line, layout.kind_of(typed), typed, raw, old.ambiguity)


def merged(old: "pd.Series[Any]", new: "pd.Series[Any]") -> "pd.Series[Any]":
    """The old cells with the new ones in their places, in a dtype that holds them all exactly."""
    kept = old.notna().to_numpy(copy=True)
    kept[new.index.to_numpy(np.int64)] = False
    parts = [part for part in (old[kept], new.dropna()) if len(part)] or [old[kept]]
    if len({part.dtype for part in parts}) > 1 and not all(map(_fits_a_float, parts)):
        parts = [part.astype(object) for part in parts]
    whole: pd.Series[Any] = pd.concat(parts)
    if whole.dtype == object and pd.api.types.infer_dtype(whole) != "mixed-integer-float":
        whole = whole.infer_objects()
    if len(whole) < len(old) and whole.dtype.kind in "iub":
        whole = whole.convert_dtypes()
    whole.name = old.name
    return whole.reindex(pd.RangeIndex(len(old)))


def _fits_a_float(numbers: "pd.Series[Any]") -> bool:
    return numbers.dtype.kind == "f" or (numbers.dtype.kind in "iu" and bool(numbers.abs().max() <= 2**53))


def _strips(table: Table, field: int, lines: Lines, values: "pd.Series[Any]") -> list[Strip]:
    if table.by_row:
        return [Strip(int(line), values.iloc[[n]].set_axis([field])) for n, line in enumerate(lines)]
    return [Strip(field, values.set_axis(pd.Index(lines)))] if len(values) else []


def _with_column(book: Workbook, table: Table, name: str, verb: str) -> tuple[Workbook, Table]:
    """The table with one more column, under its header, and dressed like the one before it."""
    sheet = book.sheets[table.sheet]
    others = [other for other in book.tables_on(sheet.name) if other is not table]
    if apart := _column_apart(book, table, name, others):
        stray = apart.columns[0]
        raw, values = (_aligned(cells, apart, table) for cells in (stray.raw, stray.values))
        new = replace(table, columns=(*table.columns, replace(stray, raw=raw, values=values)))
        return _with_table(book, sheet, new, dropped=apart), new

    line = _free_line(book, table, name, others)
    blank = pd.Series(np.nan, index=pd.RangeIndex(len(table)), name=name)
    new = replace(table, columns=(*table.columns, Column(name, line, "empty", blank, blank)))
    header = Canvas.header(new).part(slice(-1, None), [-1])
    strips = _strips(table, line, header.records, pd.Series([name] * len(header.records), dtype=object))
    mark = header.layers(np.ones((len(header.records), 1), dtype=bool), None, Origin.FILLED, verb)
    fills = reseated([*sheet.fills, *_continued(book, table, new, verb), *mark])
    structure = _widened(sheet.structure, table, line)
    sheet = replace(sheet, grid=sheet.grid.plus(strips), fills=tuple(fills), structure=structure)
    return _with_table(book, sheet, new), new


def _column_apart(book: Workbook, table: Table, name: str, others: Sequence[Table]) -> Table | None:
    """The column that an earlier run had to put beyond a neighbor, where it was read as a table of its own."""
    marks = [fill for fill in book.sheets[table.sheet].fills if fill.origin is Origin.FILLED]
    for other in others:
        if (
            [column.name for column in other.columns] == [name]
            and other.by_row == table.by_row
            and other.columns[0].line > table.columns[-1].line
            and len(Canvas.header(other).touched(marks))
            and np.isin(other.lines, table.lines).all()
        ):
            return other
    return None


def _aligned(cells: "pd.Series[Any]", source: Table, target: Table) -> "pd.Series[Any]":
    return merged(pd.Series(np.nan, index=pd.RangeIndex(len(target))), cells.set_axis(target.positions(source.lines)))


def _free_line(book: Workbook, table: Table, name: str, others: Sequence[Table]) -> int:
    """The line next to the table or, if that is taken or would join it to another table, one beyond all neighbors.

    Nothing is ever moved, so no reference breaks.
    """
    sheet, span = book.sheets[table.sheet], table.area
    first, last = (span.left, span.right) if table.by_row else (span.top, span.bottom)
    taken, tables = set[int](), set[int]()
    areas = [*(other.area for other in others if len(other) > 1), *(t.area for t in sheet.structure.tables)]
    for group, lines in ((areas, tables), (sheet.structure.merged, taken)):
        for area in group:
            along, across = (area.columns, area.rows) if table.by_row else (area.rows, area.columns)
            if along.start <= last and first < along.stop:
                lines.update(across)
    used = [(column, values.index.to_numpy()) for column, values in sheet.grid.columns.items()]
    for column, rows in [*used, *sheet.structure.formulas.items()]:
        if table.by_row and first <= column <= last:
            taken.update(rows.tolist())
        elif not table.by_row and np.searchsorted(rows, first) < np.searchsorted(rows, last, "right"):
            taken.add(column)
    line = max((column.line for column in table.columns), default=0) + 1
    if line in taken | tables or line + 1 in tables or (line + 2 in tables and _would_join(book, table, name, line)):
        line = max(taken | tables) + 3  # one empty line could be read as a spacer inside the neighbor
    if line > (MAX_ROW if table.by_row else MAX_COLUMN):
        raise BadInput(f"Sheet {sheet.name!r} has no room beside table {table.name!r}. Move the table to a new sheet.")
    return line


def _would_join(book: Workbook, table: Table, name: str, line: int) -> bool:
    """Whether, with a column on this line, the table and its neighbor would be read back as one."""
    sheet, lines = book.sheets[table.sheet], np.array([*table.header_lines[-1:], *table.lines])
    cells = pd.Series([name] * len(table.header_lines[-1:]) + [0] * len(table), dtype=object)
    trial = replace(sheet, grid=sheet.grid.plus(_strips(table, line, lines, cells)))
    return len(layout.find_tables(trial, book.options)) < len(book.tables_on(sheet.name))


def _widened(structure: Structure, table: Table, line: int) -> Structure:
    """A declared table grows with a column next to it."""
    span = table.area
    tables = tuple(
        replace(declared, area=declared.area._replace(right=line))
        if not table.by_row and declared.area.right == span.right == line - 1 and span.top in declared.area.rows
        else declared
        for declared in structure.tables
    )
    return structure if tables == structure.tables else replace(structure, tables=tables)


def _continued(book: Workbook, table: Table, new: Table, verb: str) -> list[Fill]:
    """Layers that keep the colors meaning what they did, now that the table is wider.

    Decoration goes on across the new column. A color on a whole sheet row is there already, and keeps its owner.
    """
    fills = book.sheets[table.sheet].fills
    if not fills or not table.columns:
        return []
    colors = table_colors(book, table, verb)
    body, header = Canvas.body(new).part(fields=[-1]), Canvas.header(new).part(fields=[-1])
    layers = colored(body.part(colors.positions), colors.body_dress[:, -1:], colors.palette, Origin.FOUND)
    for color in (color for color, kind in colors.dress.items() if kind == BACKGROUND):
        layers = body.layers(np.ones((len(table), 1), dtype=bool), color, Origin.FOUND)
    layers += colored(header, colors.header_dress[:, -1:], colors.palette, Origin.FOUND)
    users = [fill for fill in fills if not fill.is_machines]
    numbers = {fill: number for number, fill in enumerate(users, start=1)}
    pair = Canvas.body(new).part(fields=[-2, -1])
    pair = pair.part(pair.touched(fill for fill in users if fill.origin is Origin.USED))
    beside, here = pair.codes(users, numbers.__getitem__).T
    for left, right in np.unique(np.column_stack([beside, here])[(beside > 0) & (here > 0)], axis=0).tolist():
        owner = users[left - 1]
        if owner.origin is Origin.USED and owner.color == users[right - 1].color:
            cells = ((beside == left) & (here == right))[:, None]
            layers += pair.part(fields=[-1]).layers(cells, owner.color, Origin.USED, owner.verb)
    return layers
