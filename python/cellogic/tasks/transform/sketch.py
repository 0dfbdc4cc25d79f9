"""Which table and columns to fill, and from which, as the arguments, the colors and the gaps say."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np
import pandas as pd

from cellogic.cells.arguments import Names
from cellogic.cells.arrays import Mask
from cellogic.cells.colors import family
from cellogic.cells.errors import BadInput
from cellogic.cells.fills import Origin
from cellogic.cells.grid import Lines
from cellogic.cells.table import Column, Table
from cellogic.core import editing
from cellogic.core.authors import formula_cells
from cellogic.core.canvas import Canvas
from cellogic.core.sketch import guessed, strokes
from cellogic.core.workbook import Workbook
from cellogic.tasks.transform.texts import blank, column_texts, typed_series

VERB = "transform"

_FEW_EXAMPLES = 20  # a column with more, and with gaps among them, looks like data


@dataclass(frozen=True, eq=False)
class Target:
    """A column to fill. It has no `column` if the table is yet to get it."""

    name: str
    column: Column | None
    examples: Lines  # the positions of the user's own values
    open: Mask  # blank, or an earlier answer of ours

    @property
    def looks_like_data(self) -> bool:
        return len(self.examples) > _FEW_EXAMPLES and bool(self.examples[-1] >= len(self.examples))


@dataclass(frozen=True, eq=False)
class Sketch:
    book: Workbook  # with the examples that were given as an argument
    table: Table
    targets: Sequence[Target]
    inputs: Sequence[Column] | None  # None where they are to be found
    is_sure: bool  # whether the user named or colored the targets
    notes: Sequence[str]


def read_sketch(
    book: Workbook, name: str | None, target: Names, inputs: Names, examples: Mapping[int, object] | None
) -> Sketch:
    wanted, given = _listed(target, "target"), _listed(inputs, "inputs")
    if len(book.tables) > 1 and name is None and not examples:
        _require_somewhere(book, wanted)
    table = _table(book, name, wanted)
    colored, notes = _colored(book, table)
    if not wanted and (wanted := [n for n in colored["blue"] if target_of(book, table, n).open.any()]):
        notes.append(f"{table.name}: blue marks {', '.join(wanted)} to be filled.")
    is_sure = bool(wanted or examples)
    wanted = wanted or _partly_filled(book, table, given, bool(examples))
    if examples:
        wanted = [target_of(book, table, each).name for each in wanted]
        book, table = _with_examples(book, table, wanted, examples)
    wanted = list(dict.fromkeys(table.column(each).name for each in wanted))
    if not given and (given := [each for each in colored["green"] if each not in wanted]):
        notes.append(f"{table.name}: green marks {', '.join(given)} as input.")
    columns = [table.column(each) for each in given]
    if both := [column.name for column in columns if column.name in wanted]:
        raise BadInput(f"Column {both[0]!r} is both a target and an input. Choose one.")
    targets = [target_of(book, table, each) for each in wanted]
    for each in targets:
        _require_examples(table, each)
    return Sketch(book, table, targets, [c for c in table.columns if c in columns] or None, is_sure, notes)


def target_of(book: Workbook, table: Table, name: str) -> Target:
    if (column := column_named(table, name)) is None:
        return Target(name, None, np.empty(0, np.int64), np.ones(len(table), dtype=bool))
    sheet = book.sheets[table.sheet]
    is_open = column.raw.isna().to_numpy(copy=True)
    if not sheet.structure.verbatim:  # in a file, a cell of spaces looks blank
        is_open |= blank(column_texts(column))
    if sheet.fills:
        is_open[guessed(book, table, column)] = True
    examples = np.flatnonzero(~is_open)
    return Target(column.name, column, examples, is_open & ~formula_cells(book, table, column))


def column_named(table: Table, name: str) -> Column | None:
    try:
        return table.column(name)
    except BadInput:
        return None


def _listed(names: object, argument: str) -> list[str]:
    if names is None:
        return []
    listed = list(names) if isinstance(names, Sequence | pd.Index) and not isinstance(names, str) else [names]
    if not all(isinstance(name, str | Integral) and name != "" for name in listed):
        raise BadInput(f"{argument}= takes a column's name, or a list of names, not {names!r:.60}.")
    return list(map(str, listed))


def _require_somewhere(book: Workbook, names: Sequence[str]) -> None:
    for name in names:
        if not any(column_named(table, name) for table in book.tables.values()):
            raise BadInput(
                f"No table ({', '.join(book.tables)}) has a column {name!r}. Check its spelling or, to add it, give an "
                "example with examples= or --example."
            )


def _table(book: Workbook, name: str | None, targets: Sequence[str]) -> Table:
    if name is not None or len(book.tables) < 2:
        return book.table(name)
    tables = list(book.tables.values())
    tables = [table for table in tables if all(column_named(table, each) for each in targets)] or tables
    if len(tables) > 1:
        tables = [table for table in tables if _colored(book, table)[0]["blue"]] or tables
    tables = [table for table in tables if table.name in book.current_tables] or tables
    if len(tables) > 1:
        likeness = [max((_likeness(book, t, c) for c in _among(t, targets)), default=0) for t in tables]
        tables = [table for table, each in zip(tables, likeness, strict=True) if each == max(likeness)]
    return tables[0] if len(tables) == 1 else book.table()


def _among(table: Table, names: Sequence[str]) -> list[Column]:
    return [column for name in names if (column := column_named(table, name))] if names else list(table.columns)


def _colored(book: Workbook, table: Table) -> tuple[dict[str, list[str]], list[str]]:
    """The blue and the green columns. A color that runs across the whole table marks no column."""
    marked: dict[str, set[str]] = {"blue": set(), "green": set()}
    unread = []
    for stroke in strokes(book, table, VERB) if book.sheets[table.sheet].fills else ():
        names, hue = {*stroke.cells, *stroke.headers}, family(stroke.color)
        if hue in marked and len(names) < len(table.columns):
            marked[hue] |= names
        else:
            unread.append(hue)
    hues = " and ".join(dict.fromkeys(unread))
    notes = [f"{table.name}: the {hues} cells are not read. Blue marks columns to fill, and green inputs."] * bool(hues)
    return {hue: [c.name for c in table.columns if c.name in names] for hue, names in marked.items()}, notes


def _likeness(book: Workbook, table: Table, column: Column) -> int:
    """2 for a column that looks like examples with room for answers, 1 for data with gaps, and else 0."""
    sheet = book.sheets[table.sheet]
    marks = [fill for fill in sheet.fills if fill.origin is Origin.FILLED]
    if not marks and sheet.structure.verbatim and not column.raw.hasnans:
        return 0
    cells = Canvas(table.lines, np.array([column.line]), table.by_row)
    target = target_of(book, table, column.name)
    count, gaps = len(target.examples), int(target.open.sum())
    if not count or not gaps or len(cells.touched(mark for mark in marks if mark.verb != VERB)):
        return 0
    from_the_top = target.examples[-1] == count - 1 and (count <= _FEW_EXAMPLES or count <= gaps)
    return 2 if from_the_top or count <= min(gaps, _FEW_EXAMPLES) or len(cells.touched(marks)) else 1


def _partly_filled(book: Workbook, table: Table, inputs: Sequence[str], has_examples: bool) -> list[str]:
    barred = [table.column(name) for name in inputs]
    likeness = {column.name: _likeness(book, table, column) for column in table.columns if column not in barred}
    best = max(likeness.values(), default=0)
    empty = [column.name for column in table.columns if column.kind == "empty"]
    if has_examples:
        if names := empty or [name for name, each in likeness.items() if each == 2]:
            return names
        raise BadInput("Say which column the examples are for, with target= or --target. It may be a new one.")
    if best:
        return [name for name, each in likeness.items() if each == best]
    place = f"under {empty[0]!r}" if empty else "in a new column"
    raise BadInput(
        f"No column of {table.name!r} is partly filled. Type an example {place}, or give one with --example."
    )


def _with_examples(
    book: Workbook, table: Table, names: Sequence[str], examples: Mapping[int, object]
) -> tuple[Workbook, Table]:
    """The examples, typed into their cells as the user's own."""
    if not isinstance(examples, Mapping) or not all(isinstance(row, Integral) for row in examples):
        raise BadInput('examples= takes sheet rows and their answers, such as {2: "Lee, A."}.')
    rows = [list(value) if isinstance(value, list | tuple) else [value] for value in examples.values()]
    for line, row in zip(examples, rows, strict=True):
        if len(row) != len(names):
            raise BadInput(
                f"The example for row {line} needs a value for each of {', '.join(names)}. It has {len(row)}."
            )
    positions = table.positions(examples)
    for name, cells in zip(names, zip(*rows, strict=True), strict=True):
        values = typed_series(np.array(cells, dtype=object)).set_axis(pd.Index(positions))
        book = editing.with_values(book, table, name, values, VERB)
        table = book.tables[table.name]
        typed = Canvas(table.lines[np.sort(positions)], np.array([table.column(name).line]), table.by_row)
        unmarked = typed.erased(book.sheets[table.sheet].fills, lambda fill: fill.origin is Origin.FILLED)
        book = book.with_fills(table.sheet, unmarked)
    return book, table


def _require_examples(table: Table, target: Target) -> None:
    if not len(target.examples):
        raise BadInput(
            f"Column {target.name!r} of {table.name!r} has no example. Type one in, or give one with --example. "
            "Cells in italics are earlier answers, and do not count until they are retyped."
        )
    if target.column and not target.open.any() and 2 * blank(column_texts(target.column)).sum() > len(table):
        raise BadInput(
            f'Column {target.name!r} has no cell to fill: "" is an example whose answer is nothing. '
            "Put None in the cells to fill."
        )
